"""Accuracy rebuilt from class sizes and recalls."""

from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.digits.data import Counts, Floats, y_val

HINTS = [
    "The formula needs n, the number of all images. You can get it from `counts`.",
    "Turn the counts into shares, multiply each by its recall, and add up.",
]


@exercise("Accuracy from recalls", points=4, hints=HINTS, keeps_arguments=True)
def weighted_accuracy(counts: Counts, recalls: Floats) -> np.floating:
    """The accuracy of a model with these recalls, on classes of these sizes."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(right) / np.sum(counts)


UNROUNDED = "A count times a recall need not be a whole number, so do not round it."
FRACTIONS = "products that are not whole numbers"
weighted_accuracy.example([3, 2], [1.0, 0.5], advice="A larger class should weigh more.")
weighted_accuracy.example([2, 2, 4], [0.0, 0.5, 1.0], advice="A larger class should weigh more.")
weighted_accuracy.example([3, 1], [0.5, 1.0], advice=UNROUNDED, edge_case=FRACTIONS)
weighted_accuracy.example(
    [7], [0.6], advice="There can be any number of classes.", edge_case=FRACTIONS
)
# Mostly unbalanced, or the plain mean would pass.
weighted_accuracy.case([4, 1], [0.75, 0.0])
weighted_accuracy.case([8, 80, 2], [0.125, 0.875, 0.5])
weighted_accuracy.case([300, 40, 16, 4], [1.0, 0.25, 0.5, 0.0])
weighted_accuracy.case([12], [0.25])
# Two classes are alike in size, two in recall, and two in both.
weighted_accuracy.case([4, 4, 8, 8, 2], [0.25, 1.0, 0.5, 0.5, 1.0])
# Not whole numbers of images, as with the model Q that `ranking` may pass to this function.
weighted_accuracy.case([90, 10, 3], [0.75, 0.33, 0.9], edge_case=FRACTIONS)
# A small share shows rounding.
weighted_accuracy.case([1, 300, 59], [1.0, 0.0, 0.0])


@weighted_accuracy.mistake
def plain_mean_of_recalls(counts: Counts, recalls: Floats) -> Any:
    """You give every class the same weight, which only works when the classes are equally large.
    Weight each recall by its class's share of the images."""
    return np.mean(recalls)


@weighted_accuracy.mistake
def counts_not_normalised(counts: Counts, recalls: Floats) -> Any:
    """This is the number of right images. The weights must be shares that add up to 1."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(right)


@weighted_accuracy.mistake
def n_fixed_at_360(counts: Counts, recalls: Floats) -> Any:
    """You take n to be 360, the size of our validation set. Work n out from the counts given."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(right) / 360


@weighted_accuracy.mistake
def divided_by_classes(counts: Counts, recalls: Floats) -> Any:
    """You divide by the number of classes, but n is the number of images."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(right) / len(counts)


@weighted_accuracy.mistake
def weights_of_notebook_labels(counts: Counts, recalls: Floats) -> Any:
    """Your weights come from the notebook's y_val. Use the argument counts."""
    return sum(np.mean(y_val == label) * recall for label, recall in enumerate(recalls))


@weighted_accuracy.mistake
def right_images_cut_to_whole_numbers(counts: Counts, recalls: Floats) -> Any:
    """Each count times its recall loses its decimals, as it does with `int`. That can lose a whole
    image, since a computer makes 49 * (1 / 49) slightly less than 1. Keep the products as they
    are."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(right.astype(int)) / np.sum(counts)


@weighted_accuracy.mistake
def right_images_rounded(counts: Counts, recalls: Floats) -> Any:
    """You round each count times its recall to whole images. A recall can be any share, so keep the
    products as they are."""
    right = np.asarray(counts) * np.asarray(recalls)
    return np.sum(np.round(right)) / np.sum(counts)


@weighted_accuracy.right
def with_average(counts: Counts, recalls: Floats) -> Any:
    return np.average(recalls, weights=counts)


@weighted_accuracy.right
def by_counting_images(counts: Counts, recalls: Floats) -> Any:
    right = [count * recall for count, recall in zip(counts, recalls, strict=True)]
    return sum(right) / sum(counts)
