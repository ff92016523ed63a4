"""Grades on a Dask cluster. Workers only grade; this process alone writes the gradebook."""

import tempfile
import threading
import uuid
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker

from autograder.course.files import write_whole
from autograder.course.fingerprint import engine_fingerprint, fingerprint_of
from autograder.course.portable import portable_course
from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.judge.grader import Grader
from autograder.rules.pick_attempt import grade_task

from .local import AHEAD, in_order
from .plan import Marked, Task
from .startup import open_grader

PATIENCE = 30  # seconds, for the scheduler, and for a worker while there is none
LEAST_AHEAD = 64  # leaves work for workers that join later


class Station(WorkerPlugin):
    """A worker's copy of the assignment, and its Grader. Dask sends it to late joiners too."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.name = f"autograder-{uuid.uuid4().hex}"
        self.assignment = assignment
        self.files = portable_course(course, assignment)
        self.fingerprint = fingerprint_of(course, assignment)

    def setup(self, worker: Any) -> None:
        self.address, self.folder = worker.address, Path.cwd()
        self._lock, self._resources = threading.Lock(), ExitStack()
        self._grader: Grader | None = None

    def teardown(self, worker: Any) -> None:
        self._resources.close()

    def refusal(self) -> str | None:
        if engine_fingerprint() != self.fingerprint.engine:
            return "it has another version of this package, of Python or of a library under them"
        if (self.folder / CONFIG).exists():
            with suppress(CourseError):
                if fingerprint_of(Course.at(self.folder), self.assignment) == self.fingerprint:
                    return None
            return f"it was started in {self.folder}, which holds another version of the course"
        return None

    def grader(self) -> Grader:
        with self._lock:
            if self._grader is None:
                if refusal := self.refusal():
                    raise CourseError(f"The worker {self.address} was refused: {refusal}.")
                folder = Path(self._resources.enter_context(tempfile.TemporaryDirectory()))
                for name, content in self.files.items():
                    write_whole(folder / name, content)
                course = Course.at(folder)
                self._grader = self._resources.enter_context(open_grader(course, self.assignment))
            return self._grader


def run_on_cluster(
    address: str, course: Course, assignment: str, tasks: Iterable[Task]
) -> Generator[Marked, None, None]:
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None
    station = Station(course, assignment)
    with client:
        try:
            _admit_workers(client, station)
            ahead = max(AHEAD * sum(client.nthreads().values()), LEAST_AHEAD)

            def submit(task: Task) -> Any:
                attempts = [attempt.packed() for attempt in task.entrant.attempts]
                packed = replace(task, entrant=replace(task.entrant, attempts=attempts))
                return client.submit(_grade, station.name, _Parcel(packed), pure=False)

            yield from in_order(submit, tasks, ahead, partial(_result, client))
        except (KilledWorker, CancelledError, OSError) as error:
            raise CourseError(f"The cluster failed: {error}. Grade again to carry on.") from None
        finally:
            with suppress(Exception):
                client.unregister_worker_plugin(station.name)


def _result(client: Client, future: Any) -> Marked:
    while True:
        with suppress(TimeoutError):
            return future.result(timeout=1)
        if not client.nthreads():
            try:
                client.wait_for_workers(1, timeout=PATIENCE)
            except TimeoutError:
                raise CourseError(
                    f"All the Dask workers have left, and none came in {PATIENCE} seconds. Start "
                    "one, and grade again to carry on."
                ) from None


class _Parcel:
    """Dask would take a dataclass apart, looking for its own keys among a student's names."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _admit_workers(client: Client, station: Station) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise CourseError("The Dask scheduler has no workers.") from None
    try:
        client.register_plugin(station)
        refusals = client.run(_refusal, station.name)
    except Exception as error:
        raise CourseError(f"A worker was refused: it cannot load this package ({error}).") from None
    for worker, refusal in refusals.items():
        if refusal:
            raise CourseError(f"The worker {worker} was refused: {refusal}.")


def _refusal(name: str, dask_worker: Any) -> str | None:
    return dask_worker.plugins[name].refusal()


def _grade(name: str, parcel: _Parcel) -> Marked:
    station: Any = get_worker().plugins[name]
    return grade_task(station.grader(), parcel.task)
