"""One assignment of unrelated exercises serves the tests of leaks, typed results and causes."""

import io

import numpy as np
import pandas as pd
import pytest

from autograder.grading.startup import open_grader
from tests.authoring.cells.support import synced_wine

IMPORTS = """import numpy as np
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split as cut
from sklearn.neighbors import KNeighborsClassifier as K
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler as S
"""
# The classes of `even_test` are even, so that no other values move a baseline, whatever is drawn.
DATA = """walk = pd.read_csv("walk.csv")
P, side = walk[["a", "b"]].to_numpy(), walk["side"].to_numpy()

from sklearn.datasets import load_wine
X, y = load_wine(return_X_y=True)
y = pd.Series(y)
A, B = X[::2], X[1::2]
y_train, y_test = cut(y, test_size=0.4, stratify=y, random_state=0)

even_train = pd.Series([0, 1, 1, 1, 2] * 8)
even_test = pd.Series(np.resize(np.unique(even_train), 45))
counts, size = even_test.value_counts(), len(even_test)
even_test.to_csv("test.csv")

table = pd.read_csv("birds.csv")
kinds = table["kind"]
only_q = pd.read_csv("q.csv")"""
EXERCISES = """from autograder.checks import exercise

@exercise("Split", points=2, id="split").cell
def split(X, y):
    seen, unseen = cut(X, test_size=0.3, stratify=y, random_state=7)
    return seen, unseen

@exercise("Mode", points=2, id="mode").cell(held_out=["y_test"])
def mode(y_train):
    usual = y_train.mode()[0]
    return usual

@exercise("Scalers", points=2, id="scalers").cell(held_out=["B"])
def scale(A, B):
    scalers = dict(low=MinMaxScaler().fit(A))
    return scalers

@exercise("Folds", points=2, id="folds").cell
def folds(P, side):
    scores = cross_val_score(make_pipeline(S(), K(1)), P, side, cv=2)
    count = len(scores)
    return scores, count

@exercise("Wine folds", points=2, id="wine_folds").cell
def wine_folds(X, y):
    marks = cross_val_score(make_pipeline(S(), K(5)), X, y, cv=2)
    rounds = len(marks)
    return marks, rounds

@exercise("Baseline", points=4, id="baseline").cell
def baseline(even_train, even_test):
    majority = even_train.mode()[0]
    chance = (even_test == majority).mean()
    length = len(even_test)
    blank = np.zeros(len(even_test))
    return majority, chance, length, blank

@exercise("Birds", points=4, id="birds").cell
def birds(table, kinds):
    commonest = kinds.mode()[0]
    share = (kinds == commonest).mean()
    named = table["name"].nunique()
    latest = int(table["day"].str[5:7].mode()[0])
    return commonest, share, named, latest
"""


def data_files():
    rows = [(f"n{n}", n / 7, "pqq"[n % 3], f"2020-0{'443'[n % 3]}-01") for n in range(30)]
    birds = pd.DataFrame(rows, columns=["name", "a", "kind", "day"])
    steps = np.random.default_rng(0).normal(size=(60, 2))
    walk = pd.DataFrame(steps.cumsum(axis=0) / 50, columns=["a", "b"])
    walk["side"] = np.arange(60) % 2
    walk["a"] += walk["side"] / 2
    by_kind = birds[["a"]].groupby(birds["kind"])
    arrays = io.BytesIO()
    np.savez(arrays, kind=list(birds["kind"]))
    return {
        "birds.csv": birds.to_csv(index=False).encode(),
        **{f"{kind}.csv": rows.to_csv(index=False).encode() for kind, rows in by_kind},
        "birds.json": birds.to_json(orient="records").encode(),
        "birds.npz": arrays.getvalue(),
        "walk.csv": walk.to_csv(index=False).encode(),
    }


@pytest.fixture(scope="session")
def assorted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assorted")
    course = synced_wine(folder, IMPORTS + EXERCISES, IMPORTS + DATA, data_files())
    with open_grader(course, "wine") as grader:
        yield grader
