"""What a student sees after running a self-check."""

import linecache
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.student import (
    SelfChecks,
    Wrong,
    as_number,
    as_typed_number,
    expect_call,
    notebook_errors,
    selfchecks,
)
from autograder.student.models import Method
from autograder.student.notes import LOOKS, Note
from autograder.student.variables import expect_form

EXAMPLE = [1, 2, 3]
HINTS = ["Start from zero.", "Add each number."]
RIGHT = "def total(numbers):\n    return sum(numbers)"
UNWRITTEN = "def total(numbers):\n    raise NotImplementedError"


@pytest.fixture
def shown(monkeypatch):
    notes = []
    monkeypatch.setattr(selfchecks, "display", notes.append)
    return notes


@pytest.fixture
def run_cell(monkeypatch):
    namespace = {}
    monkeypatch.setattr(selfchecks, "notebook_names", lambda: namespace)

    def run(source):
        # As IPython does, so that a traceback can quote the cell.
        entry = (len(source), None, source.splitlines(keepends=True), "cell")
        monkeypatch.setitem(linecache.cache, "cell", entry)
        exec(compile(source, "cell", "exec"), namespace)

    return run


@pytest.fixture
def check(run_cell, shown):
    check = SelfChecks()

    @check.exercise("total", "Totals", hints=HINTS)
    def totals(total):
        expect_call(total, [EXAMPLE], 6, "Is every number counted?")

    @check.exercise("guess", "A guess", form_only=["guess"])
    def a_guess(guess):
        as_number(guess, "guess")

    return check


@pytest.mark.parametrize(
    ("source", "state", "words"),
    [
        ("", "waiting", "Still to fill in: `total`"),
        ("total = ...", "waiting", "Still to fill in: `total`"),
        (UNWRITTEN, "waiting", "Still to write: `total`"),
        ("total = 6", "failed", "should be a function, but it is the single number 6"),
        ("def total(numbers):\n    sum(numbers)", "failed", "`return` a value?"),
        ("def total(numbers):\n    return 5", "failed", "Tried `total([1, 2, 3])`"),
        ("def total(numbers):\n    return 5", "failed", "Worth checking: Is every number counted?"),
        (RIGHT, "passed", "inputs that you have not seen"),
    ],
)
def test_a_check_says_where_the_answer_stands(check, run_cell, shown, source, state, words):
    run_cell(source)
    check("total")
    (note,) = shown
    assert note.state == state
    assert words in repr(note)
    assert bool(note.hints) == (state != "passed")


def test_an_error_in_a_library_is_traced_to_the_students_own_line(check, run_cell, shown):
    run_cell("import statistics\ndef total(numbers):\n    return statistics.mean([])")
    check("total")
    assert shown[0].state == "failed"
    assert "StatisticsError" in repr(shown[0])
    assert "In `total`, line 3: `return statistics.mean([])`" in repr(shown[0])


def test_an_answer_cannot_change_the_example(check, run_cell, shown):
    run_cell("def total(numbers):\n    return numbers.pop() + sum(numbers)")
    check("total")
    check("total")
    assert [note.state for note in shown] == ["passed", "passed"]


def test_a_check_of_form_never_claims_that_the_answer_is_right(check, run_cell, shown):
    for answer in "-1000", "'many'":
        run_cell(f"guess = {answer}")
        check("guess")
    assert [note.state for note in shown] == ["form", "failed"]
    assert "Only the form of `guess` was checked" in repr(shown[0])
    assert "pass" not in repr(shown[0]) and "✓" not in repr(shown[0])


def test_hints_open_one_at_a_time(check, shown):
    check("total")
    for _ in range(3):
        check.hint("total")
    assert [[hint in repr(note) for hint in HINTS] for note in shown] == [
        [False, False],
        [True, False],
        [True, True],
        [True, True],
    ]
    assert 'check.hint("total")' in repr(shown[0])
    assert shown[-1].headline == "Totals: hint 2 of 2"


def test_an_exercise_without_hints_says_so(check, shown):
    check.hint("guess")
    assert shown[0].headline == "A guess: this exercise has no hints"


def test_progress_counts_the_answers_and_is_no_mark(check, run_cell, shown):
    for source in "total = len", RIGHT, "guess = 4":
        run_cell(source)
        check.progress()
    assert [note.headline[:6] for note in shown] == ["0 of 2", "1 of 2", "2 of 2"]
    assert [note.state for note in shown] == ["waiting", "waiting", "form"]
    assert shown[-1].headline.endswith("only for form, and may still be wrong")
    assert shown[0].lines[:2] == ["✗ Totals: needs another look", "○ A guess: not answered yet"]
    assert "form only" in repr(shown[-1]) and "not your mark" in repr(shown[-1])


def test_a_cell_waits_for_the_answers_that_it_needs(check, run_cell, shown):
    run_cell(f"{UNWRITTEN}\nguess = 4")
    with check.needs("total", "guess"):
        run_cell("total([guess])")
    assert shown[0].state == "waiting"
    assert "“Totals”" in repr(shown[0]) and "A guess" not in repr(shown[0])


def test_an_error_that_no_answer_explains_is_not_hidden(check, run_cell):
    run_cell(RIGHT)
    with pytest.raises(ZeroDivisionError), check.needs("total"):
        run_cell("total([1]) / 0")


def test_nbgrader_validate_sees_an_unanswered_exercise_fail(check, monkeypatch):
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    with pytest.raises(AssertionError, match="not answered yet"):
        check("total")


def test_a_title_that_asks_a_question_gets_no_colon(check, shown):
    check.exercise("which", "Which wins?")(lambda first, second, third: None)
    check("which")
    assert shown[0].headline == "Which wins? Not answered yet"
    assert "`first`, `second` and `third`" in repr(shown[0])


def test_a_mistyped_id_lists_the_real_ones(check):
    with pytest.raises(ValueError, match="Try one of: total, guess"):
        check("totl")


def test_text_stays_text_in_every_part_of_a_note():
    text = "<script>x</script> & `a < b`"
    note = Note("failed", text, [text], [text], "check.hint()")
    assert repr(note) == f"✗ {text}\n  {text}\n  For a hint, run check.hint()"
    html = note._repr_html_()
    assert "<script" not in html
    assert html.count("&lt;script&gt;x&lt;/script&gt; &amp; <code") == 3
    assert html.count(">a &lt; b</code>") == 3


def test_a_failure_points_to_the_earlier_answer_that_it_calls(check, run_cell, shown):
    @check.exercise("mean", "Means")
    def means(mean):
        expect_call(mean, [EXAMPLE], 2)

    run_cell("def total(x): return 5\ndef mean(x): return [total(x) / 3 for _ in x][0]")
    check("mean")
    run_cell("def mean(x): return 0")
    check("mean")
    assert ["“Totals”" in repr(note) for note in shown] == [True, False]


@pytest.mark.parametrize(
    ("cell", "is_named"), [("twice = rows * 2", True), ("# not rows\ntwice = [0]", False)]
)
def test_a_cells_failure_points_to_the_earlier_cell_that_it_reads(run_cell, shown, cell, is_named):
    check, as_a_cell = SelfChecks(), {"computed": True}
    check.exercise("rows", "Rows", **as_a_cell)(lambda rows: expect_form(rows, "rows", (2,)))
    check.exercise("twice", "Twice", **as_a_cell)(lambda twice: expect_form(twice, "twice", (4,)))
    run_cell(f"In = ['', {cell!r}]\nrows = [1, 2, 3]\n{cell}")
    check("twice")
    assert shown[0].state == "failed"
    assert ("your answer to “Rows”, which fails too" in shown[0].lines[0]) == is_named


def test_an_error_comes_first_with_its_line_its_cause_and_the_input(check, run_cell, shown):
    run_cell("def total(numbers):\n    return numbers.sum()")
    check("total")
    assert shown[0].lines[0].splitlines() == [
        "AttributeError: 'list' object has no attribute 'sum'",
        "In `total`, line 2: `return numbers.sum()`",
        "`numbers` is a list, and `.sum` belongs to arrays. `np.array(numbers)` makes one.",
        "Tried `total([1, 2, 3])`.",
    ]


def test_a_changed_signature_is_named_though_no_line_of_it_ran(check, run_cell, shown):
    run_cell("def total():\n    return 6")
    check("total")
    assert "Your `def total()` does not fit" in repr(shown[0])


@pytest.mark.parametrize(
    ("cells", "state", "words"),
    [
        (["guess = B"], "failed", 'The letter is written `"B"`'),
        (["guess = B", "guess = ..."], "waiting", "Still to fill in"),
        (["guess = 4", "guess = 1 / 0"], "failed", "line 1: `guess = 1 / 0`"),
        (["guess = 4", "guess = 1 / 0", "int('x')", ""], "failed", "ZeroDivisionError"),
        (["guess = 4", "guess = (5"], "failed", "SyntaxError"),
        (["guess = 4", "raise NotImplementedError\nguess = 5"], "waiting", "stopped at a `raise"),
        (["guess = size", "size = 4", "guess = size"], "form", "answered"),
        (["guess = 4", "def f():\n guess = 1 / 0\nf()"], "form", "answered"),
    ],
)
def test_a_check_goes_by_the_latest_run_of_the_answers_cell(
    shown, monkeypatch, cells, state, words
):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
    monkeypatch.setattr(shell, "showtraceback", lambda *_, **__: None)
    monkeypatch.setattr(notebook_errors, "_stopped", {})
    for module in selfchecks, notebook_errors:
        monkeypatch.setattr(module, "get_ipython", lambda: shell)
    check = SelfChecks()
    check.exercise("guess", "A guess", form_only=["guess"])(lambda guess: None)
    for cell in cells:
        shell.run_cell(cell, store_history=True)
    check("guess")
    assert (shown[0].state, words in repr(shown[0])) == (state, True)


def test_a_cell_that_stops_on_a_wrong_answer_does_not_ask_for_an_answer(check, run_cell, shown):
    run_cell("total = 6")
    with check.needs("total"):
        run_cell("total([1])")
    assert shown[0].headline == "This cell stopped, and needs “Totals” mended"


def test_each_state_has_its_own_symbol():
    assert len({symbol for symbol, _ in LOOKS.values()}) == len(LOOKS)


@pytest.mark.parametrize("scores", [{1: np.ones(5), 5: np.ones(5)}, [1.0, [1.0, 0.5]]])
def test_the_right_number_of_the_wrong_items_is_told_so(scores):
    with pytest.raises(Wrong, match="Each item of `scores` should be one value, but one is a"):
        expect_form(scores, "scores", (2,))


def test_verify_gets_what_the_grader_would_give_it():
    given = []
    result = pd.Series([1, 2], index=[7, 8]), [Fraction(1, 2)]
    expect_call(
        lambda: result, [], (np.array([1, 2]), [0.5]), verify=lambda got, _: given.extend(got)
    )
    assert type(given[0]) is np.ndarray and type(given[1][0]) is float


def test_a_small_table_is_shown_as_one_with_its_dates_and_its_text_as_text():
    days = pd.to_datetime(["2020-04-01", "2020-04-02"])
    table = pd.DataFrame({"city": ["a<b>|", "7"], "rain": [1.5, np.nan]}, days.rename("day"))
    with pytest.raises(Wrong) as caught:
        expect_call(len, [table], 3)
    assert str(caught.value).splitlines()[:5] == [
        "Tried `len(table)`.",
        "`table` is:",
        "|        day |  city | rain |",
        "| 2020-04-01 | a<b>¦ |  1.5 |",
        "| 2020-04-02 |   '7' |  nan |",
    ]
    html = Note("failed", "", [str(caught.value)])._repr_html_()
    assert html.count("<tr>") == 3 and "a&lt;b&gt;" in html


@pytest.mark.filterwarnings("error")
def test_narrow_numbers_in_a_table_give_no_overflow_warning():
    with pytest.raises(Wrong, match="should be 100"):
        expect_call(lambda: pd.Series([1], dtype="int8"), [], pd.Series([100], dtype="int8"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("got", "expected"),
    [(1.0, 10**400), (pd.Series(np.array(["1e400"], np.longdouble)), pd.Series([1.0]))],
    ids=["expected", "got"],
)
def test_a_number_beyond_every_float_is_compared_without_overflow(got, expected):
    with pytest.raises(Wrong, match="should be"):
        expect_call(lambda: got, [], expected)


@pytest.mark.parametrize(
    ("body", "is_named"),
    [("mean_ = y", True), ("other = y", False), ("mean_ = y\n  if not y: self.mean_ = 0", False)],
)
def test_an_attribute_that_fit_set_without_self_is_named(body, is_named):
    names = {}
    exec(f"class Model:\n def fit(self, y):\n  {body}", names)
    with pytest.raises(Wrong, match="should have the attribute `mean_`") as caught:
        expect_call(names["Model"], [1], {"mean_": 1}, probe=Method(name="fit", learned=("mean_",)))
    assert ("without `self.`" in str(caught.value)) == is_named


def test_a_typed_whole_number_stays_whole_for_the_authors_own_check():
    assert list(range(as_typed_number(2, "k"))) == [0, 1]


@pytest.mark.parametrize(
    ("cells", "state"),
    [
        (["# Mend it.\nimport math\n\nshare = math.pi"], "waiting"),
        (["import math\nshare = math.pi", "print(share)"], "waiting"),
        (["import math\nshare = math.pi / 4"], "form"),
        (["import math\nrows = 3\nshare = math.pi"], "form"),
        (["import math\nshare = math.pi", "share = share / 4"], "form"),
    ],
)
def test_code_that_was_handed_out_is_no_answer_until_it_is_edited(run_cell, shown, cells, state):
    check = SelfChecks()
    declare = check.exercise("mend", "Mend", form_only=["share"], start="share = math.pi")
    declare(lambda share: None)
    run_cell("\n".join([f"In = {cells!r}", *cells]))
    check("mend")
    assert shown[-1].state == state
