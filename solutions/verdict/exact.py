"""McNemar's exact test, two-sided."""

from math import comb
from typing import Any

from scipy.stats import binom, binomtest

from autograder.checks import exercise

HINTS = [
    "The number of tosses is the sum of the two counts. `comb(tosses, k)` counts the "
    "sequences in which one side wins exactly `k` of them.",
    "Add these up from 0 to the smaller count, including it: `range` stops one short.",
    "Double the total, divide by `2 ** tosses`, and use `min` to keep the result at most 1.",
]


@exercise("The exact test", points=7, hints=HINTS)
def mcnemar_p(only_a: int, only_b: int) -> float:
    """The exact two-sided p-value for two counts of disagreements."""
    # Python's own integers cannot overflow, as NumPy's do.
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller + 1))
    return min(1.0, 2 * ways / 2**tosses)


DRAW = "a draw"
NO_TOSSES = "no disagreements"
mcnemar_p.example(3, 0, advice="A lopsided result in either direction counts.")
mcnemar_p.example(1, 4, advice="Either model may be the one that leads.")
mcnemar_p.example(2, 2, advice="A p-value is never more than 1.", edge_case=DRAW)
mcnemar_p.example(0, 0, advice="With no disagreements, the p-value is 1.", edge_case=NO_TOSSES)
mcnemar_p.example(34, 26, advice="The counts may add up to 60.")
# Under 63 tosses, so that a power of two fits in a NumPy integer.
for counts in (2, 0), (0, 4), (5, 2), (3, 4), (2, 11), (31, 17), (4, 2):
    mcnemar_p.case(*counts)
mcnemar_p.case(1, 1, edge_case=DRAW)
mcnemar_p.case(30, 30, edge_case=DRAW)
mcnemar_p.case(0, 0, edge_case=NO_TOSSES)
# The rest of the counts that `pairs` and `final` come to. A tiny p-value shows rounding.
for counts in (1, 0), (0, 1), (0, 2), (0, 3), (1, 2), (2, 1), (3, 1), (9, 14), (0, 22), (35, 25):
    mcnemar_p.case(*counts)


@mcnemar_p.right
def with_binomtest(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    return binomtest(only_a, tosses).pvalue if tosses else 1.0


@mcnemar_p.right
def with_the_distribution(only_a: int, only_b: int) -> float:
    return min(1, 2 * binom.cdf(min(only_a, only_b), only_a + only_b, 0.5))


@mcnemar_p.right
def by_the_definition(only_a: int, only_b: int) -> float:
    tosses, lead = only_a + only_b, abs(only_a - only_b)
    lopsided = [k for k in range(tosses + 1) if abs(2 * k - tosses) >= lead]
    return sum(comb(tosses, k) * 0.5**tosses for k in lopsided)


@mcnemar_p.mistake
def one_sided(only_a: int, only_b: int) -> Any:
    """You counted one end only. A lead as large for the other model would be just as surprising."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller + 1))
    return min(1.0, ways / 2**tosses)


@mcnemar_p.mistake
def not_capped(only_a: int, only_b: int) -> Any:
    """In a draw the two ends overlap, so doubling gives more than 1. Cap the result at 1."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller + 1))
    return 2 * ways / 2**tosses


@mcnemar_p.mistake
def observed_left_out(only_a: int, only_b: int) -> Any:
    """Your sum leaves out the score that was seen, which counts too. Include the smaller count, and
    remember that `range` stops one short."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller))
    return min(1.0, 2 * ways / 2**tosses)


@mcnemar_p.mistake
def observed_left_out_guarded(only_a: int, only_b: int) -> Any:
    """Your sum stops one short. It should run from 0 to the smaller count, including it."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller))
    return min(1.0, 2 * ways / 2**tosses) if tosses else 1.0


@mcnemar_p.mistake
def one_sided_guarded(only_a: int, only_b: int) -> Any:
    """That is half of the story. Count the lopsided results in favour of either model."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller + 1))
    return 1.0 if only_a == only_b else ways / 2**tosses


@mcnemar_p.mistake
def this_result_only(only_a: int, only_b: int) -> Any:
    """That is the chance of exactly this score, either way round. Add the more lopsided results
    too."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = comb(tosses, smaller)
    return min(1.0, 2 * ways / 2**tosses)


@mcnemar_p.mistake
def a_assumed_ahead(only_a: int, only_b: int) -> Any:
    """This works only when A leads. Sum up to the smaller count, whichever it is."""
    tosses = int(only_a + only_b)
    ways = sum(comb(tosses, k) for k in range(only_b + 1))
    return min(1.0, 2 * ways / 2**tosses)


@mcnemar_p.mistake
def zero_without_disagreements(only_a: int, only_b: int) -> Any:
    """With no disagreements there is no evidence of a difference, so the p-value is 1."""
    tosses, smaller = int(only_a + only_b), int(min(only_a, only_b))
    ways = sum(comb(tosses, k) for k in range(smaller + 1))
    return min(1.0, 2 * ways / 2**tosses) if tosses else 0.0


@mcnemar_p.mistake
def lesson_p_returned(only_a: int, only_b: int) -> float:
    """That is the p-value of our own 4–2. Work from the arguments."""
    return 0.6875


for slip in [
    "mcnemar_p: min(only_a, only_b) -> min(only_b, only_a)",
    "mcnemar_p: min(1.0, 2 * ways / 2 ** tosses) -> min(2 * ways / 2 ** tosses, 1.0)",
]:
    mcnemar_p.equivalent(slip, "The smaller of two numbers does not depend on their order.")
