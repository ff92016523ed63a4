"""What is handed in for courses that know nothing of this package."""

import json

import pytest

from autograder.errors import Held
from autograder.intake.submission import read_submission
from autograder.limits import Limits
from autograder.notebook.handout import Handout, Slot, role_of
from tests.intake.test_files import zipped
from tests.support import cell

CELLS = [
    cell("intro", "# Three questions on means", "markdown"),
    cell("word", "raise NotImplementedError()", solution=True),
    cell("wholly_hidden", "", points=1),
    cell("first", "YOUR ANSWER HERE", "markdown", 1, solution=True),
    cell("second", "YOUR ANSWER HERE", "markdown", 1, solution=True),
    cell("by_hand", "# YOUR CODE HERE", points=1, solution=True),
]
LAB = Handout("lab", [Slot(role_of(c), c, "", frozenset(), c["source"]) for c in CELLS], {})
BLANK = json.dumps({"cells": CELLS}).encode()
PARTIAL = BLANK.replace(b"raise NotImplementedError()", b"word = 1")
SCRATCH = json.dumps({"cells": [{"cell_type": "code", "source": "print(1)"}]}).encode()


def read(files, given=None, editable=()):
    return read_submission(files, [LAB], {}, Limits(), given or {}, editable)


def steps_of(cells):
    (notebook,) = read({"lab.ipynb": json.dumps({"cells": cells}).encode()}).notebooks
    return [(step.slot and step.slot.grade_id, step.text) for step in notebook.steps if step.own]


@pytest.mark.parametrize("place", [3, 4, 5])
@pytest.mark.parametrize("kind", ["markdown", "code"])
def test_a_new_cell_in_the_place_of_a_deleted_answer_is_kept_for_its_marker(place, kind):
    cells = [each | {"source": "Done"} if each["id"] != "intro" else each for each in CELLS]
    cells[place] = {"cell_type": kind, "source": "# Outliers."}
    assert (None, "# Outliers.") in steps_of(cells)


def test_a_copy_of_another_answers_cell_is_kept_for_the_marker_of_a_blank_one():
    copies = [CELLS[3] | {"source": text} for text in ("One.", "Two.")]
    assert (None, "Two.") in steps_of([*CELLS[:3], *copies, CELLS[5]])


def test_a_wholly_hidden_test_gets_a_note_only_if_it_was_written_in():
    assert read({"lab.ipynb": PARTIAL}).repairs == []
    edited = read({"lab.ipynb": PARTIAL.replace(b'"source": ""', b'"source": "x = 1"')})
    assert edited.repairs == ["The provided cell `wholly_hidden` was restored."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Untitled.ipynb", b""),
        ("Untitled1.ipynb", SCRATCH[:-9]),
        ("notes.ipynb", b"Remember the milk."),
        ("data.zip", zipped({"rows.csv": "1,2"})[:-30]),
        ("data.zip", b""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_side_file_does_not_hold_unfinished_work(name, content):
    submission = read({"lab.ipynb": PARTIAL, name: content})
    assert not submission.notebooks[0].is_blank and submission.files == {name: content}
    assert name in submission.repairs[0]


def test_damaged_side_files_do_not_hide_a_zip_of_the_finished_work():
    files = {f"{name}.zip": b"" for name in "abc"} | {"z.zip": zipped({"lab.ipynb": PARTIAL})}
    with pytest.raises(Held, match="z.zip was not opened"):
        read({"lab.ipynb": BLANK} | files)


@pytest.mark.parametrize("name", ["lab.py", "lab.pdf"])
def test_a_blank_is_held_beside_a_copy_only_if_that_is_not_the_handouts(tmp_path, name):
    (tmp_path / name).write_bytes(b"# %%\nword = ...\n")
    given = {name: tmp_path / name}
    unchanged = {"a/lab.ipynb": BLANK, f"a/{name}": b"# %%\r\nword = ...\r\n"}
    assert read(unchanged, given).notebooks[0].is_blank
    edited = {"lab.ipynb": BLANK, name: b"# %%\nword = 1\n"}
    with pytest.raises(Held, match=f"{name} cannot be graded"):
        read(edited, given)
    assert read(edited, given, editable={name}).files == {name: edited[name]}
