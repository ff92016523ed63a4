"""Scaling pixels by the largest value that they can take."""

from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.digits.data import Floats, X_train

HINTS = [
    "What is the largest value that a pixel could ever take? Section 2 says how they are made.",
    "Arithmetic on an array acts on every entry. `/` builds a new array, but `/=` overwrites "
    "the old one.",
]


@exercise("Scale the pixels", points=3, hints=HINTS, keeps_arguments=True)
def scale_pixels(X: Floats) -> Floats:
    """A new array in which blank paper is 0 and solid ink is 1."""
    X = np.asarray(X)
    return X / 16


scale_pixels.example([[0.0, 8.0, 16.0]])
scale_pixels.example([[2.0, 4.0]], advice="A faint image should stay faint.")
scale_pixels.example([[4.0, 16.0]])
scale_pixels.example([[0.0, 1.0], [1.0, 0.5]], advice="Treat every image alike, however faint.")
# Floats only, as in the lesson: dividing a copy in place is right, and fails on integers.
scale_pixels.case([[0.0, 4.0], [16.0, 8.0]])
# A faint image: its own darkest pixel is not the darkest possible one.
scale_pixels.case([[1.0, 2.0, 8.0], [3.0, 5.0, 6.0]])
# So faint that it looks scaled already.
scale_pixels.case([[0.0, 1.0, 1.0, 0.0, 1.0]])
scale_pixels.case(X_train[:50], label="the first 50 training digits")


@scale_pixels.mistake
def divided_by_observed_maximum(X: Floats) -> Any:
    """You divide by the largest value in X, so an image's scale depends on which images come with
    it. Use the largest value that a pixel could ever take."""
    X = np.asarray(X)
    return X / X.max()


scale_pixels.mistake(
    "divided-by-255",
    "255 is the largest value in most photographs, but not here. Each of these pixels counts "
    "the inked dots in a 4 by 4 block.",
    {"16": "255"},
)


@scale_pixels.mistake
def stretched_to_observed_range(X: Floats) -> Any:
    """You stretch the smallest value in X to 0 and the largest to 1, which turns a faint image into
    a dark one. Use the range that a pixel could take, not the range that you see."""
    X = np.asarray(X)
    return (X - X.min()) / (X.max() - X.min())


@scale_pixels.mistake
def scaled_in_place(X: Floats) -> Any:
    """You overwrite the caller's array, so running a cell twice would scale the images twice. Build
    a new array."""
    X = np.asarray(X)
    return np.divide(X, 16, out=X)


@scale_pixels.mistake
def standardised(X: Floats) -> Any:
    """Subtracting a mean and dividing by a spread is standardising: it measures the data, and
    leaves the range 0 to 1. One fixed divisor is all that these pixels need."""
    X = np.asarray(X)
    return (X - X.mean()) / X.std()


scale_pixels.mistake(
    "floor-division",
    "Your values are rounded down, as they are by `//`, which wipes out every shade of grey.",
    {"/": "//"},
)
scale_pixels.mistake(
    "scales-notebook-images",
    "You scale the notebook's X_train whatever you are given. Use the argument X.",
    {"X / 16": "X_train / 16"},
)


@scale_pixels.mistake
def faint_image_left_unscaled(X: Floats) -> Any:
    """You skip the division when no value is above 1, but a very faint image looks like that too.
    Treat every image alike."""
    X = np.asarray(X)
    return X / 16 if X.max() > 1 else X.copy()


@scale_pixels.right
def divides_a_copy(X: Floats) -> Any:
    scaled = X.copy()
    scaled /= 16
    return scaled


@scale_pixels.right
def with_loops(X: Floats) -> Any:
    return [[pixel * 0.0625 for pixel in image] for image in X]


@scale_pixels.right
def in_single_precision(X: Floats) -> Any:
    return X.astype(np.float32) / 16
