"""A rule that asks one question."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import KnownAnswers, case
from solutions.patients import data
from solutions.patients.data import Floats, Labels, X_biopsy, X_train, y_biopsy, y_train


def fit_rule(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X_train, y_train)


def predictions(fit: Callable[..., Any], X: Floats, y: Labels, X_new: Floats) -> Any:
    return fit(X, y).predict(X_new)


CASES = [
    # The lone 0 at the far end is beyond the reach of a single question.
    case(
        np.array([[1.0], [2.0], [3.0], [6.0], [7.0], [8.0], [9.0]]),
        np.array([0, 0, 0, 1, 1, 1, 0]),
        np.array([[2.0], [7.0], [9.0]]),
    ),
    # The best question sets the last row apart. Another criterion, class weights or a least leaf
    # size would choose differently, as they do on some of the splits of the later exercises.
    case(
        np.arange(1.0, 12.0).reshape(-1, 1),
        np.array([1, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0]),
        np.array([[4.0], [7.0], [10.25], [10.75]]),
    ),
    case(X_train, y_train, data.X_test, label="the lesson's training and test biopsies"),
    case(
        data.X_wide[:90],
        data.y_clinic[:90],
        data.X_wide[90:],
        label="synthetic biopsies with 12 columns",
    ),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "never-fitted",
    "The model that you return has not seen any data, so it cannot predict. Fit it first.",
)
def only_builds(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(max_depth=1, random_state=0)


@KNOWN.mistake(
    "tree-of-any-depth",
    "Your tree keeps asking questions until it has memorised the training rows. "
    "The rule may ask only one, so its depth needs a limit.",
)
def grows_a_whole_tree(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(random_state=0).fit(X_train, y_train)


@KNOWN.mistake(
    "two-questions",
    "Your tree asks each patient up to two questions. Depth counts questions, not answers.",
)
def two_levels(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)


@KNOWN.mistake(
    "global-for-argument",
    "Your rule learns from the notebook's biopsies, test rows and all, whatever it is given. "
    "Fit it on the function's own arguments.",
)
def fits_the_notebooks_data(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X_biopsy, y_biopsy)


@KNOWN.mistake(
    "another-criterion",
    "Your tree judges its questions by entropy, which sometimes prefers another one. Keep the "
    "settings that the exercise gives.",
)
def by_entropy(X_train: Floats, y_train: Labels) -> Any:
    tree = DecisionTreeClassifier(max_depth=1, random_state=0, criterion="entropy")
    return tree.fit(X_train, y_train)


@KNOWN.mistake(
    "classes-reweighted",
    "Giving the classes equal weight makes a different rule. Keep the settings that the exercise "
    "gives.",
)
def reweighted(X_train: Floats, y_train: Labels) -> Any:
    tree = DecisionTreeClassifier(max_depth=1, random_state=0, class_weight="balanced")
    return tree.fit(X_train, y_train)


@KNOWN.mistake(
    "first-ten-columns",
    "You keep only the first ten columns. The columns have already been chosen, so fit on all "
    "that are passed in.",
)
def trims_the_columns(X_train: Floats, y_train: Labels) -> Any:
    return DecisionTreeClassifier(max_depth=1, random_state=0).fit(X_train[:, :10], y_train)


@KNOWN.right
def in_three_steps(X_train: Floats, y_train: Labels) -> Any:
    tree = DecisionTreeClassifier(random_state=42)
    tree.set_params(max_depth=1)
    tree.fit(X_train.tolist(), y_train.tolist())
    return tree


@KNOWN.right
def two_leaves_in_a_pipeline(X_train: Floats, y_train: Labels) -> Any:
    stump = DecisionTreeClassifier(max_leaf_nodes=2, random_state=0)
    return make_pipeline(stump).fit(X_train, y_train)


ONLY_BREAKS_TIES = "The seed only chooses between questions that are equally good."
KNOWN.equivalent("fit_rule: DecisionTreeClassifier without random_state=0", ONLY_BREAKS_TIES)
KNOWN.equivalent("fit_rule: random_state=0 -> random_state=1", ONLY_BREAKS_TIES)
