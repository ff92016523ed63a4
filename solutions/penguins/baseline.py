import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from autograder.checks import exercise
from autograder.student import expect_share

HINTS = [
    "`y_train.value_counts()` counts each species, and `.idxmax()` names the largest count.",
    "Comparing `y_test` with one name gives a mask. The mean of a mask is a share.",
]


@exercise("Set the bar", points=3, hints=HINTS).cell(held_out=["y_test"])
def baseline(y_train: pd.Series, y_test: pd.Series) -> tuple:
    """Find the commonest training species, and the test accuracy of always naming it."""
    commonest = y_train.value_counts().idxmax()
    baseline_accuracy = (y_test == commonest).mean()
    return commonest, baseline_accuracy


baseline.mistake(
    "scored-on-training",
    "That is the species' share of the training birds. Score the rule on the test birds.",
    {"(y_test ==": "(y_train =="},
)
baseline.mistake(
    "earlier-names-too",
    "Species that come earlier in the alphabet are counted as right too. Count only equal names.",
    {"y_test ==": "y_test <="},
)
baseline.mistake(
    "count-for-share",
    "That is how many test birds the rule gets right. What share of them is it?",
    {".mean()": ".sum()"},
)
baseline.mistake("rarest", "That is the rarest species, not the commonest.", {"idxmax": "idxmin"})


@baseline.right
def by_counting(y_train: pd.Series, y_test: pd.Series) -> tuple:
    names, counts = np.unique(y_train, return_counts=True)
    commonest = names[counts.argmax()]
    return commonest, list(y_test).count(commonest) / len(y_test)


@baseline.right
def with_a_dummy(
    X_train: pd.DataFrame, y_train: pd.Series, X_test: pd.DataFrame, y_test: pd.Series
) -> tuple:
    dummy = DummyClassifier().fit(X_train, y_train)
    return dummy.predict(X_train)[0], dummy.score(X_test, y_test)


@baseline.self_check
def baseline_accuracy_is_a_share(baseline_accuracy: float) -> None:
    expect_share(baseline_accuracy, "baseline_accuracy")
