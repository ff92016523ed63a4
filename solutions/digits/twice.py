"""One accuracy worked by hand in two ways: a model that misses half of the 2s and nothing else."""

import numpy as np

from autograder.checks import KnownAnswers
from solutions.digits.data import y_val
from solutions.digits.look import class_counts
from solutions.digits.weighted import weighted_accuracy

COUNTS = class_counts(y_val)
RECALLS = np.where(np.unique(y_val) == 2, 0.5, 1.0)

RIGHT_IMAGES = int(COUNTS @ RECALLS)
BY_COUNTING = RIGHT_IMAGES / len(y_val)
BY_FORMULA = weighted_accuracy(COUNTS, RECALLS)

IMAGES_KNOWN = KnownAnswers()
IMAGES_KNOWN.typed_mistake(
    len(y_val) - RIGHT_IMAGES,
    "only-the-twos",
    "That accounts for the 2s alone. The images of the other nine classes count as well.",
)
IMAGES_KNOWN.typed_mistake(
    len(y_val) - int(COUNTS[2]),
    "whole-class-lost",
    "You took away every 2. A recall of 0.5 means that half of them are still right.",
)
IMAGES_KNOWN.typed_mistake(
    len(y_val) // 2,
    "half-of-everything",
    "The recall of 0.5 belongs to class 2 only, not to the whole validation set.",
)

COUNTING_KNOWN = KnownAnswers()
COUNTING_KNOWN.typed_mistake(
    (len(y_val) - int(COUNTS[2])) / len(y_val),
    "share-without-the-twos",
    "This treats every 2 as wrong. Some of them are right.",
)
COUNTING_KNOWN.typed_mistake(
    0.5, "recall-for-accuracy", "That is the recall of one class. Accuracy covers all ten."
)

FORMULA_KNOWN = KnownAnswers()
FORMULA_KNOWN.typed_mistake(
    float(RECALLS.sum()),
    "recalls-unweighted",
    "You added the recalls as they are. Each one is first weighted by its class's share.",
)
FORMULA_KNOWN.typed_mistake(
    float(COUNTS[2] * RECALLS[2] / len(y_val)),
    "one-term-only",
    "That is the term of class 2 alone. The formula has a term for every class.",
)
