from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import exercise
from solutions.forecast.samples import dates

HINTS = [
    "`shift(-1)` moves values up by one row, and the next row is not always the next day.",
    'With `freq="D"`, `shift` moves the dates instead. Which way should they go?',
    "`reindex(values.index)` looks up the original dates, and gives NaN where it finds none.",
]


@exercise("Look up tomorrow", points=4, hints=HINTS, keeps_arguments=True)
def next_day(values: pd.Series) -> pd.Series:
    """A Series with the same dates, holding the value of the next calendar day, or NaN."""
    return values.shift(-1, freq="D").reindex(values.index)


GAP = "a missing day"
UNSORTED = "unsorted rows"
UNKNOWN = "missing values"
next_day.example(pd.Series([10.0, 12.0, 9.0], dates("03-01", "03-02", "03-03")))
next_day.example(
    pd.Series([10.0, 12.0, 15.0, 14.0], dates("03-01", "03-02", "03-04", "03-05")),
    advice="3 March is missing, so 2 March has no tomorrow.",
    edge_case=GAP,
)
next_day.example(
    pd.Series([7.0, np.nan, 11.0, 6.0], dates("04-01", "04-02", "04-03", "04-04")),
    advice="A value may be NaN.",
    edge_case=UNKNOWN,
)
next_day.example(
    pd.Series([9.0, 14.0, 11.0], dates("04-02", "04-03", "04-01")),
    advice="Rows may be in any order.",
    edge_case=UNSORTED,
)
next_day.case(pd.Series([3.0, 0.0], dates("01-20", "01-21")))
next_day.case(pd.Series([4.0, 7.5], dates("2019-12-31", "01-01")))
next_day.case(pd.Series([1.0, 2.0, 3.0], dates("02-27", "02-28", "03-01")), edge_case=GAP)
next_day.case(
    pd.Series([5.0, np.nan, 0.0, -2.0], dates("06-01", "06-02", "06-03", "06-04")),
    edge_case=UNKNOWN,
)
next_day.case(pd.Series([8.0, 6.0, 3.0], dates("05-03", "05-01", "05-02")), edge_case=UNSORTED)


@next_day.mistake
def next_row(values: pd.Series) -> pd.Series:
    """That is the next row. After a missing day, or in unsorted rows, it is not the next day."""
    return values.shift(-1)


@next_day.mistake
def across_a_missing_day(values: pd.Series) -> pd.Series:
    """That is the next date that has a row. When a day is missing, the day before it has no
    tomorrow."""
    return values.sort_index().shift(-1)


next_day.mistake(
    "yesterday",
    "That is yesterday's value. Look one day ahead, not one day back.",
    {"shift(-1": "shift(1"},
)


@next_day.mistake
def dates_moved(values: pd.Series) -> Any:
    """The dates have moved too. Look the original dates up in the shifted Series."""
    return values.shift(-1, freq="D")


@next_day.right
def by_looking_up(values: pd.Series) -> pd.Series:
    return pd.Series({day: values.get(day + pd.Timedelta(days=1), np.nan) for day in values.index})


@next_day.right
def on_a_full_calendar(values: pd.Series) -> pd.Series:
    return values.sort_index().asfreq("D").shift(-1).loc[values.index]
