"""An assignment is graded with its own files, and with only the solutions that it uses."""

import io
import zipfile

import pytest

from autograder.course.contents import assignment_files
from autograder.course.files import write_whole
from autograder.course.portable import portable_course
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.exports.gradescope.bundle import gradescope_zip
from tests.hand_written import KEY, make_hand_written_course
from tests.support import ROOT, cell, write_notebook

OTHERS = ["rain/__init__.py", "rain/wet.py", "rain/days.csv", "tools.py", "shared.csv"]


@pytest.fixture
def two(tmp_path):
    course = make_hand_written_course(tmp_path)
    write_notebook(course / "source/rain/rain.ipynb", [cell("a", "from solutions.rain import wet")])
    for name in OTHERS:
        write_whole(course / "solutions" / name, "")
    return course


def used(course, assignment):
    names = assignment_files(Course.at(course), assignment)
    return {name.removeprefix("solutions/") for name in names if name.startswith("solutions/")}


def test_an_edit_to_one_assignment_regrades_no_other(two):
    before = [draft_of_checks(Course.at(two), name).edition for name in ("sums", "rain")]
    for path in ("solutions/rain/wet.py", "solutions/rain/days.csv", "source/rain/notes.txt"):
        write_whole(two / path, "# edited")
        assert draft_of_checks(Course.at(two), "sums").edition == before[0]
        assert draft_of_checks(Course.at(two), "rain").edition not in before
        before.append(draft_of_checks(Course.at(two), "rain").edition)


@pytest.mark.parametrize(
    ("line", "more"),
    [
        ("", []),
        ("from . import tools", ["tools.py"]),
        ("def late():\n    import solutions.tools", ["tools.py"]),
        ("from .rain.wet import *", ["rain/__init__.py", "rain/wet.py", "rain/days.csv"]),
        ("DAYS = Path(__file__).parent / 'rain/days.csv'", ["rain/days.csv"]),
        ("import importlib", OTHERS),
    ],
)
def test_what_a_solution_imports_or_may_read_is_taken(two, line, more):
    (two / "solutions/sums.py").write_text(KEY + line)
    assert used(two, "sums") == {"__init__.py", "sums.py", "shared.csv", *more}


def test_what_leaves_the_machine_holds_no_other_assignments_answers():
    course = Course.at(ROOT)
    bundle = zipfile.ZipFile(io.BytesIO(gradescope_zip(course, "verdict"))).namelist()
    for names in (bundle, list(portable_course(course, "verdict"))):
        folders = {name.partition("solutions/")[2].split("/")[0] for name in names}
        assert folders == {"", "__init__.py", "verdict"}
