"""Defines the kinds of value that hold others: tuples, lists, arrays, dicts and sets."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from .readers import NUMBERS, as_array, as_sequence, unlabelled
from .scalars import close
from .table import (
    Kind,
    Pair,
    Rules,
    Write,
    Wrong,
    backticked,
    capitalised,
    compare,
    differs,
    is_same,
    key_of,
    kind_of,
    plain,
    show,
)

MOST_ITEMS = 16  # that a message lists
SHOWN_WHOLE = 12  # a longer list is reported by its first wrong entry
MOST_MATCHED = 100  # members of a set that are matched up one by one


def listed(texts: Iterable[str]) -> str:
    first = list(islice(texts, MOST_ITEMS + 1))
    if len(first) > MOST_ITEMS:
        first[-1] = "..."
    return ", ".join(first)


def positions(
    got: Sequence[Any], expected: Sequence[Any], what: str, noun: str, rules: Rules
) -> list[int]:
    """Find where each expected label stands among the answer's. Repeats are taken in turn."""
    places: dict[Hashable, list[int]] = {}
    for place in reversed(range(len(got))):
        places.setdefault(key_of(got[place]), []).append(place)
    found = []
    for label in expected:
        if not places.get(key_of(label)):
            how = "too few of the" if key_of(label) in places else "no"
            has = f"Its {noun}s are {show(list(got[: MOST_ITEMS + 1]))}."
            if not rules.reveal:  # the labels may be the answer, as in "the three commonest"
                raise Wrong(f"{capitalised(what)} lacks a {noun} that it should have. {has}")
            raise Wrong(f"{capitalised(what)} has {how} {noun} {named(label)}. {has}")
        found.append(places[key_of(label)].pop())
    if extra := [place for left in places.values() for place in left]:
        label = named(got[min(extra)])
        raise Wrong(f"{capitalised(what)} has the {noun} {label}, which should not be there.")
    return found


def named(label: Any) -> str:
    return f"`{label[:60]}`" if isinstance(label, str) else show(label)


class Container(Kind):
    def words(self, value: Any) -> str:
        return f"a {type(value).__name__} of length {len(value)}"

    def inside(self, value: Any) -> Iterable[Any]:
        return value

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        for place, item, wanted in self.pairs(got, expected, what, rules) or []:
            compare(item, wanted, place, rules)


class Several(Container):
    """A tuple holds several results, each of its own kind."""

    classes = ("builtins.tuple",)

    def spell(self, value: Any, write: Write) -> str:
        return f"({listed(map(write, value))})"

    def code(self, value: Any, write: Write) -> str:
        items = ", ".join(map(write, value))
        return f"({items},)" if len(value) == 1 else f"({items})"

    def key(self, value: Any) -> Hashable:
        return tuple(map(key_of, value))

    def pairs(self, got: Any, expected: Any, what: str, rules: Rules) -> list[Pair]:
        items = as_sequence(got, what, len(expected))
        return [
            (f"item {n + 1} of {backticked(what)}", items[n], e) for n, e in enumerate(expected)
        ]


class Array(Container):
    """Lists and arrays are alike. Numbers are compared all at once, and other items one by one."""

    classes = ("builtins.list", "numpy.ndarray")

    def words(self, value: Any) -> str:
        return (
            super().words(value) if isinstance(value, list) else f"an array of shape {value.shape}"
        )

    def spell(self, value: Any, write: Write) -> str:
        if isinstance(value, np.ndarray) and value.size > 2 * MOST_ITEMS:
            return f"<array of shape {value.shape}>"
        return f"[{listed(map(write, value))}]"

    def code(self, value: Any, write: Write) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(write, value))}]"
        items = value.astype(str).tolist() if value.dtype.kind in "mM" else value.tolist()
        if value.dtype.kind == "m":
            items = value.astype(np.int64).tolist()
        is_usual = value.size and value.dtype.kind != "O" and np.array(items).dtype == value.dtype
        dtype = "" if is_usual or value.dtype.kind == "U" else f", dtype={str(value.dtype)!r}"
        code = f"np.array({write(items)}{dtype})"
        if not value.size and value.ndim > 1:
            code += f".reshape({value.shape})"
        return code

    def key(self, value: Any) -> Hashable:
        return tuple(map(key_of, value))

    def inside(self, value: Any) -> Iterable[Any]:
        if isinstance(value, list):
            return value
        return value.flat if value.dtype.kind in "OV" else ()

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        wanted = _numeric(expected)
        if wanted is not None:
            self._compare_numbers(got, wanted, what, rules)
            return
        items = unlabelled(got)
        text = _text(expected)
        if text is not None and text == _text(items):
            return
        for place, item, value in self.pairs(items, expected, what, rules) or []:
            if text is not None and len(text) <= SHOWN_WHOLE and not is_same(item, value):
                raise differs(items, expected, what, rules)
            compare(item, value, place, rules)

    def pairs(self, got: Any, expected: Any, what: str, rules: Rules) -> list[Pair] | None:
        if _numeric(expected) is not None:
            return None
        got = unlabelled(got)
        if not isinstance(got, list | tuple | np.ndarray):
            raise Wrong(
                f"{capitalised(what)} should be a list or an array, but it is {kind_of(got)}."
            )
        if len(got) != len(expected):
            raise _other_length(got, len(expected), what)
        return [(f"entry [{n}] of {backticked(what)}", got[n], e) for n, e in enumerate(expected)]

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray] | None:
        wanted = _numeric(expected)
        if wanted is None:
            return None
        return _shaped(got, wanted.shape, "it").astype(float), wanted.astype(float)

    def _compare_numbers(self, got: Any, expected: np.ndarray, what: str, rules: Rules) -> None:
        array = _shaped(got, expected.shape, what)
        same = close(array, expected, rules.tolerance, rules.float32)
        if same.all():
            return
        if expected.size <= SHOWN_WHOLE:
            raise differs(array, expected, what, rules)
        place = tuple(int(index) for index in np.argwhere(~same)[0])
        raise differs(
            array[place], expected[place], f"entry {list(place)} of {backticked(what)}", rules
        )


def _shaped(got: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    array = as_array(got, what)
    if array.shape == shape:
        return array
    if array.ndim == len(shape) == 1:
        raise _other_length(array, shape[0], what)
    raise Wrong(f"{capitalised(what)} should have shape {shape}, but it has shape {array.shape}.")


def _other_length(got: Any, length: int, what: str) -> Wrong:
    has = f"it has length {len(got)}: {show(got)}"
    return Wrong(f"{capitalised(what)} should have length {length}, but {has}.")


def _numeric(value: Any) -> np.ndarray | None:
    """Return the value as an array if it is a block of numbers, and otherwise None."""
    if not _holds_only_numbers(value):
        return None
    try:
        return as_array(value, "it")
    except Wrong:
        return None


def _holds_only_numbers(value: Any) -> bool:
    value = plain(value)
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf" or (
            value.dtype == object and _holds_only_numbers(value.tolist())
        )
    if isinstance(value, list | tuple):
        return set(map(type, value)) <= NUMBERS or all(map(_holds_only_numbers, value))
    return isinstance(value, int | float)


def _text(value: Any) -> list[str] | None:
    items = value.tolist() if isinstance(value, np.ndarray) else value
    is_text = type(items) in (list, tuple) and set(map(type, items)) <= {str, np.str_}
    return list(items) if is_text else None


class Dictionary(Container):
    classes, noun = ("builtins.dict",), "a dict"

    def spell(self, value: Any, write: Write) -> str:
        return f"{{{listed(f'{write(key)}: {write(item)}' for key, item in value.items())}}}"

    def code(self, value: Any, write: Write) -> str:
        return f"{{{', '.join(f'{write(key)}: {write(item)}' for key, item in value.items())}}}"

    def key(self, value: Any) -> Hashable:
        return id(value)

    def inside(self, value: Any) -> Iterable[Any]:
        return [*value, *value.values()]

    def pairs(self, got: Any, expected: Any, what: str, rules: Rules) -> list[Pair]:
        self.require(got, what)
        places, items = positions(list(got), list(expected), what, "key", rules), list(got.values())
        if rules.ordered and places != sorted(places):
            raise Wrong(f"{capitalised(what)} has the right keys, but not in the right order.")
        return [
            (f"the value for {show(key)} in {backticked(what)}", items[place], wanted)
            for place, (key, wanted) in zip(places, expected.items(), strict=True)
        ]


class Members(Container):
    classes, noun = ("builtins.set", "builtins.frozenset"), "a set"

    def spell(self, value: Any, write: Write) -> str:
        return f"{{{listed(sorted(map(write, value)))}}}" if value else "set()"

    def code(self, value: Any, write: Write) -> str:
        members = f"{{{', '.join(sorted(map(write, value)))}}}" if value else "set()"
        return f"frozenset({members})" if isinstance(value, frozenset) else members

    def key(self, value: Any) -> Hashable:
        return frozenset(map(key_of, value))

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        self.require(got, what)
        have, want = ({key_of(member): member for member in each} for each in (got, expected))
        extra = sorted((have[key] for key in have.keys() - want.keys()), key=show)
        for member in sorted((want[key] for key in want.keys() - have.keys()), key=show):
            # Rounding noise gives a number another hash, so what is left is matched by value.
            alike = (
                n for n, other in enumerate(extra[:MOST_MATCHED]) if is_same(other, member, rules)
            )
            place = next(alike, None)
            if place is None:
                lacks = show(member) if rules.reveal else "a member"
                raise Wrong(f"{capitalised(what)} is {show(got)}, which lacks {lacks}.")
            del extra[place]
        if extra:
            raise Wrong(f"{capitalised(what)} holds {show(extra[0])}, which should not be there.")

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray] | None:
        self.require(got, "it")
        wanted = _numeric(list(expected))
        if wanted is None or wanted.ndim != 1:
            return None
        return np.sort(_shaped(list(got), wanted.shape, "it")), np.sort(wanted)

    def parts(self, value: Any) -> list[Any]:
        return [isinstance(value, frozenset), list(value)]

    def rebuild(self, *parts: Any) -> Any:
        is_frozen, members = parts
        # Members that are chosen to share one hash would take quadratic time to store.
        if len(members) > 100 + 2 * len(set(map(hash, members))):
            raise ValueError("too many members with one hash")
        return frozenset(members) if is_frozen else set(members)


class Sparse(Kind):
    """A SciPy sparse matrix counts as the array that it stands for."""

    classes = ("scipy._spbase", "scipy.spmatrix")
    LARGEST = 4_000_000  # entries, when it is filled in

    def words(self, value: Any) -> str:
        return f"a sparse matrix of shape {value.shape}"

    def values(self, value: Any) -> Any:
        return value.toarray() if np.prod(value.shape, dtype=float) <= self.LARGEST else value

    def spell(self, value: Any, write: Write) -> str:
        return f"<{self.words(value)}>"

    def code(self, value: Any, write: Write) -> str:
        return f"scipy.sparse.csr_matrix({write(value.toarray())})"

    def key(self, value: Any) -> Hashable:
        return id(value)

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        compare(got, expected.toarray(), what, rules)

    def parts(self, value: Any) -> list[Any] | None:
        is_modest = self.values(value) is not value and value.ndim == 2
        return [value.toarray(), not hasattr(value, "getH")] if is_modest else None

    def rebuild(self, *parts: Any) -> Any:
        from scipy import sparse

        if not isinstance(parts[0], np.ndarray):
            raise ValueError("not a matrix")
        return (sparse.csr_array if parts[1] else sparse.csr_matrix)(parts[0])
