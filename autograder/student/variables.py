"""The self-check of a cell looks at the form of each variable, and never at its value."""

from numbers import Number
from typing import Any

import numpy as np

from .values import Wrong, is_tensor, kind_of, plain
from .values.frames import has_table


def form_of_variable(value: Any) -> str | tuple[int, ...]:
    """Return "a number", "text", the shape of an array or a table, or "" for anything else."""
    value = plain(value)
    if isinstance(value, str):
        return "text"
    if isinstance(value, Number):
        return "a number"
    if (
        isinstance(value, np.ndarray)
        or is_tensor(value)
        or (has_table(value) and hasattr(value, "shape"))
    ):
        return tuple(value.shape)
    return ""


def expect_form(value: Any, name: str, form: str | tuple[int, ...]) -> None:
    if isinstance(form, str):
        if form_of_variable(value) != form:
            raise Wrong(f"`{name}` should be {form}, but it is {kind_of(value)}.")
        return
    items = list(value.values()) if isinstance(value, dict) else value
    shape = np.array(items, object).shape if isinstance(items, list | tuple) else None
    if shape and len(form) == 1 and shape[0] == form[0]:
        for item in items:
            if isinstance(item, list | tuple) or np.ndim(item):
                raise Wrong(
                    f"Each item of `{name}` should be one value, but one is {kind_of(item)}."
                )
    if (shape or form_of_variable(value)) != form:
        raise Wrong(f"`{name}` should have the shape {form}, but it is {kind_of(value)}.")


def expect_share(value: Any, name: str) -> None:
    if not 0 <= plain(value) <= 1:
        raise Wrong(f"`{name}` should be a share from 0 to 1, but it is {kind_of(value)}.")


def expect_model(value: Any, name: str, method: str) -> None:
    if isinstance(value, type) or not hasattr(value, method):
        raise Wrong(f"`{name}` should be a model that has `{method}`, but it is {kind_of(value)}.")
    if any(base.__name__ == "BaseEstimator" for base in type(value).__mro__):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            if type(value).__module__.startswith("sklearn."):
                check_is_fitted(value)
        except NotFittedError:
            raise Wrong(f"`{name}` has not been fitted. Call its `fit`.", "not-fitted") from None
