"""Repeat here what a function did to the copies of its arguments in another process."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Updated:
    """This is the result of a call that changed some of its arguments."""

    value: Any
    arguments: dict[int, Any]  # by their places, with those given by name counted last

    def applied_to(self, given: Sequence[Any]) -> Any:
        """Update the caller's own arguments, and return the call's value."""
        own = {id(new): overwrite(given[place], new) for place, new in self.arguments.items()}
        return own.get(id(self.value), self.value)


def overwrite(old: Any, new: Any) -> Any:
    """Give `old` the contents of `new` if it can hold them, and return whichever then has them."""
    if isinstance(old, dict):
        items = {key: overwrite(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(items)
    elif isinstance(old, set):
        old.clear()
        old.update(new)
    elif isinstance(old, list | tuple) and len(old) == len(new):
        entries = list(map(overwrite, old, new))
        if isinstance(old, tuple):
            return new
        old[:] = entries
    elif hasattr(type(old), "iloc") and type(new) is type(old):
        old.__init__(new)  # no assignment could add, drop and retype both rows and columns
    elif isinstance(old, list) or _are_arrays_alike(old, new):
        old[:] = new
    else:
        return new
    return old


def _are_arrays_alike(old: Any, new: Any) -> bool:
    shape = getattr(old, "shape", ())
    return len(shape) > 0 and shape == getattr(new, "shape", ())
