"""The rules by which an answer is read and compared."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from autograder.student import Wrong, as_array, as_choice, as_number, expect


class Agreeable:
    def __eq__(self, other):
        return True


class AgreeableNumber(float):
    __eq__ = Agreeable.__eq__


class AgreeableList(list):
    __eq__ = Agreeable.__eq__


def complaint(got, expected, **options):
    with pytest.raises(Wrong) as wrong:
        expect(got, expected, **options)
    return str(wrong.value)


@pytest.mark.parametrize(
    "quarter", [0.25, Fraction(1, 4), Decimal("0.25"), np.float32(0.25), np.array(0.25)]
)
def test_a_number_counts_in_any_wrapping(quarter):
    expect(quarter, 0.25)
    assert complaint(quarter, 0.5) == "The result is 0.25, but it should be 0.5."


@pytest.mark.parametrize(
    "numbers",
    [
        [1, 2],
        (1, 2),
        range(1, 3),
        np.array([1, 2], dtype=np.uint8),
        [np.int64(1), Fraction(4, 2)],
        {"a": 1, "b": 2}.values(),
    ],
)
@pytest.mark.parametrize("kind", [list, tuple, np.array])
def test_a_sequence_counts_in_any_wrapping(numbers, kind):
    expect(numbers, kind([1, 2]))
    assert "but it should be" in complaint(numbers, kind([2, 1]))


@pytest.mark.parametrize(
    ("got", "expected", "message"),
    [
        (None, [1, 2], "`return` a value?"),
        ({1, 2}, [1, 2], "should be a list or an array, but it is a set"),
        (["1", "2", "3"], [1, 2], "should hold numbers"),
        ([9, 9, 9], [1, 2], "should have length 2, but it has length 3"),
        ([[1], [2]], [1, 2], "should have shape (2,), but it has shape (2, 1)"),
        ([[1], [2, 3]], [1, 2], "should all have the same length"),
        ([1], [1, 1], "should have length 2"),
        ([1, 9], [1, 2], "is [1, 9], but it should be [1, 2]"),
        ([0] * 19 + [7], [0] * 20, "Entry [19] of the result is 7, but it should be 0"),
        ((1, 2, 3), (1, 2), "should hold 2 things"),
        ((1, 9), (1, 2), "Item 2 of the result is 9"),
        ([3], 3, "should be a single number, but it is a list of length 1"),
        ("3", 3, "it is the text '3'"),
        (True, 1, "it is the truth value True"),
        (1, True, "it is the single number 1"),
        (np.nan, 1.0, "divided by zero"),
        (10**400, 1.0, "is inf"),
        ([np.nan], [1.0], "is [nan]"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_type_is_reported_before_shape_and_shape_before_value(got, expected, message):
    assert message in complaint(got, expected)


@pytest.mark.parametrize("expected", [3, 0.5, True, "B", None, [1, 2], ["a", "b"], (1, 2)])
@pytest.mark.parametrize(
    "got", [Agreeable(), [Agreeable(), Agreeable()], AgreeableNumber(7), AgreeableList([7, 7])]
)
def test_a_result_that_equals_everything_is_wrong(got, expected):
    assert "should" in complaint(got, expected)


def test_float32_is_close_enough_and_rounding_is_not():
    expect(np.float32(1) / 3, 1 / 3)
    assert "is 0.3333," in complaint(0.3333, 1 / 3)


def test_a_count_is_exact_however_large():
    expect(1e9, 10**9)
    assert "is 1000000001," in complaint(10**9 + 1, 10**9)


def test_a_tolerance_includes_its_edge():
    expect(0.31, 0.3, tolerance=0.01)
    assert "is 0.311," in complaint(0.311, 0.3, tolerance=0.01)


def test_a_choice_ignores_case_and_spaces():
    assert as_choice(np.str_(" b "), "pick", ["A", "B"]) == "B"
    with pytest.raises(Wrong, match='`pick` should be one of "A", "B"'):
        as_choice("AB", "pick", ["A", "B"])


def test_a_complaint_keeps_the_spelling_of_a_variable():
    with pytest.raises(Wrong, match="`share` should be a single number"):
        as_number("half", "share")
    with pytest.raises(Wrong, match="`sick` should be a flat list"):
        as_array([[0, 1]], "sick", ndim=1)
