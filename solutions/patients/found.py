"""How many of the rare cases a set of predictions finds."""

from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from autograder.checks import exercise
from solutions.patients.data import MALIGNANT, Labels, X_test, X_train, y_test, y_train
from solutions.patients.rule import fit_rule


@exercise(
    "Count the cases found",
    points=4,
    keeps_arguments=True,
    hints=[
        "Two things must be true of a patient who counts. One is about `y_true`, one about "
        "`y_pred`.",
        "`y_true == rare_label` is an array of True and False. `&` joins two such arrays (put each "
        "in brackets), and a sum counts the Trues.",
    ],
)
def cases_found(y_true: Labels, y_pred: Labels, rare_label: Any) -> int:
    """Return how many of the patients with `rare_label` were predicted to have it."""
    has_it = np.asarray(y_true) == rare_label
    flagged = np.asarray(y_pred) == rare_label
    return np.sum(has_it & flagged)


ONE_LABEL = "an array with only one label"
TEXT = "text labels"
cases_found.example(
    [0, 0, 0, 1, 1, 1, 1, 1],
    [0, 1, 0, 0, 1, 1, 0, 1],
    0,
    advice="A false alarm is not a case found.",
)
cases_found.example(
    ["ok", "flu"] * 2,
    ["ok", "flu", "ok", "ok"],
    "flu",
    advice="The rare label can be anything.",
    edge_case=TEXT,
)
cases_found.example(
    [5, -2, 9, -2, 5, 9, -2, 5],
    [5, -2, -2, 9, 9, 9, -2, 5],
    -2,
    advice="There can be any number of classes.",
)
cases_found.example(
    [6] * 8,
    [6, 4] * 4,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.example(
    [6, 4] * 4,
    [6] * 8,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.example(
    [6] * 8,
    [6] * 8,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.example(
    [4] * 8,
    [6, 4] * 4,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.example(
    [6, 4] * 4,
    [4] * 8,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.example(
    [4] * 8,
    [4] * 8,
    4,
    advice="Either array may lack the rare label, or hold nothing else.",
    edge_case=ONE_LABEL,
)
cases_found.case([0, 0, 0, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 1, 1, 1], 0)
cases_found.case([1, 0, 1, 1, 0, 1, 1, 1, 1], [1] * 9, 0, edge_case=ONE_LABEL)
cases_found.case([0, 1, 0, 0, 1, 0, 0, 0, 0], [0, 1, 1, 1, 0, 0, 0, 0, 0], 1)
cases_found.case([7, 2, 2, 7, 5, 5, 7, 2, 2, 2], [7, 7, 2, 5, 5, 2, 7, 2, 2, 5], 7)
cases_found.case(
    ["well", "ill", "well", "ill", "well", "well", "ill", "well"],
    ["ill"] * 2 + ["well"] * 6,
    "ill",
    edge_case=TEXT,
)
# Label 0 is only predicted, and sorts before the rare label.
cases_found.case([1, 2, 2, 1, 1, 1, 1, 1], [0, 2, 2, 1, 1, 1, 2, 1], 2)
# The rare label is in neither array, is only predicted, and is all that there is.
cases_found.case([1] * 8, [1] * 8, 0, edge_case=ONE_LABEL)
cases_found.case([1] * 8, [0, 1, 1, 0, 1, 1, 1, 1], 0, edge_case=ONE_LABEL)
cases_found.case([3] * 8, [3] * 8, 3, edge_case=ONE_LABEL)
cases_found.case([-1, 1, 1, -1, 0, 1, 1, 1], [-1, 1, 1, 1, 0, 1, -1, 1], -1)
# One label is a part of another.
cases_found.case(["ill", "chill"] * 4, ["ill"] * 3 + ["chill"] * 5, "ill", edge_case=TEXT)
# 49 * (1 / 49) is slightly less than 1.
cases_found.case([0] * 49 + [1] * 49, [0] + [1] * 97, 0, label="49 cases with one found")
ANSWERS = fit_rule(X_train, y_train).predict(X_test)
cases_found.case(y_test, ANSWERS, MALIGNANT, label="the rule's answers for the test biopsies")


@cases_found.mistake
def every_alarm_counted(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You count every alarm, the false ones too. A case is found only if the patient really has the
    rare label."""
    return np.sum(np.asarray(y_pred) == rare_label)


@cases_found.mistake
def every_case_counted(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You count all the rare cases, the missed ones too. The prediction has to name the rare label
    as well."""
    return np.sum(np.asarray(y_true) == rare_label)


@cases_found.mistake
def every_right_answer_counted(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You count right answers of every class. Clearing a healthy patient is right, but it finds no
    case."""
    return np.sum(y_true == y_pred)


@cases_found.mistake
def label_1_as_malignant(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You always look for label 1, which in the biopsies means benign. Let `rare_label` say which
    label to look for."""
    return np.sum((y_true == 1) & (y_pred == 1))


@cases_found.mistake
def rare_label_fixed_at_0(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You always look for label 0. That suits the biopsies, but other data name their rare class
    differently: use `rare_label`."""
    return np.sum((y_true == 0) & (y_pred == 0))


@cases_found.mistake
def share_for_count(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """That is the share of the rare cases found, their recall. Here we want the number of
    people."""
    has_it = np.asarray(y_true) == rare_label
    flagged = np.asarray(y_pred) == rare_label
    return np.mean(flagged[has_it])


@cases_found.mistake
def lesson_number_as_constant(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """You return the lab's count whatever the arguments are. Work it out from them."""
    return 59


@cases_found.mistake
def count_rebuilt_from_recall(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    """Your count is sometimes one too low, as when a share is turned back into a whole number: a
    computer makes 49 * (1 / 49) slightly less than 1. Count the cases directly."""
    found = y_pred[y_true == rare_label] == rare_label
    return int(found.mean() * len(found)) if len(found) else 0


@cases_found.right
def with_a_loop(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return sum(1 for i in range(len(y_true)) if y_true[i] == y_pred[i] == rare_label)


@cases_found.right
def with_a_confusion_matrix(y_true: Labels, y_pred: Labels, rare_label: Any) -> Any:
    return confusion_matrix(y_true == rare_label, y_pred == rare_label, labels=[False, True])[1, 1]
