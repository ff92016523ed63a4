"""Cells that were copied, split, moved or lost cost nothing, and earn nothing."""

import copy

import pytest

from autograder.rules.standing import Standing
from tests.intake.test_files import FULL_MARKS, MEAN, TOTAL, graded
from tests.support import WRONG_TOTAL, Work, exercise, scores


def strip(work):
    for cell in work.cells:
        cell["metadata"] = {}
        cell.pop("id", None)


@pytest.fixture(params=["labelled", "stripped"])
def grade(request, tiny):
    def result_of(work):
        if request.param == "stripped":
            strip(work)
        return graded(tiny, work.files)

    return result_of


@pytest.fixture
def work(tiny):
    return Work(tiny.assignment)


@pytest.mark.parametrize("id", ["total", "total_check", "typed", "setup"])
def test_a_copied_cell_counts_once(work, grade, id):
    work.cells.insert(work.index(id), work[id])
    result = grade(work)
    assert (scores(result), result.score) == (FULL_MARKS, 7)
    assert result.repairs


@pytest.mark.parametrize("labelled", [(0, 1, 2), (0,), (2,)])
def test_a_function_split_in_three(work, grade, labelled):
    texts = ['def total(numbers):\n    """Add."""', "    # here", "    return np.sum(numbers)"]
    place, labels = work.index("total"), work["total"]["metadata"]
    work.cells[place : place + 1] = [
        {"cell_type": "code", "source": text, "metadata": labels if number in labelled else {}}
        for number, text in enumerate(texts)
    ]
    assert scores(grade(work)) == FULL_MARKS


@pytest.mark.parametrize("change", [{"source": ""}, {"source": "1"}, {"cell_type": "markdown"}])
def test_a_check_is_restored(tiny, grade, change):
    work = Work(tiny.assignment, total=WRONG_TOTAL)
    work["total_check"].update(change)
    del work.cells[work.index("mean_check")]
    result = grade(work)
    assert scores(result) == FULL_MARKS | {"total": 0}
    assert sum("was restored" in repair for repair in result.repairs) == 2


def test_cells_of_an_older_release_are_ignored(tiny, work):
    for id, source in [("setup", "np = None"), ("total_check", "total = 0")]:
        old = copy.deepcopy(work[id]) | {"source": source, "id": "old"}
        old["metadata"]["nbgrader"]["grade_id"] = f"old_{id}"
        work.cells.insert(work.index(id) + 1, old)
    result = graded(tiny, work.files)
    assert scores(result) == FULL_MARKS
    assert sum("was ignored" in repair for repair in result.repairs) == 2


@pytest.mark.parametrize("after", ["setup", "total", "total_check", "typed_check", "why"])
def test_an_answer_in_a_new_cell(tiny, grade, after):
    work = Work(tiny.assignment, total=Work(tiny.assignment, blank=True)["total"]["source"])
    assert scores(grade(work.add(TOTAL, after).add("total = np = None"))) == FULL_MARKS


def test_an_answer_mended_at_the_end_is_not_charged_to_those_that_use_it(tiny, grade):
    assert scores(grade(Work(tiny.assignment, total=WRONG_TOTAL).add(TOTAL))) == FULL_MARKS


def test_an_answer_that_waited_for_a_later_one_survives_a_last_rebinding(tiny, grade):
    blank = Work(tiny.assignment, blank=True)["total"]["source"]
    work = Work(tiny.assignment, total=blank).add(TOTAL).add("total = len = None")
    assert scores(grade(work)) == FULL_MARKS


def test_cells_in_reverse(work, grade):
    work.cells.reverse()
    assert scores(grade(work)) == FULL_MARKS


def test_helpers_below_the_cells_that_need_them(tiny, grade):
    work = Work(tiny.assignment, typed="six = b * 2\nlarger = 'B'").add("b = a + 1").add("a = 2")
    result = grade(work)
    assert (scores(result), result.notes) == (FULL_MARKS, [])


def test_a_moved_cell_does_not_take_later_code_up_with_it(work, grade):
    work.cells.append(work.cells.pop(work.index("setup")))
    assert scores(grade(work.add("np = None"))) == FULL_MARKS


def test_a_right_name_rebound_later_even_in_a_copy_of_its_cell(work, grade):
    work.cells.append(work["total"] | {"source": "total = 5"})
    assert scores(grade(work.add("mean = six = 0"))) == FULL_MARKS


def test_an_old_wrong_copy_above_does_not_replace_the_answer(work, grade):
    work.cells.insert(0, work["total"] | {"source": WRONG_TOTAL})
    assert scores(grade(work)) == FULL_MARKS


def test_what_is_left_of_the_stub_undoes_nothing(tiny, grade):
    left = "raise NotImplementedError()"
    work = Work(tiny.assignment, total=f"{TOTAL}\n    {left}", mean=f"{MEAN}\n{left}")
    work["typed"]["source"] = "larger = 'B'\nsix = ...\nlarger = ..."
    result = grade(work.add("six = 6", after="mean_check"))
    assert (scores(result), result.notes) == (FULL_MARKS, [])


def test_an_answer_turned_to_text_is_run(work, grade):
    work["mean"]["cell_type"] = "markdown"
    assert scores(grade(work)) == FULL_MARKS


def test_an_attempt_set_aside_as_text_never_replaces_the_code(work, grade):
    work.cells.insert(work.index("typed") + 1, work["typed"] | {"cell_type": "markdown"})
    work["typed"]["source"] = "six = 7"
    assert exercise(grade(work), "typed").parts[0].outcome == "wrong"


@pytest.mark.parametrize("after", ["ask", "why", "setup"])
def test_a_written_answer_in_a_new_cell_reaches_the_marker(tiny, after):
    work = Work(tiny.assignment, why="YOUR ANSWER HERE").add("Outliers pull it.", after, "markdown")
    marked = tiny.grade("ann", work.files)
    (written,) = marked.result.written
    assert written.automatic is None and Standing(marked.result).total is None
    assert any("Outliers pull it." in cell["source"] for cell in marked.notebooks["sums"]["cells"])


def test_a_blank_notebook_earns_nothing(tiny, grade):
    result = grade(Work(tiny.assignment, blank=True))
    assert {each.outcome for each in result.exercises} == {"unanswered"}
    assert not result.written[0].answered


def test_a_syntax_error_costs_one_exercise_and_gives_its_line(tiny, grade):
    result = grade(Work(tiny.assignment, total="def total(numbers):\n    return 1 +* 2"))
    assert scores(result) == FULL_MARKS | {"total": 0}
    assert "line 2" in exercise(result, "total").message
