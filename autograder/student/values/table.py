"""Keeps the table of kinds of value, and looks a value up in it."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set, ValuesView
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from autograder.words import shorten

from .dtypes import other_dtypes

Write = Callable[[Any], str]  # writes one of the values that a container holds
Pair = tuple[str, Any, Any]  # a place, the answer's value there, and the expected one
DEEPEST_SHOWN = 3
ALREADY_PLAIN = {int, float, str, bool, type(None), list, tuple, dict}


class Foreign:
    """This stands for an object that lives in another process. Only its type's name is known."""

    def __init__(self, type_name: str) -> None:
        self._type_name = type_name


class Wrong(Exception):
    """An answer is wrong. The message is for the student; `mistake` names a known mistake."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


@dataclass(frozen=True)
class Rules:
    tolerance: float | None = None  # an absolute one, in place of the relative default
    ordered: bool = False  # whether the order of a table's rows and columns counts
    ignore_index: bool = False  # whether a table's rows are matched by position, and not by label
    reveal: bool = True  # whether a message may show the expected value
    float32: bool = False  # whether the default tolerance is the wider one that tensors need
    dtypes: bool = False  # whether the types of the entries of arrays and tables count


class Kind:
    """A kind says how its values are compared, shown, written as code and sent.

    The defaults suit any object that is not data, such as a fitted model.
    """

    # The classes of this kind, by package and name, so that no library is imported to find them.
    classes: tuple[str, ...] = ()
    noun = "an object"
    cost = 1  # of rebuilding one of its parts, against that of a date

    def __init_subclass__(cls) -> None:
        KINDS.update(dict.fromkeys(cls.classes, cls()))

    def words(self, value: Any) -> str:
        """Say what the value is, as in "a list of length 3"."""
        name = value._type_name if isinstance(value, Foreign) else type(value).__name__
        return f"an object of type {shorten(name)}"

    def spell(self, value: Any, write: Write) -> str:
        """Write the value in a short form, for a message."""
        if self is not OTHER:
            return self.code(value, write)
        if not isinstance(value, Foreign | type) and hasattr(value, "get_params"):
            return " ".join(repr(value).split())
        is_named = not isinstance(value, Foreign) and hasattr(value, "__name__")
        return str(value.__name__) if is_named else f"<{self.words(value)}>"

    def code(self, value: Any, write: Write) -> str:
        """Write Python that makes the whole value again. It may use `np`, `pd` and the like."""
        return repr(value)

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        """Raise Wrong unless they are equal: type first, then shape, then value."""
        if self is OTHER:
            raise TypeError(f"{self.words(expected)} cannot be compared")
        self.require(got, what)
        if self.key(got) != self.key(expected):
            raise differs(got, expected, what, rules)

    def require(self, got: Any, what: str) -> None:
        if kind_for(got) is not self:
            raise Wrong(f"{capitalised(what)} should be {self.noun}, but it is {kind_of(got)}.")

    def key(self, value: Any) -> Hashable:
        """Turn the value into a label or a key, which is equal for values that mean the same."""
        return id(value) if self is OTHER else value

    def inside(self, value: Any) -> Iterable[Any]:
        """List the values that a container holds, unless all are sure to be numbers or text."""
        return ()

    def pairs(self, got: Any, expected: Any, what: str, rules: Rules) -> list[Pair] | None:
        """Match up the items of two containers, or raise Wrong if that cannot be done."""
        return None

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray] | None:
        """Match up the numbers of both values. Return None if `expected` holds anything else."""
        return None

    def parts(self, value: Any) -> list[Any] | None:
        """Split the value into simpler ones for the trip to the judge, where `rebuild` joins them.

        None means that the wire format knows the value itself, or that it stays in the child.
        """
        return None

    def rebuild(self, *parts: Any) -> Any:
        """Make a value from its parts. They come from a student's process, and may be anything."""
        raise ValueError("this kind is not sent in parts")


OTHER = Kind()
KINDS: dict[str, Kind] = {}


def kind_for(value: Any) -> Kind:
    return _kind_of_class(type(value))  # type: ignore[arg-type]


@lru_cache(1000)
def _kind_of_class(made_by: type) -> Kind:
    names = (f"{str(c.__module__).partition('.')[0]}.{c.__name__}" for c in made_by.__mro__)
    return next((KINDS[name] for name in names if name in KINDS), OTHER)


def is_tensor(value: Any) -> bool:
    return kind_for(value) is KINDS["torch.Tensor"]


def plain(value: Any) -> Any:
    """Take off a value's wrapping: a Fraction becomes a float, a range a list, and so on."""
    if type(value) in ALREADY_PLAIN or isinstance(value, Foreign | type):
        return value
    if is_tensor(value):
        return value if value.ndim else value.item()
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        value = np.ma.filled(value.astype(float), np.nan)
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        if value.dtype.kind in "mM":
            return np.asarray(value)[()]
        value = value.item()
    if isinstance(value, Real | Decimal) and not isinstance(value, int):
        return to_float(value)
    if isinstance(value, range | ValuesView):
        return list(value)
    if isinstance(value, np.ndarray) or kind_for(value) is OTHER:
        if hasattr(type(value), "__array__"):
            return np.asarray(value)
        if isinstance(value, Mapping | Set):
            return dict(value) if isinstance(value, Mapping) else set(value)
    return value


def expect(
    got: Any,
    expected: Any,
    what: str = "the result",
    tolerance: float | None = None,
    ordered: bool = False,
) -> None:
    """Raise Wrong unless `got` is `expected`. A tuple is expected where several things return."""
    compare(got, expected, what, Rules(tolerance, ordered))


def compare(got: Any, expected: Any, what: str, rules: Rules) -> None:
    if not is_tensor(expected):  # even one of a single number has a precision and a gradient
        got, expected = plain(got), plain(expected)
    # Every value comes before any dtype, so that a wrong value is what gets reported.
    by_value = replace(rules, dtypes=False) if rules.dtypes else rules
    kind_for(expected).compare(got, expected, what, by_value)
    if rules.dtypes:
        require_dtypes(got, expected, what)


def require_dtypes(got: Any, expected: Any, what: str) -> None:
    if problem := next(other_dtypes(got, expected, backticked(what)), ""):
        raise Wrong(capitalised(problem), "wrong-dtype")


def is_same(first: Any, second: Any, rules: Rules = Rules()) -> bool:  # noqa: B008
    """Tell whether two values are equal. Either may be malformed, or impossible to compare."""
    try:
        compare(first, second, "it", rules)
    except (Wrong, TypeError, ValueError, OverflowError, RecursionError):
        return False
    return True


def uncomparable(value: Any) -> str | None:
    """Describe the first thing in the value that is not data, or return None if all of it is."""
    value = plain(value)
    kind = kind_for(value)
    if kind is OTHER:
        return kind.words(value)
    return next(filter(None, map(uncomparable, kind.inside(value))), None)


def key_of(value: Any) -> Hashable:
    value = plain(value)
    return kind_for(value).key(value)


def kind_of(value: Any) -> str:
    value = plain(value)
    return kind_for(value).words(value)


def show(value: Any) -> str:
    """Write the value in a short form, as a student would type it."""

    def spell(value: Any, depth: int) -> str:
        if isinstance(value, range):
            return repr(value)
        value = plain(value)
        if depth > DEEPEST_SHOWN and isinstance(value, list | tuple | dict):
            return "..."
        return kind_for(value).spell(value, lambda item: spell(item, depth + 1))

    return shorten(spell(value, 0))


def show_call(name: str, arguments: Sequence[Any], keywords: Sequence[str] = ()) -> str:
    """Write a call as a student would type it. `keywords` names the last of the arguments."""
    names = [""] * (len(arguments) - len(keywords)) + [f"{keyword}=" for keyword in keywords]
    return f"{name}({', '.join(n + show(a) for n, a in zip(names, arguments, strict=True))})"


def differs(got: Any, expected: Any, what: str, rules: Rules) -> Wrong:
    if not rules.reveal:
        return Wrong(f"{capitalised(what)} is {show(got)}, which is not right.")
    problem = f"{capitalised(what)} is {show(got)}, but it should be {show(expected)}."
    # As Python's floats, since NumPy's narrow types would overflow.
    numbers = [to_float(n) for n in map(plain, (got, expected)) if isinstance(n, int | float)]
    is_pair = len(numbers) == 2 and numbers[1] and math.isfinite(numbers[0])
    if is_pair and math.isclose(numbers[0], 100 * numbers[1], rel_tol=1e-5):
        problem += " That is 100 times too large. Is it a percentage?"
    return Wrong(problem)


def to_float(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def capitalised(what: str) -> str:
    """Write `what` for the start of a sentence, where a variable's name keeps its spelling."""
    return f"`{what}`" if what.isidentifier() else what[:1].upper() + what[1:]


def backticked(what: str) -> str:
    """Write `what` for the middle of a sentence, with backticks if it is a variable's name."""
    return f"`{what}`" if what.isidentifier() else what
