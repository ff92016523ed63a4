"""A course whose assignment, `wine`, has the exercises and the data that a test gives it."""

from autograder.authoring.sync import plan_sync
from autograder.course.settings import Course
from tests.manual import examples_under
from tests.support import Work, cell, exercise, make_tiny_course, marks, write_notebook

DATA, CHAIN = examples_under("Cells that leave variables")
SETUP = "import numpy as np\nimport pandas as pd\nfrom wine_checks import check"


def make_wine(folder, chain=CHAIN, data=DATA, files=None):
    course = Course.at(make_tiny_course(folder))
    write_notebook(folder / "source/wine/wine.ipynb", [cell("setup", SETUP), cell("data", data)])
    for name, content in (files or {}).items():
        (folder / "source/wine" / name).write_bytes(content)
    (folder / "solutions/wine").mkdir()
    (folder / "solutions/wine/__init__.py").touch()
    (folder / "solutions/wine/chain.py").write_text(chain)
    return course


def synced_wine(folder, chain, data=DATA, files=None):
    course = make_wine(folder, chain, data, files)
    synced = plan_sync(course, "wine")
    synced.problems.refuse()
    synced.write()
    return course


def mark_of(grader, id, code):
    """Return the score of one answer, in a notebook that is otherwise blank."""
    return marks(grader, Work(grader.assignment, blank=True, **{id: code}).files)[id]


def result_of(grader, id, code):
    """Return the result of one answer with its feedback, in a notebook that is otherwise blank."""
    work = Work(grader.assignment, blank=True, **{id: code})
    return exercise(grader.grade("s", work.files).result, id)
