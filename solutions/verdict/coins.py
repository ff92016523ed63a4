"""Two questions on fair tosses, worked by hand."""

from itertools import count
from math import comb
from typing import Any

import verdict_numbers

from autograder.checks import Wrong, exercise
from autograder.student import as_typed_number
from solutions.verdict.exact import mcnemar_p

HINTS = [
    "Each toss doubles the number of sequences. In how many does one side win every toss? "
    "In how many does it lose exactly one? Go on as far as the result, and remember the other "
    "side too.",
    "Only two sequences are clean sweeps, however many tosses there are. Add one toss at a "
    "time until their share is small enough.",
]
COUNTED = """tosses = numbers.wins + numbers.losses
p_seven_one = 2 * sum(comb(tosses, lost) for lost in range(numbers.losses + 1)) / 2**tosses"""
TRIED = "min(wins for wins in range(1, 20) if 2 / 2**wins < numbers.level)"

coins = exercise("Toss the coins by hand", points=4, hints=HINTS)


@coins.own_numbers(verdict_numbers.coins)
def questions(ask: Any, numbers: Any) -> None:
    wins, losses, level = numbers.wins, numbers.losses, numbers.level
    tosses, result, p_value = wins + losses, f"{wins}–{losses}", mcnemar_p(wins, losses)
    ask.insist(0 < losses < wins and p_value < 1, "the result is lopsided, but no clean sweep")

    about = "A share, then a whole number."
    p = ask.number("p_seven_one", p_value, between=(0, 1), about=about, working=COUNTED)
    p.right(round(p_value, 4))
    p.mistake(
        p_value / 2,
        "one-end-by-hand",
        "You counted one end only. The other model could lead by as much.",
    )
    p.mistake(
        2 * comb(tosses, losses) / 2**tosses,
        "sweeps-left-out",
        f"Results that are even more lopsided than {result} count too, up to a clean sweep.",
    )
    p.mistake(
        comb(tosses, losses) / 2**tosses,
        "seven-one-only",
        f"That is the chance of exactly {result}. Count every result at least as lopsided, at "
        "both ends.",
    )

    shortest = next(n for n in count(1) if mcnemar_p(n, 0) < level)
    sweep = ask.number("shortest_sweep", shortest, working=TRIED)
    sweep.mistake(
        shortest - 1,
        "sweep-one-sided",
        "That would be enough if only one model's sweep counted. Either model could sweep.",
    )
    sweep.mistake(
        shortest + 1, "sweep-not-shortest", f"That is below {level}, but so is a shorter sweep."
    )


@coins.self_check
def is_a_number_of_wins(shortest_sweep: object) -> None:
    wins = as_typed_number(shortest_sweep, "shortest_sweep")
    if wins < 1 or wins % 1:
        raise Wrong("`shortest_sweep` should be a whole number of wins, 1 or more.")
