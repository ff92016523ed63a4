"""The figures of the exercise that is worked by hand. In some courses, each key has its own."""

from random import Random
from typing import Any

from autograder.student import own_numbers


@own_numbers(people=100, right=90)
def ninety(chance: Random) -> dict[str, Any]:
    people = chance.choice([size for size in range(50, 310, 10) if size != 100])
    return {"people": people, "right": people * 9 // 10}
