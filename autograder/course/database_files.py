"""Copies and rewrites the files of SQLite databases."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .files import through_a_temporary


def copy_database(source: Path, path: Path) -> None:
    """Copy an SQLite database as it is at one moment, even while it is being written to."""
    with (
        through_a_temporary(path) as temporary,
        closing(sqlite3.connect(source, timeout=120)) as original,
        closing(sqlite3.connect(temporary)) as copy,
    ):
        original.backup(copy)


def rewrite_database(path: Path) -> None:
    """Write an SQLite database afresh, so that no trace of deleted rows stays in its files."""
    with closing(sqlite3.connect(path, timeout=120)) as database:
        database.execute("VACUUM")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
