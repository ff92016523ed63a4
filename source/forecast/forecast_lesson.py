"""Daily weather in Seattle, 2012 to 2015.

The records are NOAA's, and in the public domain. This copy is `seattle-weather.csv` from the
package `vega_datasets` 0.9.0, without its `weather` column.
"""

from pathlib import Path

import pandas as pd


def seattle_days() -> pd.DataFrame:
    """A row for each date: precipitation (mm), temp_max and temp_min (°C), and wind (m/s)."""
    path = Path(__file__).with_name("seattle-weather.csv")
    return pd.read_csv(path, index_col="date", parse_dates=True, date_format="%Y/%m/%d")
