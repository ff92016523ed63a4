from typing import Any

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from autograder.checks import exercise
from solutions.forecast.samples import made_up_table
from solutions.forecast.split import split_by_time

HINTS = [
    "`make_column_transformer` takes pairs of a transformer and a list of column names. "
    "It drops every column that you do not name.",
    'The second pair is `(OneHotEncoder(handle_unknown="ignore"), ["month"])`.',
    "Join the transformer and `clone(learner)` with `make_pipeline`, then call "
    "`fit(train, train[target])` once, on the whole pipeline.",
]
model = exercise("Fit a forecaster", points=7, hints=HINTS, keeps_arguments=True)


def test_days(table: pd.DataFrame, first_test_day: str, *_: Any) -> Any:
    return table.index >= first_test_day


@model.model(tolerance=0.001, held_out={"table": test_days})
def fit_forecaster(
    table: pd.DataFrame, first_test_day: str, target: str, learner: BaseEstimator
) -> Pipeline:
    """A Pipeline that ends in a clone of `learner`, fitted on the training rows alone."""
    train, _ = split_by_time(table, first_test_day)
    prepare = make_column_transformer(
        (StandardScaler(), ["precipitation", "temp_max", "temp_min", "wind", "wet"]),
        (OneHotEncoder(handle_unknown="ignore"), ["month"]),
    )
    return make_pipeline(prepare, clone(learner)).fit(train, train[target])


# Plain least squares predicts the same however it is scaled, so a leaky scaler needs Ridge to show.
SMALL, LARGER = made_up_table(10, seed=2).sort_index(), made_up_table(40, seed=3)
fit_forecaster.example(
    SMALL,
    "2020-04-01",
    "max_tomorrow",
    Ridge(),
    new=SMALL.tail(3),
    label="10 made-up days, with April unseen in training",
)
fit_forecaster.example(
    SMALL.iloc[::-1],
    "2020-03-15",
    "wet_tomorrow",
    Ridge(alpha=3),
    new=SMALL.tail(3),
    label="10 made-up days in reverse order, with `wet_tomorrow` as the target",
    advice="Use the `target` and the `learner` that you are given.",
)
fit_forecaster.case(
    LARGER,
    "2020-03-20",
    "max_tomorrow",
    LinearRegression(),
    new=LARGER[LARGER.index >= "2020-03-20"],
    label="40 unsorted days, with April unseen in training",
)
fit_forecaster.case(
    LARGER,
    "2020-04-10",
    "wet_tomorrow",
    Ridge(alpha=5),
    new=LARGER[LARGER.index >= "2020-04-10"],
    label="40 unsorted days, with `wet_tomorrow` as the target and Ridge as the learner",
)
fit_forecaster.case(
    LARGER,
    "2020-03-20",
    "max_tomorrow",
    Ridge(alpha=5),
    new=LARGER[LARGER.index >= "2020-03-20"],
    label="40 unsorted days, with April unseen in training and Ridge as the learner",
)


@fit_forecaster.mistake
def fitted_on_the_test_rows(
    table: pd.DataFrame, first_test_day: str, target: str, learner: BaseEstimator
) -> Any:
    """The pipeline has learnt from the test rows too. Split first, and fit on `train` alone."""
    prepare = make_column_transformer(
        (StandardScaler(), ["precipitation", "temp_max", "temp_min", "wind", "wet"]),
        (OneHotEncoder(handle_unknown="ignore"), ["month"]),
    )
    return make_pipeline(prepare, clone(learner)).fit(table, table[target])


fit_forecaster.mistake(
    "target-among-the-features",
    "Tomorrow's weather is among the features, so the model reads the answer. "
    "Keep only the six columns that are known today.",
    {'["month"]),': '["month"]), remainder="passthrough",'},
)


@fit_forecaster.mistake
def scaler_fitted_before_the_split(
    table: pd.DataFrame, first_test_day: str, target: str, learner: BaseEstimator
) -> Any:
    """The scaler has seen the test rows. Fit the whole pipeline in one call, on `train` alone."""
    train, _ = split_by_time(table, first_test_day)
    prepare = make_column_transformer(
        (StandardScaler(), ["precipitation", "temp_max", "temp_min", "wind", "wet"]),
        (OneHotEncoder(handle_unknown="ignore"), ["month"]),
    )
    return make_pipeline(
        prepare.fit(table), clone(learner).fit(prepare.transform(train), train[target])
    )


fit_forecaster.mistake(
    "wet-left-out", "`wet` is a feature too. Standardise it with the others.", {', "wet"]': "]"}
)

ANY_ORDER = "The order of the features does not change the forecast."
NUMBERS = ["precipitation", "temp_max", "temp_min", "wind", "wet"]
SCALED = f"(StandardScaler(), {NUMBERS})"
ONE_HOT = "(OneHotEncoder(handle_unknown='ignore'), ['month'])"
fit_forecaster.equivalent(
    f"fit_forecaster: make_column_transformer({SCALED}, {ONE_HOT})"
    f" -> make_column_transformer({ONE_HOT}, {SCALED})",
    ANY_ORDER,
)
for i in range(len(NUMBERS) - 1):
    swapped = [*NUMBERS[:i], NUMBERS[i + 1], NUMBERS[i], *NUMBERS[i + 2 :]]
    fit_forecaster.equivalent(f"fit_forecaster: {NUMBERS} -> {swapped}", ANY_ORDER)


@fit_forecaster.right
def with_named_steps(
    table: pd.DataFrame, first_test_day: str, target: str, learner: BaseEstimator
) -> Pipeline:
    train = table[table.index < first_test_day].sort_index()
    numbers = ["wet", "wind", "temp_min", "temp_max", "precipitation"]
    months = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = ColumnTransformer([("a", months, ["month"]), ("b", StandardScaler(), numbers)])
    pipeline = Pipeline([("prepare", prepare), ("learn", clone(learner))])
    return pipeline.fit(train[["month", *numbers]], train[target].to_numpy())


@fit_forecaster.right
def one_scaler_for_each_column(
    table: pd.DataFrame, first_test_day: str, target: str, learner: BaseEstimator
) -> Pipeline:
    train = split_by_time(table, first_test_day)[0]
    numbers = ["temp_max", "temp_min", "precipitation", "wet", "wind"]
    steps = [(name, StandardScaler(), [name]) for name in numbers]
    steps.append(("month", OneHotEncoder(handle_unknown="ignore"), ["month"]))
    pipeline = clone(make_pipeline(ColumnTransformer(steps, sparse_threshold=0), learner))
    pipeline.fit(train.drop(columns=["max_tomorrow", "wet_tomorrow"]), train[target])
    return pipeline
