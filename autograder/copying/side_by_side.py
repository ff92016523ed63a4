"""Set two students' answers next to each other, and mark the lines that match."""

from dataclasses import dataclass

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.facts import Records

from .work import Answer, Reader

NO_ANSWER = Answer("", [])


@dataclass(frozen=True)
class Panel:
    title: str  # the exercise's id, as in `Pair.exercises`, or words for cells that were added
    left: list[tuple[str, bool]]  # lines of plain text, and whether each matches the other side
    right: list[tuple[str, bool]]


def side_by_side(course: Course, assignment: str, first: str, second: str) -> list[Panel]:
    """Return a panel for each answer that either student gave.

    Only these two students are read, so a line matches even if the whole class wrote it.
    """
    records = Records(course, assignment)
    reader, sides = Reader(records), []
    for student in (first, second):
        standing = records.standing(student) if student in records.students() else None
        if standing is None or standing.result.held:
            raise CourseError(f"{student} has no graded work for {assignment}.")
        sides.append(reader.answers(standing))
    panels = []
    for id in sides[0] | sides[1]:
        left, right = (side.get(id, NO_ANSWER) for side in sides)
        panels.append(Panel(id, _lines(left, right), _lines(right, left)))
    return panels


def _lines(answer: Answer, other: Answer) -> list[tuple[str, bool]]:
    theirs = other.prints
    matching = {
        number
        for passage in answer.passages
        if 2 * len(passage.prints & theirs) >= len(passage.prints)
        for number in passage.lines
    }
    lines = answer.text.split("\n") if answer.text else []
    return [(line, number in matching and bool(line.strip())) for number, line in enumerate(lines)]
