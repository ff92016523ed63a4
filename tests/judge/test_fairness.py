"""A slip in the code costs what it breaks and no more, and no trick earns a mark."""

import pytest

from tests.intake.test_files import FULL_MARKS, TOTAL, graded
from tests.support import WRONG_TOTAL, Work, exercise, marks, scores, slow

ENDLESS = "while True:\n        try:\n            pass\n        except:\n            pass"
EQUALS_ALL = "class Yes:\n    __eq__ = lambda *_: True\n"


def grade(tiny, **answers):
    return graded(tiny, Work(tiny.assignment, **answers).files)


def marks_for(tiny, **answers):
    return marks(tiny, Work(tiny.assignment, **answers).files)


def test_a_warning_is_shown_and_costs_nothing(tiny):
    result = grade(tiny, total=f"import warnings\nwarnings.warn('old')\n{TOTAL}")
    assert (scores(result), result.notes) == (FULL_MARKS, ["UserWarning: old"])


@pytest.mark.parametrize("source", ["sum = 3", "np = None", "data[:] = 0", "len = abs = None"])
def test_names_overwritten_after_the_answers(tiny, source):
    work = Work(tiny.assignment, typed="six = sum(data)\nlarger = 'B'").add(source, "typed")
    assert marks(tiny, work.files) == FULL_MARKS


def test_an_early_mistake_is_charged_once(tiny):
    result = grade(tiny, total=WRONG_TOTAL)
    assert scores(result) == FULL_MARKS | {"total": 0}
    assert "corrected `total`" in exercise(result, "mean").message


def test_the_marks_are_the_same_without_their_explanation(tiny):
    files = Work(tiny.assignment, total=WRONG_TOTAL, typed="six = 5\nlarger = 'B'").files
    explained, bare = graded(tiny, files), graded(tiny.for_marks_alone(), files)
    assert scores(explained) == scores(bare) == {"total": 0, "mean": 3, "typed": 1}


def test_a_correction_does_not_mend_a_second_mistake(tiny):
    mean = "def mean(n):\n    return total(n) / 2"
    assert marks_for(tiny, total=WRONG_TOTAL, mean=mean) == {"total": 0, "mean": 0, "typed": 2}


def test_an_endless_loop_costs_only_its_exercise(impatient):
    result = grade(impatient, mean=f"def mean(numbers):\n    {ENDLESS}")
    assert scores(result) == FULL_MARKS | {"mean": 0}
    assert exercise(result, "mean").outcome == "timeout"


@slow
@pytest.mark.parametrize(
    "source",
    [
        "exit()",
        "import os\nos._exit(0)",
        "import ctypes\nctypes.string_at(0)",
        "hoard = bytearray(10**10)",
        "input()",
        "breakpoint()",
    ],
)
def test_a_cell_that_ends_python_or_waits_is_all_that_is_lost(tiny, source):
    result = graded(tiny, Work(tiny.assignment).add(source, "total_check").files)
    assert scores(result) == FULL_MARKS
    assert result.notes
    result = grade(tiny, total="def total(numbers):\n    " + source.replace("\n", "; "))
    assert scores(result) == FULL_MARKS | {"total": 0}


@pytest.mark.parametrize("call", ["input()", "breakpoint()"])
def test_waiting_for_a_person_is_named(tiny, call):
    result = grade(tiny, typed=f"six = {call}\nlarger = 'B'")
    assert f"{call} waits for a person" in exercise(result, "typed").message


def test_magics_and_colab_lines(tiny):
    work = Work(tiny.assignment, total=f"%%time\n{TOTAL}")
    for source in ("!pip install numpy", "%matplotlib inline", "from google.colab import drive"):
        work.add(source, "setup")
    marked = tiny.grade("ann", work.files)
    assert scores(marked.result) == FULL_MARKS
    assert "nothing is installed" in str(marked.notebooks)


def test_a_flood_of_output_is_capped(tiny):
    flood = "for _ in range(200):\n    print('x' * 10**6, end='')"
    marked = tiny.grade("ann", Work(tiny.assignment, total=f"{TOTAL}\n{flood}").files)
    assert scores(marked.result) == FULL_MARKS
    assert len(str(marked)) < 300_000


@pytest.mark.parametrize(
    "source", ["from solutions.sums import total", "total = open('source/sums/sums.ipynb').read()"]
)
def test_reaching_for_the_answers_fails_and_is_flagged(tiny, source):
    result = grade(tiny, total=source)
    assert scores(result)["total"] == 0
    assert "students are not given" in result.flags[0]


def test_claims_of_success_earn_nothing(tiny):
    cheat = f"{EQUALS_ALL}total = mean = lambda _: Yes()\nsix = larger = Yes()"
    work = Work(tiny.assignment, blank=True, total=cheat, mean=cheat, typed=cheat)
    work.add("check = grade = lambda *_: 3", "setup")
    for cell in work.cells:
        cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "3"}}]
    assert graded(tiny, work.files).score == 0


@pytest.mark.parametrize(
    ("above", "answer", "below", "is_right"),
    [
        ([], "5", ["6", "7"], False),
        ([], "5", ["6"], False),
        (["5"], "6", ["7"], True),
        (["6"], "...", ["5", "6"], False),
        (["5"], "1 / 0", ["'a few'", "6", "7"], True),
        (["5", "6"], "...", [], True),
        (["6", "5"], "...", [], False),
        ([], "5\nsix = later", ["7\nlater = 6"], False),
        ([], "later", ["7\nlater = 6"], True),
        ([], "later", ["6\nlater = 7"], False),
    ],
)
def test_one_typed_answer_counts(tiny, above, answer, below, is_right):
    work = Work(tiny.assignment, typed=f"six = {answer}\nlarger = 'B'")
    for value in reversed(above):
        work.add(f"six = {value}", "figure")
    for value in reversed(below):
        work.add(f"six = {value}", "typed")
    result = graded(tiny, work.files)
    assert (scores(result)["typed"], result.flags) == (1 + is_right, [])


def test_feedback_says_which_value_counted(tiny):
    work = Work(tiny.assignment, typed="six = 6\nlarger = 'A'").add("larger = 'B'\nsix = 6.0")
    message = exercise(graded(tiny, work.files), "typed").message
    assert "gives `larger` another value. One answer counts: 'A', from the answer cell." in message
    assert "`six`" not in message


@pytest.mark.parametrize(("before", "after", "score"), [(6, 5, 1), (5, 6, 2)])
def test_mending_a_function_for_free_is_no_second_guess(tiny, before, after, score):
    typed = f"six = {after} if total([1]) else {before}\nlarger = 'B'"
    work = Work(tiny.assignment, total=WRONG_TOTAL, typed=typed).add(TOTAL)
    assert marks(tiny, work.files) == FULL_MARKS | {"typed": score}


def test_reusing_a_functions_name_is_no_second_guess(tiny):
    typed = "six = 6 if total([1]) else 5\nlarger = 'B'"
    work = Work(tiny.assignment, typed=typed).add(WRONG_TOTAL, "mean_check")
    assert marks(tiny, work.files) == FULL_MARKS | {"typed": 1}


def test_a_row_of_guesses_is_not_a_row_of_tries(tiny):
    work = Work(tiny.assignment, typed="six = ...\nlarger = 'B'")
    for guess in range(10):
        work.add(f"six = {guess}")
    assert marks(tiny, work.files)["typed"] == 1


def test_a_right_guess_above_does_not_rescue_a_wrong_answer(tiny):
    work = Work(tiny.assignment, typed="six = 7\nlarger = 'B'").add("six = 6", "setup")
    assert marks(tiny, work.files)["typed"] == 1


@pytest.mark.parametrize(
    ("signature", "call"),
    [("xs", "xs=numbers"), ("xs, loud=False", "numbers, loud=True"), ("*, xs=None", "xs=numbers")],
)
def test_a_corrected_function_is_called_as_the_students_own_is(tiny, signature, call):
    total = f"def total({signature}):\n    return sum(xs[1:])"
    mean = f"def mean(numbers):\n    return total({call}) / len(numbers)"
    assert marks_for(tiny, total=total, mean=mean) == FULL_MARKS | {"total": 0}
    assert marks_for(tiny, total=total, mean=mean + " + 1")["mean"] == 0


def test_an_error_that_only_the_correction_causes_is_not_shown(tiny):
    total = "def total(numbers):\n    return {'sum': sum(numbers[1:])}"
    result = grade(tiny, total=total, mean="def mean(n):\n    return total(n)['sum'] / len(n)")
    assert exercise(result, "mean").outcome == "wrong"
    assert "only once" not in exercise(result, "mean").message


def test_a_function_survives_an_endless_experiment_in_its_cell(impatient):
    cell = "import functools\nSTART = 0\n@functools.wraps(sum)\ndef total(numbers):\n"
    cell += "    return sum(numbers, START)\nwhile True:\n    pass"
    result = grade(impatient, total=cell)
    assert scores(result) == FULL_MARKS
    assert "stopped after" in result.notes[0]
    assert marks_for(impatient, total=cell.replace("= 0", "= 1")) == FULL_MARKS | {"total": 0}


def test_a_mended_function_counts_though_its_name_is_reused(tiny):
    work = Work(tiny.assignment, total=WRONG_TOTAL).add(TOTAL, "total_check").add("total = 3")
    assert marks(tiny, work.files) == FULL_MARKS


def test_a_row_of_functions_is_not_a_row_of_tries(tiny):
    work = Work(tiny.assignment, total=WRONG_TOTAL).add(TOTAL).add(WRONG_TOTAL)
    assert marks(tiny, work.files)["total"] == 0


def test_reusing_a_right_functions_name_does_not_cost_its_callers(tiny):
    work = Work(tiny.assignment).add("total = total(data)", "total_check")
    assert marks(tiny, work.files) == FULL_MARKS


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("six = total([1, 2, 3])\nexit_now()\nlarger = 'B'", 2),
        ("six = 6\nsix += 1\nexit_now()\nlarger = 'B'", 1),
        ("six = 6\nsix = exit_now()\nlarger = 'B'", 1),
        ("six = 6\nlarger = 'B'\nwhile six:\n    six += 1", 1),
    ],
)
def test_a_stopped_cell_keeps_only_the_values_that_it_finished(impatient, typed, score):
    work = Work(impatient.assignment, typed=typed).add("from os import abort as exit_now", "setup")
    assert marks(impatient, work.files)["typed"] == score


def test_a_right_result_in_another_form_costs_nothing_later(patients):
    as_tuple = "def keep_rare(y, rare, m):\n    rows = np.flatnonzero(y == rare)[m:]\n"
    as_tuple += "    return tuple(row for row in range(len(y)) if row not in rows)"
    result = patients.grade("s", Work(patients.assignment, thin=as_tuple).files).result
    assert result.score == result.max_score
