"""Gives a case that holds PyTorch's objects the probe that suits it. It imports PyTorch."""

import inspect
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import torch
from torch import nn

from autograder.student.probes import Probe
from autograder.student.pytorch.arguments import (
    Optimiser,
    copy_of,
    held_in,
    modules_in,
    tensors_in,
)
from autograder.student.pytorch.calls import (
    Gradients,
    TensorCall,
    Training,
    gradients_of,
    with_optimisers,
)
from autograder.student.pytorch.layout import MOST_ORDERS, layer_kinds, orders, shape_of
from autograder.student.pytorch.networks import Network
from autograder.student.pytorch.steady import steady
from autograder.student.values import Rules
from autograder.student.values.tensors import is_rough

from .known import Case

LARGEST_TYPED_SEED = 2**32  # PyTorch's own choice of seed is far larger

# Sums then come out alike on any number of cores, and a fork of the judge waits for no thread.
torch.set_num_threads(1)


def call_case(
    case: Case, reference: Any, keywords: tuple[str, ...], names: Sequence[str], is_plain: bool
) -> Case:
    """Suit the probe to what the reference does. `is_plain` is false under `use=` or `verify=`."""
    _require_a_seed()
    _require_no_reference(case.arguments)
    arguments = tuple(copy_of(_portable(each, case.arguments)) for each in case.arguments)
    shared: Any = {"keywords": keywords, "float32": any(map(is_rough, tensors_in(arguments)))}
    case = replace(case, arguments=arguments, probe=TensorCall(**shared))
    if not is_plain:
        return case
    given = copy_of(arguments)
    sources = [tensor for tensor in tensors_in(given) if tensor.requires_grad]
    before = [tensor.detach().clone() for tensor in sources]
    with steady():
        try:
            result = case.probe.call(reference, with_optimisers(given))
        except Exception:
            return case  # preparing the part reports this, with the case
        if not all(map(torch.equal, before, sources)):
            return replace(case, probe=Training(**shared))
        carriers = tuple(path for path, item in held_in(result) if _carries(item, sources))
    if not carriers:
        return case
    labels = _source_names(arguments, [*names[: len(arguments) - len(keywords)], *keywords])
    return replace(case, probe=Gradients(carriers=carriers, names=labels, **shared))


def network_probe(case: Case, reference: Any, keywords: tuple[str, ...], new: Any) -> Probe:
    name = reference.__name__
    if new is None:
        raise ValueError(f"a case of `{name}` needs `new=`, the input to try the module on")
    _require_a_seed()
    _require_no_reference([case.arguments, new])
    inputs = tuple(map(copy_of, new if isinstance(new, tuple) else (new,)))
    probe = Network(keywords=keywords, new=inputs)
    with steady():
        model = probe.made(reference, copy_of(case.arguments))
        found = list(islice(orders(model, inputs), MOST_ORDERS + 1))
    own = {id(parameter): name for name, parameter in model.named_parameters()}
    names = tuple(own[id(parameter)] for parameter in found[0])
    told = re.findall(r"\w+", f"{reference.__doc__} {reference.__init__.__doc__}")
    are_told = all(name.partition(".")[0] in told for name in names)
    if len(found) > MOST_ORDERS and not are_told:
        raise ValueError(
            f"`{name}` has too many parameters of one shape side by side to match them by trial. "
            "Give their names in its docstring"
        )
    shapes, kinds = tuple(map(shape_of, found[0])), layer_kinds(model)
    probe = replace(probe, shapes=shapes, kinds=kinds, names=names if are_told else ())
    _require_no_chance(probe.for_reference(), reference, case.arguments)
    return probe


def _carries(item: Any, sources: list[Any]) -> bool:
    if not isinstance(item, torch.Tensor) or item.is_leaf:
        return False
    gradients = gradients_of(item, (), sources)
    return isinstance(gradients, list) and any(each is not None for each in gradients)


def _source_names(arguments: Sequence[Any], names: Sequence[str]) -> tuple[str, ...]:
    found = []
    for (place, *path), item in held_in(arguments):
        name = names[place] if place < len(names) else f"arguments[{place}]"
        name += "".join(f"[{key!r}]" for key in path)
        if isinstance(item, nn.Module):
            found += [f"`{name}.{own}`" for own, p in item.named_parameters() if p.requires_grad]
        elif isinstance(item, torch.Tensor) and item.requires_grad:
            found.append(f"`{name}`")
    return tuple(found)


def _portable(argument: Any, arguments: Sequence[Any]) -> Any:
    if isinstance(argument, torch.optim.lr_scheduler.LRScheduler):
        raise ValueError("a scheduler cannot be an argument. Let the function make it")
    if not isinstance(argument, torch.optim.Optimizer):
        return argument
    places = {id(tensor): place for place, tensor in enumerate(tensors_in(arguments))}
    if argument.state or not all(id(t) in places for t in tensors_in(argument.param_groups)):
        raise ValueError("an optimiser must be new, and made for a model that the same case passes")
    usual = {n: p.default for n, p in inspect.signature(type(argument)).parameters.items()}
    groups = [
        {name: value for name, value in group.items() if name in usual and value != usual[name]}
        | {"params": [places[id(tensor)] for tensor in group["params"]]}
        for group in argument.param_groups
    ]
    return Optimiser(type(argument), groups)


def _require_a_seed() -> None:
    """Refuse cases that were drawn without a seed.

    Each run imports the cases afresh, so unseeded ones could give other marks in a regrade.
    """
    seed = torch.initial_seed()
    unused = torch.Generator().manual_seed(seed).get_state()
    if seed > LARGEST_TYPED_SEED and not torch.equal(torch.get_rng_state(), unused):
        raise ValueError(
            "its tensors or weights differ from run to run. Call `torch.manual_seed(0)` above them"
        )


def _require_no_reference(arguments: Any) -> None:
    """Refuse a module that is made by a reference.

    A module's class travels to the student's process with it.
    """
    for made_by in {type(each) for module in modules_in(arguments) for each in module.modules()}:
        declared = getattr(sys.modules.get(made_by.__module__), made_by.__name__, None)
        if getattr(declared, "__wrapped__", None) is made_by:
            raise TypeError(
                f"the reference `{made_by.__name__}` is secret, so it cannot be an argument"
            )


def _require_no_chance(probe: Probe, reference: Any, arguments: Sequence[Any]) -> None:
    with torch.random.fork_rng(devices=[]):
        first = probe.run(reference, *copy_of(arguments))
        torch.rand(1)  # which moves the generator on
        if not probe.alike(first, probe.run(reference, *copy_of(arguments)), Rules()):
            raise ValueError(
                f"`{reference.__name__}` draws random numbers other than by `nn.Dropout`, so a "
                "right answer could differ from it. Pass the noise in, or use `.random`"
            )
