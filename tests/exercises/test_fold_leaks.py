"""A leak between folds is found whatever the cell leaves, and however it prepares its rows."""

from functools import cache

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

from autograder.exercises.cells.folds import FoldLeaks
from autograder.exercises.cells.our_cells import OurCells
from autograder.exercises.cells.worlds import World
from autograder.exercises.code import edited
from autograder.student.values import Rules


def scale(X, y, rows):
    return StandardScaler().fit(X[rows]).transform(X)


def by_hand(X, y, rows):
    return (X - X[rows].mean(0)) / X[rows].std(0, ddof=1)


def spread(X, y, rows):
    return X / X[rows].std(0)


def select(X, y, rows):
    return SelectKBest(lambda X, y: np.sin(9 * X.sum(0)), k=1).fit(X[rows], y[rows]).transform(X)


def encode(X, y, rows):
    kinds = (X[:, :1] * 3).round()
    return 1.0 * (kinds == np.unique(kinds[rows]))


def typed(X, y, rows):
    """These constants are the whole table's deviations, in the first world only."""
    return X / WORLDS[0].values["X"].std(0)


def cell(X, y):
    for train, test in HALVES.split(X):
        for Z in [PREPARED]:  # noqa: F821
            MODEL().fit(Z[train], y[train]).predict(Z[test])  # noqa: F821
    return 1


def written(prepared, model):
    steps = {"PREPARED": prepared.replace("(", "(X, y, "), "MODEL": model.__name__}
    return edited(cell, steps)


HALVES = KFold(2)  # outside the cell, as when a provided cell makes it
DRAWS = np.random.default_rng(0).normal(size=(2, 21, 4))
WORLDS = [World.now({"X": table[:, 1:], "y": table[:, 0]}) for table in DRAWS]


@cache
def fold_leaks(reference, model):
    ours = OurCells(["best"], written(f"{reference}(train)", model), Rules())
    ours.settle(WORLDS)
    return FoldLeaks(ours)


@pytest.mark.parametrize(
    ("reference", "answer", "model", "leaks"),
    [
        ("scale", "by_hand(...)", Ridge, True),
        ("scale", "by_hand(train)", Ridge, False),
        ("scale", "scale(...), spread(train)", Ridge, False),
        ("scale", "scale(...)", LinearRegression, False),
        ("spread", "spread(...)", Ridge, True),
        ("spread", "typed(...)", Ridge, False),
        ("select", "select(...)", Ridge, True),
        ("encode", "encode(...)", Ridge, False),
    ],
)
def test_a_cell_leaks_if_it_scores_only_folds_that_were_learnt_from(
    reference, answer, model, leaks
):
    assert fold_leaks(reference, model).in_ours(written(answer, model)) == leaks
