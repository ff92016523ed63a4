"""McNemar's exact test, two-sided."""

from math import comb

from scipy.stats import binomtest

from autograder.checks import KnownAnswers, case


def mcnemar_p(only_a: int, only_b: int) -> float:
    # Python's own integers cannot overflow, as NumPy's do.
    tosses = int(only_a + only_b)
    ways = sum(comb(tosses, k) for k in range(int(min(only_a, only_b)) + 1))
    return min(1.0, 2 * ways / 2**tosses)


CASES = [
    case(2, 0),
    case(0, 4),
    case(5, 2),
    case(1, 1),
    case(0, 0),
    case(3, 4),
    case(2, 11),
    # Under 63 tosses, so that a power of two fits in a NumPy integer.
    case(31, 17),
    case(4, 2),
    case(30, 30),
    case(1, 0),
    # The rest of the counts that `final` passes on. A tiny p-value shows rounding.
    case(0, 1),
    case(0, 2),
    case(0, 3),
    case(1, 2),
    case(3, 1),
    case(9, 14),
    case(0, 22),
    case(35, 25),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_binomtest(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    return binomtest(only_a, tosses).pvalue if tosses else 1.0


@KNOWN.right
def with_the_distribution(only_a: int, only_b: int) -> float:
    from scipy.stats import binom

    return min(1, 2 * binom.cdf(min(only_a, only_b), only_a + only_b, 0.5))


@KNOWN.right
def by_the_definition(only_a: int, only_b: int) -> float:
    tosses, lead = only_a + only_b, abs(only_a - only_b)
    lopsided = [k for k in range(tosses + 1) if abs(2 * k - tosses) >= lead]
    return sum(comb(tosses, k) * 0.5**tosses for k in lopsided)


@KNOWN.mistake(
    "one-sided",
    "You counted one end only. A lead as large for the other model would be just as surprising.",
)
def one_sided(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(min(only_a, only_b) + 1))
    return ways / 2**tosses


@KNOWN.mistake(
    "not-capped",
    "In a draw the two ends overlap, so doubling gives more than 1. Cap the result at 1.",
)
def not_capped(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(min(only_a, only_b) + 1))
    return 2 * ways / 2**tosses


@KNOWN.mistake(
    "observed-left-out",
    "The result that you saw is itself at least that lopsided. Include the smaller count: "
    "`range` stops one short.",
)
def observed_left_out(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(min(only_a, only_b)))
    return min(1, 2 * ways / 2**tosses)


@KNOWN.mistake(
    "observed-left-out-guarded",
    "Your sum stops one short. It should run from 0 to the smaller count, including it.",
)
def observed_left_out_guarded(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(min(only_a, only_b)))
    return min(1, 2 * ways / 2**tosses) if tosses else 1.0


@KNOWN.mistake(
    "one-sided-guarded",
    "That is half of the story. Count the lopsided results in favour of either model.",
)
def one_sided_guarded(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(min(only_a, only_b) + 1))
    return 1.0 if only_a == only_b else ways / 2**tosses


@KNOWN.mistake(
    "this-result-only",
    "That is the chance of exactly this score, either way round. Add the more lopsided results "
    "too.",
)
def this_result_only(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    return min(1, 2 * comb(tosses, only_a) / 2**tosses)


@KNOWN.mistake(
    "a-assumed-ahead", "This works only when A leads. Sum up to the smaller count, whichever it is."
)
def a_assumed_ahead(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    ways = sum(comb(tosses, k) for k in range(only_b + 1))
    return min(1, 2 * ways / 2**tosses)


@KNOWN.mistake(
    "zero-without-disagreements",
    "With no disagreements there is no evidence of a difference, so the p-value is 1.",
)
def zero_without_disagreements(only_a: int, only_b: int) -> float:
    tosses = only_a + only_b
    return binomtest(only_a, tosses).pvalue if tosses else 0.0


@KNOWN.mistake("lesson-p-returned", "That is the p-value of our own 4–2. Work from the arguments.")
def lesson_p_returned(only_a: int, only_b: int) -> float:
    return 0.6875


for slip in [
    "mcnemar_p: min(only_a, only_b) -> min(only_b, only_a)",
    "mcnemar_p: min(1.0, 2 * ways / 2 ** tosses) -> min(2 * ways / 2 ** tosses, 1.0)",
]:
    KNOWN.equivalent(slip, "The smaller of two numbers does not depend on their order.")
