"""Copies of the judge's own process: the grading jobs, and the server of corrected functions."""

import gc
import multiprocessing
import os
import resource
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager

import psutil

from autograder.limits import MEGABYTE, Limits

from .cleanup import close_all_but, kill_group
from .launcher import can_fork
from .linux.confine import die_with_parent, lower_limit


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
