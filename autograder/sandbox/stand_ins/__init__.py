"""Where a guard refuses something ordinary, these do it another way inside the child's bounds.

They guard nothing, and code that goes around them meets the guard.
"""

import sys

from autograder.sandbox.linux.confine import LANDLOCK_MOVES, LANDLOCK_TRUNCATE, Guards

from . import files, listeners, semaphores, shared_memory


def install(guards: Guards) -> None:
    shared_memory.install()
    if sys.platform == "linux":
        semaphores.install()
        listeners.install()
    if 0 < guards.landlock < LANDLOCK_TRUNCATE:
        files.install_truncate()
    if 0 < guards.landlock < LANDLOCK_MOVES:
        files.install_moves()
