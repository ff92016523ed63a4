import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit, train_test_split

from autograder.checks import exercise

HINTS = [
    "`train_test_split(X, y, ...)` returns four things: both parts of `X`, then both parts of `y`.",
    "It needs three keywords. `stratify` takes the labels whose shares it should keep.",
]


@exercise("Set the test birds aside", points=3, hints=HINTS).cell
def split(X: pd.DataFrame, y: pd.Series) -> tuple:
    """Keep 30% of the birds for testing, stratified by species, with the seed 1."""
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=1
    )
    return X_train, X_test, y_train, y_test


split.mistake(
    "unstratified",
    "The shares of the species in the two parts are left to chance. Stratify the split.",
    {"stratify=y, ": ""},
)
split.mistake(
    "other-seed",
    "The sizes and shares are right, but these birds come from another shuffle. The seed is 1.",
    {"random_state=1": "random_state=42"},
)
split.mistake(
    "quarter-held-out", "A quarter of the birds are set aside, not 30%.", {"test_size=0.3, ": ""}
)
split.mistake(
    "most-held-out", "The larger part is for training, and 30% are for testing.", {"0.3": "0.7"}
)


@split.right
def by_positions(X: pd.DataFrame, y: pd.Series) -> tuple:
    train, test = next(StratifiedShuffleSplit(1, test_size=0.3, random_state=1).split(X, y))
    return X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]


@split.right
def labels_looked_up(X: pd.DataFrame, y: pd.Series) -> tuple:
    X_train, X_test = train_test_split(X, test_size=0.3, stratify=y, random_state=1)
    return X_train, X_test, y.loc[X_train.index], y.loc[X_test.index]
