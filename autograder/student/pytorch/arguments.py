"""Finds, copies and rebuilds the tensors, modules and optimisers that a case holds."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from ..values.tensors import is_trainable, with_gradient

Path = tuple[Any, ...]  # the positions and keys that lead into nested containers


def held_in(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield all that is in nested lists, tuples and dicts, with the way to each."""
    if isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from held_in(item, (*path, key))
    else:
        yield path, value


def modules_in(value: Any) -> list[nn.Module]:
    return [item for _, item in held_in(value) if isinstance(item, nn.Module)]


def tensors_in(value: Any) -> list[torch.Tensor]:
    """List the tensors, with the parameters of any modules."""
    found = []
    for _, item in held_in(value):
        if isinstance(item, nn.Module):
            found += item.parameters()
        elif isinstance(item, torch.Tensor):
            found.append(item)
    return found


def each_tensor(change: Callable[[Any], Any], value: Any) -> Any:
    """Build the same nesting of containers, with each tensor changed."""
    if isinstance(value, dict):
        return {key: each_tensor(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [each_tensor(change, item) for item in value]
        return items if isinstance(value, list) else getattr(value, "_make", tuple)(items)
    return change(value) if isinstance(value, torch.Tensor) else value


def snapshot(result: Any, arguments: Any = ()) -> Any:
    """Copy a result's tensors without their history, so that later steps cannot alter them.

    Only one that the function itself made to be trained still requires a gradient.
    """
    given = set(map(id, tensors_in(arguments)))

    def copied(tensor: torch.Tensor) -> torch.Tensor:
        return (
            tensor.detach().clone().requires_grad_(is_trainable(tensor) and id(tensor) not in given)
        )

    return each_tensor(copied, result)


def copy_of(value: Any) -> Any:
    """Copy it deeply. PyTorch's own copy refuses a computed tensor, and drops some gradients."""
    return copy.deepcopy(value, {id(tensor): _as_leaf(tensor) for tensor in tensors_in(value)})


def _as_leaf(tensor: torch.Tensor) -> torch.Tensor:
    leaf = tensor.detach().clone().requires_grad_(tensor.requires_grad)
    if isinstance(tensor, nn.Parameter):
        leaf = nn.Parameter(leaf, tensor.requires_grad)
    has_gradient = tensor.is_leaf and tensor.grad is not None
    return with_gradient(leaf, tensor.grad.clone() if has_gradient else None)


@dataclass
class Optimiser:
    """This stands for an optimiser in a case, since a copy of one would train the wrong weights."""

    maker: type
    groups: list[dict[str, Any]]  # in which `params` are places among the case's tensors

    @property
    def __name__(self) -> str:
        return f"<{self.maker.__name__} optimiser>"

    def over(self, tensors: Sequence[torch.Tensor]) -> Any:
        return self.maker([g | {"params": [tensors[n] for n in g["params"]]} for g in self.groups])


def module_code(module: nn.Module, write: Callable[[Any], str]) -> str:
    """Write Python that makes the module again, with its weights and in its mode."""
    code = _constructor(module, write)
    if state := dict(module.state_dict()):
        frozen = [name for name, each in module.named_parameters() if not each.requires_grad]
        code = f"{write(with_weights)}({code}, {write(state)}, {write(frozen)})"
    return code if module.training else f"{code}.eval()"


def with_weights(module: nn.Module, state: dict[str, Any], frozen: Sequence[str]) -> nn.Module:
    module.load_state_dict(state)
    for name in frozen:
        module.get_parameter(name).requires_grad_(False)
    return module


def _constructor(module: nn.Module, write: Callable[[Any], str]) -> str:
    if type(module) is nn.Sequential:
        layers = ", ".join(_constructor(layer, write) for layer in module)
        return f"{write(nn.Sequential)}({layers})"
    given = []
    for name, parameter in list(inspect.signature(type(module).__init__).parameters.items())[1:]:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        value = getattr(module, name, parameter.default)
        if value is parameter.empty:
            raise ValueError(
                f"to be in an example, a `{type(module).__name__}` has to keep its argument "
                f"`{name}` as `self.{name}`"
            )
        if isinstance(parameter.default, bool) and not isinstance(value, bool):
            value = value is not None  # a layer keeps its bias under the name of that option
        if repr(value) != repr(parameter.default):
            given.append(f"{name}={write(value)}")
    return f"{write(type(module))}({', '.join(given)})"
