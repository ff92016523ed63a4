"""Two questions on fair tosses, worked by hand."""

from itertools import count

from autograder.checks import KnownAnswers
from solutions.verdict.exact import mcnemar_p

P_SEVEN_ONE = mcnemar_p(7, 1)
P_KNOWN = KnownAnswers()
P_KNOWN.typed_right(0.0703)
P_KNOWN.typed_right(18 / 256)
P_KNOWN.typed_mistake(
    9 / 256, "one-end-by-hand", "You counted one end only. The other model could lead by as much."
)
P_KNOWN.typed_mistake(
    16 / 256, "sweeps-left-out", "A clean sweep is even more lopsided than 7–1, so it counts too."
)
P_KNOWN.typed_mistake(
    8 / 256,
    "seven-one-only",
    "That is the chance of exactly 7–1. Count every result at least as lopsided, at both ends.",
)
P_KNOWN.typed_mistake(
    1 / 8, "share-of-wins", "That is the loser's share of the tosses. Count sequences of tosses."
)

SHORTEST_SWEEP = next(wins for wins in count(1) if mcnemar_p(wins, 0) < 0.05)
SWEEP_KNOWN = KnownAnswers()
SWEEP_KNOWN.typed_mistake(
    SHORTEST_SWEEP - 1,
    "sweep-one-sided",
    "That would be enough if only one model's sweep counted. Either model could sweep.",
)
SWEEP_KNOWN.typed_mistake(
    SHORTEST_SWEEP + 1, "sweep-not-shortest", "That is below 0.05, but so is a shorter sweep."
)
