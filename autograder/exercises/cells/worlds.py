"""A world is one consistent set of values for the variables that stand above a cell."""

import copy
import dataclasses
import random
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from autograder.sandbox.scripts import chance_now
from autograder.student.values import is_tensor
from autograder.student.values.frames import has_table
from autograder.student.values.readers import unlabelled

FEWEST_VALUES = 5  # anything shorter is taken for a setting, and not for data
MOST_LABELS = 20


@dataclasses.dataclass(frozen=True, eq=False)
class World:
    values: Mapping[str, Any]
    chance: Any  # the state of the global random generators

    @classmethod
    def now(cls, values: Mapping[str, Any]) -> "World":
        return cls(values, chance_now())


def chance_from(seed: int) -> Any:
    return np.random.RandomState(seed).get_state(), random.Random(seed).getstate(), None


def disturbed(value: Any, strength: float, rng: np.random.Generator) -> Any:
    """Return data of the same shape, labels and gaps, but with other values.

    What is not data comes back as the same object. `strength` is a share, from 0 to 1.
    """
    if isinstance(value, np.ndarray):
        if value.size < FEWEST_VALUES:
            return value
        return _other_values(value.ravel(), strength, rng).reshape(value.shape)
    if is_tensor(value) and value.numel() >= FEWEST_VALUES:
        other = value.new_tensor(disturbed(unlabelled(value), strength, rng))
        return other.requires_grad_(value.requires_grad)
    if has_table(value) and hasattr(value, "iloc"):
        return _other_table(value, strength, rng)
    if isinstance(value, list) and value and all(map(np.isscalar, value)):
        is_names = isinstance(value[0], str) and len(set(value)) == len(value)
        if is_names or len(value) < FEWEST_VALUES or len({type(x) is str for x in value}) > 1:
            return value
        return disturbed(np.array(value), strength, rng).tolist()
    if isinstance(value, list | tuple):
        items = [disturbed(item, strength, rng) for item in value]
        if all(new is old for new, old in zip(items, value, strict=True)):
            return value
        return getattr(type(value), "_make", type(value))(items)
    if isinstance(value, dict):
        other = copy.copy(value)
        other.update({key: disturbed(item, strength, rng) for key, item in value.items()})
        return value if all(other[key] is value[key] for key in value) else other
    return value


def with_fewer_rows(value: Any, share: float) -> Any:
    """Keep about this share of the rows, and more of the last than of the first.

    Data of one length loses the same rows, so features stay with their labels.
    """
    rows = count_rows(value)
    if rows < FEWEST_VALUES:
        return value
    draws = np.random.default_rng(int(100 * share)).random(rows)
    kept = np.flatnonzero(draws < share * np.linspace(0.5, 1.5, rows)).tolist()
    if isinstance(value, list):
        return [value[row] for row in kept]
    return value.iloc[kept] if hasattr(value, "iloc") else value[kept]


def shortened_unless(lengths: Collection[int], value: Any) -> Any:
    """Drop the last row of data whose length is none of these."""
    rows = count_rows(value)
    if rows < 2 or rows in lengths:
        return value
    return value.iloc[:-1] if hasattr(value, "iloc") else value[:-1]


def count_rows(value: Any) -> int:
    shape = (len(value),) if isinstance(value, list) else getattr(value, "shape", ())
    return shape[0] if isinstance(shape, tuple) and shape else 0


def _other_table(table: Any, strength: float, rng: np.random.Generator) -> Any:
    other = table.copy()
    if table.ndim == 2:
        for place in range(table.shape[1]):
            other.isetitem(place, _other_table(table.iloc[:, place], strength, rng))
    elif (known := table.notna().to_numpy()).any() and table.dtype.kind not in "mM":
        other.iloc[known] = _other_values(table[known].to_numpy(), strength, rng)
    return other


def _other_values(values: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    if values.dtype.kind == "f" and np.any(values != values.round()):
        return _scaled(values, strength, rng)  # without the cost of sorting them
    try:
        labels, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    except (TypeError, ValueError):  # a mixture, which cannot be sorted
        return values.copy()
    is_few = len(labels) <= MOST_LABELS and 2 * len(labels) <= len(values)
    if values.dtype.kind in "iuf" and not is_few:
        if len(labels) == len(values) > MOST_LABELS and np.all(labels == values):
            return values.copy()  # these number the rows
        return _scaled(values, strength, rng)
    # Each label takes another's rows, so that the commonest is another, and then the counts move.
    moved = rng.random(len(codes)) < strength
    moved[firsts] = False
    codes = np.where(moved, rng.integers(len(labels), size=len(codes)), codes)
    return labels[(codes + 1) % len(labels)]


def _scaled(values: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    scaled = values * rng.uniform(1 - strength, 1 + strength / 2, len(values))
    if values.dtype.kind != "f":
        scaled = scaled.round().clip(max=np.iinfo(values.dtype).max)
    return scaled.astype(values.dtype)
