"""One measurement of the chosen model, beside its baseline."""

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score

from autograder.checks import KnownAnswers
from solutions.verdict.data import Labels, y_val
from solutions.verdict.exact import mcnemar_p
from solutions.verdict.pairs import CASES as PAIRS_CASES
from solutions.verdict.pairs import disagreements


def final_report(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = np.asarray(model_pred) == y_true, np.asarray(baseline_pred) == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return float(model.mean()), float(baseline.mean()), p


# Feedback quotes a failing case, so the sealed test set is not among them.
CASES = PAIRS_CASES
KNOWN = KnownAnswers()


@KNOWN.right
def with_libraries(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    wins, tosses = int(np.sum(model > baseline)), int(np.sum(model != baseline))
    p = binomtest(wins, tosses).pvalue if tosses else 1
    return accuracy_score(y_true, model_pred), accuracy_score(y_true, baseline_pred), p


@KNOWN.right
def from_the_lead(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    wins, losses = disagreements(y_true, model_pred, baseline_pred)
    right, n = np.count_nonzero(model_pred == y_true), len(y_true)
    return right / n, (right - wins + losses) / n, mcnemar_p(wins, losses)


@KNOWN.mistake(
    "test-on-totals",
    "The test takes the images that only one model gets right, not each model's total.",
)
def test_on_totals(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    return model.mean(), baseline.mean(), mcnemar_p(int(model.sum()), int(baseline.sum()))


@KNOWN.mistake("baseline-first", "The accuracies are swapped. Report the model, then the baseline.")
def baseline_first(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return baseline.mean(), model.mean(), p


@KNOWN.mistake(
    "report-in-images",
    "Those are counts of right images. Report each as a share of all the images.",
)
def report_in_images(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return model.sum(), baseline.sum(), p


@KNOWN.mistake(
    "better-one-first",
    "The model comes first even when it loses. Putting the better score first would be choosing "
    "on the test set.",
)
def better_one_first(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return max(model.mean(), baseline.mean()), min(model.mean(), baseline.mean()), p


@KNOWN.mistake(
    "size-from-the-notebook",
    "You divided by 360, the size of the notebook's `y_val`. Use the length of `y_true`.",
)
def size_from_the_notebook(
    y_true: Labels, model_pred: Labels, baseline_pred: Labels
) -> tuple[float, float, float]:
    model, baseline = model_pred == y_true, baseline_pred == y_true
    p = mcnemar_p(*disagreements(y_true, model_pred, baseline_pred))
    return model.sum() / len(y_val), baseline.sum() / len(y_val), p


KNOWN.equivalent(
    "final_report: disagreements(y_true, model_pred, baseline_pred) -> "
    "disagreements(y_true, baseline_pred, model_pred)",
    "A two-sided test treats the two models alike.",
)
