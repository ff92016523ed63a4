"""End a child's processes and remove its files, whatever it did to them."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = "autograder-scratch-"


def kill_group(pid: int) -> None:
    # The child itself goes first: it may not have made its group yet.
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)


def remove_folder(folder: str) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):  # folders made unreadable, or nested very deeply
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)


def close_all_but(descriptors: list[int]) -> None:
    """Close what a fork inherited, since a socket would keep another child's lifeline open."""
    # Only those that are open: the limit on their number can be in the millions.
    folder = "/proc/self/fd" if sys.platform == "linux" else "/dev/fd"
    for descriptor in map(int, os.listdir(folder)):  # noqa: PTH208
        if descriptor > 2 and descriptor not in descriptors:
            with suppress(OSError):  # the listing's own
                os.close(descriptor)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder. If its run is killed, then the next run removes it."""
    for left in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError), _locked(left):
            if left.lstat().st_uid == os.getuid() and not left.is_symlink():
                remove_folder(str(left))
    # It gets its name only once it is locked, or another run could take it for a leftover.
    new = Path(tempfile.mkdtemp()).resolve()
    with _locked(new):
        folder = new.rename(new.with_name(PREFIX + new.name))
        try:
            yield folder
        finally:
            remove_folder(str(folder))


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import fcntl  # only now, since Windows lacks it and `sync` imports this package

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)
