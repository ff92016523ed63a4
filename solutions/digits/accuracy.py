"""The share of right answers."""

from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Labels, noisy_predictions, y_val


def accuracy(y_true: Labels, y_pred: Labels) -> float:
    return float(np.mean(np.asarray(y_true) == np.asarray(y_pred)))


CASES = [
    case(np.array([0, 0, 1]), np.array([0, 1, 1])),
    case(np.array([3, 8, 8, 5]), np.array([3, 8, 8, 5])),
    case(np.array([3, 8, 8, 5]), np.array([8, 3, 5, 9])),
    case(np.array(["cat", "owl", "owl", "owl"]), np.array(["cat", "owl", "cat", "owl"])),
    case(np.array([5, 5, 5, 5]), np.array([5, 5, 5, 5])),
    case(np.array([-1, 0, 1, -1, 2]), np.array([1, 0, -1, -1, 0])),
    # A label that starts with another, in whichever array has the longer strings.
    case(np.array(["cat", "owl", "cat"]), np.array(["cattle", "owl", "cat"])),
    case(np.array(["cattle", "owl", "cat"]), np.array(["cat", "owl", "cat"])),
    # A small share shows rounding that would cost marks in the exercises that call this one.
    case(np.repeat([0, 1], [1, 359]), np.repeat(0, 360), label="360 answers of which one is right"),
    case(y_val, noisy_predictions(y_val, seed=1), label="the validation digits"),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_scikit_learn(y_true: Labels, y_pred: Labels) -> Any:
    return accuracy_score(y_true, y_pred)


@KNOWN.right
def as_a_fraction(y_true: Labels, y_pred: Labels) -> Any:
    right = sum(1 for truth, answer in zip(y_true, y_pred, strict=True) if truth == answer)
    return Fraction(right, len(y_true))


@KNOWN.mistake(
    "count-for-share",
    "You return how many answers are right. Accuracy is their share of all the answers.",
)
def as_a_count(y_true: Labels, y_pred: Labels) -> Any:
    return np.sum(y_true == y_pred)


@KNOWN.mistake("percentage", "You return a percentage. Scores here are shares from 0 to 1.")
def as_a_percentage(y_true: Labels, y_pred: Labels) -> Any:
    return 100 * np.mean(y_true == y_pred)


@KNOWN.mistake(
    "error-rate", "This is the share of wrong answers, the error rate. Count the right ones."
)
def counts_errors(y_true: Labels, y_pred: Labels) -> Any:
    return np.mean(y_true != y_pred)


@KNOWN.mistake(
    "rounded-early",
    "You round the score, which can hide the gap between two models. Return it in full, and "
    "round only when you print.",
)
def rounded(y_true: Labels, y_pred: Labels) -> Any:
    return round(float(np.mean(y_true == y_pred)), 2)


@KNOWN.mistake(
    "accuracy-out-of-360",
    "You divide by 360, the size of our validation set. Divide by the number of labels given.",
)
def out_of_360(y_true: Labels, y_pred: Labels) -> Any:
    return np.sum(y_true == y_pred) / 360


@KNOWN.mistake(
    "balanced-for-plain",
    "You score each class and average the scores. Accuracy gives every image the same weight, "
    "whatever its class.",
)
def class_by_class(y_true: Labels, y_pred: Labels) -> Any:
    return np.mean([np.mean(y_pred[y_true == label] == label) for label in np.unique(y_true)])
