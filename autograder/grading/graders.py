"""Starts the grader of a snapshot when it is first needed, and keeps the last few ready."""

import sys
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, Self

from autograder.course.fingerprint import Edition
from autograder.course.snapshot import Snapshot
from autograder.errors import NEEDS_WSL, CourseError
from autograder.records.published import Outline

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

WAYS_PAST = (
    "If you trust the code, add `--unconfined` to `grade` or `desk`, or set "
    "`c.Protection.nbgrader_unconfined = True` for nbgrader's commands."
)


class Started(NamedTuple):
    grader: "Grader"
    modules: dict[str, ModuleType]  # of its copy of the course, such as `solutions`
    resources: ExitStack


class Graders:
    """This holds the graders that have been started.

    The judge changes the state of its whole process, so use this from one thread at a time.
    """

    def __init__(self, most: int = 1, unconfined: bool = False) -> None:
        self._most, self.unconfined = most, unconfined
        self._started: dict[tuple[str, Edition], Started] = {}  # the last one used comes last

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._started:
            self._started.popitem()[1].resources.close()

    def of(self, checks: Snapshot) -> "Grader":
        """Return a grader that has passed the source's own answers, or raise CourseError."""
        key = checks.assignment, checks.edition
        for other in self._started.values():
            for name in other.modules:
                sys.modules.pop(name, None)
        started = self._started.pop(key, None) or _start(checks, self.unconfined)
        # A check may import `solutions` while it runs, and must then find its own version.
        sys.modules.update(started.modules)
        self._started[key] = started
        while len(self._started) > self._most:
            self._started.pop(next(iter(self._started))).resources.close()
        return started.grader


def outline_of(grader: "Grader") -> Outline:
    from autograder.gradebook.cells import gradebook_cells

    return Outline(grader.assignment.max_score, gradebook_cells(grader.assignment.handouts))


def _start(checks: Snapshot, unconfined: bool) -> Started:
    if sys.platform == "win32":
        raise CourseError(NEEDS_WSL)
    from autograder.sandbox.cleanup import scratch_folder

    from .startup import open_grader

    with ExitStack() as resources:
        folder = resources.enter_context(scratch_folder())
        before = dict(sys.modules)
        grader = resources.enter_context(open_grader(checks.unpacked(folder), checks.assignment))
        # Imported only now, so that the template has not had to wait for its libraries.
        from autograder.sandbox.probe import probe

        fault = None if unconfined else probe(grader.sandbox, folder).fault
        grader.sandbox.refusal = fault and f"No student's code was run. {fault} {WAYS_PAST}"
        new = {name: each for name, each in sys.modules.items() if before.get(name) is not each}
        modules = {name: each for name, each in new.items() if _lies_in(folder, each)}
        return Started(grader, modules, resources.pop_all())


def _lies_in(folder: Path, module: ModuleType) -> bool:
    spec = getattr(module, "__dict__", {}).get("__spec__")
    places = [spec.origin, *(spec.submodule_search_locations or [])] if spec else []
    return any(str(place).startswith(str(folder)) for place in places)
