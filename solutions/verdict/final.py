"""One measurement of the chosen model, beside its baseline."""

from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score

from autograder.checks import exercise
from solutions.verdict.data import Labels, y_val
from solutions.verdict.exact import mcnemar_p
from solutions.verdict.pairs import (
    ALL_OR_NONE,
    CASES,
    EXTREMES,
    LARGE_CASES,
    MODEL_LOSES,
    MODEL_WINS,
    SIXTY_DISPUTES,
    disagreements,
)

Report = tuple[float, float, float]
HINTS = [
    "An accuracy is the mean of a mask that is True wherever a model is right.",
    "Your `disagreements` gives the two counts that your `mcnemar_p` needs.",
]


@exercise("The final report", points=7, hints=HINTS, keeps_arguments=True)
def final_report(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Report:
    """The model's accuracy, the baseline's accuracy, and the p-value."""
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return model.mean(), baseline.mean(), p


final_report.example(*MODEL_WINS)
final_report.example(*MODEL_LOSES, advice="Report the model first, even when it loses.")
final_report.example(*SIXTY_DISPUTES, advice="There may be as many as 60 disagreements.")
for labels_and_answers in ALL_OR_NONE:
    final_report.example(*labels_and_answers, advice=EXTREMES)
# Feedback quotes a failing case, so the sealed test set is not among them.
for answers in CASES:
    final_report.case(*answers)
for label, arrays in LARGE_CASES.items():
    final_report.case(*arrays, label=label)


@final_report.right
def with_libraries(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Report:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    wins, tosses = int(np.sum(model > baseline)), int(np.sum(model != baseline))
    p = binomtest(wins, tosses).pvalue if tosses else 1
    return accuracy_score(y_true, model_pred), accuracy_score(y_true, baseline_pred), p


@final_report.right
def from_the_lead(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Report:
    wins, losses = disagreements(y_true, model_pred, baseline_pred)
    right, n = np.count_nonzero(model_pred == y_true), len(y_true)
    return right / n, (right - wins + losses) / n, mcnemar_p(wins, losses)


@final_report.mistake
def test_on_totals(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Any:
    """The test takes the images that only one model gets right, not each model's total."""
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(model.sum(), baseline.sum())
    return model.mean(), baseline.mean(), p


@final_report.mistake
def baseline_first(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Any:
    """The accuracies are swapped. Report the model, then the baseline."""
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return baseline.mean(), model.mean(), p


@final_report.mistake
def report_in_images(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Any:
    """Those are counts of right images. Report each as a share of all the images."""
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return model.sum(), baseline.sum(), p


@final_report.mistake
def better_one_first(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Any:
    """The model comes first even when it loses. Putting the better score first would be choosing on
    the test set."""
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return max(model.mean(), baseline.mean()), min(model.mean(), baseline.mean()), p


@final_report.mistake
def size_from_the_notebook(y_true: Labels, model_pred: Labels, baseline_pred: Labels) -> Report:
    """You divided by 360, the size of the notebook's `y_val`. Use the length of `y_true`."""
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return sum(model_pred == y_true) / len(y_val), sum(baseline_pred == y_true) / len(y_val), p


final_report.equivalent(
    "final_report: disagreements(y_true, model_pred, baseline_pred) -> "
    "disagreements(y_true, baseline_pred, model_pred)",
    "A two-sided test treats the two models alike.",
)
