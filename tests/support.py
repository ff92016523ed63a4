"""A tiny course, and ways to edit it as instructors do and its notebook as students do."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from autograder.authoring.release import write_release
from autograder.authoring.sync import plan_sync
from autograder.background.workers import Worker
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.gradebook.connection import transaction
from autograder.gradebook.tables import COMMENTS, GRADES, rows_in, rows_of_students
from autograder.limits import Limits
from autograder.loading.source import load_assignment
from autograder.loading.synthetic import blank_texts, notebook_files
from autograder.records.facts import Records
from autograder.sandbox.launcher import guards_off
from autograder.sandbox.linux.confine import Guards
from tests.conftest import FULL

ROOT = Path(__file__).resolve().parents[1]
NOTEBOOK = Path("source/sums/sums.ipynb")
SELF_CHECKS = Path("source/sums/sums_checks.py")
WRONG_TOTAL = "def total(numbers):\n    return sum(numbers[1:])"
# This is nbgrader's own command, without the unused grammar that takes half of its start-up.
NBGRADER = """import sys; sys.modules["rfc3987_syntax"] = None
from nbgrader.apps.nbgraderapp import main; sys.exit(main())"""
slow = pytest.mark.skipif(not FULL, reason="slow: set FULL_TESTS=1 to run it")
# Loading penguins reruns its chain of cells, and factory fits forests: too slow for `make test`.
EACH_LESSON = [
    pytest.param(name, marks=[slow] if name in ("penguins", "factory") else [])
    for name in sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))
]
_guards = Guards([], Limits(), guards_off())
CONFINED = bool(_guards.landlock and _guards.rules)
needs_landlock = pytest.mark.skipif(not CONFINED, reason="this machine lacks Landlock or seccomp")
# The tests' notebooks are the course's own code, so they may run on any machine.
UNCONFINED = [] if CONFINED else ["--unconfined"]

TOTAL = """import numpy as np
from autograder.checks import exercise

@exercise("Totals", points=2)
def total(numbers: np.ndarray):
    return np.sum(numbers)

total.example([1, 2])
total.case([4, 4, 7])
total.case([-3, 9, 0, 1])

@total.mistake("skips-the-first", "The loop starts at the second number.")
def skips(numbers):
    return sum(numbers[1:])

@total.right
def one_by_one(numbers):
    return sum(int(number) for number in numbers)
"""
MEAN = """import numpy as np
from autograder.checks import exercise

from .total import total

@exercise("Means", points=3)
def mean(numbers: np.ndarray):
    return total(numbers) / len(numbers)

mean.example([1, 2])
mean.case([4, 4, 7])
mean.case([-3, 9, 0, 1])
"""
TYPED = """from autograder.checks import exercise

typed = exercise("By hand", points=2)
six = typed.number("six", 6, working="total([1, 2, 3])")
typed.choice("larger", "B", ["A", "B"])
"""
FAULTY_VERIFY = """from autograder.student.values import expect

def verify(got, expected, _):
    assert got == expected or 1 / (got != 77)
    expect(got, expected)

"""
BREAKS_THE_CHECK = "def total(_): return 77"
CONFIG = """
from autograder.course import use_engine
c = get_config()
use_engine(c)
c.CourseDirectory.course_id = "tiny"
"""
if not CONFINED:
    CONFIG += "c.Protection.nbgrader_unconfined = True\n"


def cell(id, source, kind="code", points=None, solution=False, tags=()):
    settings = {"schema_version": 3, "grade_id": id, "task": False, "solution": solution}
    settings |= {"grade": points is not None, "locked": not solution}
    settings |= {} if points is None else {"points": points}
    made = {"id": id, "cell_type": kind, "source": source}
    made["metadata"] = {"nbgrader": settings, "tags": list(tags)}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def cells_before_sync():
    scheme = "=== BEGIN MARK SCHEME ===\nThree points for naming the outlier's pull.\n"
    setup = "import numpy as np\nfrom sums_checks import check\ndata = np.array([1, 2, 3])"
    return [
        cell("intro", "# Sums\nAdd numbers up.", "markdown"),
        cell("setup", setup),
        cell("about_total", "## 1. Totals\nWrite `total`.", "markdown"),
        cell("total", "", solution=True),
        cell("total_check", "", points=0),
        cell("about_mean", "## 2. Means\nWrite `mean`.", "markdown"),
        cell("mean", "", solution=True),
        cell("mean_check", "", points=0),
        cell("figure", "shown = data * 2\nprint(shown)", tags=["show"]),
        cell("typed", "", solution=True),
        cell("typed_check", "", points=0),
        cell("ask", f"When does a mean mislead?\n{scheme}=== END MARK SCHEME ===", "markdown"),
        cell("why", "One huge value drags it away from the rest.", "markdown", 3, solution=True),
    ]


def write_notebook(path, cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}}
    path.write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))


def read_cells(path):
    cells = json.loads(path.read_bytes())["cells"]
    return [each | {"source": "".join(each["source"])} for each in cells]


def sync(course):
    """Do what `autograder sync` does."""
    synced = plan_sync(Course.at(course), "sums")
    synced.problems.refuse()
    synced.write()


@cache
def tiny_files():
    """Write and sync the tiny course once, and return the content of its files by their paths."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_notebook(folder / NOTEBOOK, cells_before_sync())
        (folder / "nbgrader_config.py").write_text(CONFIG)
        (folder / "solutions/sums").mkdir(parents=True)
        (folder / "solutions/__init__.py").touch()
        for module, text in {"__init__": "", "total": TOTAL, "mean": MEAN, "typed": TYPED}.items():
            declaration(folder, module).write_text(text)
        sync(folder)
        write_notebook(folder / NOTEBOOK, read_cells(folder / NOTEBOOK))
        return {path.relative_to(folder): content for path, content in tree(folder).items()}


def tiny_cells():
    """Return the cells of `sums`: total (2 points), mean (3), typed (2) and the written why (3)."""
    return json.loads(tiny_files()[NOTEBOOK])["cells"]


def make_tiny_course(folder, config="", cells=None):
    """Write the tiny course. On an edited course, this undoes the edits and keeps the marks."""
    for path, content in tiny_files().items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if path == NOTEBOOK and cells:
            write_notebook(folder / path, cells)
        elif path.name == "nbgrader_config.py":
            (folder / path).write_text(CONFIG + config)
        else:
            (folder / path).write_bytes(content)
    return folder


def copy_assignment(course, name, notebook=None, cells=None):
    """Add an assignment that has the exercises of `sums`."""
    folder = course / "source" / name
    write_notebook(folder / f"{notebook or name}.ipynb", cells or tiny_cells())
    (folder / SELF_CHECKS.name).write_bytes(tiny_files()[SELF_CHECKS])


def released(course):
    """Write the release of `sums`, without the sandbox in which `autograder release` proves it."""
    assignment = load_assignment(Course.at(course), "sums")
    return write_release(Course.at(course), SimpleNamespace(assignment=assignment))


def declaration(course, id):
    """Return the path of the file that declares an exercise of `sums`."""
    return course / f"solutions/sums/{id}.py"


def edit_exercise(course, id, old, new):
    """Replace text in an exercise's declaration, and sync."""
    text = declaration(course, id).read_text()
    assert old in text
    write_whole(declaration(course, id), text.replace(old, new))
    sync(course)


def make_typed_lenient(course):
    """Accept `six = 7` too."""
    edit_exercise(course, "typed", "typed.choice(", "six.right(7)\ntyped.choice(")


def write_a_faulty_check(course):
    """Make the check of `total` raise an error on the answer BREAKS_THE_CHECK, and on no other."""
    faulty = f'{FAULTY_VERIFY}@exercise("Totals", verify=verify,'
    edit_exercise(course, "total", '@exercise("Totals",', faulty)


def mend_the_check(course):
    edit_exercise(course, "total", "1 / (got != 77)", "True")


def set_points(course, id, points):
    """Change the points of a declared exercise, or of the written answer `why`."""
    if declaration(course, id).exists():
        old = re.search(r"points=[\d.]+", declaration(course, id).read_text())[0]
        edit_exercise(course, id, old, f"points={points}")
    else:
        cells = read_cells(course / NOTEBOOK)
        (written,) = (each for each in cells if each["id"] == id)
        written["metadata"]["nbgrader"]["points"] = points
        write_notebook(course / NOTEBOOK, cells)


def remove_cell(course, id):
    """Save the source without one cell. `make_tiny_course` brings it back."""
    cells = read_cells(course / NOTEBOOK)
    kept = [each for each in cells if each["id"] != id]
    assert len(kept) < len(cells)
    write_notebook(course / NOTEBOOK, kept)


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


def marks(grader, files):
    """Return the scores alone. The run for feedback changes none, and has tests of its own."""
    return scores((grader if FULL else grader.for_marks_alone()).grade("ann", files).result)


def exercise(result, id):
    return next(exercise for exercise in result.exercises if exercise.id == id)


def run(program, *arguments, cwd, expect=0, env=None):
    """Run one of this environment's commands as a user would, in a process of its own."""
    scripts = Path(sys.executable).parent
    environment = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"} | (env or {})
    start = [sys.executable, "-P", "-c", NBGRADER] if program == "nbgrader" else [scripts / program]
    if program == "autograder" and arguments[0] == "grade":
        arguments = (*arguments, *UNCONFINED)
    done = subprocess.run(
        [*start, *map(str, arguments)],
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
    """Write to nbgrader's tables as formgrader does, without the slow start of its `Gradebook`."""
    changes = {GRADES: {"manual_score": score, "needs_manual_grade": False}}
    if comment:
        changes[COMMENTS] = {"manual_comment": comment}
    with transaction(Course.at(course), write=True) as book:
        for table, values in changes.items():
            rows = rows_of_students(book, rows_in(table, "sums"), [student])
            (row,) = (row for row in rows if (row.notebook, row.cell) == ("sums", cell))
            book.execute(table.update().filter_by(id=row.id).values(values))


def exported(autograder):
    """Return the rows of the CSV export, which exits 1 exactly if a total is still to come."""
    printed = autograder("export", "sums", "--output", "-", expect=None)
    rows = list(csv.DictReader(io.StringIO(printed.out)))
    waits = any(row["reason"] and row["status"] != "held" for row in rows)
    assert printed.status == int(waits), printed
    return {row["student"]: row for row in rows}


def standings(course, assignment="sums"):
    return {each.student: each for each in Records(Course.at(course), assignment).standings()}


def so_far(course):
    """Return each student's points after any penalty, though written answers may be unmarked."""
    return {student: each.announced for student, each in standings(course).items()}


class InThisProcess(Worker):
    """A worker that starts no process, and uses the tests' graders."""

    def __init__(self, graders):
        super().__init__()
        self.graders = graders

    def run(self, function, *arguments):
        return function(*arguments)

    def run_with_grader(self, checks, function, *arguments):
        return function(self.graders.of(checks), *arguments)


def tree(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
