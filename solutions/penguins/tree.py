import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import exercise
from autograder.student import expect_share

HINTS = [
    "Make the model with its two settings, and then call `.fit(rows, labels)` on it.",
    "`tree.score(rows, labels)` is an accuracy. Which birds teach it, and which score it?",
]


@exercise("Grow a small tree", points=4, hints=HINTS).cell(held_out=["X_test", "y_test"])
def grow(
    X_train: pd.DataFrame, y_train: pd.Series, X_test: pd.DataFrame, y_test: pd.Series
) -> tuple:
    """Fit a tree of depth 2, with the seed 0, and find its accuracy on the test birds."""
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)
    tree_accuracy = tree.score(X_test, y_test)
    return tree, tree_accuracy


grow.mistake(
    "scored-on-training",
    "That is the accuracy on the birds that the tree learnt from. Score it on the test birds.",
    {"score(X_test, y_test)": "score(X_train, y_train)"},
)
grow.mistake(
    "too-deep", "This tree asks more than two questions about some birds.", {"max_depth=2, ": ""}
)
grow.mistake(
    "fitted-on-test",
    "The tree learnt from the very birds that score it. It should learn from the training birds.",
    {"fit(X_train, y_train)": "fit(X_test, y_test)"},
)


@grow.mistake
def fitted_on_all(X: pd.DataFrame, y: pd.Series, X_test: pd.DataFrame, y_test: pd.Series) -> tuple:
    """The tree learnt from all the birds, so it has met the test birds before their exam."""
    tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
    return tree, tree.score(X_test, y_test)


@grow.right
def from_predictions(
    X_train: pd.DataFrame, y_train: pd.Series, X_test: pd.DataFrame, y_test: pd.Series
) -> tuple:
    tree = DecisionTreeClassifier(random_state=0, max_depth=2)
    tree.fit(X_train, y_train)
    return tree, accuracy_score(y_test, tree.predict(X_test))


@grow.right
def on_arrays(
    X_train: pd.DataFrame, y_train: pd.Series, X_test: pd.DataFrame, y_test: pd.Series
) -> tuple:
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    tree.fit(np.asarray(X_train), np.asarray(y_train))
    return tree, np.mean(tree.predict(np.asarray(X_test)) == np.asarray(y_test))


@grow.self_check
def tree_accuracy_is_a_share(tree_accuracy: float) -> None:
    expect_share(tree_accuracy, "tree_accuracy")
