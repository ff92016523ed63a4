"""The seccomp filter closes what Landlock leaves open, and stands in where Landlock is missing."""

import errno
import os
import socket

import pyseccomp as seccomp
from pyseccomp import MASKED_EQ, NE, Arg

REFUSED: list[str | int] = [
    # Every network and local service. io_uring can open sockets of its own.
    *("socket", "connect", "bind", "io_uring_setup"),
    # Leaving the process group, by which the watchdog counts and ends processes.
    *("setsid", "setpgid", "unshare", "setns"),
    # Other processes.
    *("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_open", "pidfd_send_signal"),
    *("setpriority", "ioprio_set", "sched_setscheduler", "sched_setparam", "sched_setattr"),
    # Storage that outlives the run, or that the watchdog cannot see.
    *("shmget", "shmat", "shmctl", "msgget", "msgsnd", "msgctl", "semget", "semctl", "mq_open"),
    *("add_key", "keyctl", "request_key", "memfd_create", "memfd_secret", "fallocate"),
    # Landlock does not govern these on files outside the scratch folder.
    *("setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"),
    *("chown", "lchown", "fchown", "fchownat", "inotify_add_watch", "fanotify_init"),
    *("bpf", "perf_event_open", "userfaultfd"),
]
# Nor these, but copying a file calls them, so they report success and do nothing.
IGNORED: list[str | int] = [
    "chmod",
    "fchmod",
    "fchmodat",
    "utime",
    "utimes",
    "utimensat",
    "futimesat",
]
# By number, which is the same on every architecture: an older libseccomp lacks the names.
CLONE3, OPENAT2, FCHMODAT2, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR = 435, 437, 452, 463, 466, 469
SIGNALS = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"]
PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
F_SETOWN, F_SETOWN_EX, F_SETLEASE = 8, 15, 1024
FIOSETOWN, SIOCSPGRP, FS_IOC_SETFLAGS = 0x8901, 0x8902, 0x40086602
CLONE_NEWUSER = 0x10000000
LOW_32 = 0xFFFFFFFF  # the kernel ignores the rest of an int argument, so the filter must too
REFUSE = seccomp.ERRNO(errno.EPERM)


def build_filter() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in (*REFUSED, SETXATTRAT, REMOVEXATTRAT, FILE_SETATTR):
        _add(rules, REFUSE, call)
    for call in (*IGNORED, FCHMODAT2):
        _add(rules, seccomp.ERRNO(0), call)
    # A user namespace gives privileges back. The filter cannot see the flags of clone3, so the
    # C library is told to fall back on clone.
    _add(rules, REFUSE, "clone", Arg(0, MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER))
    _add(rules, seccomp.ERRNO(errno.ENOSYS), CLONE3)
    for call in ("prlimit64", "sched_setaffinity"):
        _add(rules, REFUSE, call, Arg(0, NE, 0))
    for option in (PR_SET_PDEATHSIG, PR_SET_DUMPABLE):
        _add(rules, REFUSE, "prctl", Arg(0, MASKED_EQ, LOW_32, option))
    for command in (F_SETOWN, F_SETOWN_EX, F_SETLEASE):
        _add(rules, REFUSE, "fcntl", Arg(1, MASKED_EQ, LOW_32, command))
    for command in (FIOSETOWN, SIOCSPGRP, FS_IOC_SETFLAGS):
        _add(rules, REFUSE, "ioctl", Arg(1, MASKED_EQ, LOW_32, command))
    # One end of a datagram pair can send to any local socket; asyncio needs only a stream pair.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        _add(rules, REFUSE, "socketpair", Arg(1, MASKED_EQ, 0xF, kind))
    return rules


def refuse_truncating_by_name(rules: seccomp.SyscallFilter) -> None:
    """Leave one way to shorten a file: opening it for writing, which every Landlock governs."""
    for call in ("truncate", "truncate64"):
        _add(rules, REFUSE, call)
    for call, flags in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # the second asks to neither read nor write
            empties = Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode)
            _add(rules, REFUSE, call, empties)
    _add(rules, seccomp.ERRNO(errno.ENOSYS), OPENAT2)  # whose flags the filter cannot see


def refuse_signals_to_others(rules: seccomp.SyscallFilter) -> None:
    for call in SIGNALS:
        _add(rules, REFUSE, call, Arg(0, NE, os.getpid()))


def _add(rules: seccomp.SyscallFilter, action: int, call: str | int, *arguments: Arg) -> None:
    try:
        rules.add_rule(action, call, *arguments)
    except OSError:
        if call != "memfd_secret":  # the one name that a supported libseccomp may lack
            raise
