"""Whatever file a student hands in is graded, or held with a reason that they can act on."""

import io
import json
import zipfile
from dataclasses import replace

import pytest

from autograder.judge.grader import Grader
from tests.support import WRONG_TOTAL, Work, scores

FULL_MARKS = {"total": 2, "mean": 3, "typed": 2}
TOTAL = "def total(numbers):\n    return np.sum(numbers)"
MEAN = "def mean(numbers):\n    return total(numbers) / len(numbers)"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def graded(grader, files):
    return grader.grade("ann", files).result


def reason(grader, files):
    result = graded(grader, files)
    assert (result.status, result.score, result.flags) == ("held", None, [])
    return result.reason


@pytest.fixture
def work(tiny):
    return Work(tiny.assignment)


def test_a_clean_submission_lists_nothing(tiny, work):
    result = graded(tiny, work.files)
    assert scores(result) == FULL_MARKS
    assert result.repairs == result.flags == result.notes == []


@pytest.mark.parametrize(
    "name", ["sums (1).ipynb", "Copy of sums.ipynb", "SUMS.IPYNB", "sums.ipynb.json", "sums.txt"]
)
def test_a_misnamed_notebook_is_recognised_and_noted(tiny, work, name):
    result = graded(tiny, {name: work.content})
    assert scores(result) == FULL_MARKS
    assert result.repairs == [f"{name} was recognised as sums.ipynb by its content."]
    assert scores(graded(tiny, {"work.zip": zipped({name: work.content})})) == FULL_MARKS


def test_the_finished_copy_is_graded_and_not_the_blank(tiny, work):
    result = graded(tiny, Work(tiny.assignment, blank=True).files | {"z.ipynb": work.content})
    assert scores(result) == FULL_MARKS
    assert "z.ipynb was graded, not sums.ipynb" in result.repairs[0]
    assert result.flags == []


def test_a_draft_loses_to_a_finished_notebook_however_many_cells_it_touches(tiny):
    draft = Work(tiny.assignment, typed="six = 6\nlarger = ...").add("1").add("2").add("3")
    finished = Work(tiny.assignment, blank=True, why="Outliers.")
    finished.add(f"{TOTAL}\n{MEAN}\nsix, larger = 6, 'B'")
    result = graded(tiny, draft.files | {"z.ipynb": finished.content})
    assert scores(result) == FULL_MARKS
    assert "Several different notebooks" in result.flags[0]


def test_two_finished_notebooks_are_not_two_tries(tiny, work):
    result = graded(
        tiny, Work(tiny.assignment, total=WRONG_TOTAL).files | {"a.ipynb": work.content}
    )
    assert scores(result)["total"] == 0
    assert "Several different notebooks" in result.flags[0]


def test_a_draft_is_held_beside_a_file_that_may_be_the_finished_one(tiny, work):
    draft = Work(tiny.assignment, blank=True, total=TOTAL)
    assert "cut off" in reason(tiny, draft.files | {"final.ipynb": work.content[:-99]})
    assert "empty" in reason(tiny, draft.files | {"sums (1).ipynb": b""})
    assert "cut off" in reason(tiny, draft.files | {"final.zip": zipped(work.files)[:-40]})
    blank = Work(tiny.assignment, blank=True)
    assert "sums.pdf cannot be graded" in reason(tiny, blank.files | {"sums.pdf": b"%PDF"})


def test_a_finished_notebook_is_graded_beside_a_damaged_one(tiny, work):
    result = graded(tiny, work.files | {"old.ipynb": work.content[:-99]})
    assert scores(result) == FULL_MARKS
    assert "old.ipynb is cut off" in result.repairs[0]


def test_a_zipped_folder_is_graded_with_its_own_modules_and_the_courses_kit(tiny, work):
    work.add("from autograder.student import values\nfrom mine import SIX", after="setup")
    work["typed"]["source"] = "six, larger = SIX, 'B'"
    files = {
        "a/b/sums.ipynb": work.content,
        "a/b/mine.py": "SIX = 6",
        "a/b/autograder/__init__.py": "raise SystemExit",
        "a/b/.ipynb_checkpoints/sums-checkpoint.ipynb": "{",
        "__MACOSX/a/b/._sums.ipynb": "\0\5",
    }
    result = graded(tiny, {"outer.zip": zipped({"inner.zip": zipped(files)})})
    assert scores(result) == FULL_MARKS
    assert result.flags == result.notes == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_windows_encodings_and_line_ends(tiny, encoding):
    work = Work(tiny.assignment, total="# café\r\n" + TOTAL.replace("\n", "\r\n"), why="5 € – né")
    content = work.content.decode().replace("\n", "\r\n").encode(encoding)
    result = graded(tiny, {work.name: content})
    assert scores(result) == FULL_MARKS
    assert result.written[0].text == "5 € – né"
    assert result.repairs == []


def test_a_notebook_with_a_stray_byte_is_graded_with_a_note(tiny):
    work = Work(tiny.assignment, total="# café\n" + TOTAL, why="Il est né.")
    result = graded(tiny, {work.name: work.content.decode().encode("cp1252")})
    assert scores(result) == FULL_MARKS
    assert result.written[0].text == "Il est n\ufffd."
    assert "bytes that are not Unicode" in result.repairs[0]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("sums.ipynb", b'{"cells": [{"source": "de', "cut off"),
        ("sums.ipynb", b'```json\n{"cells": [{"cell_type": "code"}]}', "other text before"),
        ("sums.ipynb", b"%PDF-1.7", "a PDF"),
        ("sums.html", b"<!DOCTYPE html>", "HTML"),
        ("sums.py", TOTAL.encode(), "a Python script"),
        ("sums.ipynb", b"", "an empty file"),
        ("sums.ipynb", b'{"cells": [7]}', "Cell 1 of sums.ipynb is damaged"),
        ("sums.ipynb", b'{"cells": [{"source": "x = 1"}]}', "not this assignment's"),
        ("sums.zip", zipped({"sums.pdf": "%PDF"}), "a zip with no notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_held(tiny, name, content, said):
    given = reason(tiny, {name: content})
    assert said in given
    assert "Hand in your finished sums.ipynb" in given


def test_another_assignments_notebook_is_named(tiny):
    others = {"products": frozenset({("# Products",), ("Multiply.",)})}
    grader = Grader(replace(tiny.assignment, others=others), tiny.sandbox)
    cells = [{"cell_type": "markdown", "source": text} for text in ("# Products", "Multiply.")]
    content = json.dumps({"cells": [*cells, {"source": TOTAL}]}).encode()
    assert "another assignment, products" in reason(grader, {"sums.ipynb": content})


@pytest.mark.parametrize("editor", ["Colab", "VS Code", "JupyterLite", "Deepnote"])
def test_other_editors(tiny, work, editor):
    kernel = {"name": "python" if editor == "JupyterLite" else "venv-3.12"}
    work.notebook["metadata"] = {} if editor == "Deepnote" else {"kernelspec": kernel}
    for cell in work.cells:
        if editor != "JupyterLite":
            cell["source"] = cell["source"].splitlines(keepends=True)
        if editor == "Colab":
            work.notebook["nbformat_minor"] = 0
            cell["metadata"]["id"] = cell.pop("id")
        if editor == "Deepnote":
            cell |= {"block_group": "a1", "outputs_reference": None}
    result = graded(tiny, work.files)
    assert scores(result) == FULL_MARKS
    assert result.repairs == []
