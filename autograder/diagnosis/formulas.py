"""Find a formula that turns the right numbers into a student's, such as "times 100"."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from autograder.exercises.typed import Number
from autograder.student.values import Rules
from autograder.student.values.scalars import close

from .evidence import Cause

Formula = Callable[[np.ndarray, Any], np.ndarray]  # of the right numbers, and the input's length


class Numbers(NamedTuple):
    """These are the student's numbers and the right ones, for one case."""

    got: np.ndarray
    expected: np.ndarray
    length: int  # of its first argument that has one


FIXED: list[tuple[str, Formula, str]] = [
    ("percentage", lambda x, n: 100 * x, "is 100 times the right one. Is it a percentage?"),
    (
        "hundredth",
        lambda x, n: x / 100,
        "is a hundredth of the right one. Is a percentage asked for?",
    ),
    ("sign", lambda x, n: -x, "has the wrong sign. Is a subtraction the wrong way round?"),
    ("sign-dropped", lambda x, n: abs(x), "is right except for its sign, which can be negative."),
    ("complement", lambda x, n: 1 - x, "is 1 minus the right one. Does it count the opposite?"),
    ("upside-down", lambda x, n: 1 / x, "is 1 over the right one. Is a fraction upside down?"),
    ("squared", lambda x, n: x**2, "is the square of the right one. Is a square root missing?"),
    ("root", lambda x, n: x**0.5, "is the square root of the right one."),
    (
        "missing-as-zero",
        lambda x, n: np.nan_to_num(x),
        "has 0 where it should have a missing value.",
    ),
    (
        "cut-to-whole",
        lambda x, n: np.trunc(x),
        "has lost its decimals. Is there a `//` or an `int`?",
    ),
    ("rounded-up", lambda x, n: np.ceil(x), "is the right one rounded up to a whole number."),
]
OF_THE_LENGTH: list[tuple[str, Formula, str]] = [
    (
        "sum-for-mean",
        lambda x, n: x * n,
        "is n times the right one, for an input of length n. "
        "Is it a count or a sum, where a share or a mean is asked for?",
    ),
    (
        "mean-for-sum",
        lambda x, n: x / n,
        "is the right one divided by the length of the input. "
        "Is it a share or a mean, where a count or a sum is asked for?",
    ),
    # The ratio cannot tell which of the two was used: a spread may itself be a divisor.
    *(
        (
            "n-or-n-minus-1",
            partial(lambda power, x, n: x * (n / (n - 1)) ** power, power),
            "is off by just the difference between dividing by n and dividing by n - 1. "
            "Reread which is asked for, and see `ddof`.",
        )
        for power in (1, 0.5, -1, -0.5)
    ),
]


def relation_in(cases: Sequence[Numbers], rules: Rules) -> tuple[str, str] | None:
    """Return the id of a relation that fits, and the rest of a sentence after "Your result"."""
    got = np.concatenate([case.got for case in cases])
    expected = np.concatenate([case.expected for case in cases])
    wrong = ~close(got, expected, rules.tolerance)
    # One number fits many formulas by chance, so a second one has to agree.
    has_evidence = len(np.unique(expected[wrong].round(9))) > 1
    for id, formula, sentence in _formulas(cases, got[wrong], expected[wrong], rules.reveal):
        if (has_evidence or id in ("percentage", "missing-as-zero")) and all(
            close(case.got, formula(case.expected, np.float64(case.length)), None).all()
            for case in cases
        ):
            return id, sentence
    if np.isnan(got[wrong]).all() and wrong.any():
        return (
            "missing-result",
            "is missing (NaN) in each place where it is wrong. "
            "Does a missing value, or an empty group, go into a calculation?",
        )
    return _by_position(cases) if has_evidence else None


def _formulas(
    cases: Sequence[Numbers], got: np.ndarray, expected: np.ndarray, reveal: bool
) -> Iterator[tuple[str, Formula, str]]:
    """Without `reveal`, no amount is named, since the right numbers would follow from it."""
    yield from FIXED
    for decimals in range(6):
        places = _counted(decimals, "decimal") if decimals else "a whole number"
        sentence = f"is the right one rounded to {places}. Return it in full."
        yield "rounded", partial(_rounded, decimals), sentence
    if len({case.length for case in cases}) > 1:
        yield from OF_THE_LENGTH
    factor = np.median(got / expected)
    if np.isfinite(factor) and factor != 0:
        sentence = "is always off by the same factor."
        if reveal:
            sentence = f"is always {_spelled(factor)} times the right one."
        yield "constant-factor", lambda x, n: x * factor, sentence
    offset = np.median(got - expected)
    if np.isfinite(offset):
        sentence = "is always off by the same amount."
        if reveal:
            direction = "more" if offset > 0 else "less"
            sentence = f"is always {_spelled(abs(offset))} {direction} than the right one."
        yield "constant-offset", lambda x, n: x + offset, sentence


def _rounded(decimals: int, numbers: np.ndarray, _: Any) -> np.ndarray:
    return np.round(numbers, decimals)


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
            distance, direction = _counted(abs(step), "place"), "late" if step > 0 else "early"
            return "shifted", f"has the right values, but each stands {distance} too {direction}."
    return None


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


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
