"""Without Landlock, root gives each child a spare user id, and file modes do the rest."""

import errno
import os
import socket
import stat
import sys
from pathlib import Path

# Above ordinary accounts, and inside the range that containers map.
SPARE_USERS = range(60_001, 65_000)


class SpareUser:
    """This holds an id that no other child on the machine has, until `release` or our death."""

    def __init__(self) -> None:
        # The name of an abstract socket is a lock that leaves no file behind.
        self._lock = socket.socket(socket.AF_UNIX)
        for self.id in SPARE_USERS:
            try:
                self._lock.bind(f"\0autograder-user-{self.id}")
                return
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        raise OSError("every spare user id is taken")

    def release(self) -> None:
        self._lock.close()


def can_change_user() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def is_public(path: Path) -> bool:
    """Tell whether every user can reach the path and read it."""
    path = path.resolve()
    can_enter = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return can_enter and bool(path.stat().st_mode & stat.S_IROTH)
