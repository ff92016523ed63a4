"""Judges a function of tensors by its result, its gradients and what it does to a model."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import torch

from ..probes import Probe
from ..values import Rules, Wrong, as_sequence, compare, is_same
from ..values.readers import unlabelled
from ..values.scalars import FLOAT32_ABSOLUTE
from .arguments import Optimiser, Path, copy_of, each_tensor, modules_in, snapshot, tensors_in
from .steady import one_number, steady

CUT_OFF = (
    "`.detach()`, `.item()`, `.data`, `torch.no_grad()`, a new `torch.tensor(...)` and a trip "
    "through NumPy each cut a result off from what it was computed from."
)
NOT_CLEARED = (
    "The gradients of one step are still there in the next, and `backward()` adds to them. "
    "Clear them in each step, as `zero_grad()` does."
)
WRONG_MODE = (
    "The model is run in the wrong mode, which changes what dropout and batch norm do. "
    "Call `model.{}()` before you run it."
)


@dataclass(kw_only=True)
class TensorCall(Probe):
    """Calls a function whose arguments hold tensors, and compares what it returns."""

    float32: bool = False  # if so, even a plain number in the result is no more exact than that

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with steady():
            return snapshot(self.call(function, with_optimisers(arguments)), arguments)

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        compare(got, expected, "the result", self.fitting(rules))

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        return is_same(first, second, self.fitting(rules))

    def values_in(self, result: Any) -> Any:
        return each_tensor(unlabelled, result)

    def fitting(self, rules: Rules) -> Rules:
        return replace(rules, float32=self.float32)


@dataclass(kw_only=True)
class Gradients(TensorCall):
    """Also compares the gradients that the result carries back to the arguments."""

    carriers: tuple[Path, ...]  # the places in the reference's result that carry one
    names: tuple[str, ...]  # of the tensors that require one

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        sources = [tensor for tensor in tensors_in(arguments) if tensor.requires_grad]
        with steady():
            result = self.call(function, with_optimisers(arguments))
            gradients = [gradients_of(result, path, sources) for path in self.carriers]
            return snapshot(result, arguments), gradients

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        result, gradients = as_sequence(got, "the result", 2)
        super().compare(result, expected[0], rules)
        gradients = as_sequence(gradients, "the gradients", len(self.carriers))
        for found, wanted in zip(gradients, expected[1], strict=True):
            if isinstance(found, str):
                problem = f"The values are right, but `backward()` fails on them: {found[:300]}"
                raise Wrong(problem, "backward-fails")
            found = as_sequence(found, "the gradients", len(self.names))
            for name, theirs, ours in zip(self.names, found, wanted, strict=True):
                require_gradient(theirs, ours, name, self.fitting(rules))

    def values_in(self, result: Any) -> Any:
        return super().values_in(result[0] if type(result) is tuple and result else result)


@dataclass(kw_only=True)
class Training(TensorCall):
    """Also compares the weights that the function leaves in the model that it was given.

    The function is called twice, since gradients that were not cleared show only in a later step.
    """

    sees_changes = True

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        spare, switched = copy_of(arguments), copy_of(arguments)
        to_train = not all(model.training for model in modules_in(switched))
        for model in modules_in(switched):
            model.train(to_train)
        with steady():
            before = _weights(arguments)
            results, weights = self._twice(function, arguments, clearing=False)
            if_cleared = if_switched = None
            with suppress(Exception):  # these runs only look for a cause
                if_cleared = self._twice(function, spare, clearing=True)[1]
                if modules_in(switched):
                    if_switched = self._twice(function, switched, clearing=False)[1]
        is_unchanged = all(map(torch.equal, before, weights))
        return results, weights, if_cleared, is_unchanged, if_switched, to_train

    def _twice(
        self, function: Callable[..., Any], arguments: Sequence[Any], clearing: bool
    ) -> tuple[list[Any], list[Any]]:
        def clear(*_: Any) -> None:
            for tensor in tensors_in(arguments):
                tensor.grad = None

        given, results = with_optimisers(arguments), []
        for tensor in tensors_in(arguments):
            if tensor.requires_grad and self.float32:
                tensor.register_hook(without_noise)
        for each in given:
            if clearing and isinstance(each, torch.optim.Optimizer):
                each.register_step_post_hook(clear)
        for _ in range(2):
            results.append(snapshot(self.call(function, given), given))
            if clearing:
                clear()
        return results, _weights(arguments)

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        found = as_sequence(got, "the result", 6)
        results, weights, if_cleared, is_unchanged, if_switched, to_train = found
        rules = self.fitting(rules)
        if not is_same(weights, expected[1], rules):
            if is_unchanged is True:
                raise Wrong("The weights are just as they were, so no step was taken.", "no-step")
            if is_same(if_cleared, expected[1], rules):
                raise Wrong(NOT_CLEARED, "gradients-not-cleared")
            if is_same(if_switched, expected[1], rules):
                mode = "train" if to_train is True else "eval"
                raise Wrong(WRONG_MODE.format(mode), "wrong-mode")
        first, second = as_sequence(results, "the results", 2)
        if expected[0][0] is not None:
            compare(first, expected[0][0], "the result", rules)
        if not is_same(weights, expected[1], rules):
            raise Wrong("After two calls, the weights are not what they should be.")
        if expected[0][1] is not None:
            compare(second, expected[0][1], "the result of a second call", rules)

    def for_self_check(self, expected: Any) -> Any:
        return expected[:2]

    def values_in(self, result: Any) -> Any:
        with suppress(TypeError, LookupError):
            return super().values_in(result[0][0])
        return result


def with_optimisers(arguments: Sequence[Any]) -> list[Any]:
    tensors = tensors_in(arguments)
    return [each.over(tensors) if isinstance(each, Optimiser) else each for each in arguments]


def gradients_of(result: Any, path: Path, sources: list[Any]) -> list[Any] | str:
    """Give each source's gradient, or None for one that is not reached. Give an error as text."""
    try:
        for key in path:
            result = result[key]
        if isinstance(result, list | tuple):
            result = torch.stack(list(result))
    except (TypeError, LookupError, RuntimeError):
        result = None
    if not (isinstance(result, torch.Tensor) and result.requires_grad and sources):
        return [None] * len(sources)
    try:
        number = one_number(result)
        return list(torch.autograd.grad(number, sources, retain_graph=True, allow_unused=True))
    except RuntimeError as error:
        return str(error).partition(" Hint:")[0]


def require_gradient(got: Any, expected: Any, name: str, rules: Rules) -> None:
    if expected is None:
        if got is not None and not _is_zero(got):
            problem = f"The values are right, but no gradient should flow back to {name}."
            raise Wrong(problem, "gradient-not-stopped")
    elif got is None:
        if not _is_zero(expected):
            problem = f"The values are right, but no gradient flows back to {name}. {CUT_OFF}"
            raise Wrong(problem, "gradient-lost")
    elif not is_same(got, expected, rules):
        problem = f"The values are right, but the gradient that flows back to {name} is not."
        raise Wrong(problem, "gradient-wrong")


def without_noise(gradient: torch.Tensor) -> torch.Tensor:
    """Adam takes a full step on mere rounding noise, as for a bias that a batch norm cancels."""
    return gradient if gradient.is_sparse else gradient * (gradient.abs() > FLOAT32_ABSOLUTE)


def _is_zero(gradient: Any) -> bool:
    is_tensor = isinstance(gradient, torch.Tensor)
    return is_tensor and is_same(gradient, torch.zeros_like(gradient))


def _weights(arguments: Sequence[Any]) -> list[torch.Tensor]:
    trained = [tensor for tensor in tensors_in(arguments) if tensor.requires_grad]
    frozen = [tensor for tensor in tensors_in(modules_in(arguments)) if not tensor.requires_grad]
    return [tensor.detach().clone() for tensor in trained + frozen]
