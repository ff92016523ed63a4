"""A variable is compared by its values, and a model by its answers."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.exercises.cells.results import are_equal, reading_for
from autograder.exercises.cells.worlds import World
from autograder.sandbox.scripts import Reading
from autograder.student.values import Rules

WEEKLY = pd.Series([3.0, 1.0, 2.0], pd.date_range("2024-01-07", periods=3, freq="W"))


@pytest.mark.parametrize(
    ("got", "rules", "is_right"),
    [
        (WEEKLY.reset_index(drop=True), Rules(), True),
        (WEEKLY.to_numpy(), Rules(), True),
        (WEEKLY.reset_index(drop=True), Rules(dtypes=True), False),
        (WEEKLY.to_numpy(), Rules(dtypes=True), False),
        (WEEKLY[::-1], Rules(dtypes=True), True),
        (WEEKLY.reset_index(drop=True), Rules(dtypes=True, ignore_index=True), True),
    ],
)
def test_labels_may_be_dropped_unless_types_count(got, rules, is_right):
    assert are_equal(Reading("weekly"), got, WEEKLY, rules) == is_right


TRAIN = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 3)), columns=["y", "a", "b"])
AB, BA = TRAIN[["a", "b"]], TRAIN[["b", "a"]]


@pytest.mark.parametrize(
    ("model", "given", "rows", "target", "is_right"),
    [
        (LinearRegression, TRAIN, AB.to_numpy(), TRAIN["y"], True),
        (LinearRegression, TRAIN, BA, TRAIN[["y"]], True),
        (LinearRegression, AB, BA, TRAIN["y"], True),
        (LinearRegression, TRAIN, TRAIN, TRAIN["y"], False),
        (LinearRegression, TRAIN, TRAIN[["a"]].to_numpy(), TRAIN["y"], False),
        (StandardScaler, TRAIN, BA, None, True),
        (StandardScaler, TRAIN, BA[1:], None, False),
    ],
)
def test_a_model_is_asked_about_the_columns_it_was_fitted_on(model, given, rows, target, is_right):
    ours, theirs = model().fit(AB, TRAIN["y"]), model().fit(rows, target)
    world = World({"train": given}, None)
    reading = reading_for("model", ours, ["train"], world)
    got, expected = (reading.of(each, world.values) for each in (theirs, ours))
    assert are_equal(reading, got, expected, Rules()) == is_right


@pytest.mark.parametrize(("filling", "is_right"), [("median", True), ("mean", False)])
def test_a_pipeline_may_fill_the_gaps_that_our_model_was_given_filled(filling, is_right):
    raw = AB.mask(AB > 0.9).assign(count=range(9))
    ready = SimpleImputer(strategy="median").fit_transform(raw)
    ours = LinearRegression().fit(ready, TRAIN["y"])
    theirs = make_pipeline(SimpleImputer(strategy=filling), LinearRegression()).fit(raw, TRAIN["y"])
    world = World({"raw": raw, "ready": ready}, None)
    reading = reading_for("model", ours, ["ready"], world)
    got, expected = (reading.of(model, world.values) for model in (theirs, ours))
    assert are_equal(reading, got, expected, Rules()) == is_right
