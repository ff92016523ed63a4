"""Lets one thread or process at a time write to a folder."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

log = logging.getLogger("autograder.waits")
QUIET_WAIT = 5  # seconds, before we say what we are waiting for


@contextmanager
def one_writer_at_a_time(folder: Path) -> Iterator[None]:
    """Keep other threads and processes waiting. The thread with the lock may take it again."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock", is_singleton=True)
    try:
        held = lock.acquire(QUIET_WAIT, poll_interval=0.005)
    except Timeout:
        log.warning("The folder %s is busy. Waiting for it.", folder.name)
        held = lock.acquire()
    with held:
        yield
