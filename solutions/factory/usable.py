import numpy as np
import pandas as pd

from autograder.checks import exercise

HINTS = [
    "`parts.notna()` is a table of True and False, with True wherever there is a value.",
    "`.any()` tells which columns hold a True. Use that to pick from `parts.columns`.",
]


@exercise("What will the inspector know?", points=3, hints=HINTS, keeps_arguments=True)
def usable_columns(parts: pd.DataFrame) -> list[str]:
    """A list of the names of the columns that hold at least one value, in the table's order."""
    return list(parts.columns[parts.notna().any()])


GAPS = "a column with only some blanks"
usable_columns.example(pd.DataFrame({"width": [4.0, 5.0], "pores": np.nan, "mass": [7.0, 9.0]}))
usable_columns.example(
    pd.DataFrame({"width": [np.nan, 5.0], "mass": [7.0, 9.0]}),
    advice="One value is enough to keep a column.",
    edge_case=GAPS,
)
usable_columns.example(
    pd.DataFrame({"width": [4.0, 5.0], "chips": [0.0, 0.0]}), advice="A zero is a value too."
)
usable_columns.case(pd.DataFrame({"grain": [np.nan], "heat": [700.0]}))
usable_columns.case(pd.DataFrame({"pore_area": [1.0, 2.0], "dents": [0, 0]}))
usable_columns.case(pd.DataFrame({"tin": [2.0, 1.0], "cut": np.nan, "ash": 3.0, "lab": np.nan}))
usable_columns.case(pd.DataFrame({"heat": [np.nan, 690.0], "cut": np.nan}), edge_case=GAPS)
usable_columns.case(
    pd.DataFrame({"tin": [1.0, np.nan, np.nan], "lab": np.nan, "ash": [np.nan, 2.0, 4.0]}),
    edge_case=GAPS,
)

usable_columns.mistake(
    "no-gap-allowed",
    "A column is left out for a single blank. Leave it out only if it is blank all the way down.",
    {".any()": ".all()"},
)
usable_columns.mistake(
    "zero-for-blank",
    "A column of zeros is left out, but a zero is a value. `.any()` alone takes it for False.",
    {".notna()": ""},
)


@usable_columns.mistake
def the_blank_ones(parts: pd.DataFrame) -> list[str]:
    """Those are the columns that are wholly blank. Return the others."""
    return list(parts.columns[parts.isna().all()])


@usable_columns.mistake
def by_name(parts: pd.DataFrame) -> list[str]:
    """That leaves out `pore_area` and nothing else, whatever the table holds. Look for blanks."""
    return [name for name in parts.columns if name != "pore_area"]


@usable_columns.right
def by_dropping(parts: pd.DataFrame) -> list[str]:
    return parts.dropna(axis="columns", how="all").columns.tolist()


@usable_columns.right
def by_counting(parts: pd.DataFrame) -> list[str]:
    return [name for name in parts if parts[name].count() > 0]
