"""What a release insists on: junk earns nothing, and the self-checks pass the model answers."""

from collections.abc import Iterator

from autograder.exercises.assignment import Exercise
from autograder.judge.grader import Grader
from autograder.loading.synthetic import blank_texts, notebook_files
from autograder.result import Result

SELF_CHECK = "the self-check of"
JUNK = ["None", "'text'", "[[1], [2, 3], None]", "float('nan')", "{1: 2}", "-12345.678", "object()"]


def worthless_results(grader: Grader) -> Iterator[tuple[str, Result]]:
    assignment = grader.assignment
    blank = blank_texts(assignment)
    yield "a blank notebook", grader.grade("blank", notebook_files(assignment, blank)).result
    for junk in JUNK:
        texts = dict(blank)
        for exercise in assignment.exercises:
            for part in exercise.parts:
                value = f"lambda *_, **__: {junk}" if part.reference else junk
                if exercise.answer:
                    texts[exercise.answer] += "".join(f"\n{name} = {value}" for name in part.names)
        yield f"the answer {junk}", grader.grade("junk", notebook_files(assignment, texts)).result


def unsound_checks(grader: Grader) -> Iterator[tuple[str, str]]:
    """Each check cell that a worthless notebook passes, or whose self-check rejects the source."""
    assignment = grader.assignment
    if assignment.is_plain:
        return  # an existing nbgrader course may give marks for merely running its cells
    advice = "Can the check fail, and is the answer inside its solution region?"
    for what, result in worthless_results(grader):
        for marks in (marks for marks in result.exercises if marks.score):
            yield (
                f"{marks.notebook}.ipynb, cell `{marks.cell}`",
                f"{what} earns marks here. {advice}",
            )
    checked = {e.id: e for e in assignment.exercises if e.answer and e.parts}
    texts = {e.answer: e.answer.model + self_check_of(e) for e in checked.values() if e.answer}
    result = grader.grade("source", notebook_files(assignment, texts)).result
    for note in failed_self_checks(result):
        exercise = checked[note.partition(":")[0]]
        where = f"{exercise.notebook}.ipynb, cell `{exercise.check.grade_id}`"
        yield where, f"the model answer fails its self-check: {note}"


def self_check_of(exercise: Exercise) -> str:
    """The check cell's visible code, made to raise an error that `failed_self_checks` can find."""
    code = f"import os; os.environ['NBGRADER_VALIDATING'] = '1'\n{exercise.check.text}"
    report = f"raise RuntimeError(f'{SELF_CHECK} {exercise.id}: {{error}}')"
    return f"\ntry: exec({code!r})\nexcept Exception as error: {report}"


def failed_self_checks(result: Result) -> list[str]:
    found = [note.partition(SELF_CHECK)[2] for note in result.notes if SELF_CHECK in note]
    return [note.partition("\nIn your")[0].strip() for note in found]
