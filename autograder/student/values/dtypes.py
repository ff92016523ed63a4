"""Compares the types of the entries of arrays and tables, once their values are known to match."""

from collections.abc import Iterable, Iterator
from typing import Any


def other_dtypes(got: Any, expected: Any, what: str) -> Iterator[str]:
    """Describe each difference. Plain numbers and text have no dtype that counts."""
    is_keyed = isinstance(expected, dict) or hasattr(type(expected), "columns")
    if is_keyed and hasattr(type(got), "items"):
        entries = dict(got.items())
        for key, item in expected.items():
            yield from other_dtypes(entries.get(key, item), item, f"`{key}` in {what}")
    elif isinstance(expected, list | tuple) and isinstance(got, Iterable):
        for number, pair in enumerate(zip(got, expected, strict=False), start=1):
            yield from other_dtypes(*pair, f"item {number} of {what}")
    elif not is_keyed and len(getattr(expected, "shape", ())) > 0 and (wanted := _dtype(expected)):
        if not hasattr(type(got), "dtype"):
            yield f"{what} should be an array of {wanted}, but it is a {type(got).__name__}."
        elif _dtype(got) != wanted:
            has = _dtype(got) or got.dtype
            yield f"{what} has the dtype {has}, but it should have {wanted}."


def _dtype(value: Any) -> str:
    """Name the dtype, less what differs between versions of a library, such as a date's unit."""
    name = str(value.dtype).removeprefix("torch.").partition("[")[0]
    return "" if name in ("object", "str", "string") or name[0] in "<>|" else name
