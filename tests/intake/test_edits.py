"""No sequence of harmless edits changes a mark."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.notebook.statements import parse
from tests.intake.test_files import FULL_MARKS, graded
from tests.support import WRONG_TOTAL, Work, scores, slow

KINDS = ["copy", "split", "move", "retype", "strip", "strip all", "rename"]
NUMBERS = st.integers(0, 999)
EDITS = st.lists(st.tuples(st.sampled_from(KINDS), NUMBERS, NUMBERS), min_size=1, max_size=8)


def edited(work, edits):
    """Each cell is a group of pieces, so that the halves of a statement stay side by side."""
    groups = [[cell] for cell in work.cells]
    for kind, which, where in edits:
        group = groups[which % len(groups)]
        if kind == "copy":
            groups.insert(where % len(groups), copy.deepcopy(group))
        elif kind == "split":
            split(group, where)
        elif kind == "move":
            groups.insert(where % len(groups), groups.pop(which % len(groups)))
        elif kind == "retype" and len(group) == 1:
            group[0]["cell_type"] = ["markdown", "raw"][where % 2]
        elif kind == "rename":
            work.name = f"Copy of {work.name}.txt"
        elif kind.startswith("strip"):
            for cell in group if kind == "strip" else [cell for g in groups for cell in g]:
                cell["metadata"] = {}
                if where % 3:
                    cell["id"] = f"new-{where}"
    work.cells[:] = [cell for group in groups for cell in group]
    return work


def split(group, where):
    """At any line. Editors differ in whether the new piece keeps the labels."""
    last = group[-1]
    lines = last["source"].split("\n")
    is_code_as_text = last["cell_type"] != "code" and parse(last["source"])
    if len(lines) > 1 and not is_code_as_text:
        line = 1 + where // 2 % (len(lines) - 1)
        piece = last | {"source": "\n".join(lines[line:]), "id": f"piece-{where}"}
        group.append(piece | ({"metadata": {}} if where % 2 else {}))
        last["source"] = "\n".join(lines[:line])


@slow
@pytest.mark.parametrize(
    ("answers", "marks"),
    [
        ({}, FULL_MARKS),
        (
            {"total": WRONG_TOTAL, "typed": "six = total([1, 2, 3])\nlarger = 'A'"},
            {"total": 0, "mean": 3, "typed": 1},
        ),
    ],
    ids=["right", "partly wrong"],
)
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(edits=EDITS)
def test_harmless_edits_leave_the_marks_unchanged(tiny, answers, marks, edits):
    work = edited(Work(tiny.assignment, **answers), edits)
    assert scores(graded(tiny, work.files)) == marks
