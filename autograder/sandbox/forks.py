"""Copies of the judge's own process: the grading jobs, and references on students' data."""

import gc
import multiprocessing
import os
import pickle
import resource
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

import psutil

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits

from .cleanup import close_all_but, kill_group
from .cpu_time import Endless, limited_to
from .launcher import can_fork
from .linux.confine import die_with_parent, lower_limit
from .watchdog import TOO_BUSY, longest_wait

T = TypeVar("T")


def forked_pool(size: int, start: Callable[[], None]) -> ProcessPoolExecutor:
    def start_job() -> None:
        gc.freeze()  # the collector then leaves the inherited pages shared
        die_with_parent()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        start()

    return ProcessPoolExecutor(size, multiprocessing.get_context("fork"), start_job)


@contextmanager
def in_background(
    serve: Callable[[socket.socket], None], connection: socket.socket, limits: Limits
) -> Iterator[int | None]:
    """Hand the connection to a fork with limited memory, and yield its id. Or else to a thread."""
    if not can_fork():
        threading.Thread(target=serve, args=(connection,), daemon=True).start()
        yield None
        return
    if not (pid := os.fork()):
        try:
            die_with_parent()
            silence = os.open(os.devnull, os.O_WRONLY)
            for stream in (1, 2):  # a student could make a reference print or warn without end
                os.dup2(silence, stream)
            close_all_but([connection.fileno()])
            room = psutil.Process().memory_info().vms + limits.memory_mb * MEGABYTE
            lower_limit(resource.RLIMIT_AS, room)
            lower_limit(resource.RLIMIT_CORE, 0)
            serve(connection)
        finally:
            os._exit(0)
    connection.close()
    try:
        yield pid
    finally:
        kill_group(pid)
        os.waitpid(pid, 0)


def within_limits(work: Callable[[], T], limits: Limits) -> T | None:
    """Do work of ours on a student's data. Return None if it fails, crashes or passes a limit."""
    if not can_fork():
        with suppress(Exception, Endless), limited_to(limits.exercise_seconds):
            return work()
        return None

    def serve(connection: socket.socket) -> None:
        # Left to the system, the signal also ends a loop inside a library.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, limits.exercise_seconds)
        connection.sendall(pickle.dumps(work()))

    ours, theirs = socket.socketpair()
    ours.settimeout(longest_wait(limits.exercise_seconds))
    with ours, ours.makefile("rb") as reply, in_background(serve, theirs, limits):
        try:
            return pickle.load(reply)  # no code of a student's runs in the fork
        except (EOFError, pickle.UnpicklingError):
            return None
        except TimeoutError:
            raise Held(TOO_BUSY) from None
