"""Name the level of protection that the guards in force give."""

from collections.abc import Collection

FULL = {"landlock", "seccomp", "no privileges", "rlimits"}


def isolation_of(guards: Collection[str]) -> str:
    if FULL.issubset(guards):
        return "full"
    return "partial" if {"landlock", "seccomp", "user", "sandbox-exec"} & set(guards) else "none"
