"""An experiment makes a case easier. If a wrong answer then passes, we know what it stumbles on.

Each yields altered arguments, and a test that the reference's new result must meet. The test makes
sure that the question is still the same one, so that the answer does not pass by luck.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.student.values import is_same, plain
from autograder.student.values.frames import has_table
from autograder.student.values.readers import unlabelled

Altered = Iterator[tuple[Sequence[Any], Callable[[Any], bool]]]


@dataclass(frozen=True)
class Experiment:
    id: str
    teaching: str
    alter: Callable[[Sequence[Any], Any], Altered]


def _is_table(value: Any) -> bool:
    return has_table(value) and hasattr(value, "index") and not callable(value.index)


def _columns(arguments: Sequence[Any]) -> dict[int, np.ndarray]:
    """Return the arguments that hold rows, as arrays, by their position."""
    found = {}
    for place, value in enumerate(arguments):
        if isinstance(value, np.ndarray | list) or _is_table(value):
            found[place] = np.asarray(unlabelled(value))
    return {place: rows for place, rows in found.items() if rows.ndim and len(rows)}


def _like(model: Any, values: np.ndarray) -> Any:
    if _is_table(model):
        return type(model)(values, index=model.index, name=model.name)
    return values.tolist() if isinstance(model, list) else values


def _rows_taken(arguments: Sequence[Any], length: int, rows: np.ndarray) -> list[Any]:
    """Take the same rows from each argument of that length, so that they stay matched."""
    taken = list(arguments)
    for place, column in _columns(arguments).items():
        if len(column) == length:
            value = arguments[place]
            is_list = isinstance(value, list)
            taken[place] = [value[n] for n in rows] if is_list else value.take(rows, axis=0)
    return taken


def _numbered_labels(arguments: Sequence[Any], expected: Any) -> Altered:
    columns = {
        place: rows
        for place, rows in _columns(arguments).items()
        if rows.ndim == 1 and (rows.dtype.kind in "iuU" or set(map(type, rows)) == {str})
    }
    for chosen in [columns, *({place: rows} for place, rows in columns.items())]:
        labels = sorted({label for rows in chosen.values() for label in rows.tolist()})
        if labels != list(range(len(labels))):
            yield from _relabelled(
                arguments, chosen, {x: n for n, x in enumerate(labels)}, expected
            )


def _relabelled(
    arguments: Sequence[Any], chosen: dict[int, np.ndarray], numbers: dict[Any, int], expected: Any
) -> Altered:
    def renamed(value: Any) -> Any:
        value = plain(value)
        if isinstance(value, dict):
            return {renamed(key): item for key, item in value.items()}
        if isinstance(value, list | tuple | np.ndarray):
            return [renamed(item) for item in value]
        return numbers.get(value, value) if isinstance(value, int | str) else value

    def is_the_same_question(result: Any) -> bool:
        values = (unlabelled(result), unlabelled(expected))
        return is_same(*values) or is_same(result, renamed(expected))

    altered = list(arguments)
    for place, rows in chosen.items():
        altered[place] = _like(arguments[place], np.array(renamed(rows.tolist())))
    yield altered, is_the_same_question
    for place, value in enumerate(arguments):  # one label may be an argument of its own
        if isinstance(plain(value), int | str) and value in numbers:
            yield [*altered[:place], numbers[value], *altered[place + 1 :]], is_the_same_question


def _nothing_missing(arguments: Sequence[Any], expected: Any) -> Altered:
    altered = list(arguments)
    for place in _columns(arguments):
        value = altered[place]
        rows = np.asarray(unlabelled(value))
        if _is_table(value):
            gaps = value.isna().to_numpy()
        else:
            gaps = np.array([x is None or x != x for x in rows.flat]).reshape(rows.shape)
        has_gap = gaps.reshape(len(rows), -1).any(axis=1)
        if has_gap.any():
            altered = _rows_taken(altered, len(rows), np.flatnonzero(~has_gap))
    if any(new is not old for new, old in zip(altered, arguments, strict=True)):
        yield altered, lambda result: np.size(unlabelled(result)) > 0


def _sorted_rows(arguments: Sequence[Any], expected: Any) -> Altered:
    for place, rows in _columns(arguments).items():
        value = arguments[place]
        keys = [rows] if rows.ndim == 1 else []
        if _is_table(value):
            dates = [c for _, c in value.items() if c.dtype.kind == "M"] if value.ndim == 2 else []
            keys = [key.to_numpy() for key in (*dates, value.index)]
        for key in keys:
            order = np.argsort(key, kind="stable")
            if (np.diff(order) < 0).any():
                yield _rows_taken(arguments, len(rows), order), lambda new: is_same(new, expected)


def _default_index(arguments: Sequence[Any], expected: Any) -> Altered:
    altered = [
        a.reset_index(drop=True) if _is_table(a) and a.index.dtype.kind in "iu" else a
        for a in arguments
    ]
    if not is_same(altered, list(arguments)):
        yield altered, lambda result: is_same(unlabelled(result), unlabelled(expected))


def _as_floats(arguments: Sequence[Any], expected: Any) -> Altered:
    whole = [p for p, rows in _columns(arguments).items() if rows.dtype.kind in "iu"]
    if not whole:
        return
    for places in [whole, *([place] for place in whole)]:
        altered = [_floats(a) if place in places else a for place, a in enumerate(arguments)]
        yield altered, lambda result: is_same(result, expected)


def _floats(value: Any) -> Any:
    return np.array(value, float).tolist() if isinstance(value, list) else value.astype(float)


EXPERIMENTS = [
    Experiment(
        "whole-numbers",
        "Your function is right once the same numbers are given as floats. Is a result stored in "
        "an array of whole numbers, which cuts off its decimals?",
        _as_floats,
    ),
    Experiment(
        "labels-from-zero",
        "Your function is right once the labels are renamed 0, 1, 2 and so on. Labels can be any "
        "numbers or words, so do not use one as a position, or take a fixed one for granted.",
        _numbered_labels,
    ),
    Experiment(
        "missing-values",
        "Your function is right once the rows with a missing value are taken out. Reread what "
        "should happen to missing values.",
        _nothing_missing,
    ),
    Experiment(
        "relies-on-order",
        "Your function is right once the same rows are sorted. The right result does not depend "
        "on their order, but yours does.",
        _sorted_rows,
    ),
    Experiment(
        "label-for-position",
        "Your function is right once the rows are numbered 0, 1, 2 and so on. A row's label in "
        "the index is not always its position: compare `.loc` with `.iloc`.",
        _default_index,
    ),
]
