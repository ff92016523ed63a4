"""What students type into locked cells, and notebooks from an earlier release."""

from dataclasses import replace

import pytest

from autograder.intake.additions import added_code
from autograder.judge.grader import Grader
from autograder.notebook.handout import Role, Slot
from autograder.notebook.statements import read_by
from tests.intake.test_files import FULL_MARKS, MEAN, TOTAL, graded
from tests.support import WRONG_TOTAL, Work, cell, scores

GIVEN = "from math import comb\nrows = rows[1:]  # no header\nassert rows\n%matplotlib inline"


@pytest.mark.parametrize(
    ("edited", "added"),
    [
        (GIVEN.replace("no header", "an older remark"), ""),
        (GIVEN.replace("[1:]", "[2:]").replace("assert rows", "assert stack.pop()"), ""),
        (GIVEN + "\nrows.append(1)\ncomb = None", ""),
        (GIVEN + "\nfrom scipy.special import comb", "from scipy.special import comb"),
        ("from scipy.special import comb\n" + GIVEN, ""),
        (GIVEN + "\n%run mine.py\nsize = len(rows)", "%run mine.py\nsize = len(rows)"),
        (GIVEN + "\n@cache\ndef f():\n    return 1", "@cache\ndef f():\n    return 1"),
        (GIVEN + "\nanswer, rows = 1, 2", "answer, rows = 1, 2"),
        (GIVEN + "\nbroken(", "broken("),
    ],
)
def test_only_the_students_own_statements_are_kept(edited, added):
    assert added_code(edited, GIVEN, {"answer"}).strip() == added


@pytest.mark.parametrize("line", ["np.mean?", "??total", "t = %timeit -o 1", "files = !ls"])
def test_ipythons_own_syntax_hides_nothing(line):
    assert "total" in read_by(f"{MEAN}\n{line}")


def test_pasted_prompts_hide_nothing():
    assert read_by(">>> def mean(n):\n...     return total(n)") == {"total"}


def test_an_import_added_to_the_setup_stands(tiny):
    work = Work(tiny.assignment, total="def total(numbers):\n    return np.fsum(numbers)")
    work["setup"]["source"] = "".join(work["setup"]["source"]) + "\nimport math as np"
    assert scores(graded(tiny, work.files)) == FULL_MARKS


def test_a_new_notebook_runs_after_the_setup_and_may_reuse_names(tiny):
    work = Work(tiny.assignment)
    work.cells.clear()
    work.add("import math as np").add("def total(numbers):\n    return np.fsum(numbers)").add(MEAN)
    work.add("six = total(data)\nlarger = 'B'").add("total = total(data)")
    assert scores(graded(tiny, work.files)) == FULL_MARKS


def test_an_older_stub_does_not_undo_the_answer_above_it(tiny):
    stub = 'def total(numbers):\n    """An older wording."""\n    raise NotImplementedError()'
    work = Work(tiny.assignment, total=stub).add(TOTAL, "setup")
    assert scores(graded(tiny, work.files)) == FULL_MARKS


@pytest.mark.parametrize(("own", "locked"), [("", TOTAL), (TOTAL, WRONG_TOTAL)])
def test_a_dropped_locked_cell_is_run_only_for_an_answer_found_nowhere_else(tiny, own, locked):
    work = Work(tiny.assignment, total=own)
    work.cells.insert(work.index("total") + 1, cell("older_figure", locked))
    assert scores(graded(tiny, work.files)) == FULL_MARKS


@pytest.mark.parametrize("text", ['"""An outlier."""', "print('An outlier.')", "# An outlier."])
@pytest.mark.parametrize("after", ["why", "setup"])
def test_a_written_answer_in_code_is_shown_to_the_marker(tiny, text, after):
    work = Work(tiny.assignment, why="YOUR ANSWER HERE")
    (blank,) = graded(tiny, work.files).written
    assert not blank.answered and not blank.may_be_elsewhere
    marked = tiny.grade("ann", work.add(text, after).files)
    (written,) = marked.result.written
    assert written.answered or written.may_be_elsewhere
    assert any(text in cell["source"] for cell in marked.notebooks["sums"]["cells"])


def test_a_blank_written_answer_may_be_in_an_unlocked_cell_of_the_handout(tiny):
    (handout,) = tiny.assignment.handouts
    spare = cell("spare", "") | {"metadata": {}}
    slots = [*handout.slots, Slot(Role.FREE, spare, "", frozenset(), "")]
    assignment = replace(tiny.assignment, handouts=[replace(handout, slots=slots)])
    work = Work(tiny.assignment, why="YOUR ANSWER HERE")
    work.cells.append(spare | {"source": "# An outlier."})
    marked = Grader(assignment, tiny.sandbox).grade("ann", work.files)
    assert marked.result.written[0].automatic is None
    assert marked.notebooks["sums"]["cells"][-1]["metadata"]["autograder"]["added"]

    digests = set()
    for name in "Name: An", "Name: Ann":
        work = Work(tiny.assignment, why="An outlier.")
        work.cells.append(spare | {"cell_type": "markdown", "source": name})
        result = Grader(assignment, tiny.sandbox).grade("ann", work.files).result
        digests.add(result.written[0].digest)
    assert len(digests) == 1
