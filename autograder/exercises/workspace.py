"""The judge's view of a notebook's names, wherever they live."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from autograder.sandbox.outcomes import Called, Raised, call_on_copy


class Workspace(Protocol):
    def get(self, name: str) -> Any:
        """The name's value, or `...` when it has none."""

    def call_each(self, name: str, calls: Sequence[Sequence[Any]]) -> list[Called]:
        """Call the named function once per argument list."""


class Namespace:
    """Names in this process: the instructor's own kernel, or code from `solutions`."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names

    def get(self, name: str) -> Any:
        return self._names.get(name, ...)

    def call_each(self, name: str, calls: Sequence[Sequence[Any]]) -> list[Called]:
        return [try_here(self._names[name], arguments) for arguments in calls]


def try_here(function: Callable[..., Any], arguments: Sequence[Any]) -> Called:
    try:
        # Known mistakes divide by zero and the like on purpose.
        with warnings.catch_warnings(action="ignore"):
            return call_on_copy(function, arguments)
    except Exception as error:
        return Raised(type(error).__name__, str(error))
