"""How an answer is read and compared: type first, then shape, then value.

The self-checks and the judge share these rules, so they cannot disagree about a value's form.
"""

import math
from collections.abc import Sequence, ValuesView
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .words import Foreign, kind_of, show

# Wide enough for float32 arithmetic, narrow enough to notice rounding to four decimals.
RELATIVE = 1e-5
ABSOLUTE = 1e-7
NUMBERS = {int, float}


class Wrong(Exception):
    """An answer is wrong. The message is for the student; `mistake` names a known mistake."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


def plain(value: Any) -> Any:
    """The value without its wrapping: a Fraction as a float, a range as a list, and so on."""
    if isinstance(value, Foreign | type):
        return value
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if isinstance(value, Real | Decimal) and not isinstance(value, int):
        return _to_float(value)
    if isinstance(value, range | ValuesView):
        return list(value)
    if hasattr(type(value), "__array__"):
        return np.asarray(value)
    return value


def as_number(value: Any, what: str) -> float:
    value = plain(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise Wrong(f"{_start(what)} should be a single number, but it is {kind_of(value)}.")
    number = _to_float(value)
    if not math.isfinite(number):
        raise Wrong(f"{_start(what)} is {number}. Was something divided by zero, or left empty?")
    return number


def as_sequence(value: Any, what: str, length: int) -> list[Any]:
    value = plain(value)
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != length:
        raise Wrong(f"{_start(what)} should hold {length} things, but it is {kind_of(value)}.")
    return list(value)


def as_array(value: Any, what: str, ndim: int | None = None, numeric: bool = True) -> np.ndarray:
    value = plain(value)
    if not isinstance(value, list | tuple | np.ndarray):
        raise Wrong(f"{_start(what)} should be a list or an array, but it is {kind_of(value)}.")
    wanted = "numbers" if numeric else "labels"
    # NumPy would widen every entry to the longest text, which can take gigabytes.
    if _longest_text(value) > (0 if numeric else 100):
        raise Wrong(f"{_start(what)} should hold {wanted}, but it is {show(value)}.")
    try:
        array = np.asarray(value)
        if array.dtype == object:
            array = np.array([plain(item) for item in array.flat]).reshape(array.shape)
    except (ValueError, TypeError, OverflowError):
        raise Wrong(f"The entries of {what} should all have the same length.") from None
    if array.dtype.kind not in ("biuf" if numeric else "biufU"):
        raise Wrong(f"{_start(what)} should hold {wanted}, but it is {show(value)}.")
    if ndim is not None and array.ndim != ndim:
        wanted = "a flat list" if ndim == 1 else f"an array with {ndim} dimensions"
        raise Wrong(f"{_start(what)} should be {wanted}, but it has shape {array.shape}.")
    return array


def as_choice(value: Any, what: str, options: Sequence[str]) -> str:
    """The option that the student picked, whatever its case and surrounding spaces."""
    value = plain(value)
    for option in options:
        if isinstance(value, str) and value.strip().casefold() == option.casefold():
            return option
    listed = ", ".join(f'"{option}"' for option in options)
    raise Wrong(f"{_start(what)} should be one of {listed}, but it is {kind_of(value)}.")


def expect(
    got: Any, expected: Any, what: str = "the result", tolerance: float | None = None
) -> None:
    """Raise Wrong unless `got` is `expected`. A tuple is expected where several things return."""
    expected = plain(expected)
    if isinstance(expected, tuple):
        items = as_sequence(got, what, len(expected))
        for place, (item, wanted) in enumerate(zip(items, expected, strict=True), start=1):
            expect(item, wanted, f"item {place} of {what}", tolerance)
    elif isinstance(expected, list | np.ndarray):
        _expect_array(got, np.asarray(expected), what, tolerance)
    elif isinstance(expected, int | float) and not isinstance(expected, bool):
        if not _close(np.asarray(as_number(got, what)), np.asarray(expected), tolerance):
            raise _differs(plain(got), expected, what)
    elif not isinstance(got := plain(got), type(expected)):
        raise Wrong(f"{_start(what)} should be {kind_of(expected)}, but it is {kind_of(got)}.")
    elif got != expected:
        raise _differs(got, expected, what)


def _expect_array(got: Any, expected: np.ndarray, what: str, tolerance: float | None) -> None:
    numeric = expected.dtype.kind in "biuf"
    array = as_array(got, what, numeric=numeric)
    if array.shape != expected.shape:
        if array.ndim == expected.ndim == 1:
            sizes = f"length {len(expected)}, but it has length {len(array)}: {show(array)}"
        else:
            sizes = f"shape {expected.shape}, but it has shape {array.shape}"
        raise Wrong(f"{_start(what)} should have {sizes}.")
    same = _close(array, expected, tolerance) if numeric else array.astype(object) == expected
    if same.all():
        return
    if expected.size <= 12:
        raise _differs(array, expected, what)
    place = tuple(int(index) for index in np.argwhere(~same)[0])
    raise _differs(array[place], expected[place], f"entry {list(place)} of {what}")


def _close(got: np.ndarray, expected: np.ndarray, tolerance: float | None) -> np.ndarray:
    if tolerance is None and expected.dtype.kind in "biu":
        tolerance = 1e-6  # a count is exact, however large
    wanted = expected.astype(float, copy=False)
    room = ABSOLUTE + RELATIVE * np.abs(wanted) if tolerance is None else tolerance + 1e-12
    with np.errstate(all="ignore"):
        return np.abs(got - wanted) <= room


def _longest_text(value: Any) -> int:
    if isinstance(value, np.ndarray):
        if value.dtype != object:
            return value.itemsize // 4 if value.dtype.kind == "U" else 0
        value = value.ravel().tolist()
    if isinstance(value, list | tuple):
        return 0 if set(map(type, value)) <= NUMBERS else max(map(_longest_text, value))
    return len(value) if isinstance(value, str) else 0


def _differs(got: Any, expected: Any, what: str) -> Wrong:
    problem = f"{_start(what)} is {show(got)}, but it should be {show(expected)}."
    numbers = all(isinstance(plain(value), int | float) for value in (got, expected))
    is_percentage = numbers and expected and math.isclose(got, 100 * expected, rel_tol=RELATIVE)
    return Wrong(
        problem + " That is 100 times too large. Is it a percentage?" * bool(is_percentage)
    )


def _to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def _start(what: str) -> str:
    """`what` at the start of a sentence, where a variable's name must keep its spelling."""
    return f"`{what}`" if what.isidentifier() else what[:1].upper() + what[1:]
