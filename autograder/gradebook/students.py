"""Changes to who is in the gradebook: a student's details, a merge and a removal."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from autograder.course.settings import Course
from autograder.rules.student_ids import Student

from . import journal
from .connection import rows
from .decisions import WHOLE_COURSE
from .journal import Kind
from .tables import COMMENTS, COPIED, ENTRIES, GRADES, HANDED_IN, STUDENTS, SUBMISSIONS


class FormerId(NamedTuple):
    id: str
    student: str  # who has its work now
    keys: list[str]  # to own numbers, which were the student's own under that id


def former_ids(course: Course) -> list[FormerId]:
    """List the ids that a merge or a renaming has ended, with the oldest first."""
    found = rows(course, journal.entries_of(WHOLE_COURSE, [Kind.FORMER_ID]))
    return [FormerId(row.before, row.student, row.after) for row in found]


def count_entries(course: Course, student: str, kinds: Iterable[Kind]) -> int:
    is_counted = _is_about(student) & ENTRIES.c.kind.in_([kind.value for kind in kinds])
    return sum(count for (count,) in rows(course, select(func.count()).where(is_counted)))


def put_details(book: Connection, student: Student, may_add: bool = True) -> None:
    changed = book.execute(update(STUDENTS).filter_by(id=student.id).values(vars(student)))
    if may_add and not changed.rowcount:
        book.execute(insert(STUDENTS).values(vars(student)))


def move_entries(book: Connection, old: str, new: str) -> None:
    book.execute(update(ENTRIES).where(_is_about(old)).values(student=new))


def move_submissions(book: Connection, old: str, new: str) -> None:
    """Move nbgrader's rows in each assignment for which the new id has none."""
    taken = book.scalars(select(SUBMISSIONS.c.assignment_id).filter_by(student_id=new)).all()
    is_free = SUBMISSIONS.c.assignment_id.not_in(taken)
    book.execute(update(SUBMISSIONS).filter_by(student_id=old).where(is_free), {"student_id": new})


def erase(book: Connection, student: str) -> None:
    submissions = select(SUBMISSIONS.c.id).filter_by(student_id=student)
    notebooks = select(HANDED_IN.c.id).where(HANDED_IN.c.assignment_id.in_(submissions))
    for table, is_theirs in (
        (GRADES, GRADES.c.notebook_id.in_(notebooks)),
        (COMMENTS, COMMENTS.c.notebook_id.in_(notebooks)),
        (HANDED_IN, HANDED_IN.c.assignment_id.in_(submissions)),
        (SUBMISSIONS, SUBMISSIONS.c.student_id == student),
    ):
        book.execute(delete(COPIED).where(COPIED.c.id.in_(select(table.c.id).where(is_theirs))))
        book.execute(delete(table).where(is_theirs))
    book.execute(delete(ENTRIES).where(_is_about(student)))
    book.execute(delete(STUDENTS).filter_by(id=student))


def _is_about(student: str) -> ColumnElement[bool]:
    return (ENTRIES.c.student == student) & (ENTRIES.c.kind != Kind.RULE.value)
