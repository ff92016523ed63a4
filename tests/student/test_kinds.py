"""Every kind of value survives the trip to the child and back, and equals only itself."""

import copy
import datetime as dt
import io
import random

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.loading.standalone import Writer
from autograder.sandbox import from_child, to_child
from autograder.student import Wrong, expect
from autograder.student.values import Rules, compare, is_same, kind_for, show, uncomparable
from tests.support import FULL

DAY = dt.datetime(2015, 3, 1)
# Each turns different whole numbers into different values of one kind.
SCALARS = {
    "int": lambda n: n,
    "float": lambda n: n / 7 or np.nan,
    "complex": lambda n: complex(1, n),
    "text": lambda n: f"é{n}",
    "bytes": lambda n: bytes([n]),
    "day": lambda n: DAY.date() + dt.timedelta(n),
    "moment": lambda n: DAY + dt.timedelta(seconds=n),
    "numpy date": lambda n: np.datetime64(DAY, "ns") + np.timedelta64(n, "h"),
    "zoned": lambda n: pd.Timestamp(DAY, tz="Europe/Paris") + pd.Timedelta(days=n),
    "duration": lambda n: dt.timedelta(minutes=n),
    "period": lambda n: pd.Period("2015-01", "M") + n,
    "interval": lambda n: pd.Interval(n, n + 2),
    "missing": lambda n: n or pd.NA,
    "tuple": lambda n: ("a", n / 3),
}
COLUMNS = {
    "ints": lambda ns: np.array(ns),
    "floats": lambda ns: [n / 7 or np.nan for n in ns],
    "text": lambda ns: [f"t{n}" if n else None for n in ns],
    "mixed": lambda ns: pd.array([n if n % 2 else str(n) for n in ns], dtype=object),
    "nullable": lambda ns: pd.array([n or None for n in ns], dtype="Int64"),
    "dates": lambda ns: pd.to_datetime([DAY + dt.timedelta(n) if n else None for n in ns]),
    "zoned": lambda ns: pd.to_datetime([DAY + dt.timedelta(n) for n in ns]).tz_localize(
        "Asia/Tokyo"
    ),
    "durations": lambda ns: pd.to_timedelta(ns, unit="h"),
    "categories": lambda ns: pd.Categorical([f"c{n}" for n in ns], ordered=True),
    "bins": lambda ns: pd.cut(ns, np.arange(-1, 70)),
    "months": lambda ns: pd.PeriodIndex([SCALARS["period"](n) for n in ns]),
}


def holding(make):
    yield "list", lambda ns: [make(n) for n in ns]
    yield "set", lambda ns: {make(n + 1) for n in ns}
    yield "dict", lambda ns: {"in": ({place: make(n) for place, n in enumerate(ns)}, None)}
    yield "keys", lambda ns: {make(n + 1): True for n in ns}


def labelled(column):
    def frame(ns):
        levels = pd.MultiIndex.from_arrays([range(len(ns)), column(ns)], names=["a", None])
        return pd.DataFrame({("x", 1): 1.5, ("y", 2): "text"}, index=levels)

    yield "Series", lambda ns: pd.Series(column(ns), name="s")
    yield "index", lambda ns: pd.Series(1, index=pd.Index(column(ns), name="i"))
    yield "DataFrame", lambda ns: pd.DataFrame({"t": "x", "c": column(ns), "f": 0.5})
    yield "levels", frame


KINDS = {f"{h} of {n}": made for n, make in SCALARS.items() for h, made in holding(make)}
KINDS |= {f"{h} of {n}": made for n, make in COLUMNS.items() for h, made in labelled(make)}
KINDS |= {
    "array": lambda ns: np.outer(ns, [1.5, np.inf]).clip(max=1e9),
    "array of dates": lambda ns: np.array(ns, "M8[D]"),
    "array of text": lambda ns: np.array(ns).astype(str),
    "ragged": lambda ns: [[n] * (place + 1) for place, n in enumerate(ns)],
    "sparse": lambda ns: sparse.csr_matrix([ns]),
}


def there_and_back(value):
    for module in (to_child, from_child):
        value = module.receive(io.BytesIO(module.pack(value, lambda _: None)).read, None)
    return value


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("kind", KINDS)
def test_a_value_survives_equals_itself_and_differs_by_one_item(kind):
    chance = random.Random(kind)
    check_the_trip(kind, [0, 1], 0)  # several kinds turn 0 into a missing value
    for _ in range(11 if FULL else 3):
        check_the_trip(kind, chance.sample(range(31), chance.randint(2, 4)), chance.randint(0, 1))


def check_the_trip(kind, numbers, place):
    changed = list(numbers)
    changed[place] += 31
    with np.errstate(invalid="ignore"):
        value, other = KINDS[kind](numbers), KINDS[kind](changed)
    back = there_and_back(value)

    assert kind_for(back) is kind_for(value) and not uncomparable(value) and show(value)
    if isinstance(value, pd.Series | pd.DataFrame):
        check = getattr(pd.testing, f"assert_{'series' if value.ndim == 1 else 'frame'}_equal")
        check(back, value, check_index_type=False)
    for one, two in [(back, value), (value, back), (copy.deepcopy(value), value)]:
        expect(one, two, ordered=True)
    for one, two in [(there_and_back(other), value), (value, other)]:
        with pytest.raises(Wrong):
            expect(one, two)


@pytest.mark.parametrize("kind", KINDS)
def test_a_value_can_be_written_as_code(kind):
    with np.errstate(invalid="ignore"):
        value, writer, names = KINDS[kind]([2, 0, 5]), Writer(), {}
    code = f"value = {writer.value(value)}"
    exec("\n".join([*writer.preamble, code]), names)
    assert is_same(names["value"], value, Rules(ordered=True)), code


RENTS = pd.DataFrame({"city": ["a", "b"], "rent": [1.5, 2.17]}, index=[4, 9])


@pytest.mark.parametrize(
    ("got", "expected", "message"),
    [
        (
            RENTS.assign(rent=[1.5, 0.0]),
            RENTS,
            "column `rent`, row 9 is 0.0, but it should be 2.17",
        ),
        (RENTS.assign(rent=["1.5", "2.17"]), RENTS, "row 4 should be a single number"),
        (RENTS.rename(columns=str.upper), RENTS, "has no column `city`"),
        (RENTS.assign(more=1), RENTS, "has the column `more`, which should not be there"),
        (RENTS.reset_index(drop=True), RENTS, "has no row 4. Its rows are [0, 1]"),
        (RENTS.to_numpy(), RENTS, "should be a DataFrame, but it is an array"),
        ([1.5, 2.17], RENTS.rent, "should be a Series"),
        (RENTS.rent * 2, RENTS.rent, "the value at 4 is 3.0, but it should be 1.5"),
        ({"a": [1, 3]}, {"a": np.array([1, 2])}, "The value for 'a' in the result is [1, 3]"),
        ({"A": 1}, {"a": 1}, "has no key `a`"),
        ([("a", "0.5")], [("a", 0.5)], "Item 2 of entry [0] of the result should be a single"),
        ([1, "a"], ["1", "a"], "is [1, 'a'], but it should be ['1', 'a']"),
        ([1, 2], {1, 2}, "should be a set"),
        ({1}, {1, 2}, "lacks 2"),
        (None, np.nan, "is None, but it should be nan"),
        (0.0, 3e-8, "is 0.0, but it should be 3e-08"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_message_names_the_place(got, expected, message):
    with pytest.raises(Wrong) as wrong:
        expect(got, expected)
    assert message in str(wrong.value)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ({"b": 0.1 + 0.2, "a": 1}, {"a": 1, "b": 0.3}),
        ({0.1 + 0.2, 1}, {0.3, 1.0}),
        (RENTS.iloc[::-1, ::-1], RENTS),
        (RENTS.rent[::-1], RENTS.rent),
        (RENTS.rent, [1.5, 2.17]),
        (RENTS.convert_dtypes(), RENTS),
        (pd.Series([1], [dt.date(2015, 1, 1)]), pd.Series([1.0], pd.to_datetime(["2015-01-01"]))),
        (2e-16, -1e-17),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_means_the_same_is_equal(got, expected):
    expect(got, expected)


def test_order_counts_only_when_it_is_asked_for():
    for got, expected in [(RENTS[::-1], RENTS), ({"b": 1, "a": 2}, {"a": 2, "b": 1})]:
        with pytest.raises(Wrong, match="not in the right order"):
            expect(got, expected, ordered=True)


def test_an_ignored_index_matches_rows_by_position():
    loose = Rules(ignore_index=True)
    for got in (RENTS.reset_index(drop=True), RENTS.set_axis([9, 4])[["rent", "city"]]):
        assert is_same({"top": got}, {"top": RENTS}, loose) and not is_same(got, RENTS)
    assert is_same([1.5, 2.17], RENTS["rent"], loose)
    for got, message in [
        (RENTS[::-1], "column `city`, row 0 is 'b'"),
        (RENTS[:1], "should have 2 rows, but it has 1"),
        (RENTS.reset_index(), "`index`"),
    ]:
        with pytest.raises(Wrong, match=message):
            compare(got, RENTS, "the result", loose)
