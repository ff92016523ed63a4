"""What staff have decided about deadlines and attempts. The newest entry of each kind holds."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import Select

from autograder.course.settings import Course

from . import journal
from .connection import rows, writing
from .journal import By, Entry, Kind

KINDS = [Kind.DEADLINE, Kind.LMS_DUE, Kind.EXTENSION, Kind.TIME, Kind.WITHOUT_TIME]
KINDS += [Kind.GIVEN_BACK, Kind.CHOSEN, Kind.DRAFT, Kind.OUT_OF, Kind.LATE_PENALTY_BY]
EVERYONE = ""  # in place of a student
WHOLE_COURSE = ""  # in place of an assignment


def decisions(course: Course, assignment: str) -> dict[Kind, dict[str, Any]]:
    """Return the entries that are in force, by kind and student."""
    found: dict[Kind, dict[str, Any]] = defaultdict(dict)
    for row in rows(course, _newest_decisions(assignment)):
        if row.after is not None:
            found[Kind(row.kind)][row.student] = row
    return found


@cache  # building the query takes longer than running it
def _newest_decisions(assignment: str) -> Select:
    return journal.latest(assignment, KINDS)


def decide(course: Course, assignment: str, kind: Kind, values: Mapping[str, Any], by: By) -> None:
    """Enter a decision for each student in `values`. None withdraws the one in force."""
    with writing(course) as book:
        last = book.execute(journal.latest(assignment, [kind], values))
        before = {row.student: row.after for row in last}
        entries = [
            Entry(kind, student, by, before.get(student), value)
            for student, value in values.items()
            if value != before.get(student)
        ]
        journal.add(book, assignment, entries)
