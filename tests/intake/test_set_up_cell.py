"""A one-file notebook is graded like any other, and its first cell is never the student's code."""

import json

import pytest

from autograder.authoring.release import one_file
from autograder.course.zips import zipped
from autograder.intake.notebooks import ADDED_TO_SET_UP, read_notebook
from autograder.intake.submission import read_submission
from autograder.limits import Limits
from tests.support import Work, scores

FULL_MARKS = {"total": 2, "mean": 3, "typed": 2}
# As it was first released. Never change this: students still hold such notebooks.
FIRST_FORM = f"""# @title Set-up: run this cell first
_packed_assignment = "{"UEsD" * 100_000}"

# The long line above is a zip of this notebook's helpers and data. This cell unpacks it,
# and installs any library that is missing. It is safe to run again.
# Write your own code in other cells.


def _set_up_assignment(folder):
    import base64, io, zipfile

    packed = zipfile.ZipFile(io.BytesIO(base64.b64decode(_packed_assignment)))
    exec(packed.read(".set_up.py"), dict(packed=packed, folder=folder))


_set_up_assignment("sums-files")"""


def with_first_cell(tiny, text=None, **options):
    work = Work(tiny.assignment, **options)
    first = json.loads(one_file(tiny.assignment))["cells"][0]
    work.cells.insert(0, first | ({"source": text} if text else {}))
    return work


def read(*texts, kind="code"):
    cells = [{"cell_type": kind, "source": text} for text in texts]
    return read_notebook("sums.ipynb", json.dumps({"cells": cells}).encode(), Limits())


@pytest.mark.parametrize("blank", [False, True])
def test_it_is_graded_exactly_as_the_zips_notebook_is(tiny, blank):
    plain = tiny.grade("ann", Work(tiny.assignment, blank).files)
    assert tiny.grade("ann", with_first_cell(tiny, blank=blank).files) == plain


def test_an_older_one_without_metadata_or_ids_earns_full_marks(tiny):
    work = with_first_cell(tiny, FIRST_FORM)
    work.notebook["metadata"] = {}
    work.cells[:] = [{"cell_type": c["cell_type"], "source": c["source"]} for c in work.cells]
    graded = tiny.grade("ann", {"Copy of sums.ipynb": work.content})
    assert scores(graded.result) == FULL_MARKS and not graded.result.notes
    assert "_assignment" not in json.dumps(graded.notebooks)


@pytest.mark.parametrize(
    "texts",
    [
        [FIRST_FORM.replace("\n", "\r\n")],
        [FIRST_FORM.replace('"', "'")],
        [FIRST_FORM.replace("# @title", "#@title").replace("first", 'first {"run": "auto"}', 1)],
        ["# " + FIRST_FORM.replace("\n", "\n# ")],
        [FIRST_FORM[:5000] + "\n" + FIRST_FORM[5000:]],
        [FIRST_FORM[:5000]],
        FIRST_FORM.split("\n\n\n"),
        [FIRST_FORM, FIRST_FORM],
    ],
    ids=["CRLF", "quotes", "title", "commented", "broken", "cut", "split", "copied"],
)
@pytest.mark.parametrize("kind", ["code", "markdown"])
def test_no_accident_makes_it_the_students(texts, kind):
    notebook = read(*texts, kind=kind)
    assert (notebook.cells, notebook.repairs) == ([], [])


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"import io\n{FIRST_FORM}", "import io"),
        (f"{FIRST_FORM}\ndef f():\n\n    return 1", "def f():\n\n    return 1"),
        (f"{FIRST_FORM}; x = 1", "x = 1"),
        (f"{FIRST_FORM}\nimport base64, io, zipfile", "import base64, io, zipfile"),
        (FIRST_FORM.replace("zipfile\n", "zipfile\n    x = 1\n") + "\ny = 2", "x = 1\ny = 2"),
        (FIRST_FORM.replace("folder))\n", "folder))\n    x = 1\ny = 2"), "x = 1\ny = 2"),
    ],
    ids=["above", "below", "same line", "same import", "inside", "inside and after"],
)
def test_what_a_student_adds_is_kept_and_they_are_told(text, own):
    notebook = read(text)
    assert ([cell.text for cell in notebook.cells], notebook.repairs) == ([own], [ADDED_TO_SET_UP])


def test_an_answer_may_use_what_was_added(tiny):
    answer = "def mean(numbers):\n    return fmean(numbers)"
    work = with_first_cell(tiny, f"{FIRST_FORM}\nfrom statistics import fmean", mean=answer)
    assert scores(tiny.grade("ann", work.files).result) == FULL_MARKS


def test_a_file_in_the_notebooks_own_folder_is_the_one_that_counts(tiny):
    files = {"work/sums-files/mine.py": b"used", "work/mine.py": b"older", "work/other.py": b"too"}
    files["work/sums.ipynb"] = with_first_cell(tiny).content
    found = read_submission(
        {"work.zip": zipped(files)}, tiny.assignment.handouts, {}, Limits(), {}, ()
    )
    assert (found.files["mine.py"], found.files["other.py"]) == (b"used", b"too")
