"""Accuracy rebuilt from class sizes and recalls."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Counts, Floats, y_val


def weighted_accuracy(counts: Counts, recalls: Floats) -> float:
    return float(np.sum(np.asarray(counts) * np.asarray(recalls)) / np.sum(counts))


# Mostly unbalanced, or the plain mean would pass.
CASES = [
    case(np.array([4, 1]), np.array([0.75, 0.0])),
    case(np.array([8, 80, 2]), np.array([0.125, 0.875, 0.5])),
    case(np.array([300, 40, 16, 4]), np.array([1.0, 0.25, 0.5, 0.0])),
    case(np.array([12]), np.array([0.25])),
    # Two classes are alike in size, two in recall, and two in both.
    case(np.array([4, 4, 8, 8, 2]), np.array([0.25, 1.0, 0.5, 0.5, 1.0])),
    # Not whole numbers of images, as with the model Q that `ranking` may pass to this function.
    case(np.array([90, 10, 3]), np.array([0.75, 0.33, 0.9])),
    # A small share shows rounding.
    case(np.array([1, 300, 59]), np.array([1.0, 0.0, 0.0])),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_average(counts: Counts, recalls: Floats) -> Any:
    return np.average(recalls, weights=counts)


@KNOWN.right
def by_counting_images(counts: Counts, recalls: Floats) -> Any:
    right = [count * recall for count, recall in zip(counts, recalls, strict=True)]
    return sum(right) / sum(counts)


@KNOWN.mistake(
    "plain-mean-of-recalls",
    "You give every class the same weight, which only works when the classes are equally "
    "large. Weight each recall by its class's share of the images.",
)
def plain_mean(counts: Counts, recalls: Floats) -> Any:
    return np.mean(recalls)


@KNOWN.mistake(
    "counts-not-normalised",
    "This is the number of right images. The weights must be shares that add up to 1.",
)
def never_divided(counts: Counts, recalls: Floats) -> Any:
    return np.sum(counts * recalls)


@KNOWN.mistake(
    "n-fixed-at-360",
    "You take n to be 360, the size of our validation set. Work n out from the counts given.",
)
def out_of_360(counts: Counts, recalls: Floats) -> Any:
    return np.sum(counts * recalls) / 360


@KNOWN.mistake(
    "divided-by-classes", "You divide by the number of classes, but n is the number of images."
)
def divided_by_classes(counts: Counts, recalls: Floats) -> Any:
    return np.mean(counts * recalls)


@KNOWN.mistake(
    "weights-of-notebook-labels",
    "Your weights come from the notebook's y_val. Use the argument counts.",
)
def of_the_notebook(counts: Counts, recalls: Floats) -> Any:
    return sum(np.mean(y_val == label) * recall for label, recall in enumerate(recalls))


@KNOWN.mistake(
    "right-images-cut-to-whole-numbers",
    "`int` drops the decimals of each count times its recall. That can lose a whole image, since "
    "a computer makes 49 * (1 / 49) slightly less than 1. Keep the products as they are.",
)
def cuts_each_product(counts: Counts, recalls: Floats) -> Any:
    return np.sum((counts * recalls).astype(int)) / np.sum(counts)


@KNOWN.mistake(
    "right-images-rounded",
    "You round each count times its recall to whole images. A recall can be any share, so keep "
    "the products as they are.",
)
def rounds_each_product(counts: Counts, recalls: Floats) -> Any:
    return np.sum(np.round(counts * recalls)) / np.sum(counts)
