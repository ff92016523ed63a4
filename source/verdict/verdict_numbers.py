"""The figures of the exercise that is worked by hand. In some courses, each key has its own."""

from decimal import Decimal
from random import Random
from typing import Any

from autograder.student import own_numbers

# Small enough to count by hand, and lopsided enough that each end has results of its own.
RESULTS = [(wins, lost) for lost in (1, 2, 3) for wins in range(lost + 3, 14 - lost)]
LEVELS = ["0.2", "0.1", "0.02", "0.01", "0.005", "0.002", "0.001", "0.0005", "0.0004", "0.0002"]
NOTE = " (Ignore the seven and the one in the answer's name: use the result given here.)"


@own_numbers(wins=7, losses=1, level=Decimal("0.05"), note="")
def coins(chance: Random) -> dict[str, Any]:
    wins, losses = chance.choice([result for result in RESULTS if result != (7, 1)])
    return {"wins": wins, "losses": losses, "level": Decimal(chance.choice(LEVELS)), "note": NOTE}
