from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from autograder.checks import exercise
from solutions.forecast.samples import dates
from solutions.forecast.tomorrow import next_day

HINTS = [
    "Start from `days.copy()`. The months are in `days.index.month`.",
    "Call `next_day` before you drop any row: an incomplete day can still be someone's tomorrow.",
    "`NaN > 0` is False. Keep tomorrow's rain as a number until after `dropna()`.",
]


@exercise("Build the table", points=6, hints=HINTS, keeps_arguments=True)
def make_table(days: pd.DataFrame) -> pd.DataFrame:
    """The complete rows, with new columns `wet`, `month`, `max_tomorrow` and `wet_tomorrow`."""
    table = days.copy()
    table["wet"] = days["precipitation"] > 0
    table["month"] = days.index.month
    table["max_tomorrow"] = next_day(days["temp_max"])
    table["rain_tomorrow"] = next_day(days["precipitation"])
    table = table.dropna().copy()
    table["wet_tomorrow"] = table["rain_tomorrow"] > 0
    return table.drop(columns="rain_tomorrow")


def weather(rows: dict[str, Sequence[float]]) -> pd.DataFrame:
    columns = ["precipitation", "temp_max", "temp_min", "wind"]
    return pd.DataFrame(list(rows.values()), dates(*rows), columns, dtype=float)


DRY, DAMP, STORMY = [0, 12, 5, 2], [0.3, 10, 6, 3], [18, 7, 4, 8]
NO_RAIN_GAUGE, NO_HIGH, NO_WIND = [np.nan, 9, 3, 1], [2, np.nan, 1, 4], [0, 14, 8, np.nan]

UNKNOWN = "missing measurements"
SCATTERED = "missing or unsorted days"
make_table.example(weather({"03-30": DRY, "03-31": STORMY, "04-01": DRY}))
make_table.example(
    weather({"03-01": DRY, "03-02": DAMP, "03-03": NO_RAIN_GAUGE}),
    advice="Nobody knows whether 3 March was wet, so 2 March has to go too.",
    edge_case=UNKNOWN,
)
make_table.example(
    weather({"04-06": DRY, "04-02": STORMY, "04-05": DAMP, "04-01": DRY}),
    advice="Days may be missing, and rows may be in any order.",
    edge_case=SCATTERED,
)
make_table.example(
    weather(
        {
            "04-01": DRY,
            "04-02": NO_WIND,
            "04-03": DAMP,
            "04-04": [1, 11, np.nan, 2],
            "04-05": STORMY,
            "04-06": NO_HIGH,
            "04-07": DRY,
            "04-08": NO_RAIN_GAUGE,
        }
    ),
    advice="All of today's measurements must be known, but tomorrow's wind and low need not be.",
    edge_case=UNKNOWN,
)
make_table.case(weather({"2019-12-31": DAMP, "01-01": DRY}))
make_table.case(
    weather({"05-01": DRY, "05-02": DAMP, "05-04": STORMY, "05-05": DRY}), edge_case=SCATTERED
)
make_table.case(weather({"07-03": DAMP, "07-01": STORMY, "07-02": DRY}), edge_case=SCATTERED)
make_table.case(
    weather({"09-01": STORMY, "09-02": DRY, "09-03": NO_RAIN_GAUGE, "09-04": DAMP}),
    edge_case=UNKNOWN,
)
make_table.case(
    weather({"10-01": DAMP, "10-02": NO_WIND, "10-03": STORMY, "10-04": NO_HIGH}), edge_case=UNKNOWN
)


@make_table.mistake
def unknown_taken_as_dry(days: pd.DataFrame) -> Any:
    """Unknown rain became a dry day, as it does in `NaN > 0`. Drop those rows before comparing."""
    table = days.copy()
    table["wet"] = days["precipitation"] > 0
    table["month"] = days.index.month
    table["max_tomorrow"] = next_day(days["temp_max"])
    table["rain_tomorrow"] = next_day(days["precipitation"]) > 0
    table = table.dropna().copy()
    table["wet_tomorrow"] = table["rain_tomorrow"] > 0
    return table.drop(columns="rain_tomorrow")


@make_table.mistake
def next_row(days: pd.DataFrame) -> Any:
    """The next row is not always the next day. Use `next_day` for both targets."""
    table = days.copy()
    table["wet"] = days["precipitation"] > 0
    table["month"] = days.index.month
    table["max_tomorrow"] = days["temp_max"].shift(-1)
    table["rain_tomorrow"] = days["precipitation"].shift(-1)
    table = table.dropna().copy()
    table["wet_tomorrow"] = table["rain_tomorrow"] > 0
    return table.drop(columns="rain_tomorrow")


@make_table.mistake
def dropped_too_early(days: pd.DataFrame) -> Any:
    """A day with no wind reading can still be a tomorrow. Look tomorrow up before you drop rows."""
    days = days.dropna()
    table = days.copy()
    table["wet"] = days["precipitation"] > 0
    table["month"] = days.index.month
    table["max_tomorrow"] = next_day(days["temp_max"])
    table["rain_tomorrow"] = next_day(days["precipitation"])
    table = table.dropna().copy()
    table["wet_tomorrow"] = table["rain_tomorrow"] > 0
    return table.drop(columns="rain_tomorrow")


make_table.mistake(
    "incomplete-rows-kept",
    "Rows with an unknown measurement or target are still there. `dropna` gives a new table "
    "without them, and it is that new table that you need to keep.",
    {".dropna()": ""},
)


@make_table.right
def row_by_row(days: pd.DataFrame) -> pd.DataFrame:
    rows = {}
    for date, today in days.dropna().sort_index().iterrows():
        after = days.reindex([date + pd.Timedelta(days=1)]).iloc[0]
        if after[["precipitation", "temp_max"]].notna().all():
            rows[date] = {
                "month": date.month,
                "wet": int(today["precipitation"] > 0),
                "wet_tomorrow": int(after["precipitation"] > 0),
                "max_tomorrow": after["temp_max"],
                **today,
            }
    return pd.DataFrame.from_dict(rows, orient="index")


@make_table.right
def with_a_join(days: pd.DataFrame) -> pd.DataFrame:
    after = days[["temp_max", "precipitation"]].dropna()
    targets = pd.DataFrame(
        {"max_tomorrow": after["temp_max"], "wet_tomorrow": after["precipitation"].gt(0)}
    )
    targets.index = targets.index - pd.Timedelta(days=1)
    table = days.dropna().join(targets, how="inner")
    return table.assign(month=table.index.month, wet=table["precipitation"].gt(0))
