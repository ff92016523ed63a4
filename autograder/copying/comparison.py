"""Add up what two students' answers say for and against copying."""

import math
import operator
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import reduce

from .rarity import FEW, SMALLEST_CLASS, Likeness, Sketch, Tally, is_majority, surprise

MARGIN = 1000  # at a score of 1, the odds are this many times the number of pairs
SHARES_COPIED = (0.2, 0.6, 0.99)  # of the answers; the one that fits a pair best is used


@dataclass(frozen=True)
class Comparison:
    score: float
    alike: dict[str, Likeness]  # for each exercise that both answered
    same: list[str]  # where their answers are the same, unless many have all of those too
    together: int  # how many students have all of those


def compare(
    first: Mapping[str, Sketch],
    second: Mapping[str, Sketch],
    tallies: Mapping[str, Tally],
    size: int,
) -> Comparison:
    alike = {id: tallies[id].likeness(first[id], second[id]) for id in first if id in second}
    odds = {id: each.odds for id, each in alike.items()}
    same = [id for id in alike if first[id].prints == second[id].prints]
    writers = [tallies[id].writers_of(first[id]) for id in same]
    together = reduce(operator.and_, writers).bit_count() if same else 0
    is_usual = together > max(FEW, size / 20) or is_majority(together, size)
    if is_usual or not surprise(together, size):
        # These answers go together, as in a lecture's notes, so they are one coincidence at most.
        most = math.exp(surprise(together, size) / len(same))
        odds |= {id: min(odds[id], most) for id in same}
        same = []
    # A common answer says nothing alone, but a rare combination of them does.
    odds |= {id: max(odds[id], tallies[id].odds_against(first[id])) for id in same}
    chance = math.log(MARGIN * math.comb(max(size, SMALLEST_CLASS), 2))
    return Comparison(_log_odds(odds.values()) / chance, alike, same, together)


def _log_odds(odds: Collection[float]) -> float:
    """Combine the odds of single answers into the logarithm of the odds of copying.

    Answers that differ count against copying. Otherwise a long assignment would pile up chance
    matches.
    """
    several = max(sum(math.log(1 - s + s * each) for each in odds) for s in SHARES_COPIED)
    only_one = max(odds, default=0.0) / max(len(odds), 1)
    return max(several, math.log(max(only_one, 1)))
