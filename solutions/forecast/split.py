import numpy as np
import pandas as pd

from autograder.checks import exercise
from solutions.forecast.samples import dates

HINTS = [
    'Dates can be compared with text: try `table.index < "2015-01-01"`.',
    "That comparison is a mask, which picks rows. `~mask` picks all the others.",
]


@exercise("Split by time", points=3, hints=HINTS, keeps_arguments=True)
def split_by_time(table: pd.DataFrame, first_test_day: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`train, test`: the rows before `first_test_day`, and the rows from that day on."""
    earlier = table.index < first_test_day
    return table[earlier], table[~earlier]


def highs(*days: str) -> pd.DataFrame:
    return pd.DataFrame({"temp_max": 10.0 + np.arange(len(days))}, dates(*days))


UNSORTED = "unsorted rows"
split_by_time.example(highs("03-01", "03-02", "03-03"), "2020-03-03")
split_by_time.example(
    highs("03-05", "03-01", "03-02"),
    "2020-03-04",
    advice="Go by the dates, not by the positions.",
    edge_case=UNSORTED,
)
split_by_time.example(
    highs("04-02", "04-03", "04-01").assign(wind=[3.0, np.nan, 1.0]),
    "2020-04-02",
    advice="Keep every row and every column.",
    edge_case=UNSORTED,
)
split_by_time.case(highs("2019-12-31", "01-01"), "2020-01-01")
split_by_time.case(highs("06-01", "06-02", "06-04", "06-05"), "2020-06-03")
split_by_time.case(highs("08-09", "08-01", "08-07", "08-02"), "2020-08-07", edge_case=UNSORTED)


@split_by_time.mistake
def day_in_both(table: pd.DataFrame, first_test_day: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first test day is in both parts. It belongs to the test rows alone."""
    table = table.sort_index()
    return table.loc[:first_test_day], table.loc[first_test_day:]


split_by_time.mistake(
    "first-test-day-trains", "The first test day belongs to the test rows.", {" < ": " <= "}
)


@split_by_time.right
def sorted_and_cut(table: pd.DataFrame, first_test_day: str) -> list[pd.DataFrame]:
    table = table.sort_index()
    cut = table.index.searchsorted(pd.Timestamp(first_test_day))
    return [table.iloc[:cut], table.iloc[cut:]]


@split_by_time.right
def by_dropping(table: pd.DataFrame, first_test_day: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    test = table.sort_index().loc[first_test_day:]
    return table.drop(test.index), test
