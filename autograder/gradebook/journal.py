"""The journal holds every mark and decision, with who made it. Entries are added, never changed.

Only the merging or removal of a student touches old entries.
It stands inside nbgrader's gradebook, so that one backup holds all that people have entered.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import func, select

from autograder.course.settings import Course
from autograder.result import Cell
from autograder.rules.facts import Work

from .connection import rows
from .tables import ENTRIES, is_among

GRADER = "the grader"
_LAST_ENTRY = select(func.max(ENTRIES.c.id))


class Kind(StrEnum):
    GRADED = "graded"  # for the first time
    AUTOMATIC = "automatic mark"
    COUNTED = "attempt that counts"
    PENALTY = "late penalty"
    MANUAL = Work.SCORE.value
    EXTRA_CREDIT = Work.EXTRA_CREDIT.value
    COMMENT = Work.COMMENT.value
    DEADLINE = "deadline"
    LMS_DUE = "due date in the LMS"
    EXTENSION = "extension"
    TIME = "time of handing in"
    WITHOUT_TIME = "attempts that count without a time"
    DRAFT = "attempts that are drafts in the LMS"
    OUT_OF = "points in the LMS"
    RULE = "rule of the term"  # its entries have the rule's name in place of a student
    GIVEN_BACK = "attempts given back"
    CHOSEN = "attempt chosen to count"
    SETTLED = "place in the term's total"  # excused, or counted as zero
    NEW_ID = "id"
    FORMER_ID = "former id"  # for the whole course, with its keys to own numbers in `after`
    SEEN = "flags that were seen"
    REQUEST = "regrade request"
    REPLY = "reply to a request"


BY_THE_GRADER = (Kind.GRADED, Kind.AUTOMATIC, Kind.COUNTED, Kind.PENALTY)
BY_A_MARKER = (Kind.MANUAL, Kind.EXTRA_CREDIT, Kind.COMMENT)


class By(NamedTuple):
    who: str
    why: str


@dataclass(frozen=True)
class Entry:
    kind: Kind
    student: str
    by: By
    before: Any
    after: Any
    cell: Cell = ("", "")
    attempt: str | None = None
    answer: str | None = None
    ticks: Any = None  # the rubric's `group`, and the ids of the items that the answer `got`


def add(book: sql.Connection, assignment: str, entries: Sequence[Entry]) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    new = [
        vars(entry)
        | entry.by._asdict()
        | {"assignment": assignment, "time": now, "kind": entry.kind.value}
        | {"notebook": entry.cell[0], "cell": entry.cell[1]}
        for entry in entries
    ]
    if new:
        book.execute(sql.insert(ENTRIES), new)


def entries_of(
    assignment: str, kinds: Collection[Kind], students: Collection[str] | None = None
) -> sql.Select:
    """Select entries, with the oldest first."""
    return (
        select(ENTRIES)
        .where(ENTRIES.c.assignment == assignment, ENTRIES.c.kind.in_([k.value for k in kinds]))
        .where(is_among(ENTRIES.c.student, students))
        .order_by(ENTRIES.c.id)
    )


def latest(
    assignment: str, kinds: Collection[Kind], students: Collection[str] | None = None
) -> sql.Select:
    """Select the newest entry of each kind, for each student and cell."""
    newest = (
        entries_of(assignment, kinds, students)
        .with_only_columns(func.max(ENTRIES.c.id))
        .group_by(*ENTRIES.c["kind", "student", "notebook", "cell"])
        .order_by(None)
    )
    return select(ENTRIES).where(ENTRIES.c.id.in_(newest)).order_by(ENTRIES.c.id)


def newest_entries(course: Course, assignment: str) -> dict[str, int]:
    """Return the id of each student's newest entry. It goes down if a backup is put back."""
    query = select(ENTRIES.c.student, func.max(ENTRIES.c.id)).filter_by(assignment=assignment)
    return dict(map(tuple, rows(course, query.group_by(ENTRIES.c.student))))


def last_entry(course: Course) -> int:
    """Return the id of the whole course's newest entry. It goes down if a backup is put back."""
    found = rows(course, _LAST_ENTRY)
    return (found and found[0][0]) or 0


def students_since(course: Course, assignment: str, entry: int) -> set[str]:
    """Return those about whom something has been entered after that entry."""
    query = select(ENTRIES.c.assignment, ENTRIES.c.student).where(ENTRIES.c.id > entry)
    return {student for name, student in rows(course, query) if name == assignment}


def history(
    course: Course,
    assignment: str,
    students: Collection[str] | None,
    kinds: Collection[Kind] = tuple(Kind),
) -> list[Any]:
    """Return the students' entries, with the oldest first."""
    found = rows(course, entries_of(assignment, kinds, students))
    return [row for row in found if students is None or row.student in students]
