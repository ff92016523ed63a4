"""A child puts these guards on itself before it sees a line of the student's code."""

import ctypes
import errno
import os
import resource
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from autograder.limits import MEGABYTE, Limits

from .users import can_change_user, is_public

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
SECCOMP_MODE_FILTER = 2
# The ABI versions from which Landlock governs these.
LANDLOCK_MOVES, LANDLOCK_TRUNCATE, LANDLOCK_SIGNALS = 2, 3, 6
LINUX = sys.platform == "linux"
libc = ctypes.CDLL(None, use_errno=True)


def prctl(option: int, value: int) -> None:
    if LINUX and libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0))):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def die_with_parent() -> None:
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Guards:
    """The guards are prepared once in the template, so that each child has little left to do."""

    def __init__(self, readable: list[str], limits: Limits, without: list[str]) -> None:
        self.limits, self.without = limits, without
        self.inherited: list[str] = []  # those that the process was started under
        self.landlock = _landlock_version(without)
        self.rules = None if "seccomp" in without else _seccomp_rules()
        if self.rules and 0 < self.landlock < LANDLOCK_TRUNCATE:
            from .syscalls import refuse_truncating_by_name

            refuse_truncating_by_name(self.rules)
        if self.landlock:
            from .landlock import Ruleset

            self.files = Ruleset(self.landlock, readable)
        self.address_space = psutil.Process().memory_info().vms
        self.other_user = (
            not self.landlock
            and "user" not in without
            and can_change_user()
            and _python_is_public()
        )
        self.refuses_signals = (
            bool(self.rules) and self.landlock < LANDLOCK_SIGNALS and not self.other_user
        )

    def apply(self, scratch: str, user: int | None) -> list[str]:
        """Confine this process, and name the guards in force. Any failure must end the process."""
        guards = list(self.inherited)
        if "rlimits" not in self.without:
            self._set_rlimits()
            guards.append("rlimits")
        if self.landlock:
            self.files.apply(scratch)
            guards.append("landlock")
        if self.other_user:
            assert user
            self._become(user, scratch)
            guards.append("user")
        if LINUX and "privileges" not in self.without:
            _drop_privileges()
            guards.append("no privileges")
        die_with_parent()  # after the change of user, which would clear it
        if self.rules:
            if self.refuses_signals:
                from .syscalls import refuse_signals_to_others

                refuse_signals_to_others(self.rules)
            self.rules.load()
            guards.append("seccomp")
        return guards

    def _set_rlimits(self) -> None:
        lower_limit(resource.RLIMIT_CORE, 0)
        lower_limit(resource.RLIMIT_NOFILE, 256)
        lower_limit(resource.RLIMIT_FSIZE, self.limits.disk_mb * MEGABYTE)
        lower_limit(resource.RLIMIT_CPU, 2 * self.limits.submission_seconds + 10)
        if LINUX:
            lower_limit(resource.RLIMIT_AS, self.address_space + self.limits.memory_mb * MEGABYTE)

    def _become(self, user: int, scratch: str) -> None:
        for path in (Path(scratch), *Path(scratch).rglob("*")):
            os.chown(path, user, user, follow_symlinks=False)
        lower_limit(resource.RLIMIT_NPROC, 16 * self.limits.processes)  # threads count too
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)


def lower_limit(kind: int, wanted: float) -> None:
    hard = resource.getrlimit(kind)[1]
    limit = int(wanted) if hard == resource.RLIM_INFINITY else min(int(wanted), hard)
    resource.setrlimit(kind, (limit, limit))


def _drop_privileges() -> None:
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    header = (ctypes.c_uint32 * 2)(0x20080522, 0)  # capabilities, version 3, of this process
    if libc.capset(header, (ctypes.c_uint32 * 6)()):
        raise OSError(ctypes.get_errno(), "capabilities could not be dropped")


def _landlock_version(without: list[str]) -> int:
    if not LINUX or "landlock" in without:
        return 0
    from py_landlock import LandlockError, get_abi_version

    with suppress(LandlockError, OSError):
        version = get_abi_version()
        return next((n for n in range(version) if f"landlock-after-{n}" in without), version)
    return 0


def _seccomp_rules() -> Any:
    try:
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER)
    except OSError as error:
        if error.errno != errno.EFAULT:  # a kernel that has filters objects to the missing one
            return None
    try:
        from .syscalls import build_filter
    except (ImportError, RuntimeError, OSError):
        return None
    return build_filter()


def _python_is_public() -> bool:
    """Tell whether every user can read Python and its libraries.

    Under a folder that only root can enter, another user's later imports would all fail.
    """
    installed = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    needed = [*installed, os.__file__, psutil.__file__, __file__, str(Path.cwd())]
    return all(is_public(Path(path)) for path in needed)
