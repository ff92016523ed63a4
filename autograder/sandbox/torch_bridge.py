"""Lets gradients flow through a corrected function or module, whose code stays in the judge.

The child asks once for the result, and once more in `backward` for the gradients. A corrected
module's parameters live in the child, and travel with each question. A student's own code stays in
the child, and the judge calls it back in just the same way.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import nn

from autograder.student.pytorch.arguments import copy_of, each_tensor, snapshot, tensors_in
from autograder.student.pytorch.layout import orders
from autograder.student.pytorch.steady import steady

from .handles import Handle
from .outcomes import ModuleParts
from .torch_models import (
    by_place,
    described,
    each_item,
    from_places,
    objects_in,
    rebuilt,
    restore,
    state_of,
)

Ask = Callable[..., Any]


def answer(reference: Any, call: dict[str, Any], upstream: list[Any] | None) -> Any:
    """Make the call in the judge. Given the result's own gradients, return the arguments'."""
    objects: list[Any] = []
    ask_child, sources = call.pop("call_back"), _sources(call)

    def through_child(item: Any) -> Any:
        is_code = isinstance(item, Handle) and callable(item)
        return partial(_call_back, partial(ask_child, item), objects) if is_code else item

    call = each_item(through_child, call)
    objects += rebuilt(call)
    if "making" in call:
        reference = partial(_forward, reference, call)
    return _reply(reference, call, objects, sources, upstream)


def _call_back(ask: Ask, objects: list[Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Call a student's code from the judge, with the models as they now stand here."""
    call = by_place({"arguments": arguments, "keywords": keywords}, objects)
    sent = each_tensor(copy_of, call | {"states": state_of(objects)})
    return _tied(partial(ask, sent), objects, _sources([_tensors(objects), call]))


def _answer_back(
    objects: list[Any], code: Any, call: dict[str, Any], upstream: list[Any] | None
) -> Any:
    objects = _leaves(objects)
    restore(objects, call["states"])
    return _reply(code, call, objects, _sources([_tensors(objects), call]), upstream)


def _reply(
    code: Any, call: dict[str, Any], objects: list[Any], sources: list[Any], upstream: Any
) -> Any:
    with steady():
        arguments, keywords = from_places((call["arguments"], call["keywords"]), objects)
        result = by_place(code(*arguments, **keywords), objects)
        if isinstance(result, nn.Module):
            return ModuleParts.of(result)
        outputs = tensors_in(result)
        if upstream is None:
            return snapshot(result), [tensor.requires_grad for tensor in outputs], state_of(objects)
        pairs = zip(outputs, upstream, strict=True)
        total = sum((tensor * weights).sum() for tensor, weights in pairs if tensor.requires_grad)
        return torch.autograd.grad(total, sources, allow_unused=True)


def _forward(reference: Any, call: dict[str, Any], /, *arguments: Any, **keywords: Any) -> Any:
    model = reference(*call["making"][0], **call["making"][1])
    names = {id(parameter): name for name, parameter in model.named_parameters()}
    order = next(orders(model, arguments, keywords))
    state = call["parameters"], call["buffers"]
    model.train(call["training"])
    output = torch.func.functional_call(model, state, arguments, keywords)
    return output, call["buffers"], [names[id(parameter)] for parameter in order]


def _leaves(objects: list[Any]) -> list[Any]:
    """Cut each computed tensor from its past, through which its gradient will flow later."""
    return [copy_of(x) if torch.is_tensor(x) and not x.is_leaf else x for x in objects]


def _tensors(objects: list[Any]) -> list[Any]:
    return list(filter(torch.is_tensor, objects))


def _sources(call: Any) -> list[Any]:
    return [tensor for tensor in tensors_in(call) if tensor.requires_grad]


def call_corrected(ask: Ask, call: dict[str, Any]) -> Any:
    """Make the call from the child, and tie its result to the arguments' gradients."""
    if objects := objects_in(call):
        call = described(call, objects)
    sent = each_tensor(copy_of, call) | {"call_back": partial(_answer_back, objects)}
    return _tied(partial(ask, sent), objects, _sources(call))


def _tied(ask: Ask, objects: list[Any], sources: list[Any]) -> Any:
    reply = ask(None)
    if isinstance(reply, ModuleParts):
        return reply
    result, carry, states = reply
    restore(objects, states)
    if not (any(carry) and sources):
        return from_places(result, objects)

    class Remote(torch.autograd.Function):
        @staticmethod
        def forward(context: Any, *_: Any) -> Any:
            outputs = [tensor.detach().clone() for tensor in tensors_in(result)]
            pairs = zip(outputs, carry, strict=True)
            context.mark_non_differentiable(*(tensor for tensor, does in pairs if not does))
            return tuple(outputs)

        @staticmethod
        def backward(_: Any, *upstream: Any) -> Any:
            now = copy_of(state_of(_leaves(objects)))  # which a call back would turn to the past
            gradients = ask(list(upstream))
            restore(_leaves(objects), now)
            return tuple(gradients)

    tied = iter(Remote.apply(*sources))
    return from_places(each_tensor(lambda _: next(tied), result), objects)


class CorrectedModule(nn.Module):
    def __init__(self, ask: Ask, making: Any, parts: ModuleParts) -> None:
        super().__init__()
        self._ask, self._making = ask, making
        self._names = list(parts.parameters), list(parts.buffers)
        for name, parameter in parts.parameters.items():
            self.register_parameter(_flat(name), parameter)
        for name, buffer in parts.buffers.items():
            self.register_buffer(_flat(name), buffer)

    def forward(self, *arguments: Any, **keywords: Any) -> Any:
        parameters, buffers = ({n: getattr(self, _flat(n)) for n in each} for each in self._names)
        call = {"making": self._making, "arguments": arguments, "keywords": keywords}
        call |= {"parameters": parameters, "buffers": buffers, "training": self.training}
        output, updated, order = call_corrected(self._ask, call)
        for name, buffer in buffers.items():
            buffer.copy_(updated[name])
        # This zero touches the parameters in their order of use, by which they are lined up.
        zero = tensors_in([arguments, keywords])[0].flatten()[:0].sum()
        for name in order:
            zero = zero + parameters[name].flatten()[:0].sum()
        return each_tensor(lambda t: t + zero if t.is_floating_point() else t, output)


def _flat(name: str) -> str:
    return name.replace(".", "__")
