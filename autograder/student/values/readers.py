"""Reads a student's value as the kind that is wanted, or says why it is not one."""

import math
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from .arithmetic import worked_out
from .table import Wrong, capitalised, kind_for, kind_of, plain, show, to_float

NUMBERS = {int, float}
LONGEST_LABEL = 100
AROUND_A_CHOICE = re.compile(
    r"""^(?:(?:the )?(?:answer|option|choice|model)s?\b[ :]*)?[(\['" ]*|[.:)\]'" ]*$""", re.I
)


def unlabelled(value: Any) -> Any:
    """Strip a Series or a DataFrame to its values, for where a list or an array is wanted."""
    value = plain(value)
    kind = kind_for(value)
    return kind.values(value) if hasattr(kind, "values") else value


def as_number(value: Any, what: str, between: tuple[float, float] | None = None) -> float:
    value = plain(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Wrong(f"{capitalised(what)} should be a single number, but it is {kind_of(value)}.")
    number = to_float(value)
    if not math.isfinite(number):
        raise Wrong(
            f"{capitalised(what)} is {number}. Was something divided by zero, or left empty?"
        )
    if between and not between[0] <= number <= between[1]:
        low, high = between
        raise Wrong(
            f"{capitalised(what)} should lie from {low:g} to {high:g}, but it is {show(value)}."
        )
    return number


def as_typed_number(value: Any, what: str, between: tuple[float, float] | None = None) -> float:
    """Read a number that was worked out by hand. It may be text: `"95%"` or `"0.9 + 1 / 20"`."""
    text = plain(value)
    if isinstance(text, str) and (number := worked_out(text)) is not None:
        value = number
        if is_percentage(text) and between and number < between[0]:
            value = 100 * number  # the range shows that a percentage is what is asked for
    checked = as_number(value, what, between)
    # An author's self-check may count with a whole number, as in `range(k)`.
    return value if type(value) is int else checked


def is_percentage(value: Any) -> bool:
    return isinstance(value, str) and value.rstrip().endswith("%")


def as_sequence(value: Any, what: str, length: int) -> list[Any]:
    items = unlabelled(value)
    if not isinstance(items, list | tuple | np.ndarray) or len(items) != length:
        raise Wrong(f"{capitalised(what)} should hold {length} things, but it is {kind_of(value)}.")
    return list(items)


def as_array(value: Any, what: str, ndim: int | None = None, numeric: bool = True) -> np.ndarray:
    value = unlabelled(value)
    if not isinstance(value, list | tuple | np.ndarray):
        raise Wrong(
            f"{capitalised(what)} should be a list or an array, but it is {kind_of(value)}."
        )
    unfit = f"{capitalised(what)} should hold {'numbers' if numeric else 'labels'}, but it is"
    # NumPy would widen every entry to the longest text, which can take gigabytes.
    if _longest_text(value) > (0 if numeric else LONGEST_LABEL):
        raise Wrong(f"{unfit} {show(value)}.")
    try:
        array = _as_numpy(value)
        if array.dtype == object:
            array = np.array([plain(item) for item in array.flat]).reshape(array.shape)
    except (ValueError, TypeError, OverflowError):
        raise Wrong(f"The entries of {what} should all have the same length.") from None
    if array.dtype.kind not in ("biuf" if numeric else "biufU"):
        raise Wrong(f"{unfit} {show(value)}.")
    if ndim is not None and array.ndim != ndim:
        wanted = "a flat list" if ndim == 1 else f"an array with {ndim} dimensions"
        raise Wrong(f"{capitalised(what)} should be {wanted}, but it has shape {array.shape}.")
    return array


def _as_numpy(value: Any) -> np.ndarray:
    try:
        return np.asarray(value)
    except RuntimeError:  # NumPy cannot read a tensor that requires a gradient
        return np.asarray([_as_numpy(unlabelled(item)) for item in value])


def as_choice(value: Any, what: str, options: Sequence[str]) -> str:
    """Read the option that was picked. `"b"`, `"B."`, `"(B)"` and `"Option B"` are alike."""
    value = plain(value)
    text = next(iter(value)) if isinstance(value, list | tuple | set) and len(value) == 1 else value
    text = str(text) if type(text) in (int, bool) and abs(text) < 1e9 else text
    if isinstance(text, str):
        for written in (text.strip(), AROUND_A_CHOICE.sub("", text.strip()[:200])):
            for option in options:
                if written.casefold() == option.casefold():
                    return option
    listed = ", ".join(f'"{option}"' for option in options)
    raise Wrong(f"{capitalised(what)} should be one of {listed}, but it is {kind_of(value)}.")


def as_choices(value: Any, what: str, options: Sequence[str]) -> frozenset[str]:
    """Read all the options that were picked. `["A", "C"]`, `["A, C"]` and `"AC"` are alike."""
    value = unlabelled(value)
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list | tuple | set | frozenset | np.ndarray):
        raise Wrong(f"{capitalised(what)} should be a list of options, but it is {kind_of(value)}.")
    picks: set[str] = set()
    for entry in entries:
        try:
            picks.add(as_choice(entry, f"each entry of `{what}`", options))
        except Wrong as wrong:
            if not isinstance(entry, str):
                raise
            try:
                picks.update(as_choice(piece, what, options) for piece in _pieces(entry, options))
            except Wrong:
                raise wrong from None  # which quotes the entry as it was typed
    return frozenset(picks)


def _pieces(text: str, options: Sequence[str]) -> list[str]:
    """Split a text that names several options."""
    pieces = re.split(r"[,;&]|\band\b", text)
    if any(len(option) != 1 for option in options):
        return [piece for piece in pieces if piece.strip()]
    bare = (AROUND_A_CHOICE.sub("", piece.strip()[:200]) for piece in pieces)
    return [letter for piece in bare for letter in piece if letter.isalnum()]


def _longest_text(value: Any) -> float:
    """Measure the longest text in the value. What no array of labels could hold is endless."""
    value = unlabelled(value)
    if isinstance(value, np.ndarray):
        if value.dtype != object:
            return value.itemsize // 4 if value.dtype.kind == "U" else 0
        value = value.ravel().tolist()
    if isinstance(value, list | tuple):
        kinds = set(map(type, value))
        if kinds == {list}:  # a table of numbers is then read in one pass, and not row by row
            kinds = set(map(type, chain.from_iterable(value)))
        return 0 if kinds <= NUMBERS else max(map(_longest_text, value))
    if isinstance(value, str):
        return len(value)
    return 0 if isinstance(value, int | float) else math.inf
