"""`Database` opens state.db, brings it to today's format, and runs statements on it.

Statements must keep to what SQLite 3.24 knows, since some servers have nothing newer.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Executable, NullPool, Row, create_engine, event
from sqlalchemy.exc import DatabaseError

from autograder.errors import CourseError

from .migrations import FORMAT, migrate, stored_format

PATIENCE = 60  # seconds to wait for another writer
ADVICE = (
    "Restore it from a backup, or delete it. "
    "Marks and graded attempts are kept without it, but uploads that were waiting are lost, a "
    "score reaches the LMS only after its student's next launch, and an LMS that joined by an "
    "invitation must be added to c.Service.platforms."
)


class Database:
    """This is the service's database.

    No connection stays open between calls, so threads and forked processes can share this.
    """

    def __init__(self, path: Path) -> None:
        if path.exists() and path.stat().st_size == 0:
            raise CourseError(f"{path} is empty. {ADVICE}")
        self._engine = _engine_for(path.absolute())
        try:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                found = stored_format(connection)
            if found > FORMAT:
                raise CourseError(f"{path} was written by a newer autograder. Upgrade it.")
            if found < FORMAT:
                with self.transaction() as connection:
                    migrate(connection)
        except DatabaseError as error:
            raise CourseError(f"{path} cannot be used: {error.orig}. {ADVICE}") from None

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Take the write lock at once, so that what the block reads stays true until it ends."""
        with self._engine.begin() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def rows(self, query: Executable) -> Sequence[Row]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def value(self, query: Executable) -> Any:
        """Return the first column of the first row, or None if there is no row."""
        with self._engine.connect() as connection:
            return connection.scalar(query)

    def change(self, statement: Executable) -> int:
        """Run one statement, and return the number of rows that it changed."""
        with self.transaction() as connection:
            return connection.execute(statement).rowcount


@lru_cache(maxsize=16)  # An engine remembers the statements that it has compiled.
def _engine_for(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        poolclass=NullPool,
        connect_args={"timeout": PATIENCE, "isolation_level": None},
        hide_parameters=True,  # Otherwise a logged error would quote a student's upload.
    )

    @event.listens_for(engine, "connect")
    def make_commits_durable(connection: Any, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")

    return engine
