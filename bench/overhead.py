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
from autograder.judge import carried_errors as once
from autograder.judge import notebook_run as marking
from autograder.judge.grader import Grader
from autograder.loading.synthetic import synthetic_student
from autograder.sandbox.session import Session

from .grading import Row

NOTEBOOKS = 40
STAGES = [
    (Grader, "grade", "reading, aligning and scoring"),
    (Session, "_start", "forking and confining a child"),
    (marking.Marking, "_execute", "running the cells"),
    (marking, "judge_in", "calling the answers, and comparing"),
    (once, "judge_corrected", "setting up corrected functions"),
]


def profile(scratch: Path, name: str) -> Iterator[Row]:
    from . import floor

    spent: dict[Any, dict[str, float]] = {
        way: defaultdict(float) for way in (floor.session, Session)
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
                spent[marking.Session][within.pop()] += seconds
                spent[marking.Session][within[-1]] -= seconds  # each stage counts its own time only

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
        patches.enter_context(mock.patch.object(once, "judge_in", marking.judge_in))
        for files in work:
            for way in spent:
                with mock.patch.object(marking, "Session", way):
                    grader.grade("s", files)
    for _, _, stage in STAGES:
        bare, confined = (1000 * times[stage] / NOTEBOOKS for times in spent.values())
        yield stage, f"{confined:.0f} ms", f"the floor: {bare:.0f} ms"
