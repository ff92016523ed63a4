"""A probe is a way to try an answer: how it is called, and how its result is compared.

`run` happens beside the student's code, and returns plain data. `compare` happens in the judge, or
in a self-check. Plots, models, classes and random functions each have a probe of their own.
"""

import copy
import dis
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .values import Rules, compare, is_same, is_tensor, plain, show, show_call, uncomparable
from .values.frames import has_table, without_tables
from .values.table import require_dtypes
from .values.tensors import uses_torch
from .without import Without

CHANGED = "It changed an argument that it was given. Build a new value, and leave that one alone."


@dataclass(kw_only=True)
class Probe:
    """This plain probe calls the function once, and compares what it returns."""

    keywords: tuple[str, ...] = ()  # the names under which the last arguments are passed
    without: Without = Without()  # what the answer may not use

    is_slow = False  # if so, each case gets the whole time limit to itself
    sees_changes = False  # whether it compares what the answer leaves in its arguments
    gives_values = True  # and not a summary, of which nothing general could be said

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self.call(function, arguments)

    def call(
        self,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        supplied: tuple[str, int | None, Any] | None = None,
    ) -> Any:
        """Call the function, with one more argument if that is `supplied`.

        `supplied` holds that argument's name, its position if it has one, and its value.
        """
        count = len(arguments) - len(self.keywords)
        given = list(arguments[:count])
        named = dict(zip(self.keywords, arguments[count:], strict=True))
        if supplied:
            name, place, value = supplied
            if place is None:
                named[name] = value
            else:
                given.insert(place, value)
        return function(*given, **named)

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        """Raise Wrong unless `got` is right. It is the student's result, and may be anything."""
        compare(got, expected, "the result", rules)

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        """Tell whether two wrong answers went wrong in the same way."""
        return is_same(first, second, rules)

    def values_in(self, result: Any) -> Any:
        """Pick the part of a result in which to look for a pattern."""
        return result

    def quick_then_full(self) -> list["Probe"]:
        """List the probes to try. A slow one may put a rougher one first, to sift answers."""
        return [self]

    def describe(self, name: str, arguments: Sequence[Any]) -> str:
        return f"`{show_call(name, arguments, self.keywords)}`"

    def inputs(self, arguments: Sequence[Any]) -> list[Any]:
        """List the values that `describe` shows, in its order."""
        return list(arguments)

    def to_keep(self, arguments: Sequence[Any]) -> list[Any]:
        """Pick the arguments that a function has to leave alone, if it has to keep any."""
        return list(arguments)

    def for_reference(self) -> "Probe":
        return self

    def for_self_check(self, expected: Any) -> Any:
        """Pick what a self-check keeps of the reference's result."""
        return expected

    def for_picture(self) -> "Probe | None":
        """Make a probe whose result is a PNG of the student's work in base64, if it draws."""
        return None

    def picture_of(self, expected: Any) -> str:
        """Draw the right result as a PNG in base64, to go beside the student's, if it draws."""
        return ""

    def after_corrected_fit(self, reference: Any, arguments: Sequence[Any]) -> "Probe | None":
        """Make a probe that lends part of the reference's work, so that a mistake costs once."""
        return None


class Used(partial[Any]):
    """`Used(use, answer)` is an answer inside an author's `use`, whose own code breaks no rule."""


class UnusedParameters(Probe):
    """Gives the position and name of each parameter that the function's code never reads."""

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        code = function.__code__
        if {"locals", "vars", "eval", "exec"} & set(code.co_names):
            return []
        read = set(code.co_cellvars)
        for step in dis.get_instructions(code):
            if "LOAD_FAST" in step.opname:
                read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
        names = code.co_varnames[: code.co_argcount]
        return [(place, name) for place, name in enumerate(names) if name not in read]


def require_right(
    got: Any,
    expected: Any,
    arguments: Sequence[Any],
    probe: Probe,
    rules: Rules,
    verify: Callable[..., None] | None,
) -> None:
    """Raise Wrong unless the result is right. The grader and the self-checks both ask here."""
    if verify:
        got = _unwrapped(got)
        verify(got if has_table(expected) else without_tables(got), expected, *arguments)
        if rules.dtypes:
            require_dtypes(got, expected, "the result")
    else:
        probe.compare(got, expected, rules)


def _unwrapped(value: Any) -> Any:
    """Make the value plain at every depth, as its trip to the judge does."""
    if type(value) in (list, tuple):
        is_plain = set(map(type, value)) <= {int, float, str}  # as a long list of numbers is
        return type(value)(value if is_plain else map(_unwrapped, value))
    if type(value) is dict:
        return {key: _unwrapped(item) for key, item in value.items()}
    return value if isinstance(value, range) or is_tensor(value) else plain(value)


def describe_use(name: str, arguments: Sequence[Any]) -> str:
    """Describe a case with `use`, which may hold more than the function's own arguments."""
    return f"`{name}` with {', '.join(f'`{show(value)}`' for value in arguments) or 'no input'}"


def changed(before: Sequence[Any], after: Sequence[Any]) -> bool:
    """Tell whether a call changed its arguments. A random generator is meant to change."""
    return any(map(_has_changed, before, after))


def _has_changed(old: Any, new: Any) -> bool:
    if isinstance(old, io.IOBase):
        return not new.closed and not is_same(new, old)  # reading a file may well close it
    if type(old) is np.ndarray and old.dtype != object and np.array_equal(old, new):
        return False
    if uncomparable(old):
        return hasattr(old, "get_params") and vars(old).keys() != vars(new).keys()  # it was fitted
    return not is_same(new, old, Rules(tolerance=0, ordered=True))


def copy_of(value: Any) -> Any:
    if not uses_torch(value):
        return copy.deepcopy(value)
    from .pytorch import arguments

    return arguments.copy_of(value)


def run_on_copies(
    probe: Probe, function: Callable[..., Any], arguments: Sequence[Any]
) -> tuple[Any, list[Any]]:
    """Run the probe on copies of the arguments, so that no case can spoil the next.

    Return the result, and the copies as the call left them.
    """
    copies = [copy_of(argument) for argument in arguments]
    answer, use = (function.args[0], function.func) if type(function) is Used else (function, None)
    probe = copy.deepcopy(probe)
    with probe.without.watching(answer, [use, *arguments, *vars(probe).values()]):
        return probe.run(function, *copies), copies
