"""Defines PyTorch's tensors as a kind of value, without importing PyTorch."""

import sys
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from .containers import Array
from .readers import unlabelled
from .table import Kind, Rules, Write, Wrong, capitalised, compare, is_tensor, key_of

USUAL_TYPES = ("float32", "int64", "bool")  # which `torch.tensor` picks by itself
LARGEST_SHOWN = 32  # entries


class Tensor(Kind):
    """A tensor counts as the array of its values."""

    classes, noun = ("torch.Tensor",), "a tensor"

    def words(self, value: Any) -> str:
        return f"a tensor of shape {tuple(value.shape)}"

    def values(self, value: Any) -> np.ndarray:
        value = value.detach().to_dense()
        return (value.float() if _type_of(value) == "bfloat16" else value).numpy(force=True)

    def spell(self, value: Any, write: Write) -> str:
        if value.numel() > LARGEST_SHOWN:
            return f"<tensor of shape {tuple(value.shape)}>"
        return f"tensor({write(self.values(value))})"

    def code(self, value: Any, write: Write) -> str:
        array, dtype = self.values(value), _type_of(value)
        if array.dtype == np.float32:
            array = array.astype(str).astype(float)  # the fewest digits that give the same number
        options = "" if dtype in USUAL_TYPES and array.size else f", dtype=torch.{dtype}"
        code = f"torch.tensor({write(array.tolist())}{options})"
        if not array.size:
            code += f".reshape({array.shape})"
        if is_trainable(value):
            code += ".requires_grad_()"
        if value.is_leaf and value.grad is not None:
            return f"{write(with_gradient)}({code}, {write(value.grad)})"
        return code

    def key(self, value: Any) -> Hashable:
        return key_of(self.values(value))

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        if expected.ndim and not isinstance(unlabelled(got), list | tuple | np.ndarray):
            self.require(got, what)
        rules = replace(rules, float32=rules.float32 or is_rough(expected))
        compare(got, self.values(expected), what, rules)
        if is_trainable(expected) and not (is_tensor(got) and got.requires_grad):
            problem = f"{capitalised(what)} should be a tensor with `requires_grad=True`."
            raise Wrong(problem, "requires-grad")

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray] | None:
        return Array().numbers(got, self.values(expected))

    def parts(self, value: Any) -> list[Any]:
        gradient = value.grad if value.is_leaf else None
        flat = self.values(value).flatten()
        return [flat, list(value.shape), _type_of(value), is_trainable(value), gradient]

    def rebuild(self, *parts: Any) -> Any:
        flat, shape, dtype, trainable, gradient = parts
        if type(flat) is not np.ndarray or type(shape) is not list or not _is_modest(shape):
            raise ValueError("not a tensor")
        torch = sys.modules.get("torch")
        if torch is None:  # a student's choice of library is no reason for the judge to load it
            return flat.reshape(shape)[()]
        if not isinstance(vars(torch).get(dtype), torch.dtype):
            raise ValueError("not a type of tensor")
        tensor = torch.tensor(flat.reshape(shape), dtype=vars(torch)[dtype])
        return with_gradient(tensor.requires_grad_(trainable is True), gradient)


def with_gradient(tensor: Any, gradient: Any) -> Any:
    tensor.grad = gradient
    return tensor


def is_module(made_by: Any) -> bool:
    """Tell whether this is a class of PyTorch's modules."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(made_by, type) and issubclass(made_by, torch.nn.Module)


def uses_torch(value: Any) -> bool:
    """Tell whether the value is a tensor or a module, or holds one."""
    if "torch" not in sys.modules:
        return False
    if isinstance(value, list | tuple | dict):
        return any(map(uses_torch, value.values() if isinstance(value, dict) else value))
    return is_tensor(value) or is_module(type(value))


def is_trainable(tensor: Any) -> bool:
    """Tell whether it was made to require a gradient, and does not just follow from such a one."""
    return bool(tensor.is_leaf and tensor.requires_grad)


def is_rough(tensor: Any) -> bool:
    """Tell whether its numbers are floats of 32 bits or fewer."""
    return bool(tensor.is_floating_point() and tensor.element_size() < 8)


def _type_of(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def _is_modest(shape: list[Any]) -> bool:
    """An empty tensor costs nothing to send, but one with a billion empty rows is slow to read."""
    if len(shape) > 8 or not all(type(size) is int and size >= 0 for size in shape):
        return False
    return 0 not in shape or np.prod([size or 1 for size in shape], dtype=float) <= 100_000
