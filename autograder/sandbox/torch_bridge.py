"""Lets gradients flow through a corrected function or module, whose code stays in the judge.

The child asks once for the result, and once more in `backward` for the gradients. A corrected
module's parameters live in the child, and travel with each question. A student's own code stays in
the child, and the judge calls it back in just the same way. A holder's methods are called like that
too, whichever process has it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from autograder.student.pytorch.arguments import copy_of, each_tensor, snapshot, tensors_in
from autograder.student.pytorch.layout import orders
from autograder.student.pytorch.steady import steady

from .handles import Handle
from .outcomes import ModuleParts
from .to_child import is_authors
from .torch_holders import holders_in, items_in, may_hold, methods_of, mirror
from .torch_models import described, objects_in, rebuilt, restore, state_of, with_parameters_listed
from .torch_places import by_place, each_item, from_places

Ask = Callable[..., Any]


def answer(reference: Any, call: dict[str, Any], upstream: list[Any] | None) -> Any:
    """Make the call in the judge. Given the result's own gradients, return the arguments'."""
    objects: list[Any] = []
    ask_child, sources = call.pop("call_back"), _sources(call)

    def through_child(item: Any) -> Any:
        if not (isinstance(item, Handle) and callable(item)):
            return item
        # A closure stays in this process, even if a holder keeps it as an attribute.
        return lambda *given, **named: _call(partial(ask_child, item), objects, *given, **named)

    def is_lent(holder: Any) -> bool:
        return is_authors(type(holder)) or type(holder).__module__.startswith("torch.optim.")

    call = each_item(through_child, call)
    objects += rebuilt(call)
    if "making" in call:
        reference = partial(_forward, reference, from_places(call, objects))
    with steady():
        reply, lent = _lend(reference, call, objects, sources, upstream, is_lent, through_child)
    is_new_module = upstream is None and isinstance(reply[0], nn.Module)
    return ModuleParts.of(reply[0]) if is_new_module else reply, lent


def _lend(
    code: Any,
    call: dict[str, Any],
    objects: list[Any],
    sources: list[Any],
    upstream: Any,
    is_lent: Callable[[Any], bool],
    received: Callable[[Any], Any],
) -> tuple[Any, list[Any]]:
    """Reply, and describe the new holders in the result. They stay here, among the objects."""
    lent: list[Any] = []

    def serving(method: Any) -> Ask:
        def serve(call: dict[str, Any], upstream: Any) -> Any:
            with steady(forks=False):  # or each step would draw the same noise
                return _answer_call(objects, method, each_item(received, call), upstream)

        return serve

    def lending(*arguments: Any, **keywords: Any) -> Any:
        result = code(*arguments, **keywords)
        # What was made from the tensors may keep them where no search would find them.
        for each in [*filter(may_hold, [result]), *holders_in(result, objects)]:
            if is_lent(each) and id(each) not in map(id, objects):
                objects.append(each)
                methods = {name: serving(method) for name, method in methods_of(each).items()}
                is_optimiser = isinstance(each, Optimizer)
                lent.append((type(each).__name__, is_optimiser, methods, lambda it=each: it))
        return result

    return _reply(lending, call, objects, sources, upstream), lent


def _borrow(ask: Ask, objects: list[Any], upstream: Any) -> Any:
    """Return the reply of `_lend`, and put a mirror of each new holder among the objects."""
    reply, lent = ask(upstream)
    for name, is_optimiser, methods, get_holder in lent if upstream is None else []:
        calls = {n: partial(_call, method, objects) for n, method in dict(methods).items()}
        objects.append(mirror(name, is_optimiser, calls, get_holder))
        vars(objects[-1])["_objects"] = objects  # by which a later call finds all that it holds
    return reply


def _call(ask: Ask, objects: list[Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Call code in the other process, with the objects as they now stand here."""
    call = by_place({"arguments": arguments, "keywords": keywords}, objects)
    sent = _to_send(call | {"states": state_of(objects)})
    return _tied(partial(ask, sent), objects, _sources([_tensors(objects), call]))


def _to_send(call: dict[str, Any]) -> Any:
    return each_tensor(copy_of, call) | {"with_gradients": torch.is_grad_enabled()}


def _answer_call(
    objects: list[Any], code: Any, call: dict[str, Any], upstream: list[Any] | None
) -> Any:
    objects = _leaves(objects)
    restore(objects, call["states"])
    return _reply(code, call, objects, _sources([_tensors(objects), call]), upstream)


def _reply(
    code: Any, call: dict[str, Any], objects: list[Any], sources: list[Any], upstream: Any
) -> Any:
    with torch.set_grad_enabled(call["with_gradients"]):
        arguments, keywords = from_places((call["arguments"], call["keywords"]), objects)
        result = by_place(code(*arguments, **keywords), objects)
        outputs = _tensors(result)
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
    return output, [names[id(parameter)] for parameter in order]


def _leaves(objects: list[Any]) -> list[Any]:
    """Cut each computed tensor from its past, through which its gradient will flow later."""
    return [copy_of(x) if torch.is_tensor(x) and not x.is_leaf else x for x in objects]


def _tensors(value: Any) -> list[Any]:
    return list(filter(torch.is_tensor, items_in(value)))


def _sources(call: Any) -> list[Any]:
    return [tensor for tensor in tensors_in(call) if tensor.requires_grad]


def call_corrected(ask: Ask, call: dict[str, Any]) -> Any:
    """Make the call from the child, and tie its result to the arguments' gradients."""
    objects = objects_in(call)
    call = described(call, objects)

    def call_back(*details: Any) -> Any:
        with steady():
            return _answer_call(objects, *details)

    sent = _to_send(call) | {"call_back": call_back}
    return _tied(partial(_borrow, partial(ask, sent), objects), objects, _sources(call))


def lending_class(made_by: Handle) -> Handle:
    """Let an author's `use` share its tensors with the instances of a student's class."""
    ask, number = made_by._ask, made_by._number

    def make(_: Any, /, *arguments: Any, **keywords: Any) -> Any:
        listed, keywords = with_parameters_listed((arguments, keywords))
        objects = objects_in([listed, keywords])
        # A class that forgets to keep `model.parameters()` in a list must still run out of them.
        pairs = zip(arguments, listed, strict=True)
        arguments = tuple(iter(new) if isinstance(old, Iterator) else new for old, new in pairs)
        if not objects:
            return ask("call", number, arguments, keywords)
        call = _to_send(by_place({"arguments": arguments, "keywords": keywords}, objects))
        asking = partial(ask, "make", number, call, objects)
        return _tied(partial(_borrow, asking, objects), objects, [])

    members = {"__call__": make}
    return type(type(made_by).__name__, (type(made_by),), members)(ask, number, made_by._classes)


def make_for_judge(made_by: Any, call: dict[str, Any], objects: list[Any]) -> Any:
    """Answer `lending_class`, in the child."""
    return _lend(made_by, call, objects, [], None, lambda _: True, lambda item: item)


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
            outputs = [tensor.detach().clone() for tensor in _tensors(result)]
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
        output, order = call_corrected(self._ask, call)
        # This zero touches the parameters in their order of use, by which they are lined up.
        zero = tensors_in([arguments, keywords])[0].flatten()[:0].sum()
        for name in order:
            zero = zero + parameters[name].flatten()[:0].sum()
        return each_tensor(lambda t: t + zero if t.is_floating_point() else t, output)


def _flat(name: str) -> str:
    return name.replace(".", "__")
