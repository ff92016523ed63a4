"""Scaling pixels by the largest value that they can take."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Floats, X_train


def scale_pixels(X: Floats) -> Floats:
    return np.asarray(X, dtype=float) / 16


# Floats only, as in the lesson: dividing a copy in place is right, and fails on integers.
CASES = [
    case(np.array([[0.0, 4.0], [16.0, 8.0]])),
    # A faint image: its own darkest pixel is not the darkest possible one.
    case(np.array([[1.0, 2.0, 8.0], [3.0, 5.0, 6.0]])),
    # So faint that it looks scaled already.
    case(np.array([[0.0, 1.0, 1.0, 0.0, 1.0]])),
    case(X_train[:50], label="the first 50 training digits"),
]
KNOWN = KnownAnswers()


@KNOWN.right
def divides_a_copy(X: Floats) -> Any:
    scaled = X.copy()
    scaled /= 16
    return scaled


@KNOWN.right
def with_loops(X: Floats) -> Any:
    return [[pixel * 0.0625 for pixel in image] for image in X]


@KNOWN.right
def in_single_precision(X: Floats) -> Any:
    return X.astype(np.float32) / 16


@KNOWN.mistake(
    "divided-by-observed-maximum",
    "You divide by the largest value in X, so an image's scale depends on which images come "
    "with it. Use the largest value that a pixel could ever take.",
)
def by_the_maximum(X: Floats) -> Any:
    return X / X.max()


@KNOWN.mistake(
    "divided-by-255",
    "255 is the largest value in most photographs, but not here. Each of these pixels counts "
    "the inked dots in a 4 by 4 block.",
)
def by_255(X: Floats) -> Any:
    return X / 255


@KNOWN.mistake(
    "stretched-to-observed-range",
    "You stretch the smallest value in X to 0 and the largest to 1, which turns a faint image "
    "into a dark one. Use the range that a pixel could take, not the range that you see.",
)
def to_the_range(X: Floats) -> Any:
    return (X - X.min()) / (X.max() - X.min())


@KNOWN.mistake(
    "scaled-in-place",
    "You overwrite the caller's array, so running a cell twice would scale the images twice. "
    "Build a new array.",
)
def in_place(X: Floats) -> Any:
    X /= 16
    return X


@KNOWN.mistake(
    "standardised",
    "Subtracting a mean and dividing by a spread is standardising: it measures the data, and "
    "leaves the range 0 to 1. One fixed divisor is all that these pixels need.",
)
def standardised(X: Floats) -> Any:
    return (X - X.mean()) / X.std()


@KNOWN.mistake(
    "floor-division", "The operator // rounds down, which wipes out every shade of grey."
)
def rounded_down(X: Floats) -> Any:
    return X // 16


@KNOWN.mistake(
    "scales-notebook-images",
    "You scale the notebook's X_train whatever you are given. Use the argument X.",
)
def of_the_notebook(X: Floats) -> Any:
    return X_train / 16


@KNOWN.mistake(
    "faint-image-left-unscaled",
    "You skip the division when no value is above 1, but a very faint image looks like that too. "
    "Treat every image alike.",
)
def unless_it_looks_scaled(X: Floats) -> Any:
    return X / 16 if X.max() > 1 else X.copy()


KNOWN.equivalent(
    "scale_pixels: np.asarray without dtype=float", "Dividing gives floats in any case."
)
