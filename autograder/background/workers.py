"""A worker runs the judge for the desk and the service.

The judge changes `sys.modules`, the working folder and much else, and it forks. So it never runs in
a thread of the web server, but in a worker process, which starts when there is work for it.
"""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from autograder.course.snapshot import Snapshot
from autograder.errors import CourseError, NotConfined
from autograder.grading.graders import Graders

T = TypeVar("T")
READY_GRADERS = 2  # so that an upload in the middle of a preview does not start a grader again
_graders = Graders(READY_GRADERS)  # used only inside a worker process


class WorkerKilled(CourseError):
    """A worker process ended in the middle of a job, which says nothing about the checks."""


class Worker:
    """A worker runs functions in its own process, so they and their arguments must pickle."""

    def __init__(self, unconfined: bool = False) -> None:
        self._unconfined = unconfined
        self._process: ProcessPoolExecutor | None = None

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        from autograder.sandbox.workers import worker_process

        self._process = self._process or worker_process()
        try:
            outcome = self._process.submit(function, *arguments)
        except BrokenExecutor:  # it was killed while it was idle
            self._process = worker_process()
            outcome = self._process.submit(function, *arguments)
        try:
            return outcome.result()
        except BrokenExecutor:
            self._process = None
            raise WorkerKilled("A worker process was killed, perhaps for lack of memory.") from None

    def run_with_grader(self, checks: Snapshot, function: Callable[..., T], *arguments: Any) -> T:
        """Run a function that takes the grader of these checks as its first argument."""
        return self.run(_with_grader, self._unconfined, checks, function, *arguments)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            try:
                process.submit(_close_graders).result()
            except BrokenExecutor:
                return
            process.shutdown()


def _with_grader(
    unconfined: bool, checks: Snapshot, function: Callable[..., T], *arguments: Any
) -> T:
    _graders.unconfined = unconfined
    grader = _graders.of(checks)
    try:
        return function(grader, *arguments)
    except NotConfined:
        raise  # a new grader would find the same
    except CourseError:
        _graders.close()  # its sandbox may have died
        raise


def _close_graders() -> None:
    _graders.close()
