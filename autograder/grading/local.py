"""Spreads submissions over this machine's cores, and yields their results in order."""

import gc
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import psutil

from autograder.errors import CourseError
from autograder.limits import MEGABYTE, Limits
from autograder.sandbox.forks import forked_pool
from autograder.sandbox.launcher import can_fork

if TYPE_CHECKING:
    from autograder.exercises.assignment import Assignment
    from autograder.judge.grader import Grader

Task = TypeVar("Task")
Done = TypeVar("Done")
JOB_MB = 300  # before a student's code takes any
MEMORY_QUOTAS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
AHEAD = 16  # tasks per job that may finish while a slow one keeps its place in the order
_grader: "Grader"  # in a worker, inherited by fork with every reference result already computed


def all_cores() -> int:
    """Count the cores that this process may use, by its affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def most_jobs(limits: Limits, assignment: "Assignment | None" = None) -> int:
    """Count the jobs that fit, so that the machine never kills a child that keeps to its limit."""
    memory = [psutil.virtual_memory().total]
    for quota in MEMORY_QUOTAS:
        with suppress(OSError, ValueError):  # "max" where there is none
            memory.append(int(Path(quota).read_text()))
    exercises = assignment.exercises if assignment else []
    asked = (part.memory_mb or 0 for exercise in exercises for part in exercise.parts)
    job_mb = JOB_MB + max([limits.memory_mb, *asked])
    return max(min(all_cores(), int(min(memory) / MEGABYTE // job_mb)), 1)


def run_jobs(
    grader: "Grader", work: Callable[["Grader", Task], Done], tasks: Iterable[Task], jobs: int
) -> Generator[Done, None, None]:
    if jobs == 1:
        yield from (work(grader, task) for task in tasks)
        return
    pool: Executor
    call: Callable[[Task], Done]
    if can_fork():
        pool = forked_pool(jobs, partial(_start_worker, grader))
        call = partial(_in_worker, work)
    else:
        pool = ThreadPoolExecutor(jobs)
        call = partial(work, grader)
    try:
        yield from in_order(lambda task: pool.submit(call, task), tasks, AHEAD * jobs)
    except BrokenExecutor:
        raise CourseError("A grading job was killed. Grade again to carry on from here.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    submit: Callable[[Task], Any],
    tasks: Iterable[Task],
    ahead: int,
    wait: Callable[[Any], Any] = Future.result,
) -> Iterator[Any]:
    """Submit only so many tasks at a time, so that memory does not grow with the class."""
    waiting: deque[Future[Any]] = deque()
    for task in tasks:
        waiting.append(submit(task))
        if len(waiting) >= ahead:
            yield wait(waiting.popleft())
    while waiting:
        yield wait(waiting.popleft())


def _start_worker(grader: "Grader") -> None:
    global _grader
    _grader = grader


def _in_worker(work: Callable[["Grader", Task], Done], task: Task) -> Done:
    try:
        return work(_grader, task)
    finally:
        gc.collect()  # a verdict's traceback can hold large arrays in a cycle
