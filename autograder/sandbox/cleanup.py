"""Ending a child's processes and removing its files, whatever it did to them."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from itertools import pairwise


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
    """After a fork: an inherited socket would keep another child's lifeline open."""
    for low, high in pairwise([2, *sorted(descriptors), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(low + 1, high)
