"""Small made-up tables, which the cases of several exercises share."""

import numpy as np
import pandas as pd


def dates(*days: str) -> pd.DatetimeIndex:
    """Dates in 2020, a leap year, from text such as "03-01". A date may also give its own year."""
    return pd.DatetimeIndex([day if len(day) > 5 else f"2020-{day}" for day in days], name="date")


def made_up_table(rows: int, seed: int) -> pd.DataFrame:
    """A table like that of `make_table`, unsorted, with `rows` days from January to April 2020."""
    rng = np.random.default_rng(seed)
    index = rng.choice(pd.date_range("2020-01-01", "2020-04-30"), rows, replace=False)
    table = pd.DataFrame(index=pd.DatetimeIndex(index, name="date"))
    table["precipitation"] = rng.choice([0.0, 0.0, 0.0, 0.5, 4.0, 12.0], rows)
    table["temp_max"] = (3 * table.index.month + rng.normal(5, 3, rows)).round(1)
    table["temp_min"] = (table["temp_max"] - rng.uniform(2, 9, rows)).round(1)
    table["wind"] = rng.uniform(1, 7, rows).round(1)
    table["wet"] = table["precipitation"] > 0
    table["month"] = table.index.month
    table["max_tomorrow"] = (table["temp_max"] + rng.normal(0, 3, rows)).round(1)
    table["wet_tomorrow"] = rng.random(rows) < 0.3 + 0.4 * table["wet"]
    return table
