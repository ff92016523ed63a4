"""Shared memory lies in the child's own folder, where it is counted and then removed."""

import os
import tempfile
from multiprocessing import heap, shared_memory
from pathlib import Path
from types import SimpleNamespace


def install() -> None:
    vars(shared_memory).update(
        _posixshmem=SimpleNamespace(shm_open=_open, shm_unlink=lambda name: _path(name).unlink()),
        # The tracker is a process that removes what is left, as the end of the child does here.
        resource_tracker=SimpleNamespace(register=lambda *_: None, unregister=lambda *_: None),
    )
    heap.Arena._dir_candidates = []  # type: ignore[attr-defined]


def _open(name: str, flags: int, mode: int) -> int:
    return os.open(_path(name), flags, mode)


def _path(name: str) -> Path:
    return Path(tempfile.gettempdir(), f".shared-{name.lstrip('/')}")
