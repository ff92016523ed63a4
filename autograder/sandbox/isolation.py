"""Say what the guards in force protect, in words for the instructor."""

from collections.abc import Collection

FULL = {"landlock", "seccomp", "no privileges", "rlimits"}


def isolation_of(guards: Collection[str]) -> str:
    if FULL.issubset(guards):
        return "full"
    return "partial" if {"landlock", "seccomp", "user"} & set(guards) else "none"


def unprotected(guards: Collection[str]) -> list[str]:
    """List what students' code can do on this machine that full confinement would stop."""
    gaps = []
    if "landlock" not in guards:
        if "file modes" not in guards:
            gaps.append("read the answers and other students' work")
        if "user" in guards:
            gaps.append("read and write whatever is open to every user")
        else:
            gaps.append("change your files, the gradebook among them")
            gaps.append("read the grader's environment variables")
    if "seccomp" not in guards:
        gaps.append("use the network, signal other processes and leave processes running")
    if "no privileges" not in guards:
        gaps.append("use whatever privileges you have")
    if "rlimits" not in guards:
        gaps.append("use up the machine's memory")
    return gaps
