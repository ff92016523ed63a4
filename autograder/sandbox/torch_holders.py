"""A holder is an object that keeps tensors to work on, such as an optimiser of any class.

It stays in the process that has its code. The other process gets a mirror, which has the same
public attributes, and whose methods call the holder's.
"""

import inspect
import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, MethodType, ModuleType
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from .handles import Handle

METHODS = (FunctionType, MethodType, staticmethod, classmethod)
NOT_MIRRORED = (*METHODS, set, frozenset, deque)  # their tensors would come back as copies
DEEPEST = 3  # holders within holders, as a scheduler holds an optimiser


def holders_in(value: Any, shared: Sequence[Any], depth: int = DEEPEST) -> list[Any]:
    """List the objects that keep a layer, a trained or `shared` tensor, or another holder."""
    found, wanted = [], set(map(id, shared))

    def is_work(item: Any) -> bool:
        is_trained = isinstance(item, torch.Tensor) and item.requires_grad
        return is_trained or isinstance(item, nn.Module) or id(item) in wanted

    for item in items_in(value):
        if depth and may_hold(item):
            inner = holders_in(vars(item), shared, depth - 1)
            if inner or any(map(is_work, items_in(vars(item)))):
                found += [item, *inner]
    return found


def items_in(value: Any) -> Iterator[Any]:
    """Yield all that is in nested containers. Keys count, as an optimiser's may be tensors."""
    if isinstance(value, list | tuple | dict | set | frozenset | deque):
        for item in value.items() if isinstance(value, dict) else value:
            yield from items_in(item)
    else:
        yield value


def may_hold(item: Any) -> bool:
    """A data set keeps tensors too, but it is only read, so a handle serves it far faster."""
    is_data = hasattr(type(item), "__iter__") or hasattr(type(item), "__getitem__")
    is_code = isinstance(item, (type, ModuleType, nn.Module, *METHODS))
    return not (is_data or is_code) and hasattr(item, "__dict__")


def attributes_of(holder: Any) -> dict[str, Any]:
    own = vars(holder).items()
    return {n: value for n, value in own if _is_public(n) and not isinstance(value, NOT_MIRRORED)}


def methods_of(holder: Any) -> dict[str, Callable[..., Any]]:
    def attribute(name: str) -> Any:
        # A private one could lead to a reference's code.
        if not (_is_public(name) and hasattr(holder, name)):
            raise AttributeError(f"'{type(holder).__name__}' object has no attribute '{name}'")
        return getattr(holder, name)

    names = [n for n, member in inspect.getmembers_static(holder) if isinstance(member, METHODS)]
    return {n: getattr(holder, n) for n in filter(_is_offered, names)} | {"__getattr__": attribute}


def mirror(name: str, is_optimiser: bool, methods: dict[str, Any], get_holder: Any = None) -> Any:
    """Make a mirror that has no attributes yet. A scheduler accepts only an `Optimizer`."""

    def attribute(_: Any, name: str) -> Any:
        if not _is_public(name):
            raise AttributeError(name)
        return methods["__getattr__"](name)

    def bound(method: Callable[..., Any]) -> Callable[..., Any]:
        return lambda _, /, *arguments, **keywords: method(*arguments, **keywords)

    members = {n: bound(method) for n, method in methods.items() if _is_offered(n)}
    if get_holder is not None:  # a mirror that is sent back arrives as the holder itself
        members["__reduce__"] = lambda _: (operator.call, (get_holder,))
    bases = (Optimizer,) if is_optimiser else ()
    return object.__new__(type(name, bases, members | {"__getattr__": attribute}))


def update(holder: Any, attributes: dict[str, Any]) -> None:
    own = vars(holder)
    own.update({n: merged(own.get(n), new) for n, new in attributes.items() if _is_public(n)})
    if isinstance(holder, Optimizer):
        # A step may have been taken elsewhere, and a scheduler would warn that none was.
        own["_opt_called"] = True


def merged(old: Any, new: Any) -> Any:
    """Keep what can be kept, since the trip loses a `defaultdict`'s type and all that is shared."""
    if isinstance(new, Handle):
        return new if old is None else old
    if isinstance(old, dict) and isinstance(new, dict):
        items = {key: merged(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(items)
        return old
    if isinstance(old, list) and isinstance(new, list):
        old[:] = [*map(merged, old, new), *new[len(old) :]]
        return old
    return old if torch.is_tensor(old) and torch.is_tensor(new) and are_equal(old, new) else new


def are_equal(one: torch.Tensor, other: torch.Tensor) -> bool:
    if (one.shape, one.dtype) != (other.shape, other.dtype):
        return False
    one, other = one.detach().to_dense(), other.detach().to_dense()
    return torch.equal(one, other) or torch.allclose(one, other, 0, 0, equal_nan=True)


def _is_offered(name: str) -> bool:
    return _is_public(name) or name == "__call__"


def _is_public(name: Any) -> bool:
    return type(name) is str and not name.startswith("_")
