"""Lines a module's parameters up with the reference's, whatever their names and their nesting.

They are ordered by how far from the input each is used. Layers that stand side by side and have one
shape, such as those for queries and keys, cannot be told apart, so each order of them is tried.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from ..values import Wrong
from .arguments import copy_of, tensors_in

Shape = tuple[int, ...]
MOST_ORDERS = 48
PLAIN_HOLDERS = (nn.Module, nn.Sequential, nn.ParameterList, nn.ParameterDict)


class _Depths(TorchFunctionMode):
    """Notes how many steps with parameters come before each parameter first meets the input."""

    def __init__(self, model: nn.Module, inputs: Sequence[Any]) -> None:
        super().__init__()
        self.of_parameter: dict[int, int] = {}
        self._of_data = {id(tensor): 0 for tensor in tensors_in(inputs)}
        self._made_of = {id(parameter): [id(parameter)] for parameter in model.parameters()}
        self._kept: list[Any] = []  # so that no id is used twice

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        operands, made = map(id, tensors_in([args, kwargs])), tensors_in(result)
        depths, parameters = [], []
        for operand in operands:
            if operand in self._of_data:
                depths.append(self._of_data[operand])
            else:
                parameters += self._made_of.get(operand, [])
        self._kept += made
        for tensor in made:
            if depths:
                self._of_data[id(tensor)] = max(depths) + bool(parameters)
                for parameter in parameters:
                    self.of_parameter.setdefault(parameter, max(depths))
            else:
                self._made_of[id(tensor)] = list(dict.fromkeys(parameters))
        return result


def orders(
    model: nn.Module, inputs: Sequence[Any], keywords: dict[str, Any] | None = None
) -> Iterator[list[nn.Parameter]]:
    """Yield the parameters in each order that could be the reference's, the likeliest first."""
    inputs, named = copy_of((inputs, keywords or {}))
    with _Depths(model, [inputs, named]) as depths:
        model.eval()(*inputs, **named)
    used = {parameter: place for place, parameter in enumerate(depths.of_parameter)}

    def place(layer: list[nn.Parameter]) -> tuple[float, int]:
        first = id(layer[0])
        return depths.of_parameter.get(first, float("inf")), used.get(first, 0)

    alike = defaultdict(list)
    for layer in sorted(_layers(model), key=place):
        alike[place(layer)[0], *map(shape_of, layer)].append(layer)
    choices = [islice(permutations(layers), MOST_ORDERS + 1) for layers in alike.values()]
    for choice in product(*choices):
        yield [parameter for layers in choice for layer in layers for parameter in layer]


def _layers(model: nn.Module) -> list[list[nn.Parameter]]:
    """Group the parameters of each of PyTorch's own layers. Any other parameter stands alone."""
    layers = defaultdict(list)
    for name, parameter in model.named_parameters():
        owner = model.get_submodule(name.rpartition(".")[0])
        layers[id(owner if _is_layer(owner) else parameter)].append(parameter)
    return list(layers.values())


def _is_layer(module: nn.Module) -> bool:
    return type(module).__module__.startswith("torch.") and type(module) not in PLAIN_HOLDERS


def layer_kinds(model: nn.Module) -> tuple[str, ...]:
    """Name the class of each of PyTorch's own layers that has parameters."""
    layers = (each for each in model.modules() if list(each.parameters(recurse=False)))
    return tuple(type(each).__name__ for each in layers if _is_layer(each))


def lined_up(parameters: Sequence[nn.Parameter], shapes: Sequence[Shape]) -> list[nn.Parameter]:
    """Pick for each of the shapes the next parameter that has it."""
    waiting = defaultdict(list)
    for parameter in parameters:
        waiting[shape_of(parameter)].append(parameter)
    return [waiting[shape].pop(0) for shape in shapes]


def shape_of(tensor: torch.Tensor) -> Shape:
    return tuple(tensor.shape)


def require_shapes(model: nn.Module, shapes: Sequence[Shape], kinds: Sequence[str]) -> None:
    """Raise Wrong, with the cause, unless the model has parameters of just these shapes."""
    lacking, extra = Counter(shapes), []
    for name, parameter in model.named_parameters():
        if lacking[shape_of(parameter)]:
            lacking[shape_of(parameter)] -= 1
        else:
            extra.append((name, shape_of(parameter)))
    missing = list(lacking.elements())
    if missing and (cause := _unregistered(model)):
        raise Wrong(cause, "parameters-unregistered")
    if missing and not extra and (cause := _lacking_layer(model, kinds)):
        raise Wrong(cause, "parameter-shapes")
    if missing or extra:
        raise Wrong(_mismatch(model, missing, extra), "parameter-shapes")


def _lacking_layer(model: nn.Module, kinds: Sequence[str]) -> str:
    has, wanted = Counter(layer_kinds(model)), Counter(kinds)
    in_layers = {id(p) for m in model.modules() if _is_layer(m) for p in m.parameters()}
    # A layer of another kind, or one that is written by hand, may be doing the same work.
    if not has < wanted or in_layers != set(map(id, model.parameters())):
        return ""
    kind = next(iter(wanted - has))
    problem = f"The model should have {wanted[kind]} `nn.{kind}`, but it has {has[kind] or 'none'}."
    if has[kind]:
        return f"{problem} A layer that is used twice has only one set of parameters."
    return f"{problem} Each layer has to be made in `__init__`, and kept in the model."


def _unregistered(model: nn.Module) -> str:
    known = set(map(id, model.parameters()))
    for module in model.modules():
        for name, value in vars(module).items():
            hidden = [t for t in tensors_in(value) if t.requires_grad and id(t) not in known]
            if hidden and isinstance(value, list | tuple | dict):
                holder = "ModuleDict" if isinstance(value, dict) else "ModuleList"
                return (
                    f"`self.{name}` is a plain {type(value).__name__}, so PyTorch does not see the "
                    f"parameters in it, and would never train them. Layers go in an `nn.{holder}`."
                )
            if hidden and value.__class__ is torch.Tensor and value.is_leaf:
                return (
                    f"`self.{name}` is a plain tensor, so PyTorch would never train it. "
                    "Wrap it in `nn.Parameter`."
                )
    return ""


def _mismatch(model: nn.Module, missing: list[Shape], extra: list[tuple[str, Shape]]) -> str:
    wanted = " and ".join(map(str, missing[:4]))
    if not extra:
        problem = f"The model has too few parameters: it lacks {len(missing)}, of shape {wanted}."
        if all(len(shape) == 1 for shape in missing):
            return f"{problem} A bias has such a shape, and so do a normalising layer's parameters."
        return f"{problem} Each layer has to be made in `__init__`, and kept in the model."
    (name, shape), has = extra[0], f"The model's `{extra[0][0]}` has shape {extra[0][1]}"
    if not missing:
        return (
            f"The model has too many parameters: {len(extra)} more than it should. "
            f"One of shape {shape}, such as `{name}`, is not wanted."
        )
    if len(shape) == 2 and shape[::-1] in missing:
        return f"{has}, but it should be the other way round: {shape[::-1]}."
    owner = model.get_submodule(name.rpartition(".")[0])
    problem = f"{has}, which does not fit. What the model lacks has shape {wanted}."
    if isinstance(owner, nn.Linear):
        problem += " The weight of `nn.Linear(inputs, outputs)` has shape (outputs, inputs)."
    return problem
