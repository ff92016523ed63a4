"""Hold a child's process group to its limits, from outside.

Time is the CPU time used plus the time spent asleep. Waiting for a busy machine's CPU is not
charged, so marks do not depend on load.
"""

import math
import os
import select
import socket
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
TOO_BUSY = "The grading machine was too busy to finish. It needs to be graded again."


def longest_wait(seconds: float) -> float:
    """Return how long, by the wall clock, to wait for work that is allowed this much time."""
    return WALL_CLOCK_FACTOR * max(seconds, 10)


class Clock:
    """A clock counts one submission's time, both for the current cell or exercise and in all."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.total = 0.0
        self.opened = time.monotonic()
        self.restart()

    def restart(self, share: float = 1) -> None:
        self.spent = (1 - share) * self.limits.exercise_seconds
        self.started = time.monotonic()

    @contextmanager
    def uncharged(self, share: float) -> Iterator[None]:
        """Time a step, but add its time to the total only if it is stopped."""
        self.restart(share)
        total, self.total = self.total, -math.inf
        try:
            yield
        except Stopped:
            total += self.limits.exercise_seconds
            raise
        finally:
            self.total = total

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
            raise Stopped(problem, setting="exercise_seconds")
        now = time.monotonic()
        spans = [(self.started, allowed), (self.opened, self.limits.submission_seconds)]
        if any(now - since > longest_wait(most) for since, most in spans):
            raise Held(TOO_BUSY)


class WatchedChannel(Channel):
    """This channel to a child checks the limits whenever it has to wait."""

    def __init__(self, connection: socket.socket, pid: int, scratch: str, clock: Clock) -> None:
        super().__init__(connection)
        connection.setblocking(False)
        self.pid, self.scratch, self.clock, self.limits = pid, scratch, clock, clock.limits
        self.looked = time.monotonic()
        self.started = False  # an interpreter's start-up is not the student's time
        self.server: list[psutil.Process] = []
        self.cpu, self.given_memory, self.given_disk = 0.0, 0, 0.0
        self.was_too_large = False

    def start_watching(self, server: int | None) -> None:
        """Start charging the child. What it holds by now is ours, and is not counted against it."""
        self.started, self.looked = True, time.monotonic()
        self.given_disk = _disk(self.scratch, [], math.inf)
        with suppress(psutil.Error):
            child = psutil.Process(self.pid)
            self.server = [psutil.Process(server)] if server else []
            self.cpu, self.given_memory = _cpu([child, *self.server]), child.memory_info().rss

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
                self._look(events)
            if events.poll(TICK * 1000):
                return

    def _look(self, events: "select.poll") -> None:
        now = time.monotonic()
        waited, self.looked = min(now - self.looked, 2 * TICK), now
        if not self.started:
            self.clock.charge(0)
            return
        group = list(_group(self.pid))
        state = next((_state(process) for process in group if process.pid == self.pid), None)
        if state in (None, psutil.STATUS_ZOMBIE):
            raise EOFError  # a process that it started may be keeping the channel open
        self._check_size(group)
        workers = group + self.server
        cpu = _cpu(workers)
        used, self.cpu = max(cpu - self.cpu, 0.0), cpu
        # A child that is suspended, or waiting for a CPU or for us, did not choose to sleep.
        excused = state == psutil.STATUS_STOPPED or any(map(_is_busy, workers)) or events.poll(0)
        self.clock.charge(used if excused else max(used, waited))

    def _check_size(self, group: list[psutil.Process]) -> None:
        most = self.limits.processes
        if len(group) > most or sum(map(_threads, group)) > most * THREADS_PER_PROCESS:
            problem = f"It was stopped for starting too many processes (the limit is {most})."
            raise Stopped(problem, setting="processes")
        too_large = _memory(group) - self.given_memory > self.limits.memory_mb * MEGABYTE
        # Twice running: while a program is being started, its parent's memory is counted double.
        if too_large and self.was_too_large:
            raise out_of_memory(self.limits)
        self.was_too_large = too_large
        if _disk(self.scratch, group) - self.given_disk > self.limits.disk_mb * MEGABYTE:
            raise Stopped(
                f"It was stopped for writing too much (the limit is {self.limits.disk_mb:g} MB "
                f"in {MOST_FILES:,} files).",
                setting="disk_mb",
            )


def out_of_memory(limits: Limits) -> Stopped:
    problem = f"It ran out of memory (the limit is {limits.memory_mb:g} MB)."
    return Stopped(problem, setting="memory_mb")


def _group(leader: int) -> Iterator[psutil.Process]:
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == leader:
                yield psutil.Process(pid)


def _state(process: psutil.Process) -> str | None:
    with suppress(psutil.Error):
        return process.status()
    return None


def _threads(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.num_threads()
    return 0


def _is_busy(process: psutil.Process) -> bool:
    """Tell whether any thread is working. The first may sleep only to wait for the others.

    Only Linux can tell. On macOS, psutil calls every process running, so all waiting is charged.
    """
    for thread in _listed(f"/proc/{process.pid}/task"):
        with suppress(OSError):
            if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                return True
    return False


def _cpu(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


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


def _disk(scratch: str, group: list[psutil.Process], most_files: float = MOST_FILES) -> float:
    total, count, folders = 0, 0, [scratch]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    count += 1
                    if count > most_files:
                        return math.inf
                    with suppress(FileNotFoundError):
                        total += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return math.inf  # a folder that we cannot look into could hold anything
    # A file that is deleted but still open takes room too.
    deleted = {}
    for process in group:
        for descriptor in _listed(f"/proc/{process.pid}/fd"):
            with suppress(OSError):
                file = descriptor.stat()
                if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                    deleted[file.st_ino] = file.st_size
    return total + sum(deleted.values())


def _listed(folder: str) -> list[Path]:
    try:
        return list(Path(folder).iterdir())
    except OSError:
        return []
