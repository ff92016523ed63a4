"""Recall, class by class."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, recall_score

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Floats, Labels, noisy_predictions, y_val


def class_recalls(y_true: Labels, y_pred: Labels) -> Floats:
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


CASES = [
    case(np.array([0, 0, 0, 1]), np.array([0, 1, 0, 1])),
    # Class 1 is never predicted.
    case(np.array([0, 1, 2, 2, 2]), np.array([0, 0, 2, 2, 0])),
    # Class 2 is predicted but never true.
    case(np.array([0, 0, 1, 1, 1]), np.array([0, 2, 1, 1, 1])),
    case(np.array([8, 8, 3, 10, 3, 8]), np.array([8, 3, 3, 8, 3, 8])),
    case(
        np.array(["owl", "owl", "cat", "dog", "owl", "dog"]),
        np.array(["owl", "cat", "cat", "dog", "owl", "owl"]),
    ),
    # Labels that are only predicted sort before the true ones, and between them.
    case(np.array([2, 2, 2, 6, 6]), np.array([1, 2, 2, 4, 6])),
    case(np.array([4, 4, 4, 4, 4]), np.array([4, 4, 4, 4, 4])),
    case(np.array([0, -1, -20, -1, 0, -1]), np.array([0, 1, 0, -1, 0, -1])),
    case(
        np.array(["ox", "cat", "cat", "ox", "ox", "ox"]),
        np.array(["ox", "cattle", "cat", "ox", "ox", "cat"]),
    ),
    case(np.repeat(0, 360), np.repeat([0, 1], [1, 359]), label="360 zeros of which one is found"),
    case(y_val, noisy_predictions(y_val, seed=2), label="the validation digits"),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_scikit_learn(y_true: Labels, y_pred: Labels) -> Any:
    return recall_score(y_true, y_pred, labels=np.unique(y_true), average=None)


@KNOWN.right
def with_counters(y_true: Labels, y_pred: Labels) -> Any:
    sizes, right = Counter(y_true), Counter(y_true[y_true == y_pred])
    return [Fraction(right[label], sizes[label]) for label in sorted(sizes)]


@KNOWN.mistake(
    "precision-for-recall",
    "You divide by how often a class was predicted, which gives its precision. Recall starts "
    "from the images that truly belong to the class.",
)
def divides_by_predictions(y_true: Labels, y_pred: Labels) -> Any:
    return [
        np.sum((y_true == label) & (y_pred == label)) / max(np.sum(y_pred == label), 1)
        for label in np.unique(y_true)
    ]


@KNOWN.mistake(
    "recall-divided-by-all",
    "You divide by the number of all images. A class's recall divides by the size of that class.",
)
def divides_by_all(y_true: Labels, y_pred: Labels) -> Any:
    return [np.mean((y_true == label) & (y_pred == label)) for label in np.unique(y_true)]


@KNOWN.mistake(
    "classes-from-predictions",
    "You take the classes from y_pred, so a class that the model never answers disappears, "
    "although it is the one that you most need to see. Take them from y_true.",
)
def classes_from_predictions(y_true: Labels, y_pred: Labels) -> Any:
    return [
        np.sum((y_true == label) & (y_pred == label)) / max(np.sum(y_true == label), 1)
        for label in np.unique(y_pred)
    ]


@KNOWN.mistake(
    "classes-from-both",
    "You include a label that is predicted but never true, as recall_score does unless told "
    "which labels to use. Only the classes in y_true have a recall.",
)
def classes_from_both(y_true: Labels, y_pred: Labels) -> Any:
    return recall_score(y_true, y_pred, average=None, zero_division=0)


@KNOWN.mistake(
    "labels-assumed-from-zero",
    "You assume that the labels are 0, 1, 2 and so on. They can skip numbers or be words, so "
    "go through the labels that occur in y_true.",
)
def labels_from_zero(y_true: Labels, y_pred: Labels) -> Any:
    return [np.mean(y_pred[y_true == label] == label) for label in range(len(set(y_true)))]


@KNOWN.mistake(
    "recalls-in-order-seen",
    "Your recalls follow the order in which the labels first appear. Sort the labels first.",
)
def in_order_seen(y_true: Labels, y_pred: Labels) -> Any:
    return [np.mean(y_pred[y_true == label] == label) for label in dict.fromkeys(y_true)]


@KNOWN.mistake(
    "hits-for-recalls",
    "You return how many images of each class are right. Recall is their share of the class.",
)
def as_counts(y_true: Labels, y_pred: Labels) -> Any:
    return [np.sum(y_pred[y_true == label] == label) for label in np.unique(y_true)]


@KNOWN.mistake(
    "recalls-averaged", "You return one average. Keep the recalls apart, one for each class."
)
def averaged(y_true: Labels, y_pred: Labels) -> Any:
    return np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


@KNOWN.mistake(
    "recalls-shifted-by-predicted-label",
    "scikit-learn also makes room for a label that is only predicted, so its positions are not "
    "those of the classes in y_true. Pick the classes by label, not by position.",
)
def first_rows_of_the_matrix(y_true: Labels, y_pred: Labels) -> Any:
    matrix = confusion_matrix(y_true, y_pred)
    return [matrix[row, row] / matrix[row].sum() for row in range(len(set(y_true)))]
