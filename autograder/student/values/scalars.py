"""Defines the kinds of single value: numbers, text, truth values, dates, and missing values."""

import datetime
import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from .readers import as_number
from .table import (
    Kind,
    Rules,
    Write,
    Wrong,
    capitalised,
    differs,
    key_of,
    kind_for,
    kind_of,
    show,
    to_float,
)

# Wide enough for float32 arithmetic, narrow enough to notice rounding to four decimals.
RELATIVE, ABSOLUTE = 1e-5, 1e-7
FLOAT32_RELATIVE, FLOAT32_ABSOLUTE = 1e-4, 1e-5  # rounding adds up over the layers of a network
ASKS_FOR_A_VALUE = " (does the function `return` a value?)"
NOISE = 1e-9  # an expected value below this is taken for a zero with rounding noise
MISSING = "<missing>", None


def close(
    got: np.ndarray, expected: np.ndarray, tolerance: float | None, float32: bool = False
) -> np.ndarray:
    if tolerance is None and expected.dtype.kind in "biu":
        tolerance = 1e-6  # a count is exact, however large
    with np.errstate(all="ignore"):
        wanted = expected.astype(float, copy=False)
        if tolerance is None and float32:
            sizes = np.abs(wanted)
            # Where large terms cancel, their rounding is left in a small entry.
            scale = np.clip(sizes.max(initial=0, where=np.isfinite(sizes)), 1, 10)
            same = np.abs(got - wanted) <= FLOAT32_ABSOLUTE * scale + FLOAT32_RELATIVE * sizes
        elif tolerance is None:
            sizes = np.abs(wanted)
            largest = sizes.max(initial=0)
            # Zero must not pass for a value that is tiny but meant, such as a p-value of 3e-8.
            floor = min(ABSOLUTE, largest / 10) if largest > NOISE else ABSOLUTE
            same = np.abs(got - wanted) <= floor + RELATIVE * sizes
        else:
            same = np.abs(got - wanted) <= tolerance + 1e-12
    finite = np.isfinite(wanted)
    if finite.all():
        return same
    return np.where(finite, same, (got == wanted) | (np.isnan(got) & np.isnan(wanted)))


def is_missing(value: Any) -> bool:
    """Tell whether the value is NaN, NaT or pandas's NA.

    None does not count, because it is what a function without a `return` gives.
    """
    return (
        isinstance(kind_for(value), Number | Missing | Date | Duration) and key_of(value) is MISSING
    )


class Nothing(Kind):
    classes, noun = ("builtins.NoneType",), "None"

    def words(self, value: Any) -> str:
        return f"None{ASKS_FOR_A_VALUE}"


class Truth(Kind):
    classes, noun = ("builtins.bool",), "True or False"

    def words(self, value: Any) -> str:
        return f"the truth value {value}"


class Text(Kind):
    classes, noun = ("builtins.str",), "text"

    def words(self, value: Any) -> str:
        return f"the text {show(value)}"

    def key(self, value: Any) -> Hashable:
        return "".join(value)  # a subclass could claim to equal anything


class Bytes(Kind):
    classes, noun = ("builtins.bytes",), "bytes"

    def parts(self, value: Any) -> list[Any]:
        return [value.hex()]

    def rebuild(self, *parts: Any) -> Any:
        return bytes.fromhex(*parts)


class Number(Kind):
    classes, noun = ("builtins.int", "builtins.float"), "a single number"

    def words(self, value: Any) -> str:
        return f"the single number {show(value)}"

    def spell(self, value: Any, write: Write) -> str:
        if isinstance(value, int):
            return "<a huge whole number>" if value.bit_length() > 200 else repr(value)
        text = f"{value:.7g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text

    def code(self, value: Any, write: Write) -> str:
        return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")

    def key(self, value: Any) -> Hashable:
        if isinstance(value, int):
            return int(value)
        if math.isnan(value):
            return MISSING
        return value if value.is_integer() else float(f"{value:.9g}")

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        if isinstance(expected, float) and not math.isfinite(expected):
            same = (
                is_missing(got) if math.isnan(expected) else type(got) is float and got == expected
            )
        elif type(got) is type(expected) is int and rules.tolerance is None:
            same = got == expected
        elif math.isinf(to_float(expected)):  # a whole number beyond every float
            same = type(got) is int and got == expected
        else:
            number = np.asarray(as_number(got, what))
            same = bool(close(number, np.asarray(expected), rules.tolerance, rules.float32))
        if not same:
            raise differs(got, expected, what, rules)

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray]:
        self.require(got, "it")
        return np.array([got], float), np.array([expected], float)


class Complex(Kind):
    classes, noun = ("builtins.complex",), "a complex number"

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        got = got if isinstance(got, complex) else as_number(got, what)
        ours, theirs = np.array([expected.real, expected.imag]), np.array([got.real, got.imag])
        if not close(theirs, ours, rules.tolerance).all():
            raise differs(got, expected, what, rules)

    def parts(self, value: Any) -> list[Any]:
        return [value.real, value.imag]

    def rebuild(self, *parts: Any) -> Any:
        return complex(*map(float, parts))


class Missing(Kind):
    classes, noun = ("pandas.NAType", "pandas.NaTType"), "a missing value"

    def words(self, value: Any) -> str:
        return self.noun

    def code(self, value: Any, write: Write) -> str:
        return "pd.NaT" if isinstance(value, datetime.datetime) else "pd.NA"

    def key(self, value: Any) -> Hashable:
        return MISSING

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        if not is_missing(got):
            raise Wrong(f"{capitalised(what)} should be a missing value, but it is {kind_of(got)}.")

    def parts(self, value: Any) -> list[Any]:
        return [isinstance(value, datetime.datetime)]

    def rebuild(self, *parts: Any) -> Any:
        import pandas as pd

        return pd.NaT if parts == (True,) else pd.NA


class Date(Kind):
    """A day equals its midnight, whichever of Python, NumPy and pandas made either."""

    classes, noun = ("datetime.date", "numpy.datetime64"), "a date"

    def words(self, value: Any) -> str:
        return f"the date {show(value)}"

    def spell(self, value: Any, write: Write) -> str:
        return "NaT" if is_missing(value) else str(self.key(value)).removesuffix(" 00:00:00")

    def code(self, value: Any, write: Write) -> str:
        if isinstance(value, np.datetime64):
            return f"np.datetime64({str(value)!r})"
        return f"pd.Timestamp({str(value)!r})" if _is_pandas(value) else repr(value)

    def key(self, value: Any) -> Hashable:
        if isinstance(value, np.datetime64):
            return MISSING if np.isnat(value) else value.astype("M8[us]").item()
        is_day = not isinstance(value, datetime.datetime)
        return datetime.datetime.combine(value, datetime.time()) if is_day else value

    def parts(self, value: Any) -> list[Any]:
        if isinstance(value, np.datetime64):
            return ["numpy", str(value)]
        maker = "datetime" if isinstance(value, datetime.datetime) else "date"
        return ["pandas" if _is_pandas(value) else maker, value.isoformat()]

    def rebuild(self, *parts: Any) -> Any:
        match parts:
            case ["numpy", str(text)]:
                return np.datetime64(text)
            case ["date" | "datetime" as maker, str(text)]:
                return getattr(datetime, maker).fromisoformat(text)
            case ["pandas", str(text)] if len(text) < 50:
                import pandas as pd

                return pd.Timestamp(text)
        raise ValueError("not a date")


class Duration(Kind):
    classes, noun = ("datetime.timedelta", "numpy.timedelta64"), "a length of time"

    def spell(self, value: Any, write: Write) -> str:
        return str(value)

    def code(self, value: Any, write: Write) -> str:
        return "np.timedelta64('NaT')" if is_missing(value) else repr(self.key(value))

    def key(self, value: Any) -> Hashable:
        if isinstance(value, np.timedelta64):
            return MISSING if np.isnat(value) else value.astype("m8[us]").item()
        return datetime.timedelta(value.days, value.seconds, value.microseconds)

    def parts(self, value: Any) -> list[Any]:
        length: Any = self.key(value)
        return [] if length is MISSING else [length.days, length.seconds, length.microseconds]

    def rebuild(self, *parts: Any) -> Any:
        return datetime.timedelta(*parts) if parts else np.timedelta64("NaT", "s")


def _is_pandas(value: Any) -> bool:
    return type(value).__module__.startswith("pandas")
