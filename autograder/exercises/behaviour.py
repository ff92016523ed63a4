"""Whether two answers, either of which may be wrong in any way, act alike."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.sandbox.outcomes import Called, Raised
from autograder.student.values import Wrong, as_array, expect
from autograder.student.words import show


def behaviour(outcomes: Iterable[Called]) -> str:
    """A digest of the results that ignores their spelling: list or array, and float noise."""
    digest = hashlib.sha256()
    for outcome in outcomes:
        digest.update(
            outcome.kind.encode() if isinstance(outcome, Raised) else _plain(outcome.value)
        )
    return digest.hexdigest()[:16]


def _plain(value: Any) -> bytes:
    try:
        numbers = as_array([value], "it").astype(float)
    except Wrong:
        is_several = isinstance(value, list | tuple) and len(value) <= 20
        return b",".join(map(_plain, value)) if is_several else show(value).encode()
    with np.errstate(all="ignore"):
        return repr(numbers.shape).encode() + (_without_nan(numbers).round(6) + 0.0).tobytes()


def same_result(first: Any, second: Any, tolerance: float | None = None) -> bool:
    """Whether two results, either of which may be wrong in any way, show the same behaviour."""
    if isinstance(second, tuple) and isinstance(first, tuple | list):
        return len(first) == len(second) and all(
            same_result(a, b, tolerance) for a, b in zip(first, second, strict=True)
        )
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(
            same_result(first[key], second[key], tolerance) for key in first
        )
    try:
        expect(_without_nan(first), _without_nan(second), tolerance=tolerance)
    except (Wrong, TypeError, ValueError, OverflowError):
        return False
    return True


def _without_nan(value: Any) -> Any:
    if isinstance(value, float | np.floating | list | np.ndarray):
        array = np.asarray(value)
        if array.dtype.kind == "f":
            return np.nan_to_num(array.astype(float), nan=-1e100, posinf=1e101, neginf=-1e101)
    return value
