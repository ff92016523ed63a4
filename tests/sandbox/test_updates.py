"""An argument ends up as another process left its copy, and stays the caller's own object."""

import numpy as np
import pandas as pd
import pytest

from autograder.sandbox.updates import Updated
from autograder.student import expect


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (np.zeros(2), np.ones(2)),
        ([1, 2], [3, 4, 5]),
        ({1}, {2, 3}),
        ({"a": 1, "b": 2}, {"a": 3}),
        (pd.Series([1.0, 2.0]), pd.Series([5], index=[1])),
        (pd.DataFrame({"a": [1, 2], "b": 0}), pd.DataFrame({"a": [0.5], "c": "x"}, index=[1])),
    ],
)
def test_it_holds_the_new_contents_and_is_returned_in_place_of_its_copy(old, new):
    assert Updated(new, {1: new}).applied_to(["other", old]) is old
    expect(old, new)


def test_an_array_inside_it_is_updated_for_all_who_hold_that():
    weights = np.zeros(2)
    assert Updated(7, {0: {"w": [np.ones(2)]}}).applied_to([{"w": [weights]}]) == 7
    assert weights.tolist() == [1, 1]
