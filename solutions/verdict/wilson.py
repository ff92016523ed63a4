"""The 95% Wilson interval for an accuracy."""

from math import sqrt
from typing import Any

import numpy as np
from scipy.stats import binomtest

from autograder.checks import exercise
from solutions.verdict.data import Pair

TOLERANCE = 2e-5  # admits SciPy's unrounded z, which moves an end by less than 0.00001
HINTS = [
    "Give names to the pieces: the accuracy, the divisor, the centre and the margin.",
    "In Python a square is `z ** 2`. Dividing by 2n needs brackets: `/ (2 * n)`.",
    "The centre and the margin have the same divisor. For 8 of 10 it is about 1.384.",
]


@exercise("Put a range on a score", points=6, hints=HINTS, tolerance=TOLERANCE)
def wilson_interval(right: int, n: int) -> Pair:
    """The two ends of the 95% Wilson interval for an accuracy."""
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z / divisor * sqrt(score * (1 - score) / n + z**2 / (4 * n**2))
    return centre - margin, centre + margin


wilson_interval.example(8, 10)
wilson_interval.example(4, 4)
wilson_interval.example(0, 6, advice="There may be no right answer.")
wilson_interval.example(1, 1, advice="There may be only one image.")
for pair in (1, 2), (3, 3), (0, 1), (0, 5), (17, 20), (348, 360), (350, 360), (1200, 5000):
    wilson_interval.case(*pair)


@wilson_interval.right
def with_scipy(right: int, n: int) -> Pair:
    interval = binomtest(right, n).proportion_ci(method="wilson")
    return interval.low, interval.high


@wilson_interval.right
def as_a_quadratic(right: int, n: int) -> Pair:
    score, pull = right / n, 1.96**2 / n
    low, high = sorted(np.roots([1 + pull, -(2 * score + pull), score**2]))
    return low, high


@wilson_interval.mistake
def margin_not_divided(right: int, n: int) -> Any:
    """The margin needs the same divisor as the centre."""
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z * sqrt(score * (1 - score) / n + z**2 / (4 * n**2))
    return centre - margin, centre + margin


wilson_interval.mistake(
    "brackets-missing",
    "Your z squared is multiplied by n, as in `z**2 / 2 * n`. To divide by 2n, write `z**2 / (2 "
    "* n)`.",
    change={"(2 * n)": "2 * n"},
)


@wilson_interval.mistake
def plain_interval(right: int, n: int) -> Any:
    """That is the simpler Wald interval, which claims certainty after a perfect score. Wilson's has
    extra terms in z squared."""
    score = right / n
    margin = 1.96 * sqrt(score * (1 - score) / n)
    return score - margin, score + margin


@wilson_interval.mistake
def centred_on_the_score(right: int, n: int) -> Any:
    """The interval is centred a little nearer to 0.5 than the accuracy is. Use the formula's
    centre."""
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    margin = z / divisor * sqrt(score * (1 - score) / n + z**2 / (4 * n**2))
    return score - margin, score + margin


@wilson_interval.mistake
def n_not_squared(right: int, n: int) -> Any:
    """Under the root, the last term is divided by 4 times n squared."""
    score, z = right / n, 1.96
    divisor = 1 + z**2 / n
    centre = (score + z**2 / (2 * n)) / divisor
    margin = z / divisor * sqrt(score * (1 - score) / n + z**2 / (4 * n))
    return centre - margin, centre + margin


wilson_interval.mistake(
    "z-rounded-to-two", "Use z = 1.96. With 2, the interval is a little too wide.", {"1.96": "2"}
)


@wilson_interval.mistake
def scipy_default_method(right: int, n: int) -> Pair:
    """That is the Clopper-Pearson interval, which SciPy gives unless you ask for Wilson's."""
    interval = binomtest(right, n).proportion_ci()
    return interval.low, interval.high
