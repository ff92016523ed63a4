"""Carries models and optimisers to a corrected function as plain data, and its changes back.

The judge builds its own copies, only from classes that it trusts, so no code travels either way.
A layer of another class becomes its nearest trusted one, with handles for its own methods.
"""

import inspect
import sys
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from autograder.student.pytorch.arguments import held_in
from autograder.student.pytorch.calls import without_noise

from .to_child import is_authors

PLACE = "place among the objects"  # the only key of a dict that stands for one of them


def objects_in(call: dict[str, Any]) -> list[Any]:
    """List the call's tensors, then its layers, then its optimisers. Without models, list none."""
    given = [item for _, item in held_in(call)]
    layers = [layer for each in given if isinstance(each, nn.Module) for layer in each.modules()]
    optimisers = [each for each in given if isinstance(each, Optimizer)]
    if not (layers or optimisers):
        return []
    inside = [given, [vars(each) for each in layers], [each.param_groups for each in optimisers]]
    tensors = [item for _, item in held_in(inside) if isinstance(item, torch.Tensor)]
    return list({id(each): each for each in [*tensors, *layers, *optimisers]}.values())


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
    optimisers = [
        (type(each).__name__, each.param_groups, list(each.state.items()))
        for each in objects
        if isinstance(each, Optimizer)
    ]
    return by_place(call | {"layers": layers, "optimisers": optimisers}, objects) | {
        "tensors": tensors,
        "denoised": [n for n, each in enumerate(tensors) if _is_denoised(each)],
    }


def rebuilt(call: dict[str, Any]) -> list[Any]:
    """Make the objects again, in the judge."""
    tensors = call.get("tensors", [])
    for place in call.get("denoised", []):
        tensors[place].register_hook(without_noise)
    found = call.get("layers", [])
    layers: list[Any] = [object.__new__(_nearest_trusted(names)) for names, _, _ in found]
    objects = [*tensors, *layers]
    for layer, (names, methods, state) in zip(layers, found, strict=True):
        layer.__setstate__(from_places(state, objects))
        if _trusted(*names[0]) is None:
            vars(layer).update(methods)
    for name, groups, state in from_places(call.get("optimisers", []), objects):
        maker = vars(torch.optim).get(name)
        if not (isinstance(maker, type) and issubclass(maker, Optimizer)):
            raise TypeError(f"a corrected function cannot take an optimiser of class {name}")
        objects.append(maker(groups))
        objects[-1].state.update(state)
    return objects


def state_of(objects: Sequence[Any]) -> list[Any]:
    """Give all that training may change in each object."""

    def state(each: Any) -> Any:
        if isinstance(each, torch.Tensor):
            return each.detach(), each.grad, each.requires_grad
        if isinstance(each, nn.Module):
            return each.training
        return by_place((each.param_groups, list(each.state.items())), objects)

    return list(map(state, objects))


def restore(objects: Sequence[Any], states: Sequence[Any]) -> None:
    """Change the child's objects as the reference changed the judge's."""
    for each, state in zip(objects, from_places(states, objects), strict=True):
        if isinstance(each, nn.Module):
            each.training = state
        elif isinstance(each, Optimizer):
            for group, changed in zip(each.param_groups, state[0], strict=True):
                group.update(changed)
            each.state.update(state[1])
            # The step was taken on a copy, and a scheduler would warn the student that none was.
            vars(each)["_opt_called"] = True
        else:
            if not torch.equal(each, state[0]):
                each.data.copy_(state[0])
            if each.is_leaf:
                each.requires_grad_(state[2]).grad = state[1]


def by_place(value: Any, objects: Sequence[Any]) -> Any:
    places = {id(each): {PLACE: place} for place, each in enumerate(objects)}
    return each_item(lambda item: places.get(id(item), item), value)


def from_places(value: Any, objects: Sequence[Any]) -> Any:
    return each_item(lambda item: objects[item[PLACE]] if isinstance(item, dict) else item, value)


def each_item(change: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict) and PLACE not in value:
        return {key: each_item(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [each_item(change, item) for item in value]
        return items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
    return change(value)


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
