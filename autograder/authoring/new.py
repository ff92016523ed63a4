"""`autograder new` writes an assignment, or one more exercise, that works and is ready to edit."""

import json
import keyword
import re
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.loading.given import new_cell
from autograder.notebook.cell_fields import id_of

from .sync import plan_sync

FIRST_EXERCISE = "share_above"
REQUIREMENTS = "jupyterlab\nmatplotlib\nnumpy\npandas\nscikit-learn\n"
SETUP = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from {assignment}_checks import check"""
DECLARATION = '''import numpy as np

from autograder.checks import exercise


@exercise("{title}", points=2, hints=["The mean of True and False values is the share of True."])
def {name}(values: np.ndarray, limit: float) -> float:
    """The share of the values that are above the limit."""
    return np.mean(values > limit)


{name}.example([1, 5, 3, 9], 4)  # public: the self-check tries it
{name}.case([2, 2, 7], 2)  # hidden: only the grader tries these
{name}.case([-1.5, 0.5, 4.0, 8.0, 9.0], 0)


@{name}.mistake
def counts_ties(values: np.ndarray, limit: float) -> float:
    """A value that equals the limit is not above it."""
    return np.mean(values >= limit)


@{name}.right
def with_a_loop(values: np.ndarray, limit: float) -> float:
    return sum(1 for value in values if value > limit) / len(values)
'''


def new_exercise(course: Course, assignment: str, exercise: str | None) -> Path:
    """Add an exercise, and its assignment if that is new. Return the file that declares it."""
    is_new = assignment not in course.assignments
    if not is_new and exercise is None:
        raise CourseError(f"{assignment} exists. To add an exercise to it, name the exercise too.")
    name, package = exercise or FIRST_EXERCISE, course.root / "solutions" / assignment
    for word in (assignment, name):
        if not re.fullmatch(r"[A-Za-z]\w{0,50}", word, re.ASCII) or keyword.iskeyword(word):
            raise CourseError(f"{word!r} becomes a name in Python, so use one such as `week_3`.")
    if package.with_suffix(".py").exists():
        raise CourseError(
            f"Move solutions/{assignment}.py to solutions/{assignment}/__init__.py first."
        )
    taken = {"np", "pd", "plt", "check", "exercise", "intro", "setup", "closing", "progress"}
    cells = [] if is_new else course.cells(assignment)
    taken |= {id_of(cell) for cell in cells}
    path = package / f"{name}.py"
    if path.exists() or name in taken:
        raise CourseError(f"The name {name} is taken in {assignment}. Choose another.")
    if is_new:
        _write_notebook(course.folder("source") / assignment)
    write_whole(path, DECLARATION.format(name=name, title=_title(name)))
    for folder in (package, package.parent):
        (folder / "__init__.py").touch()
    synced = plan_sync(course, assignment)
    synced.problems.refuse()
    synced.write()
    return path


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _write_notebook(folder: Path) -> None:
    intro = "Run each cell in turn. Below each of your answers is a cell that checks it."
    closing = "## Before you hand in\n\nRun the cell below, save the notebook, and hand it in."
    cells = [
        new_cell("intro", f"# {_title(folder.name)}\n\n{intro}", "markdown"),
        new_cell("setup", SETUP.format(assignment=folder.name)),
        new_cell("closing", closing, "markdown"),
        new_cell("progress", "check.progress()"),
    ]
    cells[-1]["metadata"]["tags"] = ["show"]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4}
    write_whole(
        folder / f"{folder.name}.ipynb", json.dumps(notebook | {"nbformat_minor": 5}, indent=1)
    )
    if not (folder / "requirements.txt").exists():
        write_whole(folder / "requirements.txt", REQUIREMENTS)
