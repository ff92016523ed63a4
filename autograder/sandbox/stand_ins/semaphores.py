"""Let `multiprocessing` work in confinement.

Its locks are named semaphores, which are files in /dev/shm, where a child may not write. Unnamed
ones in shared memory do as well for processes that are forked, and leave nothing behind.
"""

import _multiprocessing
import ctypes
import mmap
import os
from typing import Any

from autograder.sandbox.linux.confine import libc

SIZE = 64  # bytes, twice what a semaphore takes
MOST_WORKERS = 4  # so that a pool of the default size stays within the limit on processes
NAMED: Any = _multiprocessing.SemLock
_memory: list[mmap.mmap] = []  # kept for good, since a lock does not own its semaphore


class Unnamed(NAMED):
    def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
        _memory.append(mmap.mmap(-1, SIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_memory[-1]))
        if libc.sem_init(ctypes.c_void_p(address), 1, value):
            raise OSError(ctypes.get_errno(), "a semaphore could not be made")
        return NAMED._rebuild(address, kind, most, None)


def install() -> None:
    cores = min(os.cpu_count() or 1, MOST_WORKERS)
    vars(_multiprocessing)["SemLock"] = Unnamed
    vars(os).update(cpu_count=lambda: cores, process_cpu_count=lambda: cores)
