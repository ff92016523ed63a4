"""Defines the kinds of value from pandas, which is imported only once one of them turns up."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from autograder.words import counted

from .containers import Container, named, positions
from .readers import unlabelled
from .scalars import close, is_missing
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
    kind_for,
    plain,
)

MOST_SHOWN = 24  # values; a larger table is described, and not spelled out
MOST_COLUMNS = 5000
# The other types of column are known by their values.
NAMED_TYPES = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean|str|string|object")


def _pandas() -> Any:
    import pandas

    return pandas


class Labelled(Container):
    cost = 20

    def values(self, value: Any) -> np.ndarray:
        array = value.to_numpy()
        if array.dtype == object:  # perhaps only because its columns have different types
            types = value.dtypes if value.ndim == 2 else [value.dtype]
            if all(kind.kind in "biuf" for kind in types):
                return value.astype(float).to_numpy()
        return array

    def key(self, value: Any) -> Hashable:
        return id(value)

    def inside(self, value: Any) -> Iterable[Any]:
        columns = [value] if value.ndim == 1 else [column for _, column in value.items()]
        return [item for c in (*columns, *value.axes) if c.dtype == object for item in c]

    def aligned(self, got: Any, expected: Any, axis: int, what: str, rules: Rules) -> Any:
        """Put the answer's rows or columns in the expected order, or raise Wrong."""
        have, want = got.axes[axis], expected.axes[axis]
        if have.dtype == want.dtype != object and have.equals(want):
            return got
        if rules.ignore_index and not axis:
            if len(have) != len(want):
                count = counted(len(want), "row")
                raise Wrong(f"{capitalised(what)} should have {count}, but it has {len(have)}.")
            return got.set_axis(want)
        nouns = ("row", "column") if got.ndim == 2 else ("label",)
        noun = nouns[axis]
        places = positions(list(have), list(want), what, noun, rules)
        if rules.ordered and places != sorted(places):
            raise Wrong(f"{capitalised(what)} has the right {noun}s, but not in the right order.")
        return got.take(places, axis=axis).set_axis(want, axis=axis)


class Series(Labelled):
    classes, noun = ("pandas.Series",), "a Series"

    def words(self, value: Any) -> str:
        return f"a Series of length {len(value)}"

    def spell(self, value: Any, write: Write) -> str:
        if len(value) > MOST_SHOWN // 2:
            return f"<Series of length {len(value)}>"
        return f"Series({write(list(value))}{_spelled_index(value.index, write)})"

    def code(self, value: Any, write: Write) -> str:
        name = "" if value.name is None else f", name={write(value.name)}"
        return f"pd.Series({_column_code(value, write)}{_index_code(value.index, write)}{name})"

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        needs_labels = not (rules.ignore_index or has_default_index(expected.index))
        if not needs_labels and isinstance(got, list | tuple | np.ndarray):
            compare(got, unlabelled(expected), what, rules)
            return
        self.require(got, what)
        expected = _numbered(expected, rules)
        got = self.aligned(got, expected, 0, what, rules)
        _compare_column(got, expected, f"in {backticked(what)}, the value at", rules)

    def numbers(self, got: Any, expected: Any) -> tuple[np.ndarray, np.ndarray] | None:
        self.require(got, "it")
        return _floats(self.aligned(got, expected, 0, "it", Rules()), expected)

    def parts(self, value: Any) -> list[Any]:
        return [value.name, _index_parts(value.index), _column_parts(value)]

    def rebuild(self, *parts: Any) -> Any:
        name, index, column = parts
        return _column(column).set_axis(_index(index)).rename(name if not callable(name) else None)


class Frame(Labelled):
    classes, noun = ("pandas.DataFrame",), "a DataFrame"

    def words(self, value: Any) -> str:
        return f"a DataFrame of shape {value.shape}"

    def spell(self, value: Any, write: Write) -> str:
        if value.size > MOST_SHOWN:
            return f"<DataFrame of {len(value)} rows, with columns {write(list(value.columns))}>"
        columns = ", ".join(f"{write(name)}: {write(list(c))}" for name, c in value.items())
        return f"DataFrame({{{columns}}}{_spelled_index(value.index, write)})"

    def code(self, value: Any, write: Write) -> str:
        is_simple = value.columns.is_unique and value.columns.names == [None]
        names = value.columns if is_simple else range(value.shape[1])
        columns = (_column_code(column, write) for _, column in value.items())
        inside = ", ".join(f"{write(n)}: {c}" for n, c in zip(names, columns, strict=True))
        labels = "" if is_simple else f".set_axis({_labels_code(value.columns, write)}, axis=1)"
        return f"pd.DataFrame({{{inside}}}{_index_code(value.index, write)}){labels}"

    def pairs(self, got: Any, expected: Any, what: str, rules: Rules) -> list[Pair]:
        self.require(got, what)
        expected = _numbered(expected, rules)
        for axis in (1, 0):
            got = self.aligned(got, expected, axis, what, rules)
        return [
            (f"in {backticked(what)}, column {named(name)}", got.iloc[:, place], column)
            for place, (name, column) in enumerate(expected.items())
        ]

    def compare(self, got: Any, expected: Any, what: str, rules: Rules) -> None:
        for place, column, wanted in self.pairs(got, expected, what, rules):
            _compare_column(column, wanted, f"{place}, row", rules)

    def parts(self, value: Any) -> list[Any]:
        columns = [_column_parts(column) for _, column in value.items()]
        return [_index_parts(value.index), _index_parts(value.columns), *columns]

    def rebuild(self, *parts: Any) -> Any:
        index, names, *columns = parts
        if len(columns) > MOST_COLUMNS:
            raise ValueError("too many columns")
        index, built = _index(index), dict(enumerate(map(_column, columns)))
        if any(len(column) != len(index) for column in built.values()):
            raise ValueError("a column of another length")
        frame = _pandas().DataFrame(built, index=range(len(index)))
        return frame.set_axis(index).set_axis(_index(names), axis=1)


class Period(Kind):
    classes, noun = ("pandas.Period",), "a period"

    def code(self, value: Any, write: Write) -> str:
        return f"pd.Period({str(value.start_time)!r}, {value.freqstr!r})"

    def spell(self, value: Any, write: Write) -> str:
        return str(value)

    def key(self, value: Any) -> Hashable:
        return "period", value.ordinal, value.freqstr

    def parts(self, value: Any) -> list[Any]:
        return [value.ordinal, value.freqstr]

    def rebuild(self, *parts: Any) -> Any:
        return _pandas().Period(ordinal=parts[0], freq=str(parts[1])[:20])


class Interval(Kind):
    """An interval is what `pd.cut` labels a bin with."""

    classes, noun = ("pandas.Interval",), "an interval"

    def code(self, value: Any, write: Write) -> str:
        return f"pd.Interval({', '.join(map(write, self.parts(value)))})"

    def spell(self, value: Any, write: Write) -> str:
        return str(value)

    def parts(self, value: Any) -> list[Any]:
        return [value.left, value.right, value.closed]

    def rebuild(self, *parts: Any) -> Any:
        return _pandas().Interval(*parts)


SCALARS = {int, float, bool, str, np.int64, np.float64}  # so that long lists are passed quickly


def has_table(value: Any) -> bool:
    if isinstance(value, list | tuple | dict):
        items = value.values() if isinstance(value, dict) else value
        return not set(map(type, items)) <= SCALARS and any(map(has_table, items))
    return isinstance(kind_for(value), Labelled)


def without_tables(value: Any) -> Any:
    """Replace each Series or DataFrame in the value with an array."""
    if type(value) in (list, tuple) and has_table(value):
        return type(value)(map(without_tables, value))
    return unlabelled(value) if isinstance(kind_for(value), Labelled) else value


def _compare_column(got: Any, expected: Any, where: str, rules: Rules) -> None:
    """Compare two Series with the same labels. In a table, None is one more missing value."""
    if numbers := _floats(got, expected):
        is_exact = rules.tolerance is None and expected.dtype.kind in "biu"
        wrong = np.flatnonzero(
            ~close(numbers[0], numbers[1], 1e-6 if is_exact else rules.tolerance)
        )
        if len(wrong):
            row = wrong[0]
            place = f"{where} {named(expected.index[row])}"
            raise differs(got.iloc[row], expected.iloc[row], place, rules)
    elif got.dtype == object or not got.equals(expected):
        for label, item, wanted in zip(expected.index, got, expected, strict=True):
            item, wanted = (np.nan if _is_blank(value) else value for value in (item, wanted))
            if type(item) is not str or item != wanted:
                is_flag = isinstance(plain(wanted), bool) and type(plain(item)) in (int, float)
                compare(item, int(wanted) if is_flag else wanted, f"{where} {named(label)}", rules)


def _numbered(table: Any, rules: Rules) -> Any:
    """Number the rows if the index does not count, so that a message names them by position."""
    return table.reset_index(drop=True) if rules.ignore_index else table


def _is_blank(value: Any) -> bool:
    return value is None or is_missing(plain(value))


def _floats(*columns: Any) -> Any:
    if all(column.dtype.kind in "biuf" for column in columns):
        with np.errstate(over="ignore"):
            return tuple(column.to_numpy(float, na_value=np.nan) for column in columns)
    return None


def has_default_index(index: Any) -> bool:
    return (
        index.dtype.kind in "iu" and index.name is None and list(index) == list(range(len(index)))
    )


def _spelled_index(index: Any, write: Write) -> str:
    return "" if has_default_index(index) else f", index={write(list(index))}"


def _index_code(index: Any, write: Write) -> str:
    return (
        "" if len(index) and has_default_index(index) else f", index={_labels_code(index, write)}"
    )


def _labels_code(index: Any, write: Write) -> str:
    levels = [_column_code(index.get_level_values(n), write) for n in range(index.nlevels)]
    if index.nlevels > 1:
        return f"pd.MultiIndex.from_arrays([{', '.join(levels)}], names={write(list(index.names))})"
    return (
        f"pd.Index({levels[0]}, name={write(index.name)})" if index.name is not None else levels[0]
    )


def _column_code(column: Any, write: Write) -> str:
    dtype = column.dtype
    if dtype.name == "category":
        codes, labels = _pandas().Categorical(column).codes, _column_code(dtype.categories, write)
        return f"pd.Categorical.from_codes({codes.tolist()}, {labels}, {dtype.ordered})"
    if dtype.kind == "M":
        days = [None if _is_blank(d) else str(d).removesuffix(" 00:00:00") for d in column]
        zone = getattr(dtype, "tz", None)
        if zone:
            return f"pd.to_datetime({days!r}, format='ISO8601', utc=True).tz_convert({str(zone)!r})"
        return f"pd.to_datetime({days!r}, format='ISO8601')"
    items = write(list(column))
    is_usual = len(column) and dtype.name in ("int64", "float64", "bool", "object", "str")
    return items if is_usual else f"pd.array({items}, dtype={dtype.name!r})"


def _index_parts(index: Any) -> list[Any]:
    levels = [_column_parts(index.get_level_values(n)) for n in range(index.nlevels)]
    return [list(index.names), getattr(index, "freqstr", None), *levels]


def _index(parts: Any) -> Any:
    pd = _pandas()
    names, freq, *levels = parts
    if len(levels) > 1:
        return pd.MultiIndex.from_arrays([_column(level) for level in levels[:20]], names=names)
    index = pd.Index(_column(levels[0])).rename(names[0])
    has_step = isinstance(index, pd.DatetimeIndex) and isinstance(freq, str)
    return pd.DatetimeIndex(index, freq="infer") if has_step else index


def _column_parts(column: Any) -> list[Any]:
    dtype = column.dtype
    if dtype.name == "category":
        codes = _pandas().Categorical(column).codes
        return ["category", codes, _column_parts(dtype.categories), bool(dtype.ordered)]
    if zone := getattr(dtype, "tz", None):
        return ["zoned", _pandas().DatetimeIndex(column).tz_convert(None).to_numpy(), str(zone)]
    if isinstance(dtype, np.dtype) and dtype.kind in "biufmM":
        return ["array", column.to_numpy()]
    return [dtype.name, list(column)]


def _column(parts: Any) -> Any:
    pd = _pandas()
    match parts:
        case ["array", np.ndarray() as array]:
            return pd.Series(array)
        case ["zoned", np.ndarray() as times, str(zone)] if re.fullmatch(r"[\w+:/-]{1,40}", zone):
            zone = "UTC" if zone.startswith("dateutil") else zone  # which would open a file
            return pd.Series(times).dt.tz_localize("UTC").dt.tz_convert(zone)
        case ["category", np.ndarray() as codes, labels, bool(is_ordered)]:
            return pd.Series(pd.Categorical.from_codes(codes, _column(labels), is_ordered))
        case [str(name), list(items)]:
            column = pd.Series(np.fromiter(items, object, len(items)), dtype=object)
            return column.astype(name) if NAMED_TYPES.fullmatch(name) else column.infer_objects()
    raise ValueError("not a column")
