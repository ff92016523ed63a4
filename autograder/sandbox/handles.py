"""A handle stands for an object that stays in the other process, such as a fitted model."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

from autograder.student.values.table import Foreign

from .outcomes import Raised

MOST_ITEMS = 10_000  # that iterating over a handle gives
# A handle never passes for one of their classes: our own code would then take it for data.
DATA_PACKAGES = {*sys.stdlib_module_names, "numpy", "pandas", "scipy", "autograder"}


class Unsized(Raised, TypeError):
    """The object has no length. `list` asks even a generator for one, and expects a TypeError."""


class Handle(Foreign):
    """A handle can be indexed, iterated, and asked for public attributes and for its class."""

    def __init__(self, ask: Callable[..., Any], number: int, classes: list[str]) -> None:
        super().__init__(type(self).__name__)
        self._ask, self._number, self._classes = ask, number, classes

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask("attribute", self._number, name)

    def __getitem__(self, key: Any) -> Any:
        return self._ask("item", self._number, key)

    def __iter__(self) -> Iterator[Any]:
        items = self._ask("items", self._number)
        return iter(items if type(items) is list else [])

    def __len__(self) -> int:
        try:
            length = self._ask("length", self._number)
        except Raised as raised:
            if raised.kind == "TypeError":
                raise Unsized(raised.kind, raised.message) from None
            raise
        return length if type(length) is int and 0 <= length < 2**31 else 0

    def __bool__(self) -> bool:
        return True

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """Give `isinstance` the nearest of the object's classes that is known here too."""
        for module, _, name in (text.rpartition(".") for text in self._classes):
            found = vars(sys.modules.get(module) or object).get(name)
            if isinstance(found, type) and not any(map(_is_data, found.__mro__[:-1])):
                return found
        return type(self)


def _is_data(made_by: type) -> bool:
    package = str(made_by.__module__).partition(".")[0]
    return package in DATA_PACKAGES - {"abc", "typing"}


def details_of(value: Any) -> list[Any]:
    """Return what the other process needs to make a handle, apart from the object's number."""
    return [[f"{c.__module__}.{c.__name__}" for c in type(value).__mro__[:20]], callable(value)]


def make_handle(ask: Callable[..., Any], number: int, classes: list[str], can_call: bool) -> Handle:
    def call(self: Handle, *arguments: Any, **keywords: Any) -> Any:
        return ask("call", number, arguments, keywords)

    # A class of its own, so that `type(model).__name__` gives the name that an author expects.
    name = classes[0].rpartition(".")[2][:100].replace("\0", "")
    members: dict[str, Any] = {"__module__": __name__}
    if can_call:
        members["__call__"] = call
    made = type(name, (Handle,), members)
    return made(ask, number, classes)
