"""A student's request to have one exercise looked at again, and the reply to it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from autograder.course.settings import Course
from autograder.result import Cell

from . import journal
from .connection import writing
from .journal import By, Entry, Kind


@dataclass
class Appeal:
    request: Any  # an entry of the journal, whose `why` is the student's text
    reply: Any = None

    @property
    def cell(self) -> Cell:
        return self.request.notebook, self.request.cell


def appeals(course: Course, assignment: str, students: Collection[str] | None) -> list[Appeal]:
    found: dict[int, Appeal] = {}
    for row in journal.history(course, assignment, students, [Kind.REQUEST, Kind.REPLY]):
        if row.kind == Kind.REQUEST:
            found[row.id] = Appeal(row)
        else:
            found[row.before].reply = row
    return list(found.values())


def ask(course: Course, assignment: str, student: str, cell: Cell, by: By) -> None:
    with writing(course) as book:
        journal.add(book, assignment, [Entry(Kind.REQUEST, student, by, None, None, cell)])


def reply(course: Course, assignment: str, appeal: Appeal, by: By) -> None:
    request = appeal.request
    with writing(course) as book:
        entry = Entry(Kind.REPLY, request.student, by, request.id, None, appeal.cell)
        journal.add(book, assignment, [entry])
