"""The one way into nbgrader's gradebook: its tables, and a transaction on them.

The tables are named here again because importing nbgrader takes longer than an unchanged class.
"""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sql
from sqlalchemy import Boolean, DateTime, Interval

from autograder.course.settings import Course
from autograder.errors import CourseError

log = logging.getLogger("autograder")
MOST_NAMED = 500  # students in one query; for more, the whole class is read
QUIET_WAIT, PATIENCE = 1, 120  # seconds to wait for a lock, before and after saying so


def _table(name: str, columns: str, **typed: Any) -> sql.TableClause:
    kinds = dict.fromkeys(["id", *columns.split()]) | typed
    return sql.table(name, *(sql.column(*pair) for pair in kinds.items()))


ASSIGNMENTS = _table("assignment", "name", duedate=DateTime)
NOTEBOOKS = _table("notebook", "name assignment_id")
CELLS = _table("base_cell", "name type notebook_id")
STUDENTS = _table("student", "first_name last_name email lms_user_id")
SUBMISSIONS = _table(
    "submitted_assignment", "assignment_id student_id", timestamp=DateTime, extension=Interval
)
# In this table `assignment_id` is a submission; in the next two, `notebook_id` is a row of this.
HANDED_IN = _table("submitted_notebook", "assignment_id notebook_id", flagged=Boolean)
GRADES = _table(
    "grade", "notebook_id cell_id auto_score manual_score extra_credit", needs_manual_grade=Boolean
)
COMMENTS = _table("comment", "notebook_id cell_id auto_comment manual_comment")


def cells_of(assignment: str) -> sql.Select:
    return (
        sql.select(NOTEBOOKS.c.name.label("notebook"), NOTEBOOKS.c.assignment_id, CELLS)
        .join_from(CELLS, NOTEBOOKS, NOTEBOOKS.c.id == CELLS.c.notebook_id)
        .join(ASSIGNMENTS, ASSIGNMENTS.c.id == NOTEBOOKS.c.assignment_id)
        .where(ASSIGNMENTS.c.name == assignment)
    )


def places_in(
    table: sql.TableClause, assignment: str, students: Collection[str] | None
) -> sql.Select:
    """The student, notebook and cell of each grade, or of each comment."""
    whose = SUBMISSIONS.c.student_id, NOTEBOOKS.c.name.label("notebook")
    query = (
        cells_of(assignment)
        .join(table, table.c.cell_id == CELLS.c.id)
        .join(HANDED_IN, HANDED_IN.c.id == table.c.notebook_id)
        .join(SUBMISSIONS, SUBMISSIONS.c.id == HANDED_IN.c.assignment_id)
        .with_only_columns(*whose, CELLS.c.name.label("cell"))
    )
    return query.where(is_among(SUBMISSIONS.c.student_id, students))


def is_among(column: Any, students: Collection[str] | None) -> Any:
    is_few = students is not None and len(students) <= MOST_NAMED
    return column.in_(students) if is_few else sql.true()


def make_if_missing(book: sql.Connection) -> None:
    """As nbgrader would, but without needing `alembic` on the PATH."""
    if not sql.inspect(book).get_table_names():
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory
        from nbgrader import api, dbutil

        api.Base.metadata.create_all(book)
        MigrationContext.configure(book).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")


@contextmanager
def transaction(course: Course, write: bool = False) -> Iterator[sql.Connection]:
    """On a connection of its own, so any thread may call it. It waits for whoever has a lock."""
    url = f"sqlite:///{course.db_file}" if course.db_file else course.db_url
    try:
        with _engine(url).begin() as book:
            if course.db_file:
                _wait_for_lock(book, "BEGIN EXCLUSIVE" if write else "PRAGMA schema_version")
            yield book
    except sql.exc.DBAPIError as error:
        is_damaged = course.db_file and re.search("malformed|not a database", str(error.orig))
        advice = f" {way_back(course)}" * bool(is_damaged)
        raise CourseError(f"The gradebook cannot be used: {error.orig}.{advice}") from None


def backups_of(course: Course) -> list[Path]:
    """The oldest comes first."""
    return sorted(course.folder("backups").glob("gradebook-*.db"))


def way_back(course: Course) -> str:
    backups = backups_of(course)
    name = course.db_file.name if course.db_file else "the gradebook"
    source = f"backups/{backups[-1].name}" if backups else "a backup of your own"
    return (
        f"Copy {source} over {name}, and run the command again. To start without the manual "
        f"marks instead, delete both {name} and the folder results/, and grade again."
    )


def rows(course: Course, query: sql.Select) -> list[Any]:
    """There are none before the gradebook has been made."""
    if course.db_file and not course.db_file.exists():
        return []
    with transaction(course) as book:
        return list(book.execute(query)) if sql.inspect(book).has_table("grade") else []


@cache
def _engine(url: str) -> sql.Engine:
    return sql.create_engine(url, poolclass=sql.NullPool)


def _wait_for_lock(book: sql.Connection, statement: str) -> None:
    def wait(seconds: float) -> None:
        book.exec_driver_sql(f"PRAGMA busy_timeout = {1000 * seconds}")

    try:
        wait(QUIET_WAIT)
        book.exec_driver_sql(statement)
        wait(PATIENCE)
    except sql.exc.OperationalError:
        log.warning("The gradebook is locked by another program. Waiting for it.")
        wait(PATIENCE)
        book.exec_driver_sql(statement)
