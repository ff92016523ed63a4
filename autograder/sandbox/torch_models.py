"""Carries a call's tensors, models and holders across as plain data, and their changes back.

The judge builds its own copies, only from classes that it trusts, so no code travels either way.
A layer of another class becomes its nearest trusted one, with handles for its own methods.
"""

import inspect
import io
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice, starmap
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from autograder.student.pytorch.arguments import held_in, snapshot
from autograder.student.pytorch.calls import without_noise

from .to_child import is_authors
from .torch_holders import (
    are_equal,
    attributes_of,
    holders_in,
    items_in,
    merged,
    methods_of,
    mirror,
    update,
)
from .torch_places import by_place, each_item, from_places


def with_parameters_listed(arguments: Any) -> Any:
    """Turn `model.parameters()` and its like into lists, so that their tensors can be found."""

    def listed(item: Any) -> Any:
        if not isinstance(item, Iterator) or isinstance(item, io.IOBase):
            return item
        first = list(islice(item, 1))
        tensors = filter(torch.is_tensor, items_in(first))
        are_trained = any(each.requires_grad or isinstance(each, nn.Parameter) for each in tensors)
        return [*first, *item] if are_trained else chain(first, item)

    return each_item(listed, arguments)


def objects_in(call: Any) -> list[Any]:
    """List the call's tensors, then its layers, then its holders."""
    given = [item for _, item in held_in(call)]
    holders = holders_in(given, list(filter(torch.is_tensor, given)))
    held = list(items_in(list(map(vars, holders))))
    models = [each for each in given + held if isinstance(each, nn.Module)]
    layers = [layer for each in models for layer in each.modules()]
    inside = [given, [vars(each) for each in layers]]
    tensors = [item for _, item in held_in(inside) if isinstance(item, torch.Tensor)]
    # A holder's computed tensors, such as past losses, have graphs that are already freed.
    tensors += [each for each in held if isinstance(each, torch.Tensor) and each.is_leaf]
    return list({id(each): each for each in [*tensors, *layers, *holders]}.values())


def described(call: dict[str, Any], objects: Sequence[Any]) -> dict[str, Any]:
    """Write the call as plain data, in the child."""
    tensors = [each for each in objects if isinstance(each, torch.Tensor)]
    layers = [
        (
            [(c.__module__, c.__name__) for c in type(each).__mro__],
            _own_methods(each),
            each.__getstate__(),
        )
        for each in objects
        if isinstance(each, nn.Module)
    ]
    holders = [
        (
            type(each).__name__,
            isinstance(each, Optimizer),
            None if type(each) is _pytorchs(type(each).__name__) else methods_of(each),
            _state(each, objects),
        )
        for each in objects[len(tensors) + len(layers) :]
    ]
    return by_place(call | {"layers": layers}, objects) | {
        "tensors": tensors,
        "holders": holders,
        "denoised": [n for n, each in enumerate(tensors) if _is_denoised(each)],
    }


def rebuilt(call: dict[str, Any]) -> list[Any]:
    """Make the objects again, in the judge. PyTorch's own optimisers run here, which is faster."""
    tensors = call.get("tensors", [])
    for place in call.get("denoised", []):
        tensors[place].register_hook(without_noise)
    found = call.get("layers", [])
    layers: list[Any] = [object.__new__(_nearest_trusted(names)) for names, _, _ in found]
    objects = [*tensors, *layers]
    for name, is_optimiser, methods, state in call.get("holders", []):
        if maker := methods is None and _pytorchs(name):
            objects.append(maker(from_places(state["param_groups"], objects)))
        else:
            objects.append(mirror(name, is_optimiser, methods))
    for layer, (names, methods, state) in zip(layers, found, strict=True):
        layer.__setstate__(from_places(state, objects))
        if _trusted(*names[0]) is None:
            vars(layer).update(methods)
    for place, (*_, state) in enumerate(call.get("holders", []), len(tensors) + len(layers)):
        update(objects[place], from_places(state, objects))
    return objects


def state_of(objects: Sequence[Any]) -> list[Any]:
    """Give all that training may change in each object."""
    return [_state(each, objects) for each in objects]


def _state(each: Any, objects: Sequence[Any]) -> Any:
    if isinstance(each, torch.Tensor):
        return each.detach(), each.grad if each.is_leaf else None, each.requires_grad
    if isinstance(each, nn.Module):
        return each.training
    return snapshot(by_place(attributes_of(each), objects))


def restore(objects: Sequence[Any], states: Sequence[Any]) -> None:
    """Change these objects as the other process changed its own."""
    for each, state in zip(objects, from_places(states, objects), strict=True):
        if isinstance(each, nn.Module):
            each.training = state
        elif isinstance(each, torch.Tensor):
            if each.shape != state[0].shape:
                shapes = f"from {tuple(each.shape)} to {tuple(state[0].shape)}"
                raise ValueError(f"the shape of a tensor that it was given has changed {shapes}")
            if not are_equal(each, state[0]):
                each.data.copy_(state[0])
            if each.is_leaf:
                each.requires_grad_(state[2]).grad = merged(each.grad, state[1])
        else:
            update(each, state)


def _pytorchs(name: str) -> type | None:
    """Find one of PyTorch's optimisers. The child chose the name."""
    found = vars(torch.optim).get(name)
    return found if isinstance(found, type) and issubclass(found, Optimizer) else None


def _is_denoised(tensor: torch.Tensor) -> bool:
    return without_noise in (tensor._backward_hooks or {}).values()


def _own_methods(layer: nn.Module) -> dict[str, Any]:
    classes = (c for c in type(layer).__mro__ if not c.__module__.startswith("torch.nn.modules."))
    names = (n for c in classes for n, member in vars(c).items() if inspect.isfunction(member))
    return {name: getattr(layer, name) for name in names if not name.startswith("_")}


def _nearest_trusted(classes: Sequence[tuple[str, str]]) -> type:
    return next(filter(None, starmap(_trusted, classes)), nn.Module)


def _trusted(module: str, name: str) -> type | None:
    """Find one of PyTorch's layers or a lesson's helper. The child chose the names."""
    found = vars(sys.modules.get(module) or object).get(name)
    if isinstance(found, type) and issubclass(found, nn.Module):
        home = found.__module__
        is_library = "-packages" in str(getattr(sys.modules.get(home), "__file__", "-packages"))
        is_ours = home.partition(".")[0] in ("torch", "autograder") or is_authors(found)
        if home.startswith("torch.nn.modules.") or not (is_library or is_ours):
            return found
    return None
