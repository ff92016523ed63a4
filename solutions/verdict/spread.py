"""The mean and standard deviation of an accuracy over several splits."""

import statistics
from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.verdict.data import RIGHT_BY_SPLIT, Counts, Pair

HINTS = [
    "Turn the counts into accuracies first. Dividing an array by `n` divides every entry.",
    "`np.std` divides by the number of scores unless you pass `ddof=1`.",
]


# The tolerance is absolute, because a deviation of 0 may come out as a rounding error.
@exercise("Measure the wobble", points=5, hints=HINTS, keeps_arguments=True, tolerance=1e-6)
def score_spread(right_counts: Counts, n: int) -> Pair:
    """The mean and the standard deviation (ddof=1) of the accuracies."""
    scores = np.asarray(right_counts) / n
    return scores.mean(), scores.std(ddof=1)


score_spread.example([7, 9, 8], 10)
score_spread.example([2, 2, 10, 2], 20)
score_spread.example([5, 2], 8, advice="Two splits are enough.")
score_spread.case([1, 3], 4)
score_spread.case([9, 2, 4], 12)
score_spread.case([7, 7, 7], 10)
score_spread.case([0, 50, 41, 41, 38], 50)
score_spread.case([0, 0, 0], 5)
score_spread.case([1, 0, 1, 1], 1)
score_spread.case(RIGHT_BY_SPLIT, 360, label="the baseline's counts on twenty splits")


@score_spread.right
def with_statistics(right_counts: Counts, n: int) -> Pair:
    scores = [int(count) / n for count in right_counts]
    return statistics.mean(scores), statistics.stdev(scores)


@score_spread.right
def counts_first(right_counts: Counts, n: int) -> Pair:
    mean = sum(right_counts) / len(right_counts)
    squares = sum((count - mean) ** 2 for count in right_counts)
    return mean / n, (squares / (len(right_counts) - 1)) ** 0.5 / n


score_spread.mistake(
    "divided-by-all-splits",
    "Your deviation divides by the number of splits. Divide by one fewer: in NumPy, pass `ddof=1`.",
    change={"ddof=1": ""},
)


@score_spread.mistake
def spread_in_images(right_counts: Counts, n: int) -> Any:
    """These are in images. Divide the counts by `n` to get accuracies."""
    scores = np.asarray(right_counts)
    return scores.mean(), scores.std(ddof=1)


score_spread.mistake(
    "variance-for-deviation",
    "That is the variance. Its square root is in the same units as the scores.",
    change={".std": ".var"},
)
score_spread.mistake(
    "deviation-in-images",
    "The mean is an accuracy, but the deviation is still in images. Divide it by `n` too.",
    change={"scores.std": "right_counts.std"},
)
score_spread.mistake(
    "size-fixed-at-360",
    "Not every validation set has 360 images. Use the argument `n`.",
    change={"/ n": "/ 360"},
)


@score_spread.mistake
def error_of_the_mean(right_counts: Counts, n: int) -> Any:
    """That is the standard error of the mean. We want how far a single split strays, so do not
    divide by the root of the number of splits."""
    scores = np.asarray(right_counts) / n
    return scores.mean(), scores.std(ddof=1) / np.sqrt(len(scores))
