"""Gets a Grader ready for one assignment, and proves it on the instructor's own answers."""

import ast
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.settings import Course
from autograder.errors import NEEDS_WSL, CourseError
from autograder.loading.problems import Problems
from autograder.notebook.handout import Role, role_of
from autograder.notebook.statements import parse
from autograder.result import Outcome
from autograder.sandbox.launcher import Sandbox

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

log = logging.getLogger("autograder")
IMPORTS_TORCH = re.compile(r"(?m)^\s*(import|from) torch\b")


@contextmanager
def open_grader(course: Course, name: str, noted: Problems | None = None) -> Iterator["Grader"]:
    """Start a grader. An author's slips raise CourseError, unless they can be `noted`."""
    if sys.platform == "win32":
        raise CourseError(NEEDS_WSL)
    files = course.handout_files(name)
    imports = _imports(course.cells(name), files)
    with Sandbox(files, imports, course.secrets, course.limits) as sandbox:
        # Imported only now, so that the template and the judge load their libraries side by side.
        from threadpoolctl import threadpool_limits

        from autograder.judge.grader import Grader
        from autograder.loading.source import load_assignment

        grader = Grader(load_assignment(course, name, noted), sandbox)
        with threadpool_limits(1):  # the other cores belong to the other jobs
            _rehearse(grader, noted, course.root)
            yield grader


def _rehearse(grader: "Grader", noted: Problems | None, root: Path) -> None:
    """Grade the source. If its answers fail, the fault is ours, and no student may pay for it."""
    from autograder.judge.model_runs import ModelRuns
    from autograder.loading.synthetic import notebook_files

    problems = Problems(root) if noted is None else noted
    graded = None
    with problems.blaming(f"The source of {grader.assignment.name} cannot be graded"):
        graded = grader.grade_or_raise("the source", notebook_files(grader.assignment))
    if graded is None:
        raise problems.as_error()
    result, grader.model = graded.result, ModelRuns(graded.tests)
    if result.held:
        problems.append(
            f"The source of {result.assignment} cannot be graded: {result.reason} "
            "If it needs longer, raise `c.Limits.submission_seconds` in the config."
        )
    for exercise, marks in zip(grader.assignment.exercises, result.exercises, strict=False):
        where = f"{result.assignment}/{marks.notebook}.ipynb, cell `{marks.cell}`"
        failure = f"{where}: the source's own answer fails this check"
        # An existing nbgrader course may leave out its model answers, or give them part marks.
        stopped = marks.outcome in (Outcome.ERROR, Outcome.TIMEOUT)
        broke = (stopped and exercise in grader.model.stale) or not grader.assignment.is_plain
        message = grader.model.failures.get(exercise, marks.message)
        if marks.outcome != Outcome.RIGHT and (exercise.parts or (noted is not None and broke)):
            problems.append(f"{failure}, so no one can be graded.\n{message}")
        elif exercise in grader.model.stale:
            advice = "Until it is mended, the total of everyone who fails it waits."
            log.warning("%s. %s\n%s", failure, advice, message)
    if noted is None:
        problems.refuse()


def _imports(cells: list[dict[str, Any]], files: dict[str, Path]) -> list[str]:
    """List the modules that the provided cells import, for the template to have ready."""
    modules: list[str] = []
    for cell in cells:
        tree = parse(cell["source"])
        if tree is None or role_of(cell) not in (Role.PROVIDED, Role.FREE):
            continue
        for node in tree.body:
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.append(node.module)
    # A child has too little memory to load PyTorch for itself.
    if any(IMPORTS_TORCH.search(cell["source"]) for cell in cells):
        modules.append("torch")
    # In a plain nbgrader course, a helper may act when it is imported, or be the student's to edit.
    is_plain = not any("autograder.checks" in cell["source"] for cell in cells)
    local = {name.partition("/")[0].removesuffix(".py") for name in files if is_plain}
    return [m for m in dict.fromkeys(modules) if m.partition(".")[0] not in {*local, "solutions"}]
