"""Counting the classes and averaging their images."""

from collections import Counter
from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Counts, Floats, Labels, X_train, y_train
from solutions.digits.data import y as all_labels


def class_counts(y: Labels) -> Counts:
    return np.unique(y, return_counts=True)[1]


def mean_images(X: Floats, y: Labels) -> Floats:
    X, y = np.asarray(X), np.asarray(y)
    return np.array([X[y == label].mean(axis=0) for label in np.unique(y)])


COUNT_CASES = [
    case(np.array([0, 1, 1])),
    case(np.array([2, 0, 2, 1, 2, 0])),
    case(np.array([8, 3, 8, 8, 10, 3])),
    case(np.array(["owl", "cat", "owl", "dog", "owl", "dog"])),
    case(np.array([4, 4, 4, 4])),
    case(np.array([7])),
    case(np.array([0, -1, -20, -1, 5, 0, -1])),
    case(np.array(["ox", "cattle", "cat", "cattle", "ox", "cattle"])),
    case(np.repeat([1, 0], [300, 2]), label="300 ones and two zeros"),
    case(all_labels, label="the labels of all the digits"),
]
COUNTS_KNOWN = KnownAnswers()

PIXELS = np.array([[0.0, 16.0], [1.0, 8.0], [4.0, 2.0], [3.0, 5.0], [14.0, 0.0]])
MEAN_CASES = [
    case(PIXELS, np.array([0, 1, 0, 1, 0])),
    case(PIXELS, np.array([8, 3, 8, 10, 8])),
    case(PIXELS, np.array(["owl", "cat", "owl", "cat", "dog"])),
    case(PIXELS, np.array([4, 4, 4, 4, 4])),
    case(PIXELS, np.array(["ox", "cattle", "cat", "cattle", "ox"])),
    case(PIXELS[:, :1], np.array([0, -1, -20, -1, 0])),
    # Integers with a fractional mean, which an array of their own type would cut short.
    case(PIXELS.astype(int), np.array([2, 7, 2, 7, 7])),
    case(X_train[:200], y_train[:200], label="the first 200 training digits"),
]
MEANS_KNOWN = KnownAnswers()


@COUNTS_KNOWN.right
def counts_with_a_counter(y: Labels) -> Any:
    return [count for _, count in sorted(Counter(y).items())]


@COUNTS_KNOWN.right
def counts_with_masks(y: Labels) -> Any:
    return tuple((y == label).sum() for label in sorted(set(y)))


@COUNTS_KNOWN.mistake(
    "counts-absent-labels",
    "You count every whole number from 0 to the largest label. Labels can skip numbers or be "
    "words, so count only the classes that occur.",
)
def counts_every_number(y: Labels) -> Any:
    return np.bincount(y)


@COUNTS_KNOWN.mistake(
    "counts-ten-classes",
    "You always count the classes 0 to 9. Read the classes from the labels that you are given.",
)
def counts_ten_classes(y: Labels) -> Any:
    return [int(np.sum(y == digit)) for digit in range(10)]


@COUNTS_KNOWN.mistake(
    "counts-in-order-seen",
    "Your counts follow the order in which the labels first appear. Sort the labels, so that "
    "the same position always means the same class.",
)
def counts_in_order_seen(y: Labels) -> Any:
    return list(Counter(y).values())


@COUNTS_KNOWN.mistake(
    "shares-for-counts", "These are shares of the whole. Return how many images each class has."
)
def counts_as_shares(y: Labels) -> Any:
    return np.unique(y, return_counts=True)[1] / len(y)


@COUNTS_KNOWN.mistake(
    "counts-of-the-digits",
    "You return the class sizes of the digits whatever the labels are. Count the argument y.",
)
def counts_typed_in(y: Labels) -> Any:
    return [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]


@MEANS_KNOWN.right
def means_with_loops(X: Floats, y: Labels) -> Any:
    means = []
    for label in sorted(set(y)):
        images = [X[row] for row in range(len(y)) if y[row] == label]
        means.append([sum(pixel) / len(images) for pixel in zip(*images, strict=True)])
    return means


@MEANS_KNOWN.right
def means_with_a_matrix(X: Floats, y: Labels) -> Any:
    members = np.unique(y)[:, None] == y
    return members @ X / members.sum(axis=1, keepdims=True)


@MEANS_KNOWN.mistake(
    "one-mean-per-class",
    "You average all of a class's pixels into one number. Average over the images only, so "
    "that every pixel keeps a mean of its own.",
)
def means_without_an_axis(X: Floats, y: Labels) -> Any:
    return np.array([X[y == label].mean() for label in np.unique(y)])


@MEANS_KNOWN.mistake(
    "sums-for-means",
    "You add up each class's images but never divide, so large classes come out darker.",
)
def means_never_divided(X: Floats, y: Labels) -> Any:
    return np.array([X[y == label].sum(axis=0) for label in np.unique(y)])


@MEANS_KNOWN.mistake(
    "means-divided-by-all",
    "You divide by the number of all images. A class's mean divides by the size of that class.",
)
def means_divided_by_all(X: Floats, y: Labels) -> Any:
    return np.array([X[y == label].sum(axis=0) / len(y) for label in np.unique(y)])


@MEANS_KNOWN.mistake(
    "means-in-order-seen",
    "Your rows follow the order in which the labels first appear. Sort the labels first.",
)
def means_in_order_seen(X: Floats, y: Labels) -> Any:
    return np.array([X[y == label].mean(axis=0) for label in dict.fromkeys(y)])


@MEANS_KNOWN.mistake(
    "means-of-notebook-images",
    "You average the notebook's X_train whatever you are given. Use the arguments X and y.",
)
def means_of_the_notebook(X: Floats, y: Labels) -> Any:
    return np.array([X_train[y_train == label].mean(axis=0) for label in np.unique(y_train)])


@MEANS_KNOWN.mistake(
    "means-cut-to-whole-numbers",
    "When the pixels are integers, you store their means as integers too, and the decimals are "
    "lost. Collect the means in an array of floats.",
)
def means_in_the_pixels_type(X: Floats, y: Labels) -> Any:
    return np.array([X[y == label].mean(axis=0) for label in np.unique(y)], dtype=X.dtype)
