"""The one way into the gradebook. Any thread or process may use it, and waits for a lock."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from autograder.course.settings import Course
from autograder.errors import CourseError

from .tables import FORMAT, GRADES, OURS, VERSION

log = logging.getLogger("autograder")
QUIET_WAIT, PATIENCE = 1, 120  # seconds to wait for a lock, before and after saying so


@contextmanager
def transaction(course: Course, write: bool = False) -> Iterator[sql.Connection]:
    url = f"sqlite:///{course.db_file}" if course.db_file else course.db_url
    try:
        with _engine(url).begin() as book:
            if course.db_file:
                _wait_for_lock(book, "BEGIN EXCLUSIVE" if write else "PRAGMA schema_version")
            yield book
    except sql.exc.DBAPIError as error:
        message = f"The gradebook cannot be used: {error.orig}."
        if course.db_file and re.search("malformed|not a database", str(error.orig)):
            message += f" {way_back(course)}"
        raise CourseError(message) from None


@contextmanager
def writing(course: Course) -> Iterator[sql.Connection]:
    """Open a transaction for writing, and make the gradebook or our tables if they are missing."""
    with transaction(course, write=True) as book:
        if not format_of(book):
            make_tables(book)
        yield book


def rows(course: Course, query: sql.Select, needs: sql.TableClause = VERSION) -> list[Any]:
    """Run a query. It has no rows while the gradebook lacks the table that it `needs`."""
    return rows_of_each(course, [query], needs)[0]


def rows_of_each(
    course: Course, queries: Sequence[sql.Select], needs: sql.TableClause = VERSION
) -> list[list[Any]]:
    """Run several queries on one connection, since opening it takes longer than they do."""
    if course.db_file is None or course.db_file.exists():
        with transaction(course) as book:
            if sql.inspect(book).has_table(needs.name):
                return [list(book.execute(query)) for query in queries]
    return [[] for _ in queries]


def nbgrader_rows(course: Course, query: sql.Select) -> list[Any]:
    return rows(course, query, needs=GRADES)


def format_of(book: sql.Connection) -> int:
    """Return the format of our tables, or 0 if the gradebook has none."""
    if not sql.inspect(book).has_table(VERSION.name):
        return 0
    version = book.execute(sql.select(VERSION)).scalar() or 0
    if version > FORMAT:
        raise CourseError("The gradebook was written by a newer autograder. Upgrade it.")
    return version


def has_todays_format(course: Course) -> bool:
    return any(row.version == FORMAT for row in rows(course, sql.select(VERSION)))


def make_tables(book: sql.Connection) -> None:
    """Make the tables that are missing. Unlike nbgrader, this needs no `alembic` on the PATH."""
    if not sql.inspect(book).get_table_names():
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory
        from nbgrader import api, dbutil

        api.Base.metadata.create_all(book, checkfirst=False)
        MigrationContext.configure(book).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    OURS.create_all(book)
    book.execute(sql.delete(VERSION))
    book.execute(sql.insert(VERSION), {"version": FORMAT})


def backups_of(course: Course) -> list[Path]:
    """List the gradebook's backups, with the oldest first."""
    return sorted(course.folder("backups").glob("gradebook-*.db"))


def way_back(course: Course) -> str:
    backups = backups_of(course)
    name = course.db_file.name if course.db_file else "the gradebook"
    source = f"backups/{backups[-1].name}" if backups else "a backup of your own"
    return (
        f"Copy {source} over {name}, and run the command again. To start without the manual "
        f"marks instead, delete both {name} and the folder results/, and grade again."
    )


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
