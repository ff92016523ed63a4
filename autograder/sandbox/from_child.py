"""Messages from a child to the judge are JSON and raw array bytes, all of it capped in size."""

import json
import math
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from autograder.limits import MEGABYTE
from autograder.student.values import is_tensor, kind_for, plain
from autograder.student.values.table import KINDS

HEADER = struct.Struct("!II")
LARGEST_TEXT = 8 * MEGABYTE
LARGEST_ARRAYS = 64 * MEGABYTE
LONGEST_LABEL = 200
LONGEST_RANGE = 100_000
DEEPEST = 20
MOST_AXES = 8
LONGEST_INTEGER = 1000  # bits: any longer would overflow a float
TIMES = [f"{kind}8[{unit}]" for kind in "Mm" for unit in ("D", "h", "m", "s", "ms", "us", "ns")]
ARRAY_TYPES = {np.dtype(code).str for code in [*"?bBhHiIlLefdFD", *TIMES]}
MOST_REBUILT = 300_000  # parts of sets, dates and tables in one message, which take time to build
MOST_NUMBERS = 2_000_000  # in lists, where each takes far more room than in an array
NUMBER_TYPES = {float: "f8", np.float64: "f8", int: "i8", np.int64: "i8"}


class Garbled(Exception):
    """What arrived is not a message."""


class TooLarge(Exception):
    """A value is too large, or too deeply nested, to send."""


def pack(message: Any, refer: Callable[[Any], Any]) -> bytes:
    """Encode a message. `refer` turns an object that is not plain data into a handle's details."""
    buffers: list[bytes] = []
    range_items = listed = 0

    def encode(value: Any, depth: int) -> Any:
        nonlocal range_items, listed
        if value is None or type(value) in (bool, float, str):
            return value
        if depth > DEEPEST:
            raise TooLarge("the result is nested too deeply to check")
        if isinstance(value, range):
            range_items += len(value[: LONGEST_RANGE + 1])
            if range_items > LONGEST_RANGE:
                raise TooLarge("the result is far too large")
            return {"range": [value.start, value.stop, value.step]}
        value = value if is_tensor(value) else plain(value)
        if value is None or isinstance(value, str | float):
            return value
        if isinstance(value, int):
            if value.bit_length() < LONGEST_INTEGER:
                return value
            return math.inf if value > 0 else -math.inf
        if isinstance(value, np.ndarray):
            if value.nbytes > LARGEST_ARRAYS or not _is_modest(value.shape):
                raise TooLarge(f"the result, of shape {value.shape}, is far too large")
            if value.dtype.str in ARRAY_TYPES:
                buffers.append(value.tobytes())
                return {"array": [value.dtype.str, value.shape]}
            items = list(value.flat) if value.dtype.kind in "Mm" else value.ravel().tolist()
            return {"items": [encode(items, depth + 1), value.shape]}
        if isinstance(value, list):
            if (numbers := _as_numbers(value)) is not None:
                listed += numbers.size
                if listed > MOST_NUMBERS:
                    raise TooLarge("the result is far too large")
                buffers.append(numbers.tobytes())
                return {"numbers": [numbers.dtype.str, numbers.shape]}
            return [encode(item, depth + 1) for item in value]
        if isinstance(value, tuple):
            return {"tuple": [encode(item, depth + 1) for item in value]}
        if isinstance(value, dict):
            return {"dict": [[encode(x, depth + 1) for x in pair] for pair in value.items()]}
        kind = kind_for(value)
        parts = kind.parts(value)
        if parts is not None:
            return {"kind": [kind.classes[0], *(encode(part, depth + 1) for part in parts)]}
        return {"...": None} if value is ... else {"handle": refer(value)}

    text = json.dumps(encode(message, 0)).encode()
    size = sum(map(len, buffers))
    if len(text) > LARGEST_TEXT or size > LARGEST_ARRAYS:
        raise TooLarge("the result is far too large")
    return b"".join([HEADER.pack(len(text), size), text, *buffers])


def _as_numbers(items: list[Any]) -> np.ndarray | None:
    """Turn a long list or table of one type of number into an array, which travels far faster."""
    rows = items if items and set(map(type, items)) == {list} else [items]
    if len(set(map(len, rows))) == 1 and 32 <= len(rows) * len(rows[0]) <= MOST_NUMBERS:
        kinds = set(map(type, chain.from_iterable(rows)))
        dtype = NUMBER_TYPES.get(kinds.pop()) if len(kinds) == 1 else None
        if dtype:
            with suppress(OverflowError):
                return np.array(items, dtype)
    return None


def receive(read: Callable[[int], bytes | bytearray], resolve: Callable[[Any], Any]) -> Any:
    """Read one message with `read(size)`. `resolve` turns a handle's details into an object."""
    text_size, array_size = HEADER.unpack(read(HEADER.size))
    if text_size > LARGEST_TEXT or array_size > LARGEST_ARRAYS:
        raise Garbled
    text, arrays = read(text_size), read(array_size)
    try:
        return _Decoder(arrays, resolve).decode(json.loads(text), 0)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Garbled from error


class _Decoder:
    def __init__(self, arrays: bytes | bytearray, resolve: Callable[[Any], Any]) -> None:
        self.arrays, self.resolve = arrays, resolve
        self.offset = 0
        self.range_items = self.label_bytes = self.numbers = self.rebuilt = 0

    def decode(self, value: Any, depth: int) -> Any:
        if depth > 3 * (DEEPEST + 2):  # each dictionary is three levels of JSON
            raise Garbled
        if isinstance(value, str):
            # A lone surrogate could not be written to any page or file later.
            return value if value.isascii() else value.encode(errors="replace").decode()
        if isinstance(value, list):
            return [self.decode(item, depth + 1) for item in value]
        if isinstance(value, int) and value.bit_length() >= LONGEST_INTEGER:
            raise Garbled
        if not isinstance(value, dict):
            return value
        ((tag, content),) = value.items()
        if tag not in ("handle", "...") and not isinstance(content, list):
            raise Garbled  # `dict(handle)` would put a question to the sender, mid-message
        content = self.decode(content, depth + 1)
        match tag:
            case "tuple":
                return tuple(content)
            case "dict":
                return _dictionary(content)
            case "range":
                return self._range(range(*content))
            case "array":
                return self._array(*content)
            case "numbers":
                return self._numbers(self._array(*content))
            case "items":
                return self._items(*content)
            case "kind":
                return self._rebuilt(*content)
            case "handle":
                return self.resolve(content)
            case "...":
                return ...
        raise Garbled

    def _rebuilt(self, name: str, *parts: Any) -> Any:
        self.rebuilt += len(parts) * KINDS[name].cost
        if self.rebuilt > MOST_REBUILT:
            raise Garbled
        try:
            return KINDS[name].rebuild(*parts)
        except (MemoryError, ImportError):
            raise  # our trouble, and not the sender's
        except Exception as error:
            raise Garbled from error

    def _range(self, numbers: range) -> range:
        self.range_items += len(numbers)
        if self.range_items > LONGEST_RANGE:
            raise Garbled
        return numbers

    def _array(self, dtype: str, shape: list[int]) -> np.ndarray:
        if dtype not in ARRAY_TYPES:
            raise Garbled
        array = np.frombuffer(self.arrays, dtype, _count(shape), self.offset)
        self.offset += array.nbytes
        return array.reshape(shape).copy()

    def _numbers(self, array: np.ndarray) -> list[Any]:
        self.numbers += array.size
        if self.numbers > MOST_NUMBERS or array.ndim not in (1, 2) or not array.size:
            raise Garbled
        return array.tolist()

    def _items(self, items: list[Any], shape: list[int]) -> np.ndarray:
        if not isinstance(items, list) or len(items) != _count(shape):
            raise Garbled
        if all(isinstance(item, str) for item in items):
            # NumPy pads every label to the longest, so a short message could fill gigabytes.
            longest = max(map(len, items), default=0)
            self.label_bytes += 4 * longest * len(items)
            if longest <= LONGEST_LABEL and self.label_bytes <= LARGEST_ARRAYS:
                return np.array(items, dtype=str).reshape(shape)
        return np.fromiter(items, dtype=object).reshape(shape)


def _dictionary(pairs: list[Any]) -> dict[Any, Any]:
    # Keys that are chosen to share one hash would take quadratic time to store.
    if len(pairs) > 100 + 2 * len({hash(key) for key, _ in pairs}):
        raise Garbled
    return dict(pairs)


def _count(shape: list[int]) -> int:
    if not isinstance(shape, list) or not all(type(size) is int and size >= 0 for size in shape):
        raise Garbled
    if not _is_modest(shape):
        raise Garbled
    return math.prod(shape)


def _is_modest(shape: Sequence[int]) -> bool:
    # An empty array costs nothing to send, but one with a billion empty rows is costly to read.
    return len(shape) <= MOST_AXES and (
        0 not in shape or math.prod(size or 1 for size in shape) <= LONGEST_RANGE
    )
