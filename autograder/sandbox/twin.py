"""In the child, try each comparison of a test's twin with a decoy as well as the expected value.

A decoy has the form of the expected value, but is far from it, so no honest answer matches one by
luck or through its state. `judge/twins.py` writes the code that calls this.
"""

import ast
import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

TWIN, FOOLED = "_twin", "_twin_fooled"  # their names in the notebook
LENIENT = " lets False through"  # ends the name of a site whose helper does so, needed or not
BY_THE_ANSWER = " by the answer"  # ends the name of a site that rejects its decoy for plain data
DISTANCE = 604_211
Check = Callable[..., Any]


def decoy_of(value: Any) -> Any:
    """Return a far value of the same form. Raise ValueError unless the value is plain data."""
    if isinstance(value, np.ndarray | np.generic):
        return np.array(decoy_of(value.tolist()))
    if type(value) in (bool, int) or (type(value) is float and math.isfinite(value)):
        return value + 2 * abs(value) + DISTANCE
    if type(value) is str:
        return f"qz{value[::-1]}xj"
    if type(value) in (list, tuple, set) and value:
        return type(value)(map(decoy_of, value))
    if type(value) is dict and value:
        return {key: decoy_of(item) for key, item in value.items()}
    raise ValueError("it has no decoy")


@dataclass
class Site:
    """A site is one comparison, or one call of an assertion helper, in a test."""

    name: str
    twin: "Twin"
    literal: str  # the expected value, if the twin's text has a decoy in its place
    has_missed: bool = False  # whether any answer here differed from that decoy

    def __call__(self, actual: Any) -> "Operand":
        return Operand(self, actual)

    def near(self, actual: Any, expected: Any, tolerance: float) -> Any:
        """Stand in for `abs(actual - expected) < tolerance`."""
        return self.compare(lambda one, other: abs(one - other) <= tolerance, actual, expected)

    def helper(self, helper: Check, actual: Any, expected: Any, /, *more: Any, **named: Any) -> Any:
        """Stand in for a call such as `assert_allclose(actual, expected)`."""

        def check(one: Any, other: Any) -> Any:
            result = helper(one, other, *more, **named)
            return True if result is None else result  # such a helper fails by raising

        if callable(actual):  # then the second argument holds its inputs, and not a result
            return check(actual, ast.literal_eval(self.literal) if self.literal else expected)
        return self.compare(check, actual, expected)

    def verifier(self, helper: Check, passed: Any, /, *more: Any, **named: Any) -> Any:
        """Stand in for a call such as `verify(passed)`, which must not let False through."""
        if _passes(lambda: not self.twin.complains(lambda: helper(False, *more, **named))):
            self.twin.mark(self.name + LENIENT, True)
            self.note(not _passes(lambda: passed))
        return helper(passed, *more, **named)

    def compare(self, check: Check, actual: Any, expected: Any) -> Any:
        if self.literal:
            # Code that reads its answer from the test matches this decoy every time.
            self.has_missed |= _is_empty(actual) or not _passes(check, actual, expected)
            self.twin.mark(f"{self.name} read", not self.has_missed)
            expected = ast.literal_eval(self.literal)
        result = check(actual, expected)
        if _passes(lambda: result) and _accepts_a_decoy(check, actual, expected):
            self.note(True)
            if _rejects_a_decoy(check, expected) or _rejects_a_decoy(check, actual):
                self.twin.mark(self.name + BY_THE_ANSWER, True)
        return result

    def order(self, check: Check, opposite: Check, actual: Any, bound: Any) -> Any:
        result = check(actual, bound)
        self.note(result is True and _is_true(opposite, actual, bound))
        return result

    def note(self, is_fooled: bool) -> None:
        if is_fooled:
            self.twin.mark(self.name, True)


@dataclass(eq=False)
class Operand:
    """This wraps the left side of a comparison, so that the twin's text keeps the test's shape."""

    site: Site
    actual: Any

    def __eq__(self, expected: object) -> Any:
        return self.site.compare(operator.eq, self.actual, expected)

    def __lt__(self, bound: Any) -> Any:
        return self.site.order(operator.lt, operator.ge, self.actual, bound)

    def __le__(self, bound: Any) -> Any:
        return self.site.order(operator.le, operator.gt, self.actual, bound)

    def __gt__(self, bound: Any) -> Any:
        return self.site.order(operator.gt, operator.le, self.actual, bound)

    def __ge__(self, bound: Any) -> Any:
        return self.site.order(operator.ge, operator.lt, self.actual, bound)


@dataclass
class Twin:
    """Each site is an attribute. They are kept, since a later test may call an earlier one."""

    complains: Callable[[Check], bool]  # whether a call fails a test by writing to stderr
    fooled: list[str] = field(default_factory=list)

    def add_sites(self, sites: Sequence[tuple[str, str]]) -> None:
        self.fooled = []
        vars(self).update({name: Site(name, self, literal) for name, literal in sites})

    def mark(self, name: str, is_fooled: bool) -> None:
        if is_fooled and name not in self.fooled:
            self.fooled.append(name)
        elif not is_fooled and name in self.fooled:
            self.fooled.remove(name)


def _accepts_a_decoy(check: Check, actual: Any, expected: Any) -> bool:
    if _is_empty(actual) or _is_empty(expected):
        return False  # NumPy finds that an empty array equals any number
    with suppress(ValueError, RecursionError):
        return _passes(check, actual, decoy_of(expected))
    with suppress(ValueError, RecursionError):
        return _passes(check, decoy_of(actual), expected)
    is_indifferent = any(_is_true(operator.eq, each, object()) for each in (actual, expected))
    return is_indifferent or _passes(check, object(), object())


def _rejects_a_decoy(check: Check, value: Any) -> bool:
    """Tell whether the comparison is sound, with the plain value in place of a model answer."""
    with suppress(ValueError, RecursionError):
        return _passes(check, value, value) and not _passes(check, value, decoy_of(value))
    return False


def _is_empty(value: Any) -> bool:
    with suppress(Exception):
        return value.size == 0 and hasattr(value, "shape")
    return False


def _passes(check: Check, *values: Any) -> bool:
    with suppress(Exception):
        result = check(*values)
        return bool(np.size(result) and np.all(result))
    return False


def _is_true(check: Check, *values: Any) -> bool:
    """Ask for True itself, since an honest class may answer a foreign object with anything."""
    with suppress(Exception):
        return check(*values) is True
    return False
