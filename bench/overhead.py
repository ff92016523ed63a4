"""Where isolation's time goes: each notebook is marked with it and without, turn about."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

from autograder.course.settings import Course
from autograder.course.starter import make_course
from autograder.grading.startup import open_grader
from autograder.judge import carried_errors, part_checks
from autograder.judge import grader as judge
from autograder.judge.grader import Grader
from autograder.judge.notebook_run import NotebookRun
from autograder.loading.synthetic import synthetic_student
from autograder.sandbox.session import Session

from .grading import Row

NOTEBOOKS = 40
STAGES = [
    (Grader, "grade", "reading, aligning and scoring"),
    (Session, "_start", "forking and confining a child"),
    (NotebookRun, "run", "running the cells"),
    (part_checks, "judge_in", "calling the answers, and comparing"),
    (carried_errors, "corrected_verdict", "setting up corrected functions"),
]


def profile(scratch: Path, name: str) -> Iterator[Row]:
    from . import floor

    spent: dict[Any, dict[str, float]] = {
        way: defaultdict(float) for way in (floor.InProcess, Session)
    }
    within = ["nothing"]

    def timed(function: Callable[..., Any], stage: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            within.append(stage)
            started = time.perf_counter()
            try:
                return function(*arguments)
            finally:
                seconds = time.perf_counter() - started
                spent[judge.Session][within.pop()] += seconds
                spent[judge.Session][within[-1]] -= seconds  # each stage counts its own time only

        return call

    make_course(scratch)
    sys.path.append(str(scratch / "source" / name))
    with open_grader(Course.at(scratch), name) as grader, ExitStack() as patches:
        work = [synthetic_student(grader.assignment, seed) for seed in range(NOTEBOOKS)]
        for files in work:  # or whichever way went first would fill the judge's caches for both
            grader.grade("s", files)
        for owner, method, stage in STAGES:
            patches.enter_context(
                mock.patch.object(owner, method, timed(getattr(owner, method), stage))
            )
        patches.enter_context(mock.patch.object(carried_errors, "judge_in", part_checks.judge_in))
        for files in work:
            for way in spent:
                with mock.patch.object(judge, "Session", way):
                    grader.grade("s", files)
    for _, _, stage in STAGES:
        bare, confined = (1000 * times[stage] / NOTEBOOKS for times in spent.values())
        yield stage, f"{confined:.0f} ms", f"the floor: {bare:.0f} ms"
    bare, confined = (sum(times[stage] for *_, stage in STAGES) for times in spent.values())
    yield "one notebook confined / the floor", f"{confined / bare:.2f}", "at most 1.3"
