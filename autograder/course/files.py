"""Writing a course's files safely, whatever other threads and processes do meanwhile."""

import logging
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

log = logging.getLogger("autograder")
QUIET_WAIT = 2  # seconds, before we say what we are waiting for


def write_whole(path: Path, content: bytes | str) -> None:
    """A run that is killed leaves the old file or the new one, and never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(path)
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise


def ends_with(path: Path, pattern: bytes) -> bool:
    """A quick way to notice a file of ours that is missing or has been cut short."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(max(path.stat().st_size - 100, 0))
        return bool(re.search(pattern + rb"\s*\Z", file.read()))
    return False


def draft_of(path: Path) -> Path:
    return path.with_name(f".draft-{uuid.uuid4().hex}")


@contextmanager
def one_writer_at_a_time(folder: Path) -> Iterator[None]:
    """Other threads and processes wait. The thread that holds the lock may take it again."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", is_singleton=True)
    try:
        held = lock.acquire(QUIET_WAIT, poll_interval=0.005)
    except Timeout:
        log.warning("Waiting for another run on %s to finish.", folder.name)
        held = lock.acquire()
    with held:
        yield


def signature(path: Path | str) -> tuple[int, ...]:
    """It changes when the file does, so what was read from the file can be remembered by it."""
    status = os.stat(path)  # noqa: PTH116, since making a Path costs more than the call
    return status.st_ino, status.st_mtime_ns, status.st_size
