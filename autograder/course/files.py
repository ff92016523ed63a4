"""Writing a course's files safely, whatever other threads and processes do meanwhile."""

import logging
import os
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

log = logging.getLogger("autograder")
QUIET_WAIT = 5  # seconds, before we say what we are waiting for
TEMPORARY = ".draft-"


def write_whole(path: Path, content: bytes | str) -> None:
    """Write a file. A run that is killed leaves the old one or the new one, and never half."""
    with _through_a_temporary(path) as temporary:
        temporary.write_bytes(content.encode() if isinstance(content, str) else content)


def write_if_different(path: Path, content: bytes | str) -> None:
    content = content.encode() if isinstance(content, str) else content
    with suppress(FileNotFoundError):
        if path.read_bytes() == content:
            return
    write_whole(path, content)


def copy_database(source: Path, path: Path) -> None:
    """Copy an SQLite database as it is at one moment, even while it is being written to."""
    with (
        _through_a_temporary(path) as temporary,
        closing(sqlite3.connect(source, timeout=120)) as original,
        closing(sqlite3.connect(temporary)) as copy,
    ):
        original.backup(copy)


def rewrite_database(path: Path) -> None:
    """Write an SQLite database afresh, so that no trace of deleted rows stays in its files."""
    with closing(sqlite3.connect(path, timeout=120)) as database:
        database.execute("VACUUM")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def _through_a_temporary(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = temporary_beside(path)
    try:
        yield temporary
        temporary.replace(path)
    except Exception:
        temporary.unlink(missing_ok=True)
        raise


def temporary_beside(path: Path) -> Path:
    return path.with_name(f"{TEMPORARY}{uuid.uuid4().hex}")


@contextmanager
def one_writer_at_a_time(folder: Path) -> Iterator[None]:
    """Keep other threads and processes waiting. The thread with the lock may take it again."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", is_singleton=True)
    try:
        held = lock.acquire(QUIET_WAIT, poll_interval=0.005)
    except Timeout:
        log.warning("Waiting for another program that is writing to %s.", folder.name)
        held = lock.acquire()
    with held:
        yield


def signature(path: Path | str) -> tuple[int, ...]:
    """Return a value that changes when the file does, by which its content can be remembered."""
    status = os.stat(path)  # noqa: PTH116, since making a Path costs more than the call
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def names_in(folder: Path | str) -> list[str]:
    """List a folder's visible entries, quickly enough to do so for each of many students."""
    try:
        names = os.listdir(folder)  # noqa: PTH208, since making Paths costs more than the call
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [name for name in names if not name.startswith(".")]
