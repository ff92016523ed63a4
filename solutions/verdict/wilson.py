"""The 95% Wilson interval for an accuracy."""

from math import sqrt

import numpy as np
from scipy.stats import binomtest

from autograder.checks import KnownAnswers, case
from solutions.verdict.data import Pair

# Admits SciPy's unrounded z, which moves an end by less than 0.00001.
TOLERANCE = 2e-5


def wilson_interval(right: int, n: int) -> Pair:
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2)) / divisor
    return centre - margin, centre + margin


CASES = [
    case(1, 2),
    case(3, 3),
    case(0, 1),
    case(1, 1),
    case(0, 5),
    case(17, 20),
    case(348, 360),
    case(350, 360),
    case(1200, 5000),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_scipy(right: int, n: int) -> Pair:
    interval = binomtest(right, n).proportion_ci(method="wilson")
    return interval.low, interval.high


@KNOWN.right
def as_a_quadratic(right: int, n: int) -> Pair:
    score, pull = right / n, 1.96**2 / n
    low, high = sorted(np.roots([1 + pull, -(2 * score + pull), score**2]))
    return low, high


@KNOWN.mistake("margin-not-divided", "The margin needs the same divisor as the centre.")
def margin_not_divided(right: int, n: int) -> Pair:
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2))
    return centre - margin, centre + margin


@KNOWN.mistake("brackets-missing", "`z**2 / 2 * n` multiplies by n. Write `z**2 / (2 * n)`.")
def brackets_missing(right: int, n: int) -> Pair:
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / 2 * n) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2)) / divisor
    return centre - margin, centre + margin


@KNOWN.mistake(
    "plain-interval",
    "That is the simpler Wald interval, which claims certainty after a perfect score. Wilson's "
    "has extra terms in z squared.",
)
def plain_interval(right: int, n: int) -> Pair:
    score = right / n
    margin = 1.96 * sqrt(score * (1 - score) / n)
    return score - margin, score + margin


@KNOWN.mistake(
    "centred-on-the-score",
    "The interval is centred a little nearer to 0.5 than the accuracy is. Use the formula's "
    "centre.",
)
def centred_on_the_score(right: int, n: int) -> Pair:
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = score
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2)) / divisor
    return centre - margin, centre + margin


@KNOWN.mistake("n-not-squared", "Under the root, the last term is divided by 4 times n squared.")
def n_not_squared(right: int, n: int) -> Pair:
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n)) / divisor
    return centre - margin, centre + margin


@KNOWN.mistake("z-rounded-to-two", "Use z = 1.96. With 2, the interval is a little too wide.")
def z_rounded_to_two(right: int, n: int) -> Pair:
    score, z = right / n, 2
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2)) / divisor
    return centre - margin, centre + margin


@KNOWN.mistake(
    "scipy-default-method",
    'SciPy gives the Clopper-Pearson interval unless you ask for `method="wilson"`.',
)
def scipy_default_method(right: int, n: int) -> Pair:
    interval = binomtest(right, n).proportion_ci()
    return interval.low, interval.high
