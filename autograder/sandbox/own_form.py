"""Dress a corrected function as the student's own, whose callers rely on its form."""

import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.student.without import unwatched


def in_own_form(own: Any, corrected: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """Take the arguments as `own` does, and pack the corrected result as it packs its own."""
    signature = inspect.signature(own)
    bound = signature.bind(*arguments, **keywords)
    bound.apply_defaults()
    value = corrected(*bound.args, *bound.kwargs.values())
    with suppress(Exception), unwatched():
        copies = signature.bind(*copy.deepcopy(arguments), **copy.deepcopy(keywords))
        model = own(*copies.args, **copies.kwargs)
        for name, argument in copies.arguments.items():
            if value is None and model is argument:  # it also returns what it has updated
                return bound.arguments[name]
        return _shaped_like(model, value)
    return value


def _shaped_like(model: Any, value: Any) -> Any:
    if type(value).__name__ == "generator":  # or a handle for one
        value = list(value)
    if isinstance(model, Iterator) and isinstance(value, list):
        return iter(value)
    if not isinstance(value, list | tuple | np.ndarray):
        return value
    if isinstance(model, np.ndarray):
        return np.asarray(value)
    if not isinstance(model, list | tuple):
        return value
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, tuple) and len(model) == len(value):  # several results, each of its kind
        items = [_shaped_like(*pair) for pair in zip(model, value, strict=True)]
    return getattr(model, "_make", type(model))(items)
