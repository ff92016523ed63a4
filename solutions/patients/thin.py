"""Making a class rare by keeping only its first few rows."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.patients import data
from solutions.patients.data import MALIGNANT, Labels, Rows


def keep_rare(y_test: Labels, rare_label: Any, m: int) -> Rows:
    rare = np.asarray(y_test) == rare_label
    return np.flatnonzero(~rare | (np.cumsum(rare) <= m))


CASES = [
    case(np.array([0, 1, 0, 1, 1, 0]), 0, 2),
    case(np.array([1, 0, 1, 1, 0, 1, 1]), 0, 0),
    case(np.array([1, 1, 0, 1, 0, 1, 1]), 0, 5),
    case(np.array([0, 1, 0, 0, 1, 1, 0, 0]), 1, 1),
    case(np.array([4, 7, 2, 7, 4, 2, 7, 4, 2, 4]), 7, 2),
    case(np.array(["ill", "well", "well", "ill", "well", "ill", "well"]), "ill", 1),
    # No rare row, exactly one, exactly m, and no other row.
    case(np.array([1, 1, 1, 1, 1, 1]), 0, 2),
    case(np.array([1, 1, 0, 1, 1, 1]), 0, 1),
    case(np.array([1, 0, 1, 0, 1, 0]), 0, 3),
    case(np.array([3, 3, 3, 3, 3, 3]), 3, 2),
    case(np.array([1, -1, 0, -1, 1, -1, 1]), -1, 1),
    case(np.array(["chill", "ill", "chill", "ill", "ok", "chill", "ok"]), "ill", 1),
    # A Python set does not keep a few large positions in order.
    case(
        np.repeat([0, 1, 0, 1, 0], [15, 1, 280, 1, 3]),
        0,
        2,
        label="300 zeros and ones with m = 2, where the ones are at positions 15 and 296",
    ),
    case(data.y_test, MALIGNANT, 5, label="the test biopsies with m = 5"),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "positions-not-ascending",
    "You keep the right rows, but the rare ones come after all the others. Return the positions "
    "in ascending order.",
)
def appends_the_rare(y_test: Labels, rare_label: Any, m: int) -> Any:
    rare = np.flatnonzero(y_test == rare_label)
    return np.concatenate([np.flatnonzero(y_test != rare_label), rare[:m]])


@KNOWN.mistake("last-m-rows", "You keep the last m rare rows. Keep the first m that you meet.")
def keeps_the_last(y_test: Labels, rare_label: Any, m: int) -> Any:
    rare = np.flatnonzero(y_test == rare_label)
    return np.sort(np.concatenate([np.flatnonzero(y_test != rare_label), rare[-m:]]))


@KNOWN.mistake(
    "only-rare-rows",
    "You return the rare rows alone. All the rows of the other classes stay in the test set too.",
)
def drops_the_others(y_test: Labels, rare_label: Any, m: int) -> Any:
    return np.flatnonzero(y_test == rare_label)[:m]


@KNOWN.mistake(
    "mask-for-positions",
    "You return True or False for each row. Return the positions of the rows that are kept.",
)
def returns_a_mask(y_test: Labels, rare_label: Any, m: int) -> Any:
    return (y_test != rare_label) | (np.cumsum(y_test == rare_label) <= m)


@KNOWN.mistake(
    "labels-for-positions",
    "You return the labels of the kept rows. Return their positions, which can pick the same "
    "rows out of X as well.",
)
def returns_labels(y_test: Labels, rare_label: Any, m: int) -> Any:
    return y_test[(y_test != rare_label) | (np.cumsum(y_test == rare_label) <= m)]


@KNOWN.mistake(
    "one-rare-row-short",
    "You stop one rare row too soon. The m-th rare row is the last to be kept.",
)
def stops_early(y_test: Labels, rare_label: Any, m: int) -> Any:
    return np.flatnonzero((y_test != rare_label) | (np.cumsum(y_test == rare_label) < m))


@KNOWN.mistake(
    "rare-label-fixed-at-0",
    "You always thin out label 0. Let `rare_label` say which class to thin.",
)
def thins_zero(y_test: Labels, rare_label: Any, m: int) -> Any:
    return np.flatnonzero((y_test != 0) | (np.cumsum(y_test == 0) <= m))


@KNOWN.mistake(
    "positions-in-set-order",
    "You keep the right rows, but a set has no order, though small ones often look sorted. Sort "
    "the positions before you return them.",
)
def lists_a_set(y_test: Labels, rare_label: Any, m: int) -> Any:
    return list(set(range(len(y_test))) - set(np.flatnonzero(y_test == rare_label)[m:]))


@KNOWN.right
def with_a_loop(y_test: Labels, rare_label: Any, m: int) -> Any:
    kept = []
    for position, label in enumerate(y_test):
        if label == rare_label:
            m -= 1
        if label != rare_label or m >= 0:
            kept.append(position)
    return kept


@KNOWN.right
def by_deleting_the_surplus(y_test: Labels, rare_label: Any, m: int) -> Any:
    return np.delete(np.arange(len(y_test)), np.where(y_test == rare_label)[0][m:])
