"""A rule that asks one question."""

from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import exercise
from solutions.patients import data
from solutions.patients.data import Floats, Labels, X_biopsy, X_wide, y_biopsy, y_clinic

rule = exercise(
    "A rule with one question",
    points=3,
    keeps_arguments=True,
    hints=[
        "A scikit-learn model is used in two steps: build it with its settings, then fit it.",
        "The prompt gives the call that builds it. Its `fit` method takes the measurements and "
        "then the labels. Return the model itself, not its predictions.",
    ],
)


@rule.model
def fit_rule(X_train: Floats, y_train: Labels) -> Any:
    """Return a one-question decision tree, fitted on the given data."""
    rule = DecisionTreeClassifier(max_depth=1, random_state=0)
    return rule.fit(X_train, y_train)


def column(*sizes: float) -> Floats:
    return np.array(sizes, dtype=float).reshape(-1, 1)


fit_rule.example(
    column(1, 2, 3, 4, 7, 8, 9, 10),
    [0, 1, 1, 1, 0, 0, 0, 0],
    new=column(1, 3, 9),
    advice="One question cannot single out size 1 as well.",
)
fit_rule.example(
    np.c_[np.zeros((4, 11)), [8, 1, 9, 2]],
    [0, 1, 0, 1],
    new=np.c_[np.zeros((2, 11)), [1, 9]],
    advice="Fit on all the columns. Here only the twelfth is useful.",
)
# The lone 0 at the far end is beyond the reach of a single question.
fit_rule.case(column(1, 2, 3, 6, 7, 8, 9), [0, 0, 0, 1, 1, 1, 0], new=column(2, 7, 9))
# The best question sets the last row apart. Another criterion, class weights or a least leaf
# size would choose differently, as they do on some of the splits of the later exercises.
fit_rule.case(
    column(*range(1, 12)), [1, 1, 1, 1, 0, 1, 1, 0, 1, 1, 0], new=column(4, 7, 10.25, 10.75)
)
fit_rule.case(
    data.X_train, data.y_train, new=data.X_test, label="the lesson's training and test biopsies"
)
fit_rule.case(
    X_wide[:90], y_clinic[:90], new=X_wide[90:], label="synthetic biopsies with 12 columns"
)


@fit_rule.mistake
def never_fitted(X_train: Floats, y_train: Labels) -> Any:
    """The model that you return has not seen any data, so it cannot predict. Fit it first."""
    return DecisionTreeClassifier(max_depth=1, random_state=0)


fit_rule.mistake(
    "tree-of-any-depth",
    "Your tree keeps asking questions until it has memorised the training rows. The rule may ask "
    "only one, so its depth needs a limit.",
    {"max_depth=1, ": ""},
)
fit_rule.mistake(
    "two-questions",
    "Your tree asks each patient up to two questions. Depth counts questions, not answers.",
    {"max_depth=1": "max_depth=2"},
)


@fit_rule.mistake
def global_for_argument(X_train: Floats, y_train: Labels) -> Any:
    """Your rule learns from the notebook's biopsies, test rows and all, whatever it is given. Fit
    it on the function's own arguments."""
    return fit_rule(X_biopsy, y_biopsy)


fit_rule.mistake(
    "another-criterion",
    "Your tree judges its questions by entropy, which sometimes prefers another one. Keep the "
    "settings that the exercise gives.",
    {"max_depth=1": "max_depth=1, criterion='entropy'"},
)
fit_rule.mistake(
    "classes-reweighted",
    "Giving the classes equal weight makes a different rule. Keep the settings that the exercise "
    "gives.",
    {"max_depth=1": "max_depth=1, class_weight='balanced'"},
)
fit_rule.mistake(
    "first-ten-columns",
    "You keep only the first ten columns. The columns have already been chosen, so fit on all that "
    "are passed in.",
    {"fit(X_train": "fit(X_train[:, :10]"},
)


@fit_rule.right
def in_three_steps(X_train: Floats, y_train: Labels) -> Any:
    tree = DecisionTreeClassifier(random_state=42)
    tree.set_params(max_depth=1)
    tree.fit(X_train.tolist(), y_train.tolist())
    return tree


@fit_rule.right
def two_leaves_in_a_pipeline(X_train: Floats, y_train: Labels) -> Any:
    stump = DecisionTreeClassifier(max_leaf_nodes=2, random_state=0)
    return make_pipeline(stump).fit(X_train, y_train)


ONLY_BREAKS_TIES = "The seed only chooses between questions that are equally good."
fit_rule.equivalent("fit_rule: DecisionTreeClassifier without random_state=0", ONLY_BREAKS_TIES)
fit_rule.equivalent("fit_rule: random_state=0 -> random_state=1", ONLY_BREAKS_TIES)
