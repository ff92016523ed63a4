"""Checks settings and stored records against their annotations."""

from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import TypeAdapter


@cache
def checker_of(kind: Any) -> "TypeAdapter[Any]":
    """Its methods raise a ValueError for data that does not fit."""
    from pydantic import TypeAdapter  # only now, so that --help and the sandbox do without it

    return TypeAdapter(kind)
