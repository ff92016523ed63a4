"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import as_choices
from autograder.student import expect_call
from autograder.student.chance import Draws
from autograder.student.models import Method
from autograder.student.models import Predictions
from autograder.student.plots import Drawing
from sklearn.linear_model import Ridge
import numpy as np
import pandas as pd

@check.exercise('tomorrow', 'Look up tomorrow', hints=['`shift(-1)` moves values up by one row, and the next row is not always the next day.', 'With `freq="D"`, `shift` moves the dates instead. Which way should they go?', '`reindex(values.index)` looks up the original dates, and gives NaN where it finds none.'])
def _(next_day):
    expect_call(next_day, [pd.Series([10.0, 12.0, 9.0], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date"))], pd.Series([12.0, 9.0, np.nan], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date")), keeps_arguments=True)
    expect_call(next_day, [pd.Series([10.0, 12.0, 15.0, 14.0], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-04', '2020-03-05'], format='ISO8601'), name="date"))], pd.Series([12.0, np.nan, 14.0, np.nan], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-04', '2020-03-05'], format='ISO8601'), name="date")), advice="3 March is missing, so 2 March has no tomorrow.", keeps_arguments=True)

@check.exercise('table', 'Build the table', hints=['Start from `days.copy()`. The months are in `days.index.month`.', "Call `next_day` before you drop any row: an incomplete day can still be someone's tomorrow.", "`NaN > 0` is False. Keep tomorrow's rain as a number until after `dropna()`."])
def _(make_table):
    expect_call(make_table, [pd.DataFrame({"precipitation": [0.0, 18.0, 0.0], "temp_max": [12.0, 7.0, 12.0], "temp_min": [5.0, 4.0, 5.0], "wind": [2.0, 8.0, 2.0]}, index=pd.Index(pd.to_datetime(['2020-03-30', '2020-03-31', '2020-04-01'], format='ISO8601'), name="date"))], pd.DataFrame({"precipitation": [0.0, 18.0], "temp_max": [12.0, 7.0], "temp_min": [5.0, 4.0], "wind": [2.0, 8.0], "wet": [False, True], "month": pd.array([3, 3], dtype='int32'), "max_tomorrow": [7.0, 12.0], "wet_tomorrow": [True, False]}, index=pd.Index(pd.to_datetime(['2020-03-30', '2020-03-31'], format='ISO8601'), name="date")), keeps_arguments=True)
    expect_call(make_table, [pd.DataFrame({"precipitation": [0.0, 0.3, np.nan], "temp_max": [12.0, 10.0, 9.0], "temp_min": [5.0, 6.0, 3.0], "wind": [2.0, 3.0, 1.0]}, index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date"))], pd.DataFrame({"precipitation": [0.0], "temp_max": [12.0], "temp_min": [5.0], "wind": [2.0], "wet": [False], "month": pd.array([3], dtype='int32'), "max_tomorrow": [10.0], "wet_tomorrow": [True]}, index=pd.Index(pd.to_datetime(['2020-03-01'], format='ISO8601'), name="date")), advice="Nobody knows whether 3 March was wet, so 2 March has to go too.", keeps_arguments=True)

@check.exercise('split', 'Split by time', hints=['Dates can be compared with text: try `table.index < "2015-01-01"`.', 'That comparison is a mask, which picks rows. `~mask` picks all the others.'])
def _(split_by_time):
    expect_call(split_by_time, [pd.DataFrame({"temp_max": [10.0, 11.0, 12.0]}, index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date")), "2020-03-03"], (pd.DataFrame({"temp_max": [10.0, 11.0]}, index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02'], format='ISO8601'), name="date")), pd.DataFrame({"temp_max": [12.0]}, index=pd.Index(pd.to_datetime(['2020-03-03'], format='ISO8601'), name="date"))), keeps_arguments=True)
    expect_call(split_by_time, [pd.DataFrame({"temp_max": [10.0, 11.0, 12.0]}, index=pd.Index(pd.to_datetime(['2020-03-05', '2020-03-01', '2020-03-02'], format='ISO8601'), name="date")), "2020-03-04"], (pd.DataFrame({"temp_max": [11.0, 12.0]}, index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02'], format='ISO8601'), name="date")), pd.DataFrame({"temp_max": [10.0]}, index=pd.Index(pd.to_datetime(['2020-03-05'], format='ISO8601'), name="date"))), advice="Go by the dates, not by the positions.", keeps_arguments=True)

@check.exercise('usual', 'A baseline of your own', hints=['`y.groupby(X[self.column])` sorts the targets into groups. Their `mean()` skips NaN.', "`X[self.column].map(self.means_)` looks up each row's group, and gives NaN for a new one.", '`fillna` replaces NaN with a value of your choice.'])
def _(GroupMean):
    expect_call(GroupMean, [pd.DataFrame({"month": pd.array([1, 1, 2], dtype='int32')}, index=pd.Index(pd.to_datetime(['2020-01-10', '2020-01-11', '2020-02-10'], format='ISO8601'), name="date")), pd.Series([6.0, 8.0, 13.0], index=pd.Index(pd.to_datetime(['2020-01-10', '2020-01-11', '2020-02-10'], format='ISO8601'), name="date"))], {"means_": pd.Series([7.0, 13.0], index=pd.Index(pd.array([1, 2], dtype='int32'), name="month")), "overall_": 9.0}, keeps_arguments=True, probe=Method(name="fit", learned=("means_", "overall_"), returns_self=True))
    expect_call(GroupMean, [pd.DataFrame({"month": pd.array([1, 1, 2], dtype='int32')}, index=pd.Index(pd.to_datetime(['2020-01-10', '2020-01-11', '2020-02-10'], format='ISO8601'), name="date")), pd.Series([6.0, 8.0, 13.0], index=pd.Index(pd.to_datetime(['2020-01-10', '2020-01-11', '2020-02-10'], format='ISO8601'), name="date"))], np.array([13.0, 7.0, 9.0]), keeps_arguments=True, probe=Method(name="predict", new=(pd.DataFrame({"month": pd.array([2, 1, 3], dtype='int32')}, index=pd.Index(pd.to_datetime(['2020-02-20', '2020-01-20', '2020-03-20'], format='ISO8601'), name="date")),), learned=("means_", "overall_")))

@check.exercise('scores', 'Score the baselines', hints=['Split first. Whatever is learnt comes from `train`, and every score from `test`.', 'The forecast "the same as today" is already a column of the table. It needs no shift.', 'One error is `(test["max_tomorrow"] - forecast).abs().mean()`.'])
def _(baseline_errors):
    expect_call(baseline_errors, [pd.DataFrame({"temp_max": [5.0, 6.0, 8.0, 13.0, 12.0], "max_tomorrow": [6.0, 8.0, 13.0, 12.0, 15.0], "month": pd.array([1, 1, 2, 2, 2], dtype='int32')}, index=pd.Index(pd.to_datetime(['2020-01-30', '2020-01-31', '2020-02-01', '2020-02-02', '2020-02-03'], format='ISO8601'), name="date")), "2020-02-02"], {"mean": 4.5, "month": 1.5, "today": 2.0}, keeps_arguments=True)

@check.exercise('model', 'Fit a forecaster', hints=['`make_column_transformer` takes pairs of a transformer and a list of column names. It drops every column that you do not name.', 'The second pair is `(OneHotEncoder(handle_unknown="ignore"), ["month"])`.', 'Join the transformer and `clone(learner)` with `make_pipeline`, then call `fit(train, train[target])` once, on the whole pipeline.'])
def _(fit_forecaster):
    expect_call(fit_forecaster, [pd.DataFrame({"precipitation": [4.0, 0.0, 0.0, 0.0, 12.0, 0.5, 4.0, 0.5, 0.0, 4.0], "temp_max": [9.0, 8.4, 8.6, 12.6, 8.0, 9.2, 12.2, 13.7, 14.3, 19.5], "temp_min": [2.2, 5.6, 0.4, 7.3, 1.5, 2.3, 4.3, 5.2, 11.6, 16.1], "wind": [6.0, 6.2, 4.7, 4.1, 5.2, 4.6, 4.0, 3.4, 3.6, 6.4], "wet": [True, False, False, False, True, True, True, True, False, True], "month": pd.array([1, 1, 1, 2, 2, 2, 2, 3, 4, 4], dtype='int32'), "max_tomorrow": [9.5, 2.8, 4.3, 11.9, 8.3, 13.2, 15.8, 16.6, 17.7, 22.6], "wet_tomorrow": [True, False, True, False, True, False, True, False, True, True]}, index=pd.Index(pd.to_datetime(['2020-01-11', '2020-01-13', '2020-01-30', '2020-02-04', '2020-02-10', '2020-02-18', '2020-02-23', '2020-03-13', '2020-04-03', '2020-04-05'], format='ISO8601'), name="date")), "2020-04-01", "max_tomorrow", Ridge()], (np.array([16.81427901, 13.14740496, 19.34274985]), []), tolerance=0.001, keeps_arguments=True, probe=Predictions(new=pd.DataFrame({"precipitation": [0.5, 0.0, 4.0], "temp_max": [13.7, 14.3, 19.5], "temp_min": [5.2, 11.6, 16.1], "wind": [3.4, 3.6, 6.4], "wet": [True, False, True], "month": pd.array([3, 4, 4], dtype='int32'), "max_tomorrow": [16.6, 17.7, 22.6], "wet_tomorrow": [False, True, True]}, index=pd.Index(pd.to_datetime(['2020-03-13', '2020-04-03', '2020-04-05'], format='ISO8601'), name="date")), steps=("StandardScaler", "OneHotEncoder", "Ridge")))

@check.exercise('picture', 'Draw the forecast', hints=['`ax.plot(series, label=...)` draws a Series against its dates, in the order of its rows.', 'Call `sort_index()` on each Series first.', 'Finish with `ax.set_xlabel(...)`, `ax.set_ylabel(...)` and `ax.legend()`.'])
def _(plot_forecast):
    expect_call(plot_forecast, [pd.Series([12.0, 9.0, 10.0], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date")), pd.Series([10.0, 12.0, 9.0], index=pd.Index(pd.to_datetime(['2020-03-01', '2020-03-02', '2020-03-03'], format='ISO8601'), name="date"))], [{"xlabel": "day of the forecast", "ylabel": "tomorrow's high (°C)", "title": "", "xscale": "linear", "yscale": "linear", "legend": ["what happened", "forecast"], "images": [], "bars": [], "lines": [({"x data": np.array([18322.0, 18323.0, 18324.0]), "y data": np.array([12.0, 9.0, 10.0])}, "what happened"), ({"x data": np.array([18322.0, 18323.0, 18324.0]), "y data": np.array([10.0, 12.0, 9.0])}, "forecast")], "levels": [], "uprights": [], "points": [], "unread": []}], keeps_arguments=True, probe=Drawing(axes=True, axes_at=2))

@check.exercise('blocks', 'Resample in blocks', hints=["Subtract first, so that each day's two misses stay together.", '`rng.integers(k)` draws from 0 to k - 1. The last start that fits is `n - block`.', 'Add `gaps[start : start + block]` to a list until it is long enough, then cut it to n.'])
def _(resampled_gap):
    expect_call(resampled_gap, [np.array([3.0, 4.0, 1.0, 2.0]), np.array([1.0, 1.0, 2.0, 2.0]), 2], {"the result": [-0.5, -0.5, 0.25, 0.25, 0.25, 0.25, 0.25, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.75, 1.75, 1.75, 1.75, 2.5, 2.5]}, keeps_arguments=True, probe=Draws(chance="rng", chance_at=3))

@check.exercise('leaks', 'Spot the leaks', hints=['Stand on one evening in 2015. Could you work that number out before you go to bed?', 'A fact about tomorrow is no leak if it is known today. A choice can leak, as a column can.'], form_only=['leaky_ideas'])
def _(leaky_ideas):
    as_choices(leaky_ideas, 'leaky_ideas', ['A', 'B', 'C', 'D', 'E', 'F'])
