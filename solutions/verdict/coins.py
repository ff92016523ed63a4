"""Two questions on fair tosses, worked by hand."""

from itertools import count

from autograder.checks import Wrong, as_number, exercise
from solutions.verdict.exact import mcnemar_p

HINTS = [
    "Each toss doubles the number of sequences. In how many does one side win every toss? "
    "In how many does it lose exactly one? Remember the other side too.",
    "Only two sequences are clean sweeps, however many tosses there are. Add one toss at a "
    "time until their share drops below 0.05.",
]
P_SEVEN_ONE = mcnemar_p(7, 1)
SHORTEST_SWEEP = next(wins for wins in count(1) if mcnemar_p(wins, 0) < 0.05)

coins = exercise("Toss the coins by hand", points=4, hints=HINTS)

p = coins.number(
    "p_seven_one",
    P_SEVEN_ONE,
    between=(0, 1),
    about="A share, then a whole number.",
    working="18 / 256",
)
p.right(0.0703)
p.right(18 / 256)
p.mistake(
    9 / 256, "one-end-by-hand", "You counted one end only. The other model could lead by as much."
)
p.mistake(
    16 / 256, "sweeps-left-out", "A clean sweep is even more lopsided than 7–1, so it counts too."
)
p.mistake(
    8 / 256,
    "seven-one-only",
    "That is the chance of exactly 7–1. Count every result at least as lopsided, at both ends.",
)
p.mistake(
    1 / 8, "share-of-wins", "That is the loser's share of the tosses. Count sequences of tosses."
)

sweep = coins.number("shortest_sweep", SHORTEST_SWEEP)
sweep.mistake(
    SHORTEST_SWEEP - 1,
    "sweep-one-sided",
    "That would be enough if only one model's sweep counted. Either model could sweep.",
)
sweep.mistake(
    SHORTEST_SWEEP + 1, "sweep-not-shortest", "That is below 0.05, but so is a shorter sweep."
)


@coins.self_check
def is_a_number_of_wins(shortest_sweep: object) -> None:
    wins = as_number(shortest_sweep, "shortest_sweep")
    if wins < 1 or wins % 1:
        raise Wrong("`shortest_sweep` should be a whole number of wins, 1 or more.")
