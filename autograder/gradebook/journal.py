"""The history of every mark and decision. Entries are added, and never changed.

Our tables stand inside nbgrader's gradebook, so a mark and its entry are written together or not
at all, and a backup holds both. A gradebook without them, from the first release, has no entries.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy import JSON, Column, Float, Integer, String, Text, func, select

from autograder.course.settings import Course
from autograder.errors import CourseError

from . import connection as gradebook

FORMAT = 1
TABLES = sql.MetaData()
VERSION = sql.Table("autograder_format", TABLES, Column("version", Integer))
ENTRIES = sql.Table(
    "autograder_entry",
    TABLES,
    Column("id", Integer, primary_key=True),
    *(Column(name, Text) for name in ("time", "who", "why")),
    *(Column(name, String(128)) for name in ("assignment", "student", "kind", "notebook", "cell")),
    *(Column(name, JSON(none_as_null=True)) for name in ("before", "after", "ticks")),
    sql.Index("autograder_entry_of", "assignment", "kind", "student", "notebook", "cell"),
)
ITEMS = sql.Table(
    "autograder_rubric_item",
    TABLES,
    Column("id", Integer, primary_key=True),
    *(Column(name, String(128)) for name in ("assignment", "group", "notebook", "cell")),
    Column("points", Float),
    Column("words", Text),  # None once it has been removed
)
Cell = tuple[str, str]  # the notebook's name, and the cell's id
NO_CELL = ("", "")


class Kind(StrEnum):
    GRADED = "graded"  # for the first time
    AUTOMATIC = "automatic mark"
    COUNTED = "attempt that counts"
    PENALTY = "late penalty"
    MANUAL = "manual mark"
    EXTRA_CREDIT = "extra credit"
    COMMENT = "comment"
    DEADLINE = "deadline"
    LMS_DUE = "due date in the LMS"
    EXTENSION = "extension"
    TIME = "time of handing in"
    GIVEN_BACK = "attempts given back"
    CHOSEN = "attempt chosen to count"
    REQUEST = "regrade request"
    REPLY = "reply to a request"


class By(NamedTuple):
    who: str
    why: str


def entry(
    kind: Kind,
    student: str,
    by: By,
    before: Any,
    after: Any,
    cell: Cell = NO_CELL,
    ticks: Any = None,
) -> dict[str, Any]:
    what = {"kind": kind.value, "student": student, "notebook": cell[0], "cell": cell[1]}
    return what | by._asdict() | {"before": before, "after": after, "ticks": ticks}


@contextmanager
def writing(course: Course) -> Iterator[sql.Connection]:
    with gradebook.transaction(course, write=True) as book:
        if not has_tables(book):
            gradebook.make_if_missing(book)
            TABLES.create_all(book)
            book.execute(sql.insert(VERSION), {"version": FORMAT})
        yield book


def has_tables(book: sql.Connection) -> bool:
    if not sql.inspect(book).has_table(VERSION.name):
        return False
    if (book.execute(select(VERSION)).scalar() or 0) > FORMAT:
        raise CourseError("The gradebook was written by a newer autograder. Upgrade it.")
    return True


def add(book: sql.Connection, assignment: str, entries: Sequence[dict[str, Any]]) -> None:
    common = {"assignment": assignment, "time": datetime.now(UTC).isoformat(timespec="seconds")}
    if entries:
        book.execute(sql.insert(ENTRIES), [common | each for each in entries])


def rows(course: Course, query: sql.Select) -> list[Any]:
    if course.db_file and not course.db_file.exists():
        return []
    with gradebook.transaction(course) as book:
        return list(book.execute(query)) if has_tables(book) else []


def latest(
    assignment: str, kinds: Collection[Kind], students: Collection[str] | None = None
) -> sql.Select:
    """Of each kind, the newest entry for each student and cell."""
    newest = (
        select(func.max(ENTRIES.c.id))
        .where(ENTRIES.c.assignment == assignment, ENTRIES.c.kind.in_([k.value for k in kinds]))
        .where(gradebook.is_among(ENTRIES.c.student, students))
        .group_by(*ENTRIES.c["kind", "student", "notebook", "cell"])
    )
    return select(ENTRIES).where(ENTRIES.c.id.in_(newest)).order_by(ENTRIES.c.id)


def changed_since(course: Course, assignment: str, entry: int) -> set[str]:
    """The students who have a later entry."""
    query = select(ENTRIES.c.student).filter_by(assignment=assignment).where(ENTRIES.c.id > entry)
    return {student for (student,) in rows(course, query)}


def history(
    course: Course,
    assignment: str,
    students: Collection[str] | None,
    kinds: Collection[Kind] = tuple(Kind),
) -> list[Any]:
    """The oldest entry comes first."""
    query = select(ENTRIES).where(
        ENTRIES.c.assignment == assignment,
        ENTRIES.c.kind.in_([kind.value for kind in kinds]),
        gradebook.is_among(ENTRIES.c.student, students),
    )
    found = rows(course, query.order_by(ENTRIES.c.id))
    return [row for row in found if students is None or row.student in students]
