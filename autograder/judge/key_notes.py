"""Notes in a result the key on whose numbers its typed answers were marked."""

import ast
from collections.abc import Iterable

from autograder.exercises.parts import Verdict
from autograder.intake.align import Aligned
from autograder.notebook.statements import parse
from autograder.result import Outcome, Result
from autograder.student.key import STUDENT, plain_key


def note_keys(result: Result, verdicts: Iterable[Verdict], notebook: Aligned) -> None:
    """Keys that classmates share are flagged later, by the Run."""
    term = notebook.handout.term
    keys = {v.key for v in verdicts if v.key and v.outcome != Outcome.UNANSWERED}
    students = {key.student for key in keys if key.term is not None}
    for other in sorted({key.term for key in keys} - {term}, key=str):
        seen = "the published numbers" if other is None else f"own numbers of the term `{other}`"
        result.flags.append(
            f"The notebook has {seen}, unlike today's release. It was marked on those."
        )
    for student in sorted(students - {"", *result.keys}):
        result.keys.append(student)
        # A key that the code computed could spell out a case that is kept back.
        may_be_quoted = student == notebook.key or student in _written_out(notebook)
        named = f"`{student}`" if may_be_quoted else "your key `STUDENT`"
        result.repairs.append(f"Typed answers were marked on the numbers of {named}.")
    if len(result.keys) > 1:
        result.flags.append(f"The notebook uses several keys: {', '.join(result.keys)}.")


def _written_out(notebook: Aligned) -> set[str]:
    """Return, read as keys, the constants in each cell that mentions the key."""
    trees = (parse(step.text) for step in notebook.steps if STUDENT in step.text)
    nodes = (node for tree in trees if tree for node in ast.walk(tree))
    return {plain_key(node.value) for node in nodes if isinstance(node, ast.Constant)}
