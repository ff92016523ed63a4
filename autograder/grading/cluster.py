"""Grades on a Dask cluster. Workers only grade; this process alone writes the gradebook."""

import threading
import uuid
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import parse_address, parse_host_port

from autograder.course.fingerprint import engine_fingerprint
from autograder.course.settings import CONFIG, Course
from autograder.course.snapshot import Snapshot, draft_of_checks
from autograder.errors import CourseError
from autograder.judge.grader import Grader
from autograder.records.results import Judgement

from .graders import Graders
from .jobs import Job, judge
from .local import AHEAD, in_order

PATIENCE = 30  # seconds, for the scheduler, and for a worker while there is none
LEAST_AHEAD = 64  # leaves work for workers that join later


class Station(WorkerPlugin):
    """A worker's copy of the checks, and its grader. Dask sends it to late joiners too."""

    def __init__(self, checks: Snapshot, unconfined: bool) -> None:
        self.unconfined = unconfined
        self.name = f"autograder-{uuid.uuid4().hex}"
        self.checks, self.edition = checks.for_another_machine(), checks.edition

    def setup(self, worker: Any) -> None:
        self.address, self.folder = worker.address, Path.cwd()
        self._lock, self._graders = threading.Lock(), Graders(unconfined=self.unconfined)
        self._grader: Grader | None = None

    def teardown(self, worker: Any) -> None:
        self._graders.close()

    def refusal(self) -> str | None:
        if engine_fingerprint() != self.edition.engine:
            return "it has another version of this package, of Python or of a library under them"
        if (self.folder / CONFIG).exists():
            with suppress(CourseError):
                there = draft_of_checks(Course.at(self.folder), self.checks.assignment)
                if there.edition == self.edition:
                    return None
            return f"it was started in {self.folder}, which holds another version of the course"
        return None

    def grader(self) -> Grader:
        with self._lock:
            if self._grader is None:
                if refusal := self.refusal():
                    raise CourseError(f"The worker {self.address} was refused: {refusal}.")
                self._grader = self._graders.of(self.checks)
            if refusal := self._grader.sandbox.refusal:
                raise CourseError(f"The worker {self.address} was refused. {refusal}")
            return self._grader


def require_privacy(address: str) -> None:
    """Refuse an address to which the answers would travel in the clear. No name is looked up."""
    scheme, location = parse_address(address)
    if scheme not in ("tls", "wss") and not _is_loopback(location):
        raise CourseError(
            f"The answers and students' work would travel to {address} unencrypted, so nothing was "
            "sent. Give a tls:// address, with Dask's TLS settings. On a network that you trust, "
            "set `c.Protection.cluster_without_tls = True`."
        )


def _is_loopback(location: str) -> bool:
    try:
        host, _ = parse_host_port(location, default_port=0)
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def run_on_cluster(
    address: str, checks: Snapshot, jobs: Iterable[Job], unconfined: bool
) -> Generator[Judgement, None, None]:
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CourseError(f"No Dask scheduler answers at {address}: {error}") from None
    station = Station(checks, unconfined)
    with client:
        try:
            _admit_workers(client, station)
            ahead = max(AHEAD * sum(client.nthreads().values()), LEAST_AHEAD)

            def submit(job: Job) -> Any:
                packed = job._replace(handed=job.handed.packed())
                return client.submit(_grade, station.name, _Parcel(packed), pure=False)

            yield from in_order(submit, jobs, ahead, partial(_result, client))
        except (KilledWorker, CancelledError, OSError) as error:
            raise CourseError(f"The cluster failed: {error}. Grade again to carry on.") from None
        finally:
            with suppress(Exception):
                client.unregister_worker_plugin(station.name)


def _result(client: Client, future: Any) -> Judgement:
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
    """Wraps a job, which Dask would take apart to look for its keys among a student's names."""

    def __init__(self, job: Job) -> None:
        self.job = job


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


def _grade(name: str, parcel: _Parcel) -> Judgement:
    station: Any = get_worker().plugins[name]
    return judge(station.grader(), parcel.job)
