"""A tiny course, and ways to edit notebooks as students do."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from autograder.loading.synthetic import blank_texts, notebook_files

ROOT = Path(__file__).resolve().parents[1]
FULL = bool(os.environ.get("FULL_TESTS"))
WRONG_TOTAL = "def total(numbers):\n    return sum(numbers[1:])"
slow = pytest.mark.skipif(not FULL, reason="slow: set FULL_TESTS=1 to run it")

KEY = """
import numpy as np
from autograder.checks import KnownAnswers, case

def total(numbers):
    return sum(int(number) for number in numbers)  # the secret reference

def mean(numbers):
    return total(numbers) / len(numbers)

CASES = [case(np.array(numbers)) for numbers in ([1, 2], [4, 4, 7], [-3, 9, 0, 1])]
KNOWN = KnownAnswers()

@KNOWN.mistake("skips-the-first", "The loop starts at the second number.")
def skips(numbers):
    return sum(numbers[1:])

@KNOWN.right
def with_numpy(numbers):
    return np.sum(numbers)
"""
CONFIG = """
from autograder.course import use_engine
c = get_config()
use_engine(c)
c.CourseDirectory.course_id = "tiny"
"""


def cell(id, source, kind="code", points=None, solution=False, tags=()):
    settings = {"schema_version": 3, "grade_id": id, "task": False, "solution": solution}
    settings |= {"grade": points is not None, "locked": not solution}
    settings |= {} if points is None else {"points": points}
    made = {"id": id, "cell_type": kind, "source": source}
    made["metadata"] = {"nbgrader": settings, "tags": list(tags)}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def check_cell(id, parts, points):
    lines = ["# Checks " + id, "### BEGIN HIDDEN TESTS"]
    lines += ["from autograder.checks import choice, function, grade, number"]
    lines += ["from solutions import sums as key", f"grade({parts})", "### END HIDDEN TESTS"]
    return cell(f"{id}_check", "\n".join(lines), points=points)


def function_cell(name, body):
    source = f"def {name}(numbers):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    return cell(name, source, solution=True)


def tiny_cells():
    """`sums`: total (2 points), mean (3), typed (2) and a written answer (3)."""
    typed = '### BEGIN SOLUTION\nsix = total([1, 2, 3])\nlarger = "B"\n### END SOLUTION'
    scheme = "=== BEGIN MARK SCHEME ===\nThree points for naming the outlier's pull.\n"
    return [
        cell("intro", "# Sums\nAdd numbers up.", "markdown"),
        cell("setup", "import numpy as np\ndata = np.array([1, 2, 3])"),
        cell("about_total", "## 1. Totals\nWrite `total`.", "markdown"),
        function_cell("total", "return np.sum(numbers)"),
        check_cell("total", 'function("total", key.total, key.CASES, key.KNOWN)', 2),
        cell("about_mean", "## 2. Means\nWrite `mean`.", "markdown"),
        function_cell("mean", "return total(numbers) / len(numbers)"),
        check_cell("mean", 'function("mean", key.mean, key.CASES)', 3),
        cell("figure", "shown = data * 2\nprint(shown)", tags=["show"]),
        cell("typed", typed, solution=True),
        check_cell("typed", 'number("six", 6), choice("larger", "B", ["A", "B"])', 2),
        cell("ask", f"When does a mean mislead?\n{scheme}=== END MARK SCHEME ===", "markdown"),
        cell("why", "One huge value drags it away from the rest.", "markdown", 3, solution=True),
    ]


def write_notebook(path, cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    path.write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))


def make_tiny_course(folder, config="", cells=None):
    write_notebook(folder / "source/sums/sums.ipynb", cells or tiny_cells())
    (folder / "solutions").mkdir(exist_ok=True)
    (folder / "solutions/__init__.py").touch()
    (folder / "solutions/sums.py").write_text(KEY)
    (folder / "nbgrader_config.py").write_text(CONFIG + config)
    return folder


class Work:
    """A student's notebook: right, or blank, until it is edited."""

    def __init__(self, assignment, blank=False, **answers):
        files = notebook_files(assignment, blank_texts(assignment) if blank else None)
        ((self.name, content),) = files.items()
        self.notebook = json.loads(content)
        self.cells = self.notebook["cells"]
        for id, source in answers.items():
            self[id]["source"] = source

    def index(self, id):
        ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return ids.index(id)

    def __getitem__(self, id):
        return self.cells[self.index(id)]

    def add(self, source, after=None, kind="code"):
        place = len(self.cells) if after is None else self.index(after) + 1
        self.cells.insert(place, {"cell_type": kind, "source": source, "metadata": {}})
        return self

    @property
    def content(self):
        return json.dumps(self.notebook, indent=1, ensure_ascii=False).encode()

    @property
    def files(self):
        return {self.name: self.content}

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content)
        return path

    def submit(self, course, student, assignment="sums"):
        return self.save(course / "submitted" / student / assignment / self.name)


def scores(result):
    assert result.status == "graded", result.reason
    return {exercise.id: exercise.score for exercise in result.exercises}


def exercise(result, id):
    return next(exercise for exercise in result.exercises if exercise.id == id)


def run(program, *arguments, cwd, expect=0, env=None):
    """Run one of this environment's commands as a user would, in a process of its own."""
    scripts = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"} | (env or {})
    done = subprocess.run(
        [scripts / program, *map(str, arguments)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == expect, done.stdout + done.stderr
    return done


def configure(course, *lines):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("".join(f"{line}\n" for line in lines))


def mark_by_hand(course, student, score, comment=None, cell="why"):
    """As formgrader does."""
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
        grade = gradebook.find_grade(cell, "sums", "sums", student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(cell, "sums", "sums", student).manual_comment = comment
        gradebook.db.commit()


def exported(autograder):
    rows = csv.DictReader(io.StringIO(autograder("export", "sums", "--output", "-").out))
    return {row["student"]: row for row in rows}


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
