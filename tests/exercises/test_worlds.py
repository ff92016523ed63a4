import numpy as np
import pandas as pd
import pytest

from autograder.exercises.cells.reloading import other_data
from autograder.exercises.cells.worlds import disturbed


def test_a_disturbed_table_keeps_its_shape_types_labels_and_gaps():
    names = ["a"] * 30 + ["b"] * 9 + [None]
    table = pd.DataFrame({"name": names, "mass": [np.nan, *np.arange(39) / 7]})
    table = table.assign(kind=table.name.astype("category"), wet=table.mass > 1)
    table["count"] = pd.array([None, *range(139, 100, -1)], "Int64")
    before, other = table.copy(), disturbed(table, 0.3, np.random.default_rng(0))
    assert table.equals(before) and not any(other[c].equals(table[c]) for c in table)
    assert other.dtypes.equals(table.dtypes) and other.isna().equals(table.isna())
    assert list(other.name.value_counts().index) == ["b", "a"]


@pytest.mark.parametrize("setting", [3, "text", [1, 5, 15, 45], list("abcdef"), {"k": 3}])
def test_a_setting_is_left_alone(setting):
    assert disturbed(setting, 0.5, np.random.default_rng(0)) is setting


@pytest.mark.parametrize(("name", "sep"), [("days.csv", ","), ("days.tsv", "\t")])
def test_a_table_that_is_opened_by_hand_is_given_other_values(tmp_path, name, sep):
    (tmp_path / name).write_text(f"rain{sep}wind\n1{sep}2\n")
    opened = other_data(lambda table: table * 2, open)(tmp_path / name)
    assert opened.read().splitlines() == [f"rain{sep}wind", f"2{sep}4"]
