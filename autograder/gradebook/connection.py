"""The one way into the gradebook. Any thread or process may use it, and waits for a lock."""

import logging
import os
import re
import sqlite3
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sql

from autograder.course.files import signature
from autograder.course.settings import Course
from autograder.errors import CourseError

from .tables import FORMAT, GRADES, OURS, VERSION

log = logging.getLogger("autograder.waits")
QUIET_WAIT, PATIENCE = 1, 120  # seconds to wait for a lock, before and after saying so
STORED_FORMAT = sql.select(VERSION)
_after_our_write: dict[Path, tuple[object, object]] = {}


@contextmanager
def transaction(course: Course, write: bool = False) -> Iterator[sql.Connection]:
    url = f"sqlite:///{course.db_file}" if course.db_file else course.db_url
    try:
        with _engine(url, course.db_file).begin() as book:
            if course.db_file:
                _wait_for_lock(book, "BEGIN EXCLUSIVE" if write else "PRAGMA schema_version")
            yield book
    except (sql.exc.DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        message = f"The gradebook cannot be used: {cause}."
        if course.db_file and re.search("malformed|not a database", str(cause)):
            message += f" {way_back(course)}"
        raise CourseError(message) from None


@contextmanager
def writing(course: Course) -> Iterator[sql.Connection]:
    """Open a transaction for writing, and make the gradebook or our tables if they are missing."""
    if course.db_file and not (course.db_file.exists() and course.db_file.stat().st_size):
        # `make_tables` will need these, and loading them would hold the lock for seconds.
        import_module("nbgrader.api")
        import_module("alembic.script")
    with transaction(course, write=True) as book:
        if not format_of(book):
            make_tables(book)
        version = outside_version(course)
        yield book
    if course.db_file:
        _after_our_write[course.db_file] = signature(course.db_file), version


def outside_version(course: Course) -> object:
    """Return a value that changes when another program, such as formgrader, writes."""
    if course.db_file is None or not course.db_file.exists():
        return object()
    now = signature(course.db_file)
    as_we_left_it, version = _after_our_write.get(course.db_file, (None, None))
    return version if now == as_we_left_it else now


def rows(course: Course, query: sql.Select, needs: sql.TableClause = VERSION) -> list[Any]:
    """Run a query. It has no rows while the gradebook lacks the table that it `needs`."""
    return rows_of_each(course, [query], needs)[0]


def rows_of_each(
    course: Course, queries: Sequence[sql.Select], needs: sql.TableClause = VERSION
) -> list[list[Any]]:
    if course.db_file is None or course.db_file.exists():
        with transaction(course) as book:
            if _has_table(book, needs):
                return [list(book.execute(query)) for query in queries]
    return [[] for _ in queries]


def nbgrader_rows(course: Course, query: sql.Select) -> list[Any]:
    return rows(course, query, needs=GRADES)


def format_of(book: sql.Connection) -> int:
    """Return the format of our tables, or 0 if the gradebook has none."""
    if not _has_table(book, VERSION):
        return 0
    version = book.scalar(STORED_FORMAT) or 0
    if version > FORMAT:
        raise CourseError("The gradebook was written by a newer autograder. Upgrade it.")
    return version


def has_todays_format(course: Course) -> bool:
    return any(row.version == FORMAT for row in rows(course, STORED_FORMAT))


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


@lru_cache(maxsize=4)
def _engine(url: str, file: Path | None) -> sql.Engine:
    """Keep connections to a file open, since opening one takes longer than most queries do."""
    if file is None:
        return sql.create_engine(url, poolclass=sql.NullPool)
    engine = sql.create_engine(url, pool_size=2, max_overflow=-1, pool_use_lifo=True)
    weakref.finalize(engine, engine.pool.dispose)

    def state() -> object:
        with suppress(FileNotFoundError):
            return os.getpid(), signature(file)
        return os.getpid()

    @sql.event.listens_for(engine, "checkin")
    def note_the_file(_connection: Any, record: Any) -> None:
        record.info["state"] = state()

    # A backup may have been put back, which SQLite would not notice, or the process have forked.
    @sql.event.listens_for(engine, "checkout")
    def open_afresh_after_a_change(_connection: Any, record: Any, _proxy: Any) -> None:
        if "state" in record.info and record.info.pop("state") != state():
            raise sql.exc.DisconnectionError

    return engine


def _wait_for_lock(book: sql.Connection, statement: str) -> None:
    def wait(seconds: float) -> None:
        _directly(book, f"PRAGMA busy_timeout = {1000 * seconds}")

    try:
        wait(QUIET_WAIT)
        _directly(book, statement)
        wait(PATIENCE)
    except sqlite3.OperationalError:
        log.warning("The gradebook is busy. Waiting for it.")
        wait(PATIENCE)
        _directly(book, statement)


def _has_table(book: sql.Connection, table: sql.TableClause) -> bool:
    if book.dialect.name == "sqlite":
        return bool(_directly(book, f"PRAGMA table_info({table.name})"))
    return sql.inspect(book).has_table(table.name)


def _directly(book: sql.Connection, statement: str) -> list[Any]:
    """Run one of the statements that precede every query, without SQLAlchemy's overhead."""
    return book.connection.execute(statement).fetchall()
