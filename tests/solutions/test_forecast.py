"""The forecast references give the figures that the lesson quotes."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor

from solutions.forecast.blocks import resampled_gap
from solutions.forecast.model import fit_forecaster
from solutions.forecast.samples import dates
from solutions.forecast.scores import baseline_errors
from solutions.forecast.split import split_by_time
from solutions.forecast.table import make_table
from solutions.forecast.tomorrow import next_day
from solutions.forecast.usual import GroupMean
from tests.support import slow

LESSON = Path(__file__).parents[2] / "source" / "forecast" / "forecast_lesson.py"
NEW_YEAR = "2015-01-01"
DAYS = runpy.run_path(str(LESSON))["seattle_days"]()
TABLE = make_table(DAYS)
TRAIN, TEST = split_by_time(TABLE, NEW_YEAR)


@pytest.fixture(scope="module")
def forecast():
    linear = fit_forecaster(TABLE, NEW_YEAR, "max_tomorrow", LinearRegression())
    return pd.Series(linear.predict(TEST), TEST.index)


def test_the_data_are_four_whole_years():
    assert list(DAYS.columns) == ["precipitation", "temp_max", "temp_min", "wind"]
    assert list(DAYS.index) == list(pd.date_range("2012-01-01", "2015-12-31"))
    assert (len(DAYS), len(TRAIN), len(TEST)) == (1461, 1096, 364)
    assert round(TRAIN["wet_tomorrow"].mean(), 3) == 0.437


def test_errors_of_tomorrows_high(forecast):
    errors = baseline_errors(TABLE, NEW_YEAR)
    error = mean_absolute_error(TEST["max_tomorrow"], forecast)
    assert errors == pytest.approx({"mean": 6.03, "month": 3.26, "today": 2.24}, abs=0.005)
    assert round(error, 2) == 2.10
    assert round(1 - error / errors["mean"], 2) == 0.65
    assert round(1 - error / errors["today"], 2) == 0.06


def test_days_right_about_rain():
    shares = GroupMean("month").fit(TRAIN, TRAIN["wet_tomorrow"]).predict(TEST)
    logistic = fit_forecaster(TABLE, NEW_YEAR, "wet_tomorrow", LogisticRegression())
    calls = [False, shares > 0.5, TEST["wet"], logistic.predict(TEST)]
    assert [(TEST["wet_tomorrow"] == call).sum() for call in calls] == [220, 247, 256, 261]


def test_the_forecast_is_a_day_late(forecast):
    assert forecast.corr(TEST["temp_max"]) > 0.98 > forecast.corr(TEST["max_tomorrow"])


def test_a_shuffle_flatters_the_nearest_days():
    table = TABLE.assign(day=np.arange(len(TABLE)))

    def errors(train, test):
        nearest = KNeighborsRegressor(2).fit(train[["day"]], train["max_tomorrow"])
        guesses = nearest.predict(test[["day"]]), test["temp_max"]
        return [round(mean_absolute_error(test["max_tomorrow"], guess), 2) for guess in guesses]

    assert errors(*train_test_split(table, test_size=364, random_state=0)) == [1.95, 2.23]
    assert errors(*split_by_time(table, NEW_YEAR)) == [13.03, 2.24]


@slow
def test_the_lead_just_clears_zero_and_blocks_matter_only_against_the_month(forecast):
    actual, rng = TEST["max_tomorrow"], np.random.default_rng(0)

    def interval(rival, block):
        misses = [(actual - guess).abs().to_numpy() for guess in (rival, forecast)]
        return np.percentile([resampled_gap(*misses, block, rng) for _ in range(1000)], [2.5, 97.5])

    single, blocks = interval(TEST["temp_max"], 1), interval(TEST["temp_max"], 14)
    assert 0 < single[0] < 0.04 and 0 < blocks[0] < 0.04
    assert np.ptp(blocks) == pytest.approx(np.ptp(single), rel=0.15)
    usual = GroupMean("month").fit(TRAIN, TRAIN["max_tomorrow"]).predict(TEST)
    assert np.ptp(interval(usual, 14)) > 1.3 * np.ptp(interval(usual, 1))


def test_the_cases_worked_by_hand():
    highs = pd.Series([10.0, 12.0, 15.0, 14.0], dates("03-01", "03-02", "03-04", "03-05"))
    np.testing.assert_array_equal(next_day(highs), [12, np.nan, 14, np.nan])

    usual = GroupMean().fit(pd.DataFrame({"month": [1, 1, 2]}), pd.Series([6, 8, 13]))
    assert list(usual.predict(pd.DataFrame({"month": [1, 2, 3]}))) == [7, 13, 9]

    assert mean_absolute_error([12, 9, 10], [10, 12, 9]) == 2

    class Scripted:
        starts = iter([3, 0, 3])

        def integers(self, blocks_that_fit):
            assert blocks_that_fit == 4
            return next(self.starts)

    assert resampled_gap(np.array([2, 3, -1, 0, 1]), np.zeros(5), 2, Scripted()) == 1.2
