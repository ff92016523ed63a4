"""How many of the rare cases a set of predictions finds."""

from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from autograder.checks import KnownAnswers, case
from solutions.patients.data import MALIGNANT, Labels, X_test, X_train, y_test, y_train
from solutions.patients.rule import fit_rule


def cases_found(y_true: Labels, y_pred: Labels, rare_label: Any) -> int:
    return int(np.sum((np.asarray(y_true) == rare_label) & (np.asarray(y_pred) == rare_label)))


CASES = [
    case(np.array([0, 0, 0, 1, 1, 1, 1, 1]), np.array([0, 0, 1, 0, 0, 1, 1, 1]), 0),
    case(np.array([1, 0, 1, 1, 0, 1, 1, 1, 1]), np.array([1, 1, 1, 1, 1, 1, 1, 1, 1]), 0),
    case(np.array([0, 1, 0, 0, 1, 0, 0, 0, 0]), np.array([0, 1, 1, 1, 0, 0, 0, 0, 0]), 1),
    case(np.array([7, 2, 2, 7, 5, 5, 7, 2, 2, 2]), np.array([7, 7, 2, 5, 5, 2, 7, 2, 2, 5]), 7),
    case(
        np.array(["well", "ill", "well", "ill", "well", "well", "ill", "well"]),
        np.array(["ill", "ill", "well", "well", "well", "well", "well", "well"]),
        "ill",
    ),
    # Label 0 is only predicted, and sorts before the rare label.
    case(np.array([1, 2, 2, 1, 1, 1, 1, 1]), np.array([0, 2, 2, 1, 1, 1, 2, 1]), 2),
    # The rare label is in neither array, is only predicted, and is all that there is.
    case(np.repeat(1, 8), np.repeat(1, 8), 0),
    case(np.repeat(1, 8), np.array([0, 1, 1, 0, 1, 1, 1, 1]), 0),
    case(np.repeat(3, 8), np.repeat(3, 8), 3),
    case(np.array([-1, 1, 1, -1, 0, 1, 1, 1]), np.array([-1, 1, 1, 1, 0, 1, -1, 1]), -1),
    # One label is a part of another.
    case(np.array(["ill", "chill"] * 4), np.array(["ill"] * 3 + ["chill"] * 5), "ill"),
    # 49 * (1 / 49) is slightly less than 1.
    case(np.repeat([0, 1], 49), np.repeat([0, 1], [1, 97]), 0, label="49 cases with one found"),
    case(
        y_test,
        fit_rule(X_train, y_train).predict(X_test),
        MALIGNANT,
        label="the rule's answers for the test biopsies",
    ),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "every-alarm-counted",
    "You count every alarm, the false ones too. A case is found only if the patient really has "
    "the rare label.",
)
def counts_alarms(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.sum(y_pred == rare_label)


@KNOWN.mistake(
    "every-case-counted",
    "You count all the rare cases, the missed ones too. The prediction has to name the rare "
    "label as well.",
)
def counts_cases(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.sum(y_true == rare_label)


@KNOWN.mistake(
    "every-right-answer-counted",
    "You count right answers of every class. Clearing a healthy patient is right, but it finds "
    "no case.",
)
def counts_right_answers(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.sum(y_true == y_pred)


@KNOWN.mistake(
    "label-1-as-malignant",
    "You always look for label 1, which in the biopsies means benign. Let `rare_label` say "
    "which label to look for.",
)
def looks_for_one(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.sum((y_true == 1) & (y_pred == 1))


@KNOWN.mistake(
    "rare-label-fixed-at-0",
    "You always look for label 0. That suits the biopsies, but other data name their rare class "
    "differently: use `rare_label`.",
)
def looks_for_zero(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.sum((y_true == 0) & (y_pred == 0))


@KNOWN.mistake(
    "share-for-count",
    "That is the share of the rare cases found, their recall. Here we want the number of people.",
)
def returns_recall(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return np.mean(y_pred[y_true == rare_label] == rare_label)


@KNOWN.mistake(
    "lesson-number-as-constant",
    "You return the lab's count whatever the arguments are. Work it out from them.",
)
def copies_the_lab(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return 59


@KNOWN.mistake(
    "count-rebuilt-from-recall",
    "You multiply the recall by the number of cases, and `int` drops the decimals. A computer "
    "makes 49 * (1 / 49) slightly less than 1, so a case can get lost. Count them directly.",
)
def cuts_recall_times_cases(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    found = y_pred[y_true == rare_label] == rare_label
    return int(found.mean() * len(found)) if len(found) else 0


@KNOWN.right
def with_a_loop(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return sum(1 for i in range(len(y_true)) if y_true[i] == y_pred[i] == rare_label)


@KNOWN.right
def with_a_confusion_matrix(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return confusion_matrix(y_true == rare_label, y_pred == rare_label, labels=[False, True])[1, 1]
