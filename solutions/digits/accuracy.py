"""The share of right answers."""

from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score

from autograder.checks import exercise
from solutions.digits.data import Labels, noisy_predictions, y_val

HINTS = [
    "`y_true == y_pred` compares the two arrays position by position.",
    "True counts as 1 and False as 0, so the mean of such an array is the share of True.",
]


@exercise("Accuracy", points=3, hints=HINTS, keeps_arguments=True)
def accuracy(y_true: Labels, y_pred: Labels) -> np.floating:
    """The share of predictions that equal their label."""
    return np.mean(np.asarray(y_true) == np.asarray(y_pred))


UNROUNDED = "Return the share without rounding it."
TEXT = "text labels"
accuracy.example([3, 3, 3, 8, 8], [3, 3, 3, 3, 8])
accuracy.example(["fig", "fig", "pear"], ["fig", "pear", "fig"], advice=UNROUNDED, edge_case=TEXT)
accuracy.case([0, 0, 1], [0, 1, 1])
accuracy.case([3, 8, 8, 5], [3, 8, 8, 5])
accuracy.case([3, 8, 8, 5], [8, 3, 5, 9])
accuracy.case(["cat", "owl", "owl", "owl"], ["cat", "owl", "cat", "owl"], edge_case=TEXT)
accuracy.case([5, 5, 5, 5], [5, 5, 5, 5])
accuracy.case([-1, 0, 1, -1, 2], [1, 0, -1, -1, 0])
# A label that starts with another, in whichever array has the longer strings.
accuracy.case(["cat", "owl", "cat"], ["cattle", "owl", "cat"], edge_case=TEXT)
accuracy.case(["cattle", "owl", "cat"], ["cat", "owl", "cat"], edge_case=TEXT)
# A small share shows rounding that would cost marks in the exercises that call this one.
accuracy.case(
    np.repeat([0, 1], [1, 359]), np.repeat(0, 360), label="360 answers of which one is right"
)
accuracy.case(y_val, noisy_predictions(y_val, seed=1), label="the validation digits")

accuracy.mistake(
    "count-for-share",
    "You return how many answers are right. Accuracy is their share of all the answers.",
    {"np.mean": "np.sum"},
)


@accuracy.mistake
def percentage(y_true: Labels, y_pred: Labels) -> Any:
    """You return a percentage. Scores here are shares from 0 to 1."""
    return 100 * np.mean(np.asarray(y_true) == np.asarray(y_pred))


accuracy.mistake(
    "error-rate",
    "This is the share of wrong answers, the error rate. Count the right ones.",
    {"==": "!="},
)


@accuracy.mistake
def rounded_early(y_true: Labels, y_pred: Labels) -> Any:
    """You round the score, which can hide the gap between two models. Return it in full, and round
    only when you print."""
    return np.mean(np.asarray(y_true) == np.asarray(y_pred)).round(2)


@accuracy.mistake
def accuracy_out_of_360(y_true: Labels, y_pred: Labels) -> Any:
    """You divide by 360, the size of our validation set. Divide by the number of labels given."""
    return np.sum(np.asarray(y_true) == np.asarray(y_pred)) / 360


@accuracy.mistake
def balanced_for_plain(y_true: Labels, y_pred: Labels) -> Any:
    """You score each class and average the scores. Accuracy gives every image the same weight,
    whatever its class."""
    return np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])


@accuracy.right
def with_scikit_learn(y_true: Labels, y_pred: Labels) -> Any:
    return accuracy_score(y_true, y_pred)


@accuracy.right
def as_a_fraction(y_true: Labels, y_pred: Labels) -> Any:
    right = sum(1 for truth, answer in zip(y_true, y_pred, strict=True) if truth == answer)
    return Fraction(right, len(y_true))
