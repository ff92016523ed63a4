"""All background work waits in this one queue.

It is kept only in memory. Every job follows from what is stored, so a restart finds it again.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeVar

from autograder.errors import CourseError

from .workers import Worker

log = logging.getLogger("autograder")
T = TypeVar("T")
RETRY_SECONDS = 30
IDLE_SECONDS = 300  # after which a worker process stops, and gives its memory back


class Kind(IntEnum):
    """The most urgent kind of job comes first."""

    PAGE = auto()  # a request is waiting for it
    UPLOAD = auto()
    GRADE = auto()
    COMPARE = auto()
    PREVIEW = auto()


class Key(NamedTuple):
    kind: Kind
    assignment: str
    about: Hashable = None  # such as a student


@dataclass
class Job:
    work: Callable[[Worker], Any]
    outcome: Future[Any] | None  # without someone to tell, a job that fails is tried again
    not_before: float = 0
    problem: str | None = None
    is_a_repeat: bool = False  # it was added while a job ran under the same key


@dataclass
class JobQueue:
    new_worker: Callable[[], Worker] = Worker
    clock: Callable[[], float] = time.monotonic
    _waiting: dict[Key, Job] = field(default_factory=dict)
    _running: dict[Key, Job] = field(default_factory=dict)
    _idle: list[tuple[Worker, float]] = field(default_factory=list)  # the last one used comes last
    _changed: threading.Condition = field(default_factory=threading.Condition)
    _is_served: bool = False

    def add(self, key: Key, work: Callable[[Worker], None]) -> None:
        """Queue a job, unless one waits under the same key. Two with one key never run at once."""
        with self._changed:
            job = self._waiting.setdefault(key, Job(work, None))
            job.is_a_repeat = key in self._running
            self._changed.notify()

    def submit(self, kind: Kind, assignment: str, work: Callable[[Worker], T]) -> Future[T]:
        """Queue a job whose value or error the caller wants."""
        outcome: Future[T] = Future()
        with self._changed:
            self._waiting[Key(kind, assignment, outcome)] = Job(work, outcome)
            self._changed.notify()
        return outcome

    def call(self, assignment: str, work: Callable[[Worker], T]) -> T:
        """Run a job ahead of all that wait, and return its value."""
        outcome = self.submit(Kind.PAGE, assignment, work)
        while not (self._is_served or outcome.done()):
            self.run_next()
        return outcome.result()

    def keys(self, assignment: str, *kinds: Kind) -> set[Key]:
        """Return the keys of the jobs of these kinds that wait or run.

        A repeat that waits is left out. Each look queues the work that is still running, so most
        repeats find nothing to do.
        """
        with self._changed:
            keys = {key for key, job in self._waiting.items() if not job.is_a_repeat}
            keys.update(self._running)
        return {key for key in keys if key.assignment == assignment and key.kind in kinds}

    def problems(self) -> dict[str, str]:
        """Say, for each assignment that has one, why a job of it failed."""
        with self._changed:
            jobs = [*self._waiting.items(), *self._running.items()]
        return {key.assignment: job.problem for key, job in jobs if job.problem}

    def thread_to_serve(self) -> Callable[[threading.Event], None]:
        """Return the body of a thread that runs jobs until it is told to stop."""
        self._is_served = True
        return self._serve

    def run_next(self) -> bool:
        """Run the most urgent job in this thread, and tell whether there was one."""
        with self._changed:
            key = self._most_urgent()
            if key is None:
                return False
            job = self._running[key] = self._waiting.pop(key)
            worker = self._idle.pop()[0] if self._idle else self.new_worker()
        try:
            self._run(key, job, worker)
        finally:
            with self._changed:
                del self._running[key]
                self._idle.append((worker, self.clock()))
                self._changed.notify()
        return True

    def stop_workers(self, idle_for: float = 0) -> None:
        with self._changed:
            limit = self.clock() - idle_for
            stopping = [worker for worker, since in self._idle if since <= limit]
            self._idle = self._idle[len(stopping) :]
        for worker in stopping:
            worker.stop()

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _serve(self, stop: threading.Event) -> None:
        while not stop.is_set():
            if not self.run_next():
                self.stop_workers(idle_for=IDLE_SECONDS)
                with self._changed:
                    if self._most_urgent() is None and not stop.is_set():
                        self._changed.wait(timeout=2)

    def _most_urgent(self) -> Key | None:
        now = self.clock()
        ready = (k for k, job in self._waiting.items() if job.not_before <= now)
        return min((k for k in ready if k not in self._running), key=lambda k: k.kind, default=None)

    def _run(self, key: Key, job: Job, worker: Worker) -> None:
        try:
            value = job.work(worker)
        except Exception as error:
            if job.outcome:
                job.outcome.set_exception(error)
                return
            is_ours = not isinstance(error, CourseError | OSError)
            log.error(
                "A job of %s will be tried again: %s", key.assignment, error, exc_info=is_ours
            )
            with self._changed:
                again = Job(job.work, None, self.clock() + RETRY_SECONDS, str(error))
                self._waiting.setdefault(key, again)
        else:
            if job.outcome:
                job.outcome.set_result(value)
