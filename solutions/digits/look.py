"""Counting the classes and averaging their images."""

from collections import Counter
from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.digits.data import ANY_LABELS, Counts, Floats, Labels, X_train, y_train
from solutions.digits.data import y as all_labels

HINTS = [
    "`np.unique(y)` gives the classes that occur, already sorted.",
    "`y == label` is True at the rows of one class. Its sum is a count, and `X[y == label]` "
    "keeps just those rows.",
    "Build a list with one entry per class. For a mean image, `.mean(axis=0)` averages down "
    "the rows and keeps one number per pixel.",
]
look = exercise("Count and average", points=5, hints=HINTS, keeps_arguments=True)


@look.function
def class_counts(y: Labels) -> Counts:
    """The number of images in each class, in sorted label order."""
    return np.unique(y, return_counts=True)[1]


ODD_LABELS = "labels that do not count up from 0"
class_counts.example([1, 0, 1, 1])
class_counts.example([7, 2, 7], advice=ANY_LABELS, edge_case=ODD_LABELS)
class_counts.example(["pear", "fig", "pear"], advice=ANY_LABELS, edge_case=ODD_LABELS)
class_counts.example([5, 5, 5], advice="There may be only one class.", edge_case=ODD_LABELS)
class_counts.example([3, -2, -11, -2], advice="Labels can be negative.", edge_case=ODD_LABELS)
class_counts.case([0, 1, 1])
class_counts.case([2, 0, 2, 1, 2, 0])
class_counts.case([8, 3, 8, 8, 10, 3], edge_case=ODD_LABELS)
class_counts.case(["owl", "cat", "owl", "dog", "owl", "dog"], edge_case=ODD_LABELS)
class_counts.case([4, 4, 4, 4], edge_case=ODD_LABELS)
class_counts.case([7], edge_case=ODD_LABELS)
class_counts.case([0, -1, -20, -1, 5, 0, -1], edge_case=ODD_LABELS)
class_counts.case(["ox", "cattle", "cat", "cattle", "ox", "cattle"], edge_case=ODD_LABELS)
class_counts.case(np.repeat([1, 0], [300, 2]), label="300 ones and two zeros")
class_counts.case(all_labels, label="the labels of all the digits")


@class_counts.mistake
def counts_absent_labels(y: Labels) -> Any:
    """You count every whole number from 0 to the largest label. Labels can skip numbers or be
    words, so count only the classes that occur."""
    return np.bincount(y)


@class_counts.mistake
def counts_ten_classes(y: Labels) -> Any:
    """You always count the classes 0 to 9. Read the classes from the labels that you are given."""
    return [np.sum(y == digit) for digit in range(10)]


@class_counts.mistake
def counts_in_order_seen(y: Labels) -> Any:
    """Your counts follow the order in which the labels first appear. Sort the labels, so that the
    same position always means the same class."""
    return list(Counter(y).values())


@class_counts.mistake
def shares_for_counts(y: Labels) -> Any:
    """These are shares of the whole. Return how many images each class has."""
    return np.unique(y, return_counts=True)[1] / len(y)


@class_counts.mistake
def counts_of_the_digits(y: Labels) -> Any:
    """You return the class sizes of the digits whatever the labels are. Count the argument y."""
    return [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]


@class_counts.right
def counts_with_a_counter(y: Labels) -> Any:
    return [count for _, count in sorted(Counter(y).items())]


@class_counts.right
def counts_with_masks(y: Labels) -> Any:
    return tuple((y == label).sum() for label in sorted(set(y)))


@look.function(weight=1.5)
def mean_images(X: Floats, y: Labels) -> Floats:
    """One row per class, in sorted label order: the mean of that class's images."""
    X, y = np.asarray(X), np.asarray(y)
    return np.array([X[y == label].mean(axis=0) for label in np.unique(y)])


WHOLE = "integer pixels"
mean_images.example([[2.0, 0.0], [5.0, 5.0], [4.0, 16.0]], [1, 0, 1], advice=ANY_LABELS)
for labels in ([7, 2, 7], ["pear", "fig", "pear"]):
    mean_images.example(
        [[2.0, 0.0], [5.0, 5.0], [4.0, 16.0]], labels, advice=ANY_LABELS, edge_case=ODD_LABELS
    )
mean_images.example(
    [[1, 0, 9], [5, 5, 5], [2, 7, 4]],
    [1, 0, 1],
    advice="The mean of integers can have decimals.",
    edge_case=WHOLE,
)
mean_images.example(
    [[2.0, 1.0], [6.0, 0.0], [1.0, 8.0]],
    [5, 5, 5],
    advice="There may be only one class.",
    edge_case=ODD_LABELS,
)
mean_images.example(
    [[2.0], [6.0], [1.0], [9.0]],
    [3, -2, -11, -2],
    advice="Labels can be negative.",
    edge_case=ODD_LABELS,
)
PIXELS = np.array([[0.0, 16.0], [1.0, 8.0], [4.0, 2.0], [3.0, 5.0], [14.0, 0.0]])
mean_images.case(PIXELS, [0, 1, 0, 1, 0])
mean_images.case(PIXELS, [8, 3, 8, 10, 8], edge_case=ODD_LABELS)
mean_images.case(PIXELS, ["owl", "cat", "owl", "cat", "dog"], edge_case=ODD_LABELS)
mean_images.case(PIXELS, [4, 4, 4, 4, 4], edge_case=ODD_LABELS)
mean_images.case(PIXELS, ["ox", "cattle", "cat", "cattle", "ox"], edge_case=ODD_LABELS)
mean_images.case(PIXELS[:, :1], [0, -1, -20, -1, 0], edge_case=ODD_LABELS)
# Integers with a fractional mean, which an array of their own type would cut short.
mean_images.case(PIXELS.astype(int), [0, 1, 0, 1, 1], edge_case=WHOLE)
mean_images.case(X_train[:200], y_train[:200], label="the first 200 training digits")

mean_images.mistake(
    "one-mean-per-class",
    "You average all of a class's pixels into one number. Average over the images only, so "
    "that every pixel keeps a mean of its own.",
    {"axis=0": ""},
)
mean_images.mistake(
    "sums-for-means",
    "You add up each class's images but never divide, so large classes come out darker.",
    {".mean(": ".sum("},
)


@mean_images.mistake
def means_divided_by_all(X: Floats, y: Labels) -> Any:
    """You divide by the number of all images. A class's mean divides by the size of that class."""
    X, y = np.asarray(X), np.asarray(y)
    return np.array([X[y == label].sum(axis=0) / len(y) for label in np.unique(y)])


@mean_images.mistake
def means_in_order_seen(X: Floats, y: Labels) -> Any:
    """Your rows follow the order in which the labels first appear. Sort the labels first."""
    X, y = np.asarray(X), np.asarray(y)
    return np.array([X[y == label].mean(axis=0) for label in dict.fromkeys(y)])


@mean_images.mistake
def means_of_notebook_images(X: Floats, y: Labels) -> Any:
    """You average the notebook's X_train whatever you are given. Use the arguments X and y."""
    return np.array([X_train[y_train == label].mean(axis=0) for label in np.unique(y_train)])


mean_images.mistake(
    "means-cut-to-whole-numbers",
    "When the pixels are integers, you store their means as integers too, and the decimals are "
    "lost. Collect the means in an array of floats.",
    {"np.unique(y)]": "np.unique(y)], dtype=X.dtype"},
)


@mean_images.right
def means_with_loops(X: Floats, y: Labels) -> Any:
    means = []
    for label in sorted(set(y)):
        images = [X[row] for row in range(len(y)) if y[row] == label]
        means.append([sum(pixel) / len(images) for pixel in zip(*images, strict=True)])
    return means


@mean_images.right
def means_with_a_matrix(X: Floats, y: Labels) -> Any:
    members = np.unique(y)[:, None] == y
    return members @ X / members.sum(axis=1, keepdims=True)
