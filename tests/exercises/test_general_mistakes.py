"""Mistakes that are named though no author listed them, and some that must not be."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LinearRegression

from autograder.checks import case, function
from autograder.exercises.workspace import Namespace

NUMBERS = [case(np.array(x)) for x in ([3, 1, 8], [2, 9, 4, 4, 0], [7, 5, 6, 11])]
LABELS = [case(np.array(x)) for x in ([0, 1, 1], [5, 9, 5, 5], [2, 0, 1, 0])]
PAIRS = [case(np.array([1.0, 4.0]), 3), case(np.array([2.0, 7.0, 1.0]), 5)]
GAPS = [case(np.array(x)) for x in ([1.0, 2.0], [np.nan, 4.0, 1.0], [3.0, np.nan])]
TABLES = [
    case(pd.Series([4.0, 1.0, 6.0, 2.0], [3, 1, 2, 0])),
    case(pd.Series([5.0, 8.0, 0.5, 3.0])),
]


def counts(y):
    return np.unique(y, return_counts=True)[1]


def halves(x):
    return x / 2


def ends(x):
    return x.min(), x.max(), x.mean()


def scaled(x, by):
    return x / by


def nearest(x):
    gaps = abs(x - x.mean())
    while gaps.max() > 20:
        gaps = gaps / 2
    return x[gaps.argmin()] / 7


def diagnosed(reference, cases, answer):
    verdict = function("f", reference, cases).judge(Namespace({"f": answer}))
    assert not verdict.share
    return verdict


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
        (np.mean, NUMBERS, lambda x: 4.5, "same-for-every-input", ""),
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
        (scaled, PAIRS, lambda x, by: x / 3, "argument-ignored", "`by`"),
        (lambda a, b: a**b, [case(2, 3), case(5, 2)], lambda a, b: b**a, "arguments-swapped", ""),
        (counts, LABELS, lambda y: [sum(y == k) for k in range(len({*y}))], "labels-from-zero", ""),
        (np.nanmax, GAPS, lambda x: np.nan_to_num(x, nan=99).max(), "missing-values", ""),
        (
            np.median,
            NUMBERS,
            lambda x: (x[len(x) // 2] + x[~(len(x) // 2)]) / 2,
            "relies-on-order",
            "",
        ),
        (
            nearest,
            [*NUMBERS, case(np.array([-9, 1, 2, 4]))],
            lambda x: max(x, key=lambda value: abs(value - np.mean(x))) / 7,
            "slip",
            "when `argmax` is used in place of `argmin`",
        ),
        (lambda x: x.iloc[0], TABLES, lambda x: x[0], "label-for-position", ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_general_mistake_is_named(reference, cases, answer, mistake, words):
    verdict = diagnosed(reference, cases, answer)
    assert re.sub(r"-\d{4}$", "", verdict.mistake) == mistake and words in verdict.message


@pytest.mark.parametrize(
    ("reference", "cases", "answer"),
    [
        (np.mean, NUMBERS, np.median),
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


def root_mean_square(x):
    return np.sqrt(np.mean(x**2))


def spreads(x):
    return np.mean(abs(x - 1)), np.mean(x**2 - 2)


def by_sign(x):
    return x.groupby((x > 3).rename("large")).agg(["sum", "max"])


@pytest.mark.parametrize(
    ("reference", "cases", "answer", "words"),
    [
        (root_mean_square, NUMBERS, lambda x: abs(x).mean(), "`sqrt` comes before `mean`"),
        (spreads, NUMBERS, lambda x: (np.median(abs(x - 1)), np.median(x**2 - 2)), "`median` is"),
        (by_sign, TABLES, lambda x: by_sign(x).reset_index(), "They should be the index"),
        (by_sign, TABLES, lambda x: by_sign(x)["max"], "one column of the right table"),
        (np.mean, NUMBERS, lambda x: len(list(x).sort()), "a call that returns nothing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_slip_is_put_into_words(reference, cases, answer, words):
    assert words in diagnosed(reference, cases, answer).message
