"""Digest how a wrong answer acts, so that the class report can group those that act alike."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.sandbox.outcomes import Called, Raised
from autograder.student.values import Wrong, as_array, show


def behaviour(results: Iterable[Called]) -> str:
    """Return a digest of the results, which ignores rounding noise and treats lists as arrays."""
    digest = hashlib.sha256()
    for result in results:
        digest.update(result.kind.encode() if isinstance(result, Raised) else _plain(result.value))
    return digest.hexdigest()[:16]


def _plain(value: Any) -> bytes:
    try:
        numbers = as_array([value], "it").astype(float)
    except Wrong:
        is_sequence = isinstance(value, list | tuple)
        return b",".join(map(_plain, value[:20])) if is_sequence else show(value).encode()
    with np.errstate(all="ignore"):
        return (
            repr(numbers.shape).encode()
            + (np.nan_to_num(numbers, nan=-1e9).round(6) + 0.0).tobytes()
        )
