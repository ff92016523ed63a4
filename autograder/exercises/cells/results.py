"""Work out what a cell of ours leaves in a world, and compare a student's variables with that."""

import inspect
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

from autograder.sandbox.scripts import PREPARED, Reading, with_chance
from autograder.student.probes import copy_of
from autograder.student.values import Rules, Wrong, compare, is_same, show, uncomparable
from autograder.student.values.frames import has_default_index, has_table, without_tables
from autograder.student.values.tensors import is_module

from .worlds import MOST_LABELS, World

Results = dict[str, Any]  # by variable, as its `Reading` gives it


def parameters_of(code: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(code).parameters)


def left_by(code: Callable[..., Any], names: Sequence[str], world: World) -> dict[str, Any]:
    """Call a cell that is written as a function, and return its variables by name."""
    for name in parameters_of(code):
        if name not in world.values:
            raise NameError(f"`{name}` is no variable of a provided cell or a declared cell above")
    given = copy_of({name: world.values[name] for name in parameters_of(code)})
    with (
        with_chance(world.chance),
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(io.StringIO()),
    ):
        left = code(**given)
    return dict(zip(names, left if len(names) > 1 else [left], strict=True))


def reading_for(name: str, value: Any, parameters: Sequence[str], world: World) -> Reading:
    """Choose how to read a variable, from the value that the reference leaves in it."""
    thing = uncomparable(value)
    if not thing:
        return Reading(name)
    if isinstance(value, list | tuple | dict):
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        items = [(k, reading_for(f"{name}[{show(k)}]", v, parameters, world)) for k, v in pairs]
        rows = dict.fromkeys(n for _, each in items for n in each.rows)
        raw_rows = dict.fromkeys(n for _, each in items for n in each.raw_rows)
        return Reading(name, "", (*rows,), (*raw_rows,), (*items,), isinstance(value, dict))
    method = "predict" if hasattr(value, "predict") else "transform"
    if is_module(type(value)):
        method = "forward"
    reading = Reading(name, method, tuple(parameters))
    answers = reading.of(value, world.values)
    if not answers:
        reading = replace(reading, columns=tuple(getattr(value, "feature_names_in_", ())))
        answers = reading.of(value, world.values)
    if isinstance(answers, str) or not answers:
        raise TypeError(
            f"`{name}` holds {thing}, which cannot be compared. A cell may leave data, or a fitted "
            "model that can predict or transform a parameter of the cell, or named columns of one"
        )
    shapes = {other: getattr(rows, "shape", ()) for other, rows in world.values.items()}
    lengths = {shapes[rows][:1] for rows in answers}
    raw = [n for n, shape in shapes.items() if len(shape) == 2 and shape[:1] in lengths]
    return replace(reading, rows=(*answers,), raw_rows=tuple(n for n in raw if n not in answers))


def require_equal(reading: Reading, got: Any, expected: Any, rules: Rules) -> None:
    """Raise Wrong unless the variable is right. The message never holds the expected value."""
    if not (reading.method or reading.items):
        # Only the prompt tells whether labels were asked for, so they count if the author says so.
        wanted = expected if rules.dtypes else _labelled_like(got, expected)
        compare(got, wanted, reading.name, rules)
        return
    if isinstance(got, str):
        raise Wrong(got[:300])
    if reading.items:
        if not (type(got) is type(expected) is list and len(got) == len(expected)):
            raise Wrong(f"`{reading.name}` does not hold the models that were asked for.")
        for (_, each), item, right in zip(reading.items, got, expected, strict=True):
            require_equal(each, item, right, rules)
        return
    answers: Mapping[str, Any] = got if type(got) is dict else {}
    if not isinstance(expected, dict) or not expected:
        raise Wrong(f"`{reading.name}` is not the model that was asked for.")
    others = [*reading.raw_rows, *(name + PREPARED for name in reading.raw_rows)]
    for rows, wanted in expected.items():
        if rows.endswith(PREPARED):
            continue  # another right Pipeline may share out its work in other steps
        tried = [answers[name] for name in (rows, *others) if name in answers]
        if not tried and reading.columns:
            raise Wrong(f"`{reading.name}` cannot take the columns of `{rows}` that it should.")
        if not tried:
            raise Wrong(f"`{reading.name}.{reading.method}({rows})` stops with an error.")
        if not any(is_same(each, tuple(wanted), rules) for each in tried):
            raise Wrong(
                f"`{reading.name}` is not the model that was asked for: its `{reading.method}` "
                f"gives other results on rows like those of `{rows}`. "
                "Check its settings, and what it was fitted on."
            )


def are_equal(reading: Reading, got: Any, expected: Any, rules: Rules) -> bool:
    try:
        require_equal(reading, got, expected, rules)
    except (Wrong, TypeError, ValueError, OverflowError, RecursionError):
        return False
    return True


def other_rows(name: str, got: Any, expected: Any) -> str | None:
    """Say so if a long table holds other rows, since a list of its labels would tell nothing."""
    if not (hasattr(got, "iloc") and hasattr(expected, "iloc") and len(expected) > MOST_LABELS):
        return None
    if len(got) != len(expected):
        return f"`{name}` should have {len(expected)} rows, but it has {len(got)}."
    if not has_default_index(got.index) and set(got.index) != set(expected.index):
        return f"`{name}` has the right number of rows, but they are not the right ones."
    return None


def _labelled_like(got: Any, expected: Any) -> Any:
    """Drop the labels that the student's value does without, as an array does."""
    if not (has_table(expected) and hasattr(expected, "axes")):
        return expected
    if not has_table(got):
        return expected.to_dict() if isinstance(got, dict) else without_tables(expected)
    for axis, labels in enumerate(getattr(got, "axes", [])[: expected.ndim]):
        wanted = expected.axes[axis]
        if has_default_index(labels) and len(labels) == len(wanted) and set(labels) != set(wanted):
            expected = expected.set_axis(labels, axis=axis)
    return expected
