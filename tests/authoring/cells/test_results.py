"""A variable is compared by its values, and a model by its answers."""

import pandas as pd
import pytest

from autograder.exercises.cells.results import are_equal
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
