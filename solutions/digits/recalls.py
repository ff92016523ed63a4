"""Recall, class by class."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix, recall_score

from autograder.checks import exercise
from solutions.digits.data import ANY_LABELS, Floats, Labels, noisy_predictions, y_val

HINTS = [
    "Take one class at a time, and look only at the images that truly belong to it.",
    "`y_pred[y_true == label]` is what the model answered for those images.",
    "For each label in `np.unique(y_true)`, find the share of those answers that equal it.",
]


@exercise("Recall, class by class", points=5, hints=HINTS, keeps_arguments=True)
def class_recalls(y_true: Labels, y_pred: Labels) -> Floats:
    """The recall of each class in y_true, in sorted label order."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


ONLY_PREDICTED = "a label that is only predicted"
NEVER_PREDICTED = "a class that is never predicted"
ODD_LABELS = "labels that do not count up from 0"
class_recalls.example([0, 0, 1], [0, 1, 1], advice="Divide by the true size of each class.")
class_recalls.example([8, 3, 3, 3, 8], [3, 3, 3, 3, 8], advice=ANY_LABELS, edge_case=ODD_LABELS)
class_recalls.example(["pear", "fig"], ["fig", "fig"], advice=ANY_LABELS, edge_case=NEVER_PREDICTED)
class_recalls.example(
    [0, 0, 1],
    [0, 4, 1],
    advice="Only the classes in `y_true` have a recall.",
    edge_case=ONLY_PREDICTED,
)
class_recalls.example(
    [5, 5, 9, 9],
    [3, 5, 9, 9],
    advice="Only the classes in `y_true` have a recall.",
    edge_case=ONLY_PREDICTED,
)
class_recalls.example(
    [5, 5, 5, 5], [5, 5, 5, 5], advice="There may be only one class.", edge_case=ODD_LABELS
)
class_recalls.example(
    [3, -2, -11, -2], [3, -2, 3, 3], advice="Labels can be negative.", edge_case=NEVER_PREDICTED
)
class_recalls.case([0, 0, 0, 1], [0, 1, 0, 1])
# Class 1 is never predicted.
class_recalls.case([0, 1, 2, 2, 2], [0, 0, 2, 2, 0], edge_case=NEVER_PREDICTED)
# Class 2 is predicted but never true.
class_recalls.case([0, 0, 1, 1, 1], [0, 2, 1, 1, 1], edge_case=ONLY_PREDICTED)
class_recalls.case([8, 8, 3, 10, 3, 8], [8, 3, 3, 8, 3, 8], edge_case=NEVER_PREDICTED)
class_recalls.case(
    ["owl", "owl", "cat", "dog", "owl", "dog"],
    ["owl", "cat", "cat", "dog", "owl", "owl"],
    edge_case=ODD_LABELS,
)
# Labels that are only predicted sort before the true ones, and between them.
class_recalls.case([2, 2, 2, 6, 6], [1, 2, 2, 4, 6], edge_case=ONLY_PREDICTED)
class_recalls.case([4, 4, 4, 4, 4], [4, 4, 4, 4, 4], edge_case=ODD_LABELS)
class_recalls.case([0, -1, -20, -1, 0, -1], [0, 1, 0, -1, 0, -1], edge_case=ONLY_PREDICTED)
class_recalls.case(
    ["ox", "cat", "cat", "ox", "ox", "ox"],
    ["ox", "cattle", "cat", "ox", "ox", "cat"],
    edge_case=ONLY_PREDICTED,
)
class_recalls.case(
    np.repeat(0, 360),
    np.repeat([0, 1], [1, 359]),
    label="360 zeros of which one is found",
    edge_case=ONLY_PREDICTED,
)
class_recalls.case(y_val, noisy_predictions(y_val, seed=2), label="the validation digits")


@class_recalls.mistake
def precision_for_recall(y_true: Labels, y_pred: Labels) -> Any:
    """You divide by how often a class was predicted, which gives its precision. Recall starts from
    the images that truly belong to the class."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array(
        [
            np.sum(y_pred[y_true == label] == label) / max(np.sum(y_pred == label), 1)
            for label in np.unique(y_true)
        ]
    )


@class_recalls.mistake
def recall_divided_by_all(y_true: Labels, y_pred: Labels) -> Any:
    """You divide by the number of all images. A class's recall divides by the size of that
    class."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array(
        [np.sum(y_pred[y_true == label] == label) / len(y_true) for label in np.unique(y_true)]
    )


@class_recalls.mistake
def classes_from_predictions(y_true: Labels, y_pred: Labels) -> Any:
    """You take the classes from y_pred, so a class that the model never answers disappears,
    although it is the one that you most need to see. Take them from y_true."""
    return [
        np.sum((y_true == label) & (y_pred == label)) / max(np.sum(y_true == label), 1)
        for label in np.unique(y_pred)
    ]


@class_recalls.mistake
def classes_from_both(y_true: Labels, y_pred: Labels) -> Any:
    """You include a label that is predicted but never true, as recall_score does unless told which
    labels to use. Only the classes in y_true have a recall."""
    return recall_score(y_true, y_pred, average=None, zero_division=0)


@class_recalls.mistake
def labels_assumed_from_zero(y_true: Labels, y_pred: Labels) -> Any:
    """You assume that the labels are 0, 1, 2 and so on. They can skip numbers or be words, so go
    through the labels that occur in y_true."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array(
        [np.mean(y_pred[y_true == label] == label) for label in range(len(set(y_true)))]
    )


@class_recalls.mistake
def recalls_in_order_seen(y_true: Labels, y_pred: Labels) -> Any:
    """Your recalls follow the order in which the labels first appear. Sort the labels first."""
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return np.array([np.mean(y_pred[y_true == label] == label) for label in dict.fromkeys(y_true)])


class_recalls.mistake(
    "hits-for-recalls",
    "You return how many images of each class are right. Recall is their share of the class.",
    {"np.mean": "np.sum"},
)
class_recalls.mistake(
    "recalls-averaged",
    "You return one average. Keep the recalls apart, one for each class.",
    {"np.array": "np.mean"},
)


@class_recalls.mistake
def recalls_shifted_by_predicted_label(y_true: Labels, y_pred: Labels) -> Any:
    """A label that is only predicted takes up a position among your recalls, as it does in
    scikit-learn. Pick the classes of y_true by label, not by position."""
    matrix = confusion_matrix(y_true, y_pred)
    return [matrix[row, row] / matrix[row].sum() for row in range(len(set(y_true)))]


@class_recalls.right
def with_scikit_learn(y_true: Labels, y_pred: Labels) -> Any:
    return recall_score(y_true, y_pred, labels=np.unique(y_true), average=None)


@class_recalls.right
def with_counters(y_true: Labels, y_pred: Labels) -> Any:
    sizes, right = Counter(y_true), Counter(y_true[y_true == y_pred])
    return [Fraction(right[label], sizes[label]) for label in sorted(sizes)]
