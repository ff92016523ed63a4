"""One accuracy worked by hand in two ways: a model that misses half of the 2s and nothing else."""

from typing import Any

import numpy as np

from autograder.checks import Wrong, as_number, exercise
from solutions.digits.data import y_val
from solutions.digits.look import class_counts
from solutions.digits.weighted import weighted_accuracy

HINTS = [
    "Start from the number of validation images of class 2. How many of them are missed?",
    "Every other image is right. In the formula, the nine perfect classes together "
    "contribute their combined share of the images.",
]
ABOUT = """\
right_images: how many validation images the model gets right
by_counting:  its accuracy, from that count
by_formula:   its accuracy, from the class shares and the recalls"""
twice = exercise("One accuracy, two ways", points=2, hints=HINTS)

COUNTS = class_counts(y_val)
RECALLS = np.where(np.unique(y_val) == 2, 0.5, 1.0)
RIGHT_IMAGES = int(COUNTS @ RECALLS)
BY_COUNTING = RIGHT_IMAGES / len(y_val)
BY_FORMULA = weighted_accuracy(COUNTS, RECALLS)

images = twice.number("right_images", RIGHT_IMAGES, weight=2, about=ABOUT)
images.mistake(
    len(y_val) - RIGHT_IMAGES,
    "only-the-twos",
    "That accounts for the 2s alone. The images of the other nine classes count as well.",
)
images.mistake(
    len(y_val) - int(COUNTS[2]),
    "whole-class-lost",
    "You took away every 2. A recall of 0.5 means that half of them are still right.",
)
images.mistake(
    len(y_val) // 2,
    "half-of-everything",
    "The recall of 0.5 belongs to class 2 only, not to the whole validation set.",
)

counting = twice.number("by_counting", BY_COUNTING, between=(0, 1), working="342 / 360")
counting.mistake(
    (len(y_val) - int(COUNTS[2])) / len(y_val),
    "share-without-the-twos",
    "This treats every 2 as wrong. Some of them are right.",
)
counting.mistake(
    0.5, "recall-for-accuracy", "That is the recall of one class. Accuracy covers all ten."
)

TERMS = "36 / 360 * 0.5 + 324 / 360 * 1"
formula = twice.number("by_formula", BY_FORMULA, between=(0, 1), working=TERMS)
formula.mistake(
    float(RECALLS.sum()),
    "recalls-unweighted",
    "You added the recalls as they are. Each one is first weighted by its class's share.",
)
formula.mistake(
    float(COUNTS[2] * RECALLS[2] / len(y_val)),
    "one-term-only",
    "That is the term of class 2 alone. The formula has a term for every class.",
)


@twice.self_check
def is_a_count(right_images: Any) -> None:
    count = as_number(right_images, "right_images")
    if count < 0 or abs(count - round(count)) > 1e-6:
        raise Wrong("`right_images` is a number of images, so it should be a whole number.")
