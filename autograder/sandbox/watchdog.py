"""Holds a child's process group to its limits, from outside.

Time is the CPU time used plus the time spent asleep. Waiting for a busy machine's CPU is not
charged, so marks do not depend on load.
"""

import os
import select
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits

from .outcomes import Stopped
from .remote import Channel

TICK = 0.05
WALL_CLOCK_FACTOR = 30
MOST_FILES = 10_000
THREADS_PER_PROCESS = 16
BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Clock:
    """One submission's time: for the current cell or exercise, and in all."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.total = 0.0
        self.restart()

    def restart(self) -> None:
        self.spent = 0.0
        self.started = time.monotonic()

    def charge(self, seconds: float) -> None:
        self.spent += seconds
        self.total += seconds
        allowed = self.limits.exercise_seconds
        if self.total > self.limits.submission_seconds:
            raise Held(
                f"The notebook ran for more than {self.limits.submission_seconds:g} seconds in "
                "all. Remove endless loops and long experiments, and hand it in again."
            )
        if self.spent > allowed:
            problem = f"It was stopped after {allowed:g} seconds. Is there a loop that never ends?"
            raise Stopped(problem, timeout=True)
        if time.monotonic() - self.started > WALL_CLOCK_FACTOR * max(allowed, 10):
            raise Held("The grading machine was too busy to finish. It needs to be graded again.")


class WatchedChannel(Channel):
    """A channel to a child, which checks the limits whenever it has to wait."""

    def __init__(self, connection: socket.socket, pid: int, scratch: str, clock: Clock) -> None:
        super().__init__(connection)
        connection.setblocking(False)
        self.pid, self.scratch, self.clock, self.limits = pid, scratch, clock, clock.limits
        self.looked = time.monotonic()
        self.cpu: float | None = None
        self.started = False  # an interpreter's start-up is not the student's time

    def write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            self._wait(select.POLLOUT)
            with suppress(BlockingIOError):
                rest = rest[self.connection.send(rest) :]

    def read_some(self, into: memoryview) -> int:
        self._wait(select.POLLIN)
        return self.connection.recv_into(into)

    def _wait(self, event: int) -> None:
        events = select.poll()
        events.register(self.connection, event)
        while True:
            if time.monotonic() - self.looked >= TICK:
                self._look()
            if events.poll(TICK * 1000):
                return

    def _look(self) -> None:
        now = time.monotonic()
        waited, self.looked = min(now - self.looked, 2 * TICK), now
        if not self.started:
            self.clock.charge(0)
            return
        cpu, threads, busy, alive = 0.0, 0, False, False
        group = list(_group(self.pid))
        for process in group:
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                threads += process.num_threads()
                busy |= process.status() in BUSY
                alive |= process.pid == self.pid and process.status() != psutil.STATUS_ZOMBIE
        if not alive:
            raise EOFError  # a process that it started may be keeping the channel open
        most = self.limits.processes
        if len(group) > most or threads > most * THREADS_PER_PROCESS:
            raise Stopped(f"It was stopped for starting too many processes (the limit is {most}).")
        if _memory(group) > self.limits.memory_mb * MEGABYTE:
            raise out_of_memory(self.limits)
        if _disk(self.scratch, group) > self.limits.disk_mb * MEGABYTE:
            raise Stopped(
                f"It was stopped for writing too much (the limit is {self.limits.disk_mb:g} MB "
                f"in {MOST_FILES:,} files)."
            )
        used = 0.0 if self.cpu is None else max(cpu - self.cpu, 0.0)
        self.cpu = cpu
        self.clock.charge(used if busy else max(used, waited))


def out_of_memory(limits: Limits) -> Stopped:
    return Stopped(f"It ran out of memory (the limit is {limits.memory_mb:g} MB).")


def _group(leader: int) -> Iterator[psutil.Process]:
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == leader:
                yield psutil.Process(pid)


def _memory(group: list[psutil.Process]) -> int:
    if len(group) == 1 and psutil.LINUX:
        return 0  # its rlimit already holds it
    total = 0
    for process in group:
        with suppress(psutil.Error):
            try:
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
            except psutil.AccessDenied:
                total += process.memory_info().rss
    return total


def _disk(scratch: str, group: list[psutil.Process]) -> float:
    total, count, folders = 0, 0, [scratch]
    while folders:
        try:
            for entry in os.scandir(folders.pop()):
                total += entry.stat(follow_symlinks=False).st_size
                if (count := count + 1) > MOST_FILES:
                    return float("inf")
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")  # a folder that we cannot look into could hold anything
    for process in group:
        for descriptor in _descriptors(process.pid):
            with suppress(OSError):
                file = descriptor.stat()
                total += file.st_size if stat.S_ISREG(file.st_mode) and not file.st_nlink else 0
    return total


def _descriptors(pid: int) -> list[Path]:
    """A file that is deleted but still open takes room too."""
    try:
        return list(Path(f"/proc/{pid}/fd").iterdir())
    except OSError:
        return []
