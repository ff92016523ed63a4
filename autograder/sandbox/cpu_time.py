"""Limit the time of code that might never end, such as a mutant of a reference."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Endless(BaseException):
    """The time ran out. This is no `Exception`, because a mutant or a library might swallow one."""


@contextmanager
def limited_to(seconds: float) -> Iterator[None]:
    """Raise Endless after this much processor time, which a busy machine does not change."""

    def interrupt(*_: object) -> None:
        raise Endless

    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
