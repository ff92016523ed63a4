"""Mistakes that are named though no author listed them, and some that must not be."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

from autograder.checks import case, function
from autograder.diagnosis.diagnosers import with_cause
from autograder.diagnosis.formulas import formula_for_a_variable
from autograder.exercises.known import KnownAnswers
from autograder.exercises.typed import Number
from autograder.exercises.workspace import Namespace

NUMBERS = [case(np.array(x)) for x in ([3, 1, 8], [2, 9, 4, 4, 0], [7, 5, 6, 11])]
TABLES = [
    case(pd.Series([4.0, 1.0, 6.0, 2.0], [3, 1, 2, 0])),
    case(pd.Series([5.0, 8.0, 0.5, 3.0])),
]


def halves(x):
    return x / 2


def ends(x):
    return x.min(), x.max(), x.mean()


def diagnosed(reference, cases, answer):
    verdict = function("f", reference, cases).judge(Namespace({"f": answer}))
    assert not verdict.share
    return with_cause(verdict)


@pytest.mark.parametrize(
    ("reference", "cases", "answer", "mistake", "words"),
    [
        (np.std, NUMBERS, lambda x: 3 * np.std(x), "constant-factor", "always 3 times"),
        (np.std, NUMBERS, lambda x: np.std(x) - 2, "constant-offset", "always 2 less"),
        (np.std, NUMBERS, lambda x: 100 * np.std(x), "percentage", ""),
        (np.std, NUMBERS, lambda x: round(np.std(x), 2), "rounded", "to 2 decimals"),
        (np.std, NUMBERS, lambda x: np.std(x, ddof=1), "n-or-n-minus-1", "ddof"),
        (lambda x: x / x.std(), NUMBERS, lambda x: x / x.std(ddof=1), "n-or-n-minus-1", ""),
        (halves, NUMBERS, lambda x: x[:-1] / 2, "last-left-out", ""),
        (halves, NUMBERS, lambda x: [*x / 2, 0], "one-too-many", ""),
        (np.std, NUMBERS, np.var, "squared", ""),
        (np.mean, NUMBERS, np.sum, "sum-for-mean", ""),
        (np.mean, NUMBERS, print, "no-return", ""),
        (np.mean, NUMBERS, lambda x: str(np.mean(x)), "another-type", ""),
        (halves, NUMBERS, lambda x: np.sort(x) / 2, "another-order", ""),
        (halves, NUMBERS, lambda x: x // 2, "cut-to-whole", ""),
        (halves, NUMBERS, lambda x: x[1:] / 2, "entries-missing", ""),
        (halves, [*NUMBERS, case(np.array([1]))], lambda x: x[:, None] / 2, "extra-axis", ""),
        (halves, TABLES, lambda x: x.shift() / 2, "shifted", "1 place too late"),
        (halves, TABLES, lambda x: x.set_axis(list("abcd")) / 2, "other-labels", ""),
        (lambda x: np.outer(x, [1, 2]), NUMBERS, lambda x: np.outer([1, 2], x), "transposed", ""),
        (ends, NUMBERS, lambda x: (x.max(), x.min(), x.mean()), "results-swapped", ""),
        (ends, NUMBERS, lambda x: (*ends(x)[:2], x.sum()), "sum-for-mean", "right, but item 3 is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_general_mistake_is_named(reference, cases, answer, mistake, words):
    verdict = diagnosed(reference, cases, answer)
    assert verdict.mistake == mistake and words in verdict.message


@pytest.mark.parametrize(
    ("reference", "cases", "answer"),
    [
        (np.mean, NUMBERS, np.median),
        (lambda x: 1 / x.sum(), NUMBERS, lambda x: 1.0),  # which each share rounds up to
        (np.mean, NUMBERS, lambda x: np.nan),
        (lambda x: -x.mean(), NUMBERS, np.mean),  # a sign that is turned, and one that is dropped
        (halves, NUMBERS, lambda x: np.zeros(len(x))),
        (np.mean, NUMBERS[:1], lambda x: 2 * np.mean(x)),  # one number fits any factor
        (np.mean, NUMBERS, lambda x: np.mean(x) * (2 if len(x) < 5 else 3)),
        (np.mean, NUMBERS, lambda x: np.mean(x) * (2 if len(x) < 5 else 1)),
        (np.mean, [case(c.arguments[0], private=True) for c in NUMBERS], lambda x: 2 * np.mean(x)),
    ],
)
def test_nothing_is_named_unless_it_holds_on_every_case(reference, cases, answer):
    assert diagnosed(reference, cases, answer).mistake is None


def test_one_failed_case_does_not_make_a_boundary_into_swapped_arguments():
    cases = [case(np.array([1, 2, 2, 3, 3]), 2), case(np.array([1, 3]), 2)]
    verdict = diagnosed(
        lambda x, t: abs(np.mean(x <= t) - 0.5), cases, lambda x, t: abs(np.mean(x < t) - 0.5)
    )
    assert verdict.mistake != "arguments-swapped"


def test_fitting_an_estimator_that_was_given_changes_it():
    def fitted(model):
        return clone(model).fit([[0], [1]], [0, 2]).coef_

    part = function("f", fitted, [case(LinearRegression())], keeps_arguments=True)
    assert part.accepts(fitted)
    assert not part.accepts(lambda model: model.fit([[0], [1]], [0, 2]).coef_)


def by_sign(x):
    return x.groupby((x > 3).rename("large")).agg(["sum", "max"])


@pytest.mark.parametrize(
    ("reference", "cases", "answer", "words"),
    [
        (by_sign, TABLES, lambda x: by_sign(x).reset_index(), "They should be the index"),
        (by_sign, TABLES, lambda x: by_sign(x)["max"], "one column of the right table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tables_shape_is_put_into_words(reference, cases, answer, words):
    assert words in diagnosed(reference, cases, answer).message


def test_the_reference_is_not_run_again():
    calls = []

    def reference(x):
        calls.append(x)
        return x.mean()

    verdict = function("f", reference, NUMBERS).judge(Namespace({"f": np.median}))
    calls.clear()
    assert verdict.unexplained and with_cause(verdict).mistake is None and not calls


def typed(value, *mistakes):
    known = KnownAnswers()
    for id, gives in mistakes:
        known.typed_mistake(gives, id, "You halved it.")
    return with_cause(Number("x", 0.5743887, known).judge(Namespace({"x": value})))


@pytest.mark.parametrize(
    ("value", "mistake"),
    [(0.5742987, None), (0.57, "rounded"), (57.43887, "percentage"), (0.2872, "halved")],
)
def test_a_cause_that_rests_on_one_number_is_a_question(value, mistake):
    verdict = typed(value, ("halved", 0.2871944))
    assert verdict.mistake == mistake and ("?" in verdict.message) == bool(mistake)


@pytest.mark.parametrize(
    ("value", "mistake"),
    [(0.97, "rounded"), (10000 / 103, "percentage"), (0.96, None), (1, None), ("0.97", None)],
)
def test_a_cells_number_may_be_rounded_or_a_percentage(value, mistake):
    cause = formula_for_a_variable({"name": "b", "score": value}, {"name": "a", "score": 100 / 103})
    assert (cause and cause.id) == mistake and (not cause or "`score`" in cause.words)


def test_a_number_that_two_listed_mistakes_give_names_neither():
    assert typed(0.25, ("halved", 0.25), ("squared", 0.25)).mistake is None


def beside_listed(answer, **mistakes):
    known = KnownAnswers()
    for id, mistake in mistakes.items():
        known.typed_mistake(mistake, id, "A listed cause.")
    return function("f", np.mean, NUMBERS, known).judge(Namespace({"f": answer}))


def test_a_listed_mistake_needs_the_same_error_and_stands_below_it():
    assert beside_listed(lambda x: x.reshape(7), listed=lambda x: int("a")).mistake is None
    same = beside_listed(lambda x: x[len(x)], listed=lambda x: x[x.size])
    assert same.mistake == "listed"
    assert same.message.index("IndexError") < same.message.index("A listed cause.")


def test_two_listed_mistakes_that_both_nearly_fit_name_neither():
    def breaks_on(length):
        return lambda x: x[99] if len(x) == length else x.max()

    assert beside_listed(np.max, one=breaks_on(4)).mistake == "one"
    assert beside_listed(np.max, one=breaks_on(4), other=breaks_on(5)).mistake is None
