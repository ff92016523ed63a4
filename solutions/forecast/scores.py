from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error

from autograder.checks import exercise
from solutions.forecast.samples import dates, made_up_table
from solutions.forecast.split import split_by_time
from solutions.forecast.usual import GroupMean

HINTS = [
    "Split first. Whatever is learnt comes from `train`, and every score from `test`.",
    'The forecast "the same as today" is already a column of the table. It needs no shift.',
    'One error is `(test["max_tomorrow"] - forecast).abs().mean()`.',
]


@exercise("Score the baselines", points=5, hints=HINTS, keeps_arguments=True)
def baseline_errors(table: pd.DataFrame, first_test_day: str) -> dict[str, float]:
    """A dict of three mean absolute errors on the test rows: "mean", "month" and "today"."""
    train, test = split_by_time(table, first_test_day)
    forecasts = {
        "mean": train["max_tomorrow"].mean(),
        "month": GroupMean("month").fit(train, train["max_tomorrow"]).predict(test),
        "today": test["temp_max"],
    }
    return {name: (test["max_tomorrow"] - guess).abs().mean() for name, guess in forecasts.items()}


def highs(rows: dict[str, tuple[float, float]]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows.values()), dates(*rows), ["temp_max", "max_tomorrow"], float)
    return table.assign(month=table.index.month)


baseline_errors.example(
    highs(
        {"01-30": (5, 6), "01-31": (6, 8), "02-01": (8, 13), "02-02": (13, 12), "02-03": (12, 15)}
    ),
    "2020-02-02",
)
baseline_errors.example(
    highs(
        {"03-02": (9, 14), "01-05": (4, 2), "02-20": (8, 11), "02-03": (6, 9), "01-09": (3, 5)}
    ).assign(wind=2.0),
    "2020-02-10",
    advice="These rows are unsorted, have one more column, and no training row is in March.",
)
baseline_errors.case(
    highs({"2019-06-01": (20, 24), "2019-12-01": (7, 4), "06-01": (25, 19), "06-09": (18, 27)}),
    "2020-01-01",
)
baseline_errors.case(
    made_up_table(16, seed=1)[["temp_max", "month", "max_tomorrow"]],
    "2020-03-15",
    label="16 unsorted days, with a month that is not in the training rows",
)


@baseline_errors.mistake
def months_see_the_test_rows(table: pd.DataFrame, first_test_day: str) -> Any:
    """That is a leak: the monthly means include the test rows, which lie in the future. Fit on
    `train` alone."""
    train, test = split_by_time(table, first_test_day)
    forecasts = {
        "mean": train["max_tomorrow"].mean(),
        "month": GroupMean("month").fit(table, table["max_tomorrow"]).predict(test),
        "today": test["temp_max"],
    }
    return {name: (test["max_tomorrow"] - guess).abs().mean() for name, guess in forecasts.items()}


baseline_errors.mistake(
    "mean-sees-the-test-rows",
    "That is a leak: the mean includes the test rows, which lie in the future. Take it over "
    "`train` alone.",
    {'"mean": train[': '"mean": table['},
)
baseline_errors.mistake(
    "misses-cancel",
    "Misses above and below have cancelled out. Take absolute values before the mean.",
    {".abs().mean()": ".mean()"},
)


@baseline_errors.mistake
def squared(table: pd.DataFrame, first_test_day: str) -> Any:
    """That is the mean squared error. This lesson takes the absolute value of each miss."""
    train, test = split_by_time(table, first_test_day)
    forecasts = {
        "mean": train["max_tomorrow"].mean(),
        "month": GroupMean("month").fit(train, train["max_tomorrow"]).predict(test),
        "today": test["temp_max"],
    }
    return {name: (test["max_tomorrow"] - guess).pow(2).mean() for name, guess in forecasts.items()}


@baseline_errors.mistake
def shifted_again(table: pd.DataFrame, first_test_day: str) -> Any:
    """Each row already holds today's high beside tomorrow's. Use `temp_max` without a shift."""
    train, test = split_by_time(table, first_test_day)
    forecasts = {
        "mean": train["max_tomorrow"].mean(),
        "month": GroupMean("month").fit(train, train["max_tomorrow"]).predict(test),
        "today": test["temp_max"].shift(1),
    }
    return {name: (test["max_tomorrow"] - guess).abs().mean() for name, guess in forecasts.items()}


baseline_errors.equivalent(
    "baseline_errors: test['max_tomorrow'] - guess -> guess - test['max_tomorrow']",
    "The absolute value drops the sign.",
)


@baseline_errors.right
def with_masks(table: pd.DataFrame, first_test_day: str) -> dict[str, float]:
    past = table.loc[table.index < first_test_day]
    future = table.drop(past.index)
    mean = np.mean(past["max_tomorrow"])
    by_month = past.groupby("month")["max_tomorrow"].mean()
    actual = future["max_tomorrow"].to_numpy()
    return {
        "today": np.mean(np.abs(actual - future["temp_max"].to_numpy())),
        "month": np.mean(np.abs(actual - [by_month.get(month, mean) for month in future["month"]])),
        "mean": np.mean(np.abs(actual - mean)),
    }


@baseline_errors.right
def with_scikit_learn(table: pd.DataFrame, first_test_day: str) -> dict[str, float]:
    train, test = split_by_time(table, first_test_day)
    usual, actual = GroupMean().fit(train[["month"]], train["max_tomorrow"]), test["max_tomorrow"]
    return {
        "mean": mean_absolute_error(actual, [usual.overall_] * len(test)),
        "month": mean_absolute_error(actual, usual.predict(test[["month"]])),
        "today": mean_absolute_error(actual, test["temp_max"]),
    }
