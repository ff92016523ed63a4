# mypy does not see the methods that a decorator adds to a class, such as `GroupMean.case`.
# mypy: disable-error-code="attr-defined"
from typing import Self

import numpy as np
import pandas as pd

from autograder.checks import exercise
from solutions.forecast.samples import dates

HINTS = [
    "`y.groupby(X[self.column])` sorts the targets into groups. Their `mean()` skips NaN.",
    "`X[self.column].map(self.means_)` looks up each row's group, and gives NaN for a new one.",
    "`fillna` replaces NaN with a value of your choice.",
]


@exercise("A baseline of your own", points=6, hints=HINTS, keeps_arguments=True)
class GroupMean:
    """Predicts the mean training target of the rows that have the same value in `column`.

    `fit` sets `means_`, a Series with each group's mean target, labelled by group,
    and `overall_`, a number: the mean of all the targets.
    """

    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.means_ = y.groupby(X[self.column]).mean()
        self.overall_ = y.mean()
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X[self.column].map(self.means_).fillna(self.overall_).to_numpy()


def rows(*days: str) -> pd.DataFrame:
    return pd.DataFrame({"month": dates(*days).month}, dates(*days))


WINTER = rows("01-10", "01-11", "02-10")
UNSORTED = rows("07-04", "03-01", "07-01", "03-09", "07-02", "07-20")
SKIES = pd.DataFrame({"month": [1, 1, 2, 2], "sky": ["grey", "blue", "grey", "grey"]})

UNKNOWN = "missing targets"
GroupMean.example(
    WINTER, pd.Series([6.0, 8.0, 13.0], WINTER.index), new=rows("02-20", "01-20", "03-20")
)
APRIL = rows("04-09", "05-02", "04-01", "04-05", "05-01")
GroupMean.example(
    APRIL,
    pd.Series([11.0, 16.0, np.nan, 14.0, 20.0], APRIL.index),
    new=rows("05-20", "04-20", "06-20"),
    advice="Skip a target that is NaN, and keep the order of the rows.",
    edge_case=UNKNOWN,
)
GroupMean.example(
    pd.DataFrame({"wind": ["west", "east", "west", "west"]}),
    pd.Series([True, False, False, True]),
    new=pd.DataFrame({"wind": ["west", "north", "east"]}),
    settings={"column": "wind"},
    advice="The column may hold text, and the targets may be True and False.",
)
GroupMean.case(WINTER, pd.Series([-2.0, 5.0, 9.0], WINTER.index), new=rows("01-30", "12-01"))
GroupMean.case(
    UNSORTED,
    pd.Series([20.0, 9.0, 21.0, 12.0, np.nan, 31.0], UNSORTED.index),
    new=rows("07-30", "03-30", "05-01", "07-29"),
    edge_case=UNKNOWN,
)
GroupMean.case(
    SKIES,
    pd.Series([False, False, True, True]),
    new=pd.DataFrame({"month": [2, 1, 1], "sky": ["blue", "grey", "pink"]}),
    settings={"column": "sky"},
)


@GroupMean.mistake(
    "no-forecast-for-a-new-group",
    "A group that `fit` never saw gets NaN. Answer `overall_` for it.",
)
class NoForecastForANewGroup:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.means_ = y.groupby(X[self.column]).mean()
        self.overall_ = y.mean()
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X[self.column].map(self.means_).to_numpy()


@GroupMean.mistake(
    "mean-of-the-means",
    "`overall_` is the mean of all the targets. A mean of the groups' means favours small groups.",
)
class MeanOfTheMeans:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.means_ = y.groupby(X[self.column]).mean()
        self.overall_ = self.means_.mean()
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X[self.column].map(self.means_).fillna(self.overall_).to_numpy()


@GroupMean.mistake("always-by-month", "Group by `self.column`, which is not always the month.")
class AlwaysByMonth:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.means_ = y.groupby(X["month"]).mean()
        self.overall_ = y.mean()
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X["month"].map(self.means_).fillna(self.overall_).to_numpy()


@GroupMean.mistake(
    "missing-taken-as-zero", "Skip a missing target. Counting it as 0 drags the means down."
)
class MissingTakenAsZero:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        self.means_ = y.fillna(0).groupby(X[self.column]).mean()
        self.overall_ = y.fillna(0).mean()
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return X[self.column].map(self.means_).fillna(self.overall_).to_numpy()


@GroupMean.right
class WithLoops:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        groups = X[self.column]
        self.means_ = pd.Series({group: y[groups == group].mean() for group in groups.unique()})
        self.overall_ = float(np.nanmean(y))
        return self

    def predict(self, X: pd.DataFrame) -> list[float]:
        return [self.means_.get(group, self.overall_) for group in X[self.column]]


@GroupMean.right
class WithTotals:
    def __init__(self, column: str = "month") -> None:
        self.column = column

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        both = pd.DataFrame({"group": X[self.column], "target": y.astype(float)}).dropna()
        totals = both.groupby("group")["target"].agg(["sum", "count"])
        self.means_ = totals["sum"] / totals["count"]
        self.overall_ = totals["sum"].sum() / totals["count"].sum()
        return self

    def predict(self, X: pd.DataFrame) -> pd.Series:
        found = self.means_.reindex(X[self.column], fill_value=self.overall_)
        return found.set_axis(X.index)
