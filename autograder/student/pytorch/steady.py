"""Makes PyTorch's work repeatable, with numbers that are the same on every machine."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode

CHANNEL_DROPOUTS = (functional.dropout1d, functional.dropout2d, functional.dropout3d)


def fixed_numbers(shape: Sequence[int], seed: int) -> torch.Tensor:
    """Give numbers between -1 and 1. NumPy has promised never to change this generator."""
    numbers = np.random.RandomState(seed).uniform(-1, 1, math.prod(shape))
    return torch.from_numpy(numbers).reshape(tuple(shape))


def one_number(tensor: torch.Tensor, seed: int = 0) -> torch.Tensor:
    """Weigh each entry differently, since a plain sum hides much: a softmax's is always 1."""
    weights = fixed_numbers(tensor.shape, seed) / math.sqrt(tensor.numel() or 1)
    return (tensor * weights).sum()


@contextmanager
def steady(forks: bool = True) -> Iterator[None]:
    """Let dropout always drop the same entries. If it `forks`, the generator is left as it was."""
    with torch.random.fork_rng(devices=[], enabled=forks), torch.enable_grad(), _SteadyDropout():
        yield


class _SteadyDropout(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is functional.dropout or func in CHANNEL_DROPOUTS:
            return _dropout(func in CHANNEL_DROPOUTS, *args, **kwargs or {})
        return func(*args, **kwargs or {})


def _dropout(
    by_channel: bool, input: Any, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Any:
    if not training:
        return input
    shape = [1 if by_channel and axis > 1 else size for axis, size in enumerate(input.shape)]
    kept = (fixed_numbers(shape, 1) + 1) / 2 >= p
    scale = kept.to(input.dtype) / (1 - p or 1)
    return input.mul_(scale) if inplace else input * scale
