"""The mean and standard deviation of an accuracy over several splits."""

import statistics

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.verdict.data import RIGHT_BY_SPLIT, Counts, Pair

# Absolute, because a deviation of 0 may come out as a rounding error.
TOLERANCE = 1e-6


def score_spread(right_counts: Counts, n: int) -> Pair:
    scores = np.asarray(right_counts) / n
    return float(scores.mean()), float(scores.std(ddof=1))


CASES = [
    case(np.array([1, 3]), 4),
    case(np.array([9, 2, 4]), 12),
    case(np.array([7, 7, 7]), 10),
    case(np.array([0, 50, 41, 41, 38]), 50),
    case(np.array([0, 0, 0]), 5),
    case(np.array([1, 0, 1, 1]), 1),
    case(RIGHT_BY_SPLIT, 360, label="the baseline's counts on twenty splits"),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_statistics(right_counts: Counts, n: int) -> Pair:
    scores = [int(count) / n for count in right_counts]
    return statistics.mean(scores), statistics.stdev(scores)


@KNOWN.right
def counts_first(right_counts: Counts, n: int) -> Pair:
    mean = sum(right_counts) / len(right_counts)
    squares = sum((count - mean) ** 2 for count in right_counts)
    return mean / n, (squares / (len(right_counts) - 1)) ** 0.5 / n


@KNOWN.mistake(
    "divided-by-all-splits",
    "Your deviation divides by the number of splits. Divide by one fewer: in NumPy, pass `ddof=1`.",
)
def divided_by_all_splits(right_counts: Counts, n: int) -> Pair:
    return np.mean(right_counts / n), np.std(right_counts / n)


@KNOWN.mistake(
    "spread-in-images", "These are in images. Divide the counts by `n` to get accuracies."
)
def spread_in_images(right_counts: Counts, n: int) -> Pair:
    return float(np.mean(right_counts)), float(np.std(right_counts, ddof=1))


@KNOWN.mistake(
    "variance-for-deviation",
    "That is the variance. Its square root is in the same units as the scores.",
)
def variance_for_deviation(right_counts: Counts, n: int) -> Pair:
    return np.mean(right_counts / n), np.var(right_counts / n, ddof=1)


@KNOWN.mistake(
    "deviation-in-images",
    "The mean is an accuracy, but the deviation is still in images. Divide it by `n` too.",
)
def deviation_in_images(right_counts: Counts, n: int) -> Pair:
    return np.mean(right_counts / n), float(np.std(right_counts, ddof=1))


@KNOWN.mistake(
    "size-fixed-at-360", "Not every validation set has 360 images. Use the argument `n`."
)
def size_fixed_at_360(right_counts: Counts, n: int) -> Pair:
    return np.mean(right_counts / 360), np.std(right_counts / 360, ddof=1)


@KNOWN.mistake(
    "error-of-the-mean",
    "That is the standard error of the mean. We want how far a single split strays, so do not "
    "divide by the root of the number of splits.",
)
def error_of_the_mean(right_counts: Counts, n: int) -> Pair:
    scores = right_counts / n
    return np.mean(scores), np.std(scores, ddof=1) / np.sqrt(len(scores))
