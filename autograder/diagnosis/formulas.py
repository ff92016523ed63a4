"""Find a formula that turns the right numbers into a student's, such as "times 100"."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from autograder.exercises.typed import Number
from autograder.student.values import Rules, is_same, plain
from autograder.student.values.scalars import close

from .evidence import Cause

Formula = Callable[[np.ndarray, Any], np.ndarray]  # of the right numbers, and the input's length


class Numbers(NamedTuple):
    """These are the student's numbers and the right ones, for one case."""

    got: np.ndarray
    expected: np.ndarray
    length: int  # of its first argument that has one


class Row(NamedTuple):
    """One number fits many formulas by chance, so a row says how much evidence it needs."""

    id: str
    formula: Formula
    sentence: str
    values: int = 2  # different right numbers, among those that the student missed
    lengths: int = 1  # different lengths of input


def _rounded(decimals: int, numbers: np.ndarray, _: Any) -> np.ndarray:
    return np.round(numbers, decimals)


def _by_n_minus_1(power: float, numbers: np.ndarray, n: Any) -> np.ndarray:
    scaled: np.ndarray = numbers * (n / (n - 1)) ** power
    return scaled


# Each sentence follows "Your result". It states what was seen, and only asks about the cause.
FORMULAS = [
    Row(
        "percentage", lambda x, n: 100 * x, "is 100 times too large. Is it a percentage?", values=1
    ),
    Row("hundredth", lambda x, n: x / 100, "is 100 times too small. Is a percentage asked for?"),
    Row("sign", lambda x, n: -x, "has the wrong sign. Is a subtraction the wrong way round?"),
    Row("sign-dropped", lambda x, n: abs(x), "is positive where it should be negative."),
    Row("complement", lambda x, n: 1 - x, "is 1 minus the right one. Does it count the opposite?"),
    Row("upside-down", lambda x, n: 1 / x, "is 1 over the right one. Is a fraction upside down?"),
    Row("squared", lambda x, n: x**2, "is the square of the right one. Is a square root missing?"),
    Row("root", lambda x, n: x**0.5, "is the square root of the right one."),
    Row(
        "missing-as-zero",
        lambda x, n: np.nan_to_num(x),
        "has 0 where it should have NaN.",
        values=1,
    ),
    Row("cut-to-whole", lambda x, n: np.trunc(x), "is the right one without its decimals."),
    Row("rounded-up", lambda x, n: np.ceil(x), "is the right one, rounded up to a whole number."),
    *(
        Row("rounded", partial(_rounded, decimals), f"is the right one, rounded to {to}.")
        for decimals, to in enumerate(
            ["a whole number", "1 decimal", *(f"{n} decimals" for n in range(2, 6))]
        )
    ),
    Row(
        "sum-for-mean",
        lambda x, n: x * n,
        "is the right one times the length of the input. Did you forget to divide?",
        lengths=2,
    ),
    Row(
        "mean-for-sum",
        lambda x, n: x / n,
        "is the right one divided by the length of the input. Did you mean to divide?",
        lengths=2,
    ),
    # The ratio cannot tell which of the two was used: a spread may itself be a divisor.
    *(
        Row(
            "n-or-n-minus-1",
            partial(_by_n_minus_1, power),
            "is off by just the difference between dividing by n and dividing by n - 1. "
            "Reread which is asked for, and see `ddof`.",
            lengths=2,
        )
        for power in (1, 0.5, -1, -0.5)
    ),
]


def relation_in(cases: Sequence[Numbers], rules: Rules) -> tuple[str, str] | None:
    """Return the id of a relation that fits, and the rest of a sentence after "Your result"."""
    got = np.concatenate([case.got for case in cases])
    expected = np.concatenate([case.expected for case in cases])
    wrong = ~close(got, expected, rules.tolerance)
    # An answer that always gives 1 is not rounding up, though every share rounds up to 1.
    values = min(len(np.unique(numbers.round(9))) for numbers in (expected[wrong], got))
    lengths = len({case.length for case in cases})

    def fits(row: Row) -> bool:
        return (
            values >= row.values
            and lengths >= row.lengths
            and all(close(a, row.formula(b, np.float64(n)), None).all() for a, b, n in cases)
        )

    # A fitted row says less than one of the table, which it may include, as with a factor of 100.
    for rows in (FORMULAS, _fitted_rows(got[wrong], expected[wrong], rules.reveal)):
        if fitting := list(filter(fits, rows)):
            return _only_one(fitting)
    return _by_position(cases) if values > 1 else None


def _only_one(rows: Sequence[Row]) -> tuple[str, str] | None:
    """Name no formula if the cases cannot tell two of them apart."""
    return (rows[0].id, rows[0].sentence) if len({row.id for row in rows}) == 1 else None


def _fitted_rows(got: np.ndarray, expected: np.ndarray, reveal: bool) -> Iterator[Row]:
    """Yield a constant factor and a constant offset that fit the wrong numbers.

    Without `reveal`, no amount is named, since the right numbers would follow from it.
    """
    factor = np.median(got / expected)
    if np.isfinite(factor) and factor != 0:
        sentence = "is always off by the same factor."
        if reveal:
            sentence = f"is always {_spelled(factor)} times the right one."
        yield Row("constant-factor", lambda x, n: x * factor, sentence)
    offset = np.median(got - expected)
    if np.isfinite(offset):
        sentence = "is always off by the same amount."
        if reveal:
            direction = "more" if offset > 0 else "less"
            sentence = f"is always {_spelled(abs(offset))} {direction} than the right one."
        yield Row("constant-offset", lambda x, n: x + offset, sentence)


def _by_position(cases: Sequence[Numbers]) -> tuple[str, str] | None:
    """Look for the relations that need several numbers in each result, such as a shift."""
    wrong = [(a, b) for a, b, _ in cases if not close(a, b, None).all()]
    is_repeated = len(wrong) > 1  # in one case, the total may equal some other number by chance
    if is_repeated and all(len(a) > 1 and close(a / a.sum(), b, None).all() for a, b in wrong):
        return "not-normalised", "is in the right proportions, but should add up to 1."
    if is_repeated and all(len(a) > 1 and close(a, b / b.sum(), None).all() for a, b in wrong):
        return "normalised", "is in the right proportions, but has been divided by its total."
    if sum(len(a) for a, _ in wrong) <= 5:
        return None  # so few numbers could line up by chance
    for step in (1, -1, 2, -2):
        moved = [(a[step:], b[:-step]) if step > 0 else (a[:step], b[-step:]) for a, b in wrong]
        if all(np.isfinite(b).sum() > 1 and close(a, b, None).all() for a, b in moved):
            distance = "1 place" if abs(step) == 1 else "2 places"
            direction = "late" if step > 0 else "early"
            return "shifted", f"has the right values, but each stands {distance} too {direction}."
    return None


def _spelled(number: float) -> str:
    fraction = Fraction(number).limit_denominator(12)
    return str(fraction) if abs(fraction - number) < 1e-6 * abs(number) else f"{number:.4g}"


def formula_for_one_number(got: float, part: Number) -> Cause | None:
    """Ask about a formula, if it alone turns the right number into this one."""
    right = np.float64(part.expected)
    if abs(got) > 1 and part.same(got / 100, right):
        return Cause("percentage", "Is that a percentage? None is asked for.")
    # A simple number, or one that is allowed to be rough, is too easily hit by chance.
    if round(right, 2) == right or abs(right) < 30 * (part.tolerance or 6e-4):
        return None
    if any(got == round(right, decimals) for decimals in (2, 3)):
        return Cause("rounded", "Did you round it? Keep at least four decimals.")
    return None


def formula_for_a_variable(left: Mapping[str, Any], right: Mapping[str, Any]) -> Cause | None:
    """Ask the same of the numbers that a cell has left."""
    for name, got in left.items():
        wanted = plain(right[name])
        if not (isinstance(plain(got), float) and isinstance(wanted, float)):
            continue
        if abs(got) > 1 and is_same(got / 100, wanted):
            return Cause("percentage", f"Is `{name}` a percentage? None is asked for.")
        if got and any(got == round(wanted, decimals) for decimals in (2, 3, 4)):
            return Cause("rounded", f"Did you round `{name}`? Round a number only to print it.")
    return None
