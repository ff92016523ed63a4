"""What particular answers earn in the real lessons, and what their self-checks try."""

import copy
import importlib
import inspect
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from autograder.authoring.audit import audit
from autograder.authoring.chains import in_form
from autograder.course.settings import Course
from autograder.exercises.functions import Function
from autograder.grading.startup import open_grader
from autograder.judge.grader import Grader
from autograder.result import Result
from tests.hand_written import (
    hand_written_cells,
    make_hand_written_course,
)
from tests.support import ROOT, Work, exercise, marks, scores, slow

LESSONS = ["digits", "patients", "verdict", "forecast"]


def graded(lesson: Grader, **answers: str) -> Result:
    return lesson.grade("s", Work(lesson.assignment, **answers).files).result


def earned(lesson: Grader, **answers: str) -> dict[str, float]:
    """Give the share of each exercise's points that these answers earn, with the rest blank."""
    got = marks(lesson, Work(lesson.assignment, blank=True, **answers).files)
    return {e.id: got[e.id] / e.check.points for e in lesson.assignment.exercises if got[e.id]}


def lost(result: Result) -> dict[str, float]:
    got = scores(result)
    return {e.id: e.max_score - e.score for e in result.exercises if got[e.id] < e.max_score}


def functions(lesson: Grader) -> dict[str, Function]:
    parts = (part for each in lesson.assignment.exercises for part in each.parts)
    return {part.label: part for part in parts if isinstance(part, Function)}


def text_of(lesson: Grader, cell: str) -> str:
    return "".join(Work(lesson.assignment)[cell]["source"])


@pytest.fixture
def self_check(monkeypatch: pytest.MonkeyPatch) -> Callable[..., str]:
    """Gives the state of the self-check that judges `name`, with `answer` in its place."""

    def state(lesson: Grader, name: str, answer: Any) -> str:
        monkeypatch.syspath_prepend(ROOT / "source" / lesson.assignment.name)
        checks = importlib.import_module(f"{lesson.assignment.name}_checks").check._checks
        (check,) = (check for check in checks.values() if name in check.names)
        typed = dict.fromkeys(check.names, 0.5) | {"accuracy_prefers": "P", "balanced_prefers": "P"}
        references = {label: part.reference for label, part in functions(lesson).items()}
        note = check.run(typed | references | {name: answer})
        plt.close("all")
        return note.state

    return state


KEEP_RARE = """
def keep_rare(y_test, rare_label, m):
    rare = np.flatnonzero(y_test == rare_label)
    kept = np.delete(np.arange(len(y_test)), rare[m:])
    return {}
"""
OVER_SPLITS = """
def over_splits(X, y, seeds):
    mean, *models = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    wins = [np.sum(errors < mean - {}) for errors in models]
    return wins + [1 - errors.mean() / mean.mean() for errors in models]
"""
BASELINE_WINS = """
def baseline_wins(X, y, m, seeds):
    scores = np.array([compare_rule(X, y, seed, m) for seed in seeds])
    return np.sum(scores[:, 0] > scores[:, 2] + 1e-9)
"""
SORTS_IN_PLACE = """
def majority_class(y_train):
    y_train.sort()
    return max(y_train, key=list(y_train).count)

def majority_accuracy(y_train, y_val):
    return np.mean(y_val == majority_class(y_train))
"""


@slow
@pytest.mark.parametrize("floats", ["kept.astype(float)", "[float(row) for row in kept]"])
def test_float_positions_lose_thin_and_nothing_else(patients: Grader, floats: str) -> None:
    result = graded(patients, thin=KEEP_RARE.format(floats))
    assert lost(result) == {"thin": 5}
    assert exercise(result, "thin").mistake == "float-positions"


@slow
def test_a_tuple_of_positions_and_each_prompts_way_with_ties_earn_full_marks(
    patients: Grader,
) -> None:
    assert "**for accuracies** a margin such as `1e-9`" in text_of(patients, "many_splits_prompt")
    assert "plain `<` and **no margin**" in text_of(patients, "diabetes_splits_prompt")
    answers = {"many_splits": BASELINE_WINS, "diabetes_splits": OVER_SPLITS.format(0)}
    assert lost(graded(patients, thin=KEEP_RARE.format("tuple(kept)"), **answers)) == {}


def test_a_margin_between_errors_loses_its_exercise(patients: Grader) -> None:
    result = graded(patients, diabetes_splits=OVER_SPLITS.format("1e-9"))
    assert lost(result) == {"diabetes_splits": 6}
    assert exercise(result, "diabetes_splits").mistake == "margin-hides-small-wins"


@slow
@pytest.mark.parametrize(
    ("cell", "name"),
    [("mse", "mse"), ("mse", "mean_baseline_error"), ("diabetes", "regression_errors")],
)
def test_an_error_rounded_to_ten_decimals_costs_only_its_own_exercise(
    patients: Grader, cell: str, name: str
) -> None:
    rounds = f"\nexact = {name}\ndef {name}(*given):\n    return np.round(exact(*given), 10)"
    assert list(lost(graded(patients, **{cell: text_of(patients, cell) + rounds}))) == [cell]


def test_changing_an_argument_costs_only_the_function_that_does_it(digits: Grader) -> None:
    clears = "\nours = split_digits\ndef split_digits(X, y, seed):\n"
    clears += "    parts = ours(X, y, seed)\n    X[:] = 0\n    return parts"
    result = graded(digits, majority=SORTS_IN_PLACE, split=text_of(digits, "split") + clears)
    assert lost(result) == {"majority": 3, "split": 6}
    assert {exercise(result, id).mistake for id in lost(result)} == {"changes-its-argument"}


@slow
@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_says_once_to_leave_arguments_alone_and_holds_to_it(
    name: str, request: pytest.FixtureRequest
) -> None:
    lesson = request.getfixturevalue(name)
    assert Work(lesson.assignment).content.count(b"Leave your arguments unchanged") == 1
    unguarded = {label for label, part in functions(lesson).items() if not part.keeps_arguments}
    assert unguarded <= {"error_reduction", "mcnemar_p", "wilson_interval"}  # given only numbers


def test_typed_answers_whose_meaning_is_plain_earn_full_marks(
    digits: Grader, verdict: Grader, forecast: Grader
) -> None:
    twice = 'right_images = "342"\nby_counting = "342 / 360"\nby_formula = "95%"'
    prefers = '\naccuracy_prefers = "Model P"\nbalanced_prefers = "Q."'
    pitfalls = text_of(digits, "pitfalls") + '\naccuracy_unfair = "B."'
    ranking = text_of(digits, "ranking") + prefers
    assert lost(graded(digits, twice=twice, ranking=ranking, pitfalls=pitfalls)) == {}
    assert earned(verdict, coins='p_seven_one = "18 / 256"\nshortest_sweep = 6') == {"coins": 1}
    assert earned(forecast, leaks='leaky_ideas = ["B.", "C.", "F."]') == {"leaks": 1}


def test_typed_answers_that_are_plainly_wrong_earn_nothing(digits: Grader) -> None:
    twice = 'right_images = 342\nby_counting = "324 / 360"\nby_formula = "90%"'
    ranking = text_of(digits, "ranking") + '\naccuracy_prefers = "Model Q"'
    result = graded(digits, twice=twice, ranking=ranking)
    wrong = {p.name for e in result.exercises for p in e.parts if not p.score}
    assert wrong == {"by_counting", "by_formula", "accuracy_prefers"}


def test_the_self_check_fails_a_majority_accuracy_that_needs_its_label_in_y_val(
    digits: Grader, self_check: Callable[..., str]
) -> None:
    def looks_it_up(y_train: np.ndarray, y_val: np.ndarray) -> float:
        counts = dict(zip(*np.unique(y_val, return_counts=True), strict=True))
        return counts[functions(digits)["majority_class"].reference(y_train)] / len(y_val)

    assert self_check(digits, "majority_accuracy", looks_it_up) == "failed"


@pytest.mark.parametrize(
    ("name", "function", "mistake"),
    [
        ("digits", "mean_images", "means-cut-to-whole-numbers"),
        ("digits", "majority_class", "changes-its-argument"),
        ("digits", "logistic_baseline", "standardised-before-fitting"),
        ("digits", "logistic_baseline", "classes-reweighted"),
        ("patients", "keep_rare", "float-positions"),
        ("patients", "over_splits", "margin-hides-small-wins"),
        ("patients", "over_splits", "ties-counted-as-wins"),
        ("forecast", "GroupMean", "always-by-month"),
        ("forecast", "GroupMean", "missing-taken-as-zero"),
        ("forecast", "resampled_gap", "not-cut-to-length"),
    ],
)
def test_the_self_check_fails_a_mistake_that_the_prompt_warns_of(
    name: str,
    function: str,
    mistake: str,
    request: pytest.FixtureRequest,
    self_check: Callable[..., str],
) -> None:
    lesson = request.getfixturevalue(name)
    part = functions(lesson)[function]
    (wrong,) = (known.answer for known in part.known.mistakes if known.id == mistake)
    assert self_check(lesson, function, part.reference) == "passed"
    assert self_check(lesson, function, wrong) == "failed"


def has_a_gap(rows: Any) -> bool:
    return bool(rows.index.sort_values().diff().max() > pd.Timedelta(days=1))


def is_unsorted(rows: Any) -> bool:
    return not rows.index.is_monotonic_increasing


# Each test is given the arguments of one call that the self-check made.
ANY_LABELS = {
    "strings": lambda y: y.dtype.kind == "U",
    "negative labels": lambda y: y.dtype.kind == "i" and y.min() < 0,
    "one class": lambda y: len(set(y)) == 1,
    "three classes": lambda y: len(set(y)) >= 3,
}
UNTIDY = {"a missing day": has_a_gap, "unsorted rows": is_unsorted}
OF_ONE_ARGUMENT: dict[str, tuple[int, dict[str, Any]]] = {
    "class_counts": (0, ANY_LABELS),
    "mean_images": (1, ANY_LABELS),
    "class_recalls": (0, ANY_LABELS),
    "majority_class": (0, ANY_LABELS),
    "majority_accuracy": (0, ANY_LABELS),
    "cases_found": (0, ANY_LABELS),
    "guessing_accuracy": (0, ANY_LABELS),
    "keep_rare": (0, ANY_LABELS),
    "disagreements": (0, ANY_LABELS),
    "final_report": (0, ANY_LABELS),
    "next_day": (0, UNTIDY | {"NaN": lambda values: values.isna().any()}),
    "make_table": (0, UNTIDY | {"NaN in each column": lambda days: days.isna().any().all()}),
    "split_by_time": (0, UNTIDY),
    "baseline_errors": (0, UNTIDY),
    "fit_forecaster": (0, UNTIDY),
    "plot_forecast": (0, UNTIDY),
}
OF_A_CALL: dict[str, dict[str, Any]] = {
    "split_digits": {"negative labels": lambda X, y, seed: y.min() < 0},
    "weighted_accuracy": {"one class": lambda counts, recalls: len(counts) == 1},
    "fit_rule": {"over ten columns": lambda X, y: X.shape[1] > 10},
    "cases_found": {"no rare label": lambda y, pred, rare: rare not in [*y, *pred]},
    "guessing_accuracy": {"a class only in the test set": lambda a, b: set(b) - set(a)},
    "keep_rare": {"no rare row": lambda y, rare, m: rare not in y},
    "compare_rule": {
        "fewer than m": lambda X, y, seed, m: len(y) == 569 and m > 64,
        "over ten columns": lambda X, y, seed, m: X.shape[1] > 10,
    },
    "mse": {"integers and floats": lambda y, pred: y.dtype != pred.dtype},
    "regression_errors": {
        "integers": lambda X, y, seed: y.dtype.kind == "i",
        "small targets": lambda X, y, seed: y.max() < 1,
    },
    "score_spread": {"two splits": lambda counts, n: len(counts) == 2},
    "mcnemar_p": {"60 tosses": lambda a, b: a + b == 60},
    "wilson_interval": {"none right": lambda right, n: right == 0, "one": lambda right, n: n == 1},
    "winner_scores": {
        "one contest": lambda val, fresh: len(val) == 1,
        "one model": lambda val, fresh: val.shape[1] == 1,
    },
    "final_report": {"no disagreement": lambda y, a, b: all((a == y) == (b == y))},
    "fit_forecaster": {"another target": lambda table, day, target, _: target != "max_tomorrow"},
}


@pytest.mark.parametrize("name", LESSONS)
def test_the_self_check_tries_the_cases_that_the_prompts_name(
    name: str, request: pytest.FixtureRequest, self_check: Callable[..., str]
) -> None:
    lesson, untried = request.getfixturevalue(name), defaultdict(list)

    def calls_of(label: str) -> list[tuple[Any, ...]]:
        calls, reference = [], functions(lesson)[label].reference

        def spy(*arguments: Any, **keywords: Any) -> Any:
            calls.append(copy.deepcopy(arguments))
            return reference(*arguments, **keywords)

        spy.__signature__ = inspect.signature(reference)  # type: ignore[attr-defined]
        assert self_check(lesson, label, spy) == "passed"
        return calls

    labels = functions(lesson).keys() & {*OF_ONE_ARGUMENT, *OF_A_CALL}
    for label in labels:
        calls, (place, tests) = calls_of(label), OF_ONE_ARGUMENT.get(label, (0, {}))
        for case, holds in tests.items():
            if not any(holds(call[place]) for call in calls):
                untried[label].append(case)
        for case, holds in OF_A_CALL.get(label, {}).items():
            if not any(holds(*call) for call in calls):
                untried[label].append(case)
    assert labels and untried == {}


def test_several_numbers_are_also_chained_as_an_array() -> None:
    result = in_form(lambda: (0.5, 2), "array")()
    assert isinstance(result, np.ndarray) and result.tolist() == [0.5, 2]


@slow
def test_the_audit_catches_right_answers_that_fail_only_together(tmp_path: Any) -> None:
    cells = hand_written_cells()
    check = next(cell for cell in cells if cell["id"] == "mean_check")
    check["source"] = check["source"].replace("key.CASES", "key.CASES, key.OF_MEAN")
    folder = make_hand_written_course(tmp_path, cells=cells)
    with (folder / "solutions/sums.py").open("a") as key:
        key.write("""
OF_MEAN = KnownAnswers()

@KNOWN.right
def with_a_method(numbers):
    return numbers.sum()

@OF_MEAN.right
def from_a_list(numbers):
    return total(list(numbers)) / len(numbers)
""")
    course = Course.at(folder)
    with open_grader(course, "sums") as grader:
        problems = audit(course, grader).problems
    together = "`with_a_method`, called by `from_a_list`, loses the marks of `mean`"
    assert any(together in problem for problem in problems), problems
