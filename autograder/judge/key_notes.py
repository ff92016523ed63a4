"""Notes in a result the key on whose numbers its typed answers were marked."""

from collections.abc import Iterable

from autograder.exercises.parts import Verdict
from autograder.result import Outcome, Result


def note_keys(result: Result, verdicts: Iterable[Verdict], term: str | None) -> None:
    """`term` is the course's own. Keys that classmates share are flagged later, by the Run."""
    keys = {v.key for v in verdicts if v.key and v.outcome != Outcome.UNANSWERED}
    students = {key.student for key in keys if key.term is not None}
    for other in sorted({key.term for key in keys} - {term}, key=str):
        seen = "the published numbers" if other is None else f"own numbers of the term `{other}`"
        result.flags.append(
            f"The notebook has {seen}, unlike today's release. It was marked on those."
        )
    for student in sorted(students - {"", *result.keys}):
        result.keys.append(student)
        result.repairs.append(f"Typed answers were marked on the numbers of `{student}`.")
    if len(result.keys) > 1:
        result.flags.append(f"The notebook uses several keys: {', '.join(result.keys)}.")
