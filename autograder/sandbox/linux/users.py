"""Without Landlock, root gives each child a spare user id, and file modes do the rest."""

import errno
import os
import pwd
import socket
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.cleanup import remove_folder

# Above ordinary accounts, and inside the range that containers map.
SPARE_USERS = range(60_001, 65_000)
# Any user can write in these, and no file mode of ours can close them.
SHARED_FOLDERS = {*map(Path, ("/tmp", "/var/tmp", "/dev/shm", "/run/lock", tempfile.gettempdir()))}


class SpareUser:
    """This holds an id that no other child on the machine has, until `release` or our death."""

    def __init__(self) -> None:
        # The name of an abstract socket is a lock that leaves no file behind.
        self._lock = socket.socket(socket.AF_UNIX)
        self._there_before = _shared_files()
        for self.id in SPARE_USERS:
            if _is_an_account(self.id):
                continue
            try:
                self._lock.bind(f"\0autograder-user-{self.id}")
                return
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        raise OSError("every spare user id is taken")

    def release(self) -> None:
        """Remove what the child left in shared folders, where the next one could read it."""
        for path in _shared_files() - self._there_before:
            with suppress(OSError):
                status = path.lstat()
                if status.st_uid != self.id:
                    continue
                if stat.S_ISDIR(status.st_mode):
                    remove_folder(str(path))
                else:
                    path.unlink()
        self._lock.close()


def _shared_files() -> set[Path]:
    return {path for folder in SHARED_FOLDERS for path in folder.glob("*")}


def _is_an_account(id: int) -> bool:
    try:
        pwd.getpwuid(id)
    except KeyError:
        return False
    return True


def can_change_user() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def is_public(path: Path) -> bool:
    """Tell whether every user can reach the path and read it."""
    path = path.resolve()
    can_enter = all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents)
    return can_enter and bool(path.stat().st_mode & stat.S_IROTH)
