"""Judges a module: it is given the reference's weights, and then run, trained and run again."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import torch
from torch import nn

from ..probes import Probe
from ..values import Rules, Wrong, as_sequence, compare, is_same, kind_of, show, show_call
from .arguments import copy_of, each_tensor, tensors_in
from .calls import require_gradient
from .layout import MOST_ORDERS, Shape, lined_up, orders, require_shapes, shape_of
from .steady import fixed_numbers, one_number, steady

LEARNING_RATE = 0.02
MOST_ROWS = 500
STAGES = ("output", "training", "gradients", "trained")
IN_TRAINING = "The output is right after `model.eval()`, but not after `model.train()`."
IN_EVAL = (
    "The output is right after `model.train()`, but not after `model.eval()`. Dropout and batch "
    "norm follow the mode only if made in `__init__`, or given `training=self.training`."
)
NEVER_TRAINING = "Yours is the same in both modes, but dropout or batch norm should make it differ."
AFTER_A_STEP = (
    "The outputs and the gradients are right at first, but the output is not after one step of "
    "training. Something that the model keeps, such as a running mean, is updated wrongly."
)


@dataclass(kw_only=True)
class Network(Probe):
    """The arguments make the module. The result has a trial for each order of its parameters."""

    new: tuple[Any, ...]  # the arguments of `forward`
    shapes: tuple[Shape, ...] = ()  # of the reference's parameters
    names: tuple[str, ...] = ()  # of the same, if the student was told them
    kinds: tuple[str, ...] = ()  # of the reference's layers
    most_orders: int = MOST_ORDERS

    gives_values = False

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with steady():
            model = self.made(function, arguments)
            require_shapes(model, self.shapes, self.kinds)
            buffers = {name: buffer.clone() for name, buffer in model.named_buffers()}
            found = [
                lined_up(o, self.shapes) for o in islice(orders(model, self.new), self.most_orders)
            ]
            own = dict(model.named_parameters())
            named = [own[name] for name in self.names if name in own]
            if named and tuple(map(shape_of, named)) == self.shapes:
                found.insert(0, named)
            return [self._trial(model, order, buffers) for order in found[: self.most_orders]]

    def made(self, function: Callable[..., Any], arguments: Sequence[Any]) -> nn.Module:
        model = self.call(function, arguments)
        if not isinstance(model, nn.Module):
            raise Wrong(f"The result should be an `nn.Module`, but it is {kind_of(model)}.")
        if type(model).forward is nn.Module.forward and type(model).__call__ is nn.Module.__call__:
            raise Wrong("The model has no method called `forward`.", "no-forward")
        if any(map(nn.parameter.is_lazy, model.parameters())):
            model.eval()(*copy_of(self.new))
        return model

    def _trial(self, model: nn.Module, order: list[Any], buffers: dict[str, Any]) -> dict[str, Any]:
        with torch.no_grad():
            for seed, parameter in enumerate(order, start=2):
                parameter.copy_(_weights(shape_of(parameter), seed))
            for name, buffer in buffers.items():
                model.get_buffer(name).data = buffer.clone()
        trial = {"output": _values(model.eval()(*copy_of(self.new)))}
        inputs = copy_of(self.new)
        sources = [*order, *(tensor for tensor in tensors_in(inputs) if tensor.requires_grad)]
        output = model.train()(*each_tensor(torch.clone, inputs))  # a layer may work in place
        trial["training"] = _values(output)
        model.zero_grad()
        carriers = [tensor for tensor in tensors_in(_in_key_order(output)) if tensor.requires_grad]
        if carriers:
            torch.autograd.backward([one_number(each, n) for n, each in enumerate(carriers)])
        # Three weighted sums stand for a gradient, so that a large model fits in a self-check.
        trial["gradients"] = [
            None if each.grad is None else torch.stack([one_number(each.grad, n) for n in range(3)])
            for each in sources
        ]
        own = {id(parameter): f"`{name}`" for name, parameter in model.named_parameters()}
        trial["names"] = [own.get(id(each), "the input") for each in sources]
        with torch.no_grad():
            for parameter in order:
                if parameter.grad is not None:
                    parameter -= LEARNING_RATE * parameter.grad
        return trial | {"trained": _values(model.eval()(*copy_of(self.new)))}

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        rules, faults = replace(rules, float32=True), []
        for trial in _trials(got):
            try:
                return _require_right(trial, expected[0], rules)
            except Wrong as wrong:
                faults.append(wrong)
        # An order whose output is right tells most about the cause.
        raise next((fault for fault in faults if fault.mistake), faults[0])

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        (theirs,) = self.for_self_check(second)
        ours = ({stage: trial.get(stage) for stage in STAGES} for trial in _trials(first))
        return any(is_same(trial, theirs, replace(rules, float32=True)) for trial in ours)

    def describe(self, name: str, arguments: Sequence[Any]) -> str:
        made = show_call(name, arguments, self.keywords)
        if not self.shapes:
            return f"`{show_call(made, self.new)}`"
        # Without our weights, the input's numbers would tell the student nothing.
        inputs = (kind_of(x) if tensors_in(x) else f"`{show(x)}`" for x in self.new)
        return f"`{made}` on {' and '.join(inputs) or 'no input'}, with our weights"

    def for_reference(self) -> Probe:
        return replace(self, most_orders=1)

    def for_self_check(self, expected: Any) -> Any:
        return [{stage: expected[0][stage] for stage in STAGES}]


def outputs_by_name(model: Any, variables: dict[str, Any], name: str) -> dict[str, Any] | str:
    """Read a module that a cell leaves, by its output for each variable that it can take."""
    if not isinstance(model, nn.Module):
        return f"`{name}` should be an `nn.Module`, but it is {kind_of(model)}."
    model, outputs = copy_of(model).eval(), {}
    for variable, rows in variables.items():
        if isinstance(rows, torch.Tensor) and rows.ndim:
            with suppress(Exception), torch.no_grad():
                outputs[variable] = [model(rows[:: len(rows) // MOST_ROWS + 1].clone())]
    return outputs


def _trials(got: Any) -> list[dict[str, Any]]:
    trials = got[:MOST_ORDERS] if type(got) is list else []
    return [trial for trial in trials if type(trial) is dict] or [{}]


def _require_right(got: dict[str, Any], expected: dict[str, Any], rules: Rules) -> None:
    output, in_training = got.get("output"), got.get("training")
    trains_rightly = is_same(in_training, expected["training"], rules)
    if trains_rightly and not is_same(output, expected["output"], rules):
        raise Wrong(IN_EVAL, "wrong-in-eval")
    compare(output, expected["output"], "the output", rules)
    if not trains_rightly:
        if is_same(output, in_training, rules):
            raise Wrong(f"{IN_TRAINING} {NEVER_TRAINING}", "ignores-train")
        raise Wrong(IN_TRAINING, "wrong-in-training")
    wanted = expected["gradients"]
    names = as_sequence(got.get("names"), "the parameters", len(wanted))
    gradients = as_sequence(got.get("gradients"), "the gradients", len(wanted))
    for name, theirs, ours in zip(names, gradients, wanted, strict=True):
        require_gradient(theirs, ours, str(name)[:80], rules)
    if not is_same(got.get("trained"), expected["trained"], rules):
        raise Wrong(AFTER_A_STEP, "wrong-after-a-step")


def _weights(shape: Shape, seed: int) -> torch.Tensor:
    """These keep a layer's output about as large as its input. No bias is 0, and no scale is 1."""
    numbers = fixed_numbers(shape, seed)
    if len(shape) > 1:
        return numbers * math.sqrt(3 / math.prod(shape[1:]))
    return 0.3 + numbers / 2


def _values(output: Any) -> Any:
    return each_tensor(lambda tensor: tensor.detach().clone(), output)


def _in_key_order(output: Any) -> Any:
    return [output[key] for key in sorted(output, key=str)] if isinstance(output, dict) else output
