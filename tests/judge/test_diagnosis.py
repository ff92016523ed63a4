"""What feedback says, and that one mistake costs once."""

from tests.support import Work, exercise, scores, slow

SKIPS = (
    "def total(numbers):\n    result = 0\n    for n in numbers[1:]: result += n\n    return result"
)


def graded(grader, **answers):
    return grader.grade("ann", Work(grader.assignment, **answers).files).result


def test_a_known_mistake_is_named_however_it_is_spelled(tiny):
    total = exercise(graded(tiny, total=SKIPS), "total")
    assert total.mistake == "skips-the-first" and "second number" in total.message


def test_an_unknown_mistake_gets_the_smallest_failing_input_and_its_section(tiny):
    total = exercise(graded(tiny, total="def total(x): return sum(x) + (len(x) > 2)"), "total")
    assert total.mistake is None
    assert total.message.splitlines() == [
        "Tried `total([4, 4, 7])`.",
        "The result is 16, but it should be 15.",
        "Reread “1. Totals”.",
    ]


def test_type_comes_before_value_and_a_constant_is_noticed(tiny):
    assert "has no `return`" in exercise(graded(tiny, total="def total(x): pass"), "total").message
    assert "never uses" in exercise(graded(tiny, total="def total(x): return 3"), "total").message


def test_a_traceback_shows_the_students_own_lines_only(tiny):
    code = "def total(x):\n    return np.concatenate([x, [[1]]])"
    message = exercise(graded(tiny, total=code), "total").message
    assert "In your `total` cell, line 2: `return np.concatenate" in message
    assert ".py" not in message


def test_a_typed_answer_is_never_revealed_and_parts_earn_credit_apart(tiny):
    typed = exercise(graded(tiny, typed="six = 7\nlarger = ' b '"), "typed")
    assert (typed.score, typed.outcome) == (1, "partial") and "6" not in typed.message


@slow
def test_a_wrong_missing_or_endless_function_is_charged_once(tiny):
    for total in (SKIPS, "", "def total(x:", "def total(x):\n    while True: pass"):
        result = graded(tiny, total=total)
        assert scores(result) == {"total": 0, "mean": 3, "typed": 2}, total
        assert "corrected `total`" in exercise(result, "mean").message


def test_a_second_mistake_still_costs_and_is_told_apart_from_the_first(tiny):
    result = graded(tiny, total=SKIPS, mean="def mean(x): return total(x) / 2")
    assert scores(result)["mean"] == 0 and "is 7.5" in exercise(result, "mean").message


def test_a_function_is_not_corrected_by_a_later_one(tiny):
    result = graded(tiny, total="def total(x): return mean(x) * len(x)", mean="")
    assert scores(result)["total"] == 0


def test_the_corrected_functions_code_never_reaches_the_student(tiny):
    peek = (
        "import gc, inspect\n"
        "def mean(x):\n"
        "    result = total(x) / len(x)\n"
        "    files = {f.__code__.co_filename for f in gc.get_objects() if inspect.isfunction(f)}\n"
        "    files.add(total.__code__.co_filename)\n"
        "    return None if any('solutions' in name for name in files) else result"
    )
    assert scores(graded(tiny, total="", mean=peek))["mean"] == 3


@slow
def test_a_corrected_function_may_return_a_fitted_model(patients):
    result = graded(patients, rule="def fit_rule(X, y): return None")
    assert [e.id for e in result.exercises if e.outcome != "right"] == ["rule"]
    assert "corrected `fit_rule`" in exercise(result, "compare").message


def test_numbers_worked_out_with_a_wrong_function_in_the_same_cell_keep_their_marks(digits):
    work = Work(digits.assignment)
    source = work["ranking"]["source"].replace("np.mean(recalls)", "np.sum(recalls)")
    source = source.replace("= 0.925", "= balanced_accuracy([0.95, 0.9])")
    assert scores(graded(digits, ranking=source))["ranking"] == 3


def test_an_answer_below_the_stubs_raise_earns_its_marks(tiny):
    code = "def total(x):\n    raise NotImplementedError()\n\n    # mine\n    return sum(x)"
    assert scores(graded(tiny, total=code))["total"] == 2


def test_a_beginners_slips_get_a_tip(tiny, digits):
    result = graded(
        tiny,
        total="def total(x): return 100 * sum(x)",
        mean="def mean(x): return 1.5 ^ 2",
        typed="six = 6\nlarger = B",
    )
    for id, tip in [("total", "percentage"), ("mean", "`**`"), ("typed", "Without quotes")]:
        assert tip in exercise(result, id).message
    twice = graded(digits, twice="right_images, by_counting, by_formula = 342, 95, 0.95")
    assert "Is that a percentage?" in exercise(twice, "twice").message


def test_the_function_at_fault_is_named_not_one_in_between(patients):
    result = graded(patients, thin="def keep_rare(y, rare_label, m): return [0]")
    assert "corrected `keep_rare`, so" in exercise(result, "many_splits").message
