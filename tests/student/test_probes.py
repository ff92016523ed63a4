"""Plots and random functions: any right way passes, and a wrong one is told what differs."""

import math
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from autograder.student import Wrong
from autograder.student.chance import MOST_CASES, MOST_MEASURES, RISK_EACH, Draws, allowed_gap
from autograder.student.plots import Drawing
from autograder.student.values import Rules

DAYS = pd.Series([3.0, 1.0, 4.0, 2.0], pd.date_range("2015-01-01", periods=4))
MONTHS = DAYS.set_axis(pd.date_range("2015-01-01", periods=4, freq="MS"))
CITIES, BY_NUMBER = pd.Series({"b": 2.0, "a": 5.0}), pd.Series({4: 2.0, 7: 5.0})
X, Y = [1.0, 2.0, 4.0], [5.0, 3.0, 9.0]


def complaint(probe, answer, reference):
    return complaint_against(probe, answer, probe.for_reference().run(reference))


def complaint_against(probe, answer, expected):
    try:
        probe.compare(probe.run(answer), expected, Rules())
    except Wrong as wrong:
        return str(wrong)
    return ""


def labelled(x="day", y="mm", names=("one", "two")):
    plt.plot(X, Y, X, X)
    plt.gca().set(xlabel=x, ylabel=y)
    return names and plt.legend(names)


@pytest.mark.parametrize(
    ("answer", "reference", "words"),
    [
        (DAYS.plot, lambda: plt.plot(DAYS.index, DAYS.to_numpy()), ""),
        (MONTHS.plot, lambda: plt.plot(MONTHS.index, MONTHS.to_numpy()), ""),
        (
            lambda: DAYS.shift(freq="D").plot(),
            DAYS.plot,
            "2015-01-02, but it should be 2015-01-01",
        ),
        (lambda: CITIES.sort_index().plot.bar(), lambda: plt.bar(CITIES.index, CITIES), ""),
        (BY_NUMBER.plot.bar, lambda: plt.bar(BY_NUMBER.index, BY_NUMBER), ""),
        (lambda: plt.bar(["a", "b"], CITIES), CITIES.plot.bar, "The length of the bar at 'a'"),
        (lambda: DAYS.plot.hist(bins=2), lambda: plt.hist(DAYS, bins=2), ""),
        (lambda: plt.hist(DAYS, bins=3), lambda: plt.hist(DAYS, bins=2), "should have 2 bars"),
        (lambda: plt.plot(X[::-1], Y[::-1], "ro"), lambda: plt.scatter(X, Y), ""),
        (lambda: plt.scatter(Y, X), lambda: plt.scatter(X, Y), "has a point at (3.0, 2.0)"),
        (lambda: plt.plot(X, Y), lambda: plt.scatter(X, Y), "joins its points"),
        (lambda: plt.hlines(2, 0, 9), lambda: plt.axhline(2), ""),
        (
            lambda: (plt.figure(), plt.plot(X, Y), plt.show(), plt.close()),
            lambda: plt.plot(X, Y),
            "",
        ),
        (lambda: plt.plot(X, Y), lambda: plt.semilogy(X, Y), "The y scale"),
        (lambda: plt.imshow([Y, X]), lambda: plt.imshow([X, Y]), "The image in the plot"),
        (lambda: None, lambda: plt.plot(X, Y), "Nothing was drawn"),
        (lambda: labelled("Date", "Rain (mm)", ("1st", "2nd")), labelled, ""),
        (lambda: labelled(y=""), labelled, "needs a label on its y axis"),
        (lambda: labelled("mm", "day"), labelled, "axis labels of the plot are swapped"),
        (lambda: labelled(names=()), labelled, "needs a legend"),
        (lambda: labelled(names=("two", "one")), labelled, "legend of the plot are swapped"),
        (lambda: labelled("mm", "date"), labelled, "Are 'mm' and 'date' swapped?"),
        (lambda: labelled("mm", "mm"), labelled, "'mm' is on the wrong axis."),
        (DAYS[::-1].iloc[[0, 2, 1, 3]].reset_index(drop=True).plot, DAYS.plot, "should show dates"),
        (lambda: plt.plot(DAYS.iloc[[0, 2, 1, 3]]), DAYS.plot, "joins them in the wrong order"),
        (lambda: plt.plot(DAYS * 2, "o"), lambda: plt.plot(DAYS, "o"), "(2015-01-01, 6.0)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_plot_is_judged_by_its_data_and_labels(answer, reference, words):
    before = plt.get_fignums()
    found = complaint(Drawing(), answer, reference)
    assert words in found and bool(found) == bool(words)
    assert plt.get_fignums() == before


def line():
    plt.plot(X, Y, label="rain")
    plt.axhline(5, label="mean")
    plt.legend()


def dots():
    plt.scatter(X, Y)


@pytest.mark.parametrize("plot", [line, dots])
@pytest.mark.parametrize(
    "decorate",
    [
        lambda: plt.plot(4, 9, "ro", label="peak"),
        lambda: plt.plot(4, 9, marker="o"),
        lambda: plt.scatter(4, 9),
        lambda: plt.scatter([2.5], [6], marker="x"),
        lambda: plt.axhline(0, color="grey"),
        lambda: plt.axvline(2),
        lambda: plt.plot([0, 9], [0, 9], "k--"),
        lambda: (plt.axvspan(1, 2), plt.grid(), plt.annotate("peak", (4, 9)), plt.title("Rain")),
    ],
)
def test_decoration_costs_nothing(plot, decorate):
    assert not complaint(Drawing(), lambda: (plot(), decorate()), plot)


@pytest.mark.parametrize(
    ("answer", "reference"),
    [
        (lambda: (plt.plot(X, X, label="rain"), plt.axhline(5), plt.scatter(4, 9)), line),
        (lambda: (line(), plt.plot(X, Y[::-1], "r")), line),
        (
            lambda: (
                plt.plot(X, Y, label="a"),
                plt.axhline(5),
                plt.axhline(3, label="b"),
                plt.legend(),
            ),
            line,
        ),
        (dots, lambda: plt.scatter(X[1:], Y[1:])),
        (lambda: [plt.scatter(x, y) for x, y in zip(X, Y, strict=True)], lambda: plt.scatter(4, 9)),
        (lambda: [plt.axvline(x) for x in X], lambda: plt.axvline(2)),
        (lambda: (line(), plt.scatter(4, 9)), lambda: (line(), plt.scatter([], []))),
        (lambda: (plt.scatter(X, X), plt.plot(4, 9, "ro")), dots),
    ],
)
def test_wrong_data_does_not_pass_as_decoration(answer, reference):
    assert complaint(Drawing(), answer, reference)


def test_axes_that_are_given_must_be_drawn_on():
    probe, reference = Drawing(axes=True), lambda ax: ax.plot(X, Y)
    assert not complaint(probe, lambda ax: plt.plot(X, Y), reference)
    assert not complaint(probe, lambda ax: (ax.plot(X, Y), plt.figure(), plt.plot(Y)), reference)
    assert "of its own" in complaint(probe, lambda ax: (plt.figure(), plt.plot(X, Y)), reference)


def test_exact_labels_ignore_only_case_and_punctuation():
    probe = Drawing(exact_labels=True)
    assert not complaint(probe, lambda: labelled("Day:", "MM"), labelled)
    assert "should have 'day'" in complaint(probe, lambda: labelled("date"), labelled)


def test_a_plot_that_cannot_be_read_is_not_half_compared():
    with pytest.raises(TypeError, match="filled area"):
        complaint(Drawing(), *[lambda: plt.fill_between(X, Y)] * 2)


def tenths(rng):
    return rng.integers(10) / 10


def toss(rng):
    return rng.choice(["t", "h"])


def shuffle(rng):
    return rng.permutation(4)


DRAWS = Draws(chance="rng", chance_at=0)
draws_of = cache(DRAWS.for_reference().run)


@pytest.mark.parametrize(
    ("answer", "reference", "words"),
    [
        (lambda rng: int(rng.random() * 10) * 0.1, tenths, ""),
        (lambda rng: rng.integers(8) / 10, tenths, "the result was at most 0.7 in 100% of them"),
        (lambda rng: 0.5, tenths, "always 0.5. It should vary"),
        (lambda rng: [0.5], tenths, "another form"),
        (lambda rng: np.random.randint(10) / 10, tenths, "the same `rng` gave different results"),
        (lambda rng: "ht"[rng.integers(2)], toss, ""),
        (lambda rng: "hht"[rng.integers(3)], toss, "in about"),
        (lambda rng: list(np.argsort(rng.random(4))), shuffle, ""),
        (lambda rng: rng.integers(4, size=4), shuffle, "different entries"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_random_function_is_judged_by_its_distribution(answer, reference, words):
    found = complaint_against(DRAWS, answer, draws_of(reference))
    assert words in found and bool(found) == bool(words)


def test_a_right_answer_fails_less_than_once_in_a_million():
    count = Draws.count
    steps = math.ceil(allowed_gap(count) * count)
    # SciPy's exact chance of a gap that we would refuse, for two samples of one distribution.
    exact = ks_2samp(np.arange(count), np.arange(count) + steps - 0.5, method="exact")
    assert exact.statistic == pytest.approx(steps / count) and round(allowed_gap(count), 3) == 0.103
    assert RISK_EACH / 2 < exact.pvalue < RISK_EACH
    assert exact.pvalue * MOST_CASES * MOST_MEASURES < 1e-6
