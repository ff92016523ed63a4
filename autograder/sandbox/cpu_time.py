"""A limit on our own code, such as a mutant of a reference, that might never end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Endless(BaseException):
    """Not an Exception, which the mutant or a library might swallow."""


@contextmanager
def limited_to(seconds: float) -> Iterator[None]:
    """Seconds of processor time, so that a busy machine changes no report."""

    def interrupt(*_: object) -> None:
        raise Endless

    before = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
