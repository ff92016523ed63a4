"""Makes sure, for a release, that junk earns nothing and the self-checks pass the model answers."""

from collections.abc import Iterable, Iterator

from autograder.exercises.assignment import Assignment, Exercise
from autograder.judge.grader import Grader
from autograder.loading.problems import Problems
from autograder.loading.synthetic import blank_texts, notebook_files
from autograder.notebook.handout import Slot
from autograder.result import Result

# A failed self-check comes back from the sandbox in an error, as fields between these separators.
SEPARATOR = "\x1f"
LONGEST_MESSAGE = 900  # the sandbox cuts a longer error short, and its last separator with it
JUNK = ["None", "'text'", "[[1], [2, 3], None]", "float('nan')", "{1: 2}", "-12345.678", "object()"]


def worthless_results(grader: Grader, problems: Problems) -> Iterator[tuple[str, Result]]:
    """Grade blank and junk answers. A check that raises on one is noted, once, in `problems`."""
    for what, texts in _worthless_texts(grader.assignment):
        result = None
        with problems.blaming(f"A check breaks on {what}, where it should raise `Wrong`"):
            result = grader.grade_or_raise("junk", notebook_files(grader.assignment, texts)).result
        if result is None:
            return
        yield what, result


def _worthless_texts(assignment: Assignment) -> Iterator[tuple[str, dict[Slot, str]]]:
    blank = blank_texts(assignment)
    yield "a blank notebook", blank
    for junk in JUNK:
        texts = dict(blank)
        for exercise in assignment.exercises:
            for part in exercise.parts:
                value = f"lambda *_, **__: {junk}" if part.reference else junk
                if exercise.answer:
                    texts[exercise.answer] += "".join(f"\n{name} = {value}" for name in part.names)
        yield f"the answer {junk}", texts


def unsound_checks(
    grader: Grader, worthless: Iterable[tuple[str, Result]]
) -> Iterator[tuple[str, str]]:
    """Yield each check cell that junk passes, with what to tell its author."""
    assignment = grader.assignment
    if assignment.is_plain:
        return  # an existing nbgrader course may give marks for merely running its cells
    advice = "Can the check fail, and is the answer inside its solution region?"
    for what, result in worthless:
        for marks in result.exercises:
            if marks.score:
                where = f"{marks.notebook}.ipynb, cell `{marks.cell}`"
                yield where, f"{what} earns marks here. {advice}"


def rejected_model_answers(grader: Grader) -> Iterator[tuple[str, str]]:
    """Yield each check cell whose self-check rejects the model answer, with the message."""
    assignment = grader.assignment
    if assignment.is_plain:
        return
    checked = {e.id: e for e in assignment.exercises if e.answer and e.parts}
    texts = {e.answer: e.answer.model + self_check_of(e) for e in checked.values() if e.answer}
    result = grader.grade("source", notebook_files(assignment, texts)).result
    for id, message in failed_self_checks(result):
        exercise = checked[id]
        where = f"{exercise.notebook}.ipynb, cell `{exercise.check.grade_id}`"
        yield where, f"the model answer fails its self-check: {id}: {message}"


def self_check_of(exercise: Exercise) -> str:
    """Write code that runs the check cell's visible part, and reports to `failed_self_checks`."""
    code = f"import os; os.environ['NBGRADER_VALIDATING'] = '1'\n{exercise.check.text}"
    message = f"str(error)[:{LONGEST_MESSAGE} - {len(exercise.id)}]"
    report = f"{SEPARATOR!r}.join(['self-check', {exercise.id!r}, {message}, ''])"
    return f"\ntry: exec({code!r})\nexcept Exception as error: raise AssertionError({report})"


def failed_self_checks(result: Result) -> Iterator[tuple[str, str]]:
    """Yield the exercise's id and the message, for each `self_check_of` that failed."""
    for note in result.notes:
        if SEPARATOR in note:
            _, id, message, *_ = note.split(SEPARATOR)
            yield id, message.strip()
