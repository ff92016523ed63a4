"""Making a class rare by keeping only its first few rows."""

from typing import Any

import numpy as np

from autograder.checks import Wrong, as_array, exercise, expect
from solutions.patients import data
from solutions.patients.data import MALIGNANT, Labels, Rows


def are_the_positions(got: Any, expected: Any, *arguments: Any) -> None:
    expect(got, expected)
    if len(expected) and as_array(got, "the result", numeric=False).dtype.kind == "f":
        raise Wrong("The positions are floats, but they should be integers.", "float-positions")


@exercise(
    "Make the disease rare",
    points=5,
    verify=are_the_positions,
    keeps_arguments=True,
    hints=[
        "Walk down the rows with a tally of the rare ones met so far. When is a row dropped?",
        "In a loop, `enumerate` gives each position with its label. Without one, "
        "`np.flatnonzero(condition)` gives the positions where a condition holds.",
        "Take the positions of the other rows and the first m positions of the rare rows, join "
        "them, and sort.",
    ],
)
def keep_rare(y_test: Labels, rare_label: Any, m: int) -> Rows:
    """Return the ascending positions of the first m rare rows and of all the other rows."""
    is_rare = np.asarray(y_test) == rare_label
    kept = ~is_rare | (np.cumsum(is_rare) <= m)
    return np.flatnonzero(kept)


NONE_KEPT = "m = 0"
TOO_FEW = "fewer rare rows than m"
TEXT = "text labels"
keep_rare.example([1, 0, 0, 1, 0, 1], 0, 2, advice="This is the worked example above.")
keep_rare.example(
    [1, 0, 0, 1, 0, 1], 0, 0, advice="With m = 0 no rare row stays.", edge_case=NONE_KEPT
)
keep_rare.example(
    [1, 0, 0, 1, 0, 1], 0, 9, advice="With a large m every row stays.", edge_case=TOO_FEW
)
keep_rare.example(["x", "y", "x", "z"], "x", 1, edge_case=TEXT)
keep_rare.example([6, 8, 6, 6, 8, 6], 4, 1, advice="There may be no rare row.", edge_case=TOO_FEW)
keep_rare.example([4, 4, 4, 4, 4, 4], 4, 3, advice="There may be no other row.")
keep_rare.example([5, -2, 9, -2, 5, -2], -2, 2, advice="Labels can be any integers.")
keep_rare.case([0, 1, 0, 1, 1, 0], 0, 2)
keep_rare.case([1, 0, 1, 1, 0, 1, 1], 0, 0, edge_case=NONE_KEPT)
keep_rare.case([1, 1, 0, 1, 0, 1, 1], 0, 5, edge_case=TOO_FEW)
keep_rare.case([0, 1, 0, 0, 1, 1, 0, 0], 1, 1)
keep_rare.case([4, 7, 2, 7, 4, 2, 7, 4, 2, 4], 7, 2)
keep_rare.case(["ill", "well", "well", "ill", "well", "ill", "well"], "ill", 1, edge_case=TEXT)
# No rare row, exactly one, exactly m, and no other row.
keep_rare.case([1, 1, 1, 1, 1, 1], 0, 2, edge_case=TOO_FEW)
keep_rare.case([1, 1, 0, 1, 1, 1], 0, 1)
keep_rare.case([1, 0, 1, 0, 1, 0], 0, 3)
keep_rare.case([3, 3, 3, 3, 3, 3], 3, 2)
keep_rare.case([1, -1, 0, -1, 1, -1, 1], -1, 1)
keep_rare.case(["chill", "ill", "chill", "ill", "ok", "chill", "ok"], "ill", 1, edge_case=TEXT)
# A Python set does not keep a few large positions in order.
SPARSE = np.repeat([0, 1, 0, 1, 0], [15, 1, 280, 1, 3])
keep_rare.case(
    SPARSE, 0, 2, label="300 zeros and ones with m = 2, where the ones are at positions 15 and 296"
)
keep_rare.case(data.y_test, MALIGNANT, 5, label="the test biopsies with m = 5")


@keep_rare.mistake
def positions_not_ascending(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You keep the right rows, but the rare ones come after all the others. Return the positions in
    ascending order."""
    is_rare = np.asarray(y_test) == rare_label
    return np.r_[np.flatnonzero(~is_rare), np.flatnonzero(is_rare)[:m]]


@keep_rare.mistake
def last_m_rows(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You keep the last m rare rows. Keep the first m that you meet."""
    rare = np.flatnonzero(y_test == rare_label)
    return np.sort(np.concatenate([np.flatnonzero(y_test != rare_label), rare[-m:]]))


@keep_rare.mistake
def only_rare_rows(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You return the rare rows alone. All the rows of the other classes stay in the test set
    too."""
    is_rare = np.asarray(y_test) == rare_label
    kept = is_rare & (np.cumsum(is_rare) <= m)
    return np.flatnonzero(kept)


@keep_rare.mistake
def mask_for_positions(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You return True or False for each row. Return the positions of the rows that are kept."""
    is_rare = np.asarray(y_test) == rare_label
    return ~is_rare | (np.cumsum(is_rare) <= m)


@keep_rare.mistake
def labels_for_positions(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You return the labels of the kept rows. Return their positions, which can pick the same rows
    out of X as well."""
    is_rare = np.asarray(y_test) == rare_label
    kept = ~is_rare | (np.cumsum(is_rare) <= m)
    return y_test[kept]


keep_rare.mistake(
    "one-rare-row-short",
    "You stop one rare row too soon. The m-th rare row is the last to be kept.",
    {"<= m": "< m"},
)
keep_rare.mistake(
    "rare-label-fixed-at-0",
    "You always thin out label 0. Let `rare_label` say which class to thin.",
    {"== rare_label": "== 0"},
)


@keep_rare.mistake
def float_positions(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You keep the right rows, but NumPy cannot pick rows with floats. Joining an empty list to
    integers is one way to get them. Convert the positions with `.astype(int)`."""
    is_rare = np.asarray(y_test) == rare_label
    kept = ~is_rare | (np.cumsum(is_rare) <= m)
    return np.flatnonzero(kept).astype(float)


@keep_rare.mistake
def positions_in_set_order(y_test: Labels, rare_label: Any, m: int) -> Any:
    """You keep the right rows, but they are not always in order, as happens with a set. Sort the
    positions before you return them."""
    return list(set(range(len(y_test))) - set(np.flatnonzero(y_test == rare_label)[m:]))


@keep_rare.right
def with_a_loop(y_test: Labels, rare_label: Any, m: int) -> Any:
    kept = []
    for position, label in enumerate(y_test):
        if label == rare_label:
            m -= 1
        if label != rare_label or m >= 0:
            kept.append(position)
    return kept


@keep_rare.right
def by_deleting_the_surplus(y_test: Labels, rare_label: Any, m: int) -> Any:
    return np.delete(np.arange(len(y_test)), np.where(y_test == rare_label)[0][m:])


@keep_rare.right
def as_a_tuple(y_test: Labels, rare_label: Any, m: int) -> Any:
    surplus = [row for row, label in enumerate(y_test) if label == rare_label][m:]
    return tuple(row for row in range(len(y_test)) if row not in surplus)
