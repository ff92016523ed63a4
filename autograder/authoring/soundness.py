"""Notebooks that must earn nothing. A check that gives them marks cannot be released."""

from collections.abc import Iterator

from autograder.errors import CourseError
from autograder.judge.grader import Grader
from autograder.loading.synthetic import blank_texts, notebook_files
from autograder.result import Result

JUNK = ["None", "'text'", "[[1], [2, 3], None]", "float('nan')", "{1: 2}", "-12345.678", "object()"]


def worthless_results(grader: Grader) -> Iterator[tuple[str, Result]]:
    assignment = grader.assignment
    blank = blank_texts(assignment)
    yield "a blank notebook", grader.grade("blank", notebook_files(assignment, blank)).result
    for junk in JUNK:
        texts = dict(blank)
        for exercise in assignment.exercises:
            for part in exercise.parts:
                value = f"lambda *_: {junk}" if part.reference else junk
                if exercise.answer:
                    texts[exercise.answer] += "".join(f"\n{name} = {value}" for name in part.names)
        yield f"the answer {junk}", grader.grade("junk", notebook_files(assignment, texts)).result


def refuse_free_marks(grader: Grader) -> None:
    assignment = grader.assignment
    if assignment.is_plain:
        return  # an existing nbgrader course may give marks for merely running its cells
    for what, result in worthless_results(grader):
        for marks in result.exercises:
            if marks.score:
                raise CourseError(
                    f"{assignment.name}/{marks.notebook}.ipynb, cell `{marks.cell}`: {what} earns "
                    "marks here. Can the check fail, and is the answer inside its solution region?"
                )
