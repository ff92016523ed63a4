"""A screening test that is 90% accurate, misses no one, and loses to flagging no one."""

from functools import partial
from typing import Any

import numpy as np
import patients_numbers

from autograder.checks import Wrong, as_array, exercise
from solutions.patients.data import Labels

WORKING = """errors = numbers.people - numbers.right
sick = [1] * 4 + [0] * (numbers.people - 4)
flagged = [1] * (4 + errors) + [0] * (numbers.people - 4 - errors)"""


def yes_or_no(value: Any, name: str, size: int) -> Labels:
    people = as_array(value, name, ndim=1)
    if len(people) != size:
        raise Wrong(f"`{name}` has {len(people)} entries, not {size}.", mistake="not-100-people")
    if not np.isin(people, [0, 1]).all():
        raise Wrong(f"`{name}` holds something other than 0 and 1.", mistake="not-0-or-1")
    return people == 1


def verify(people: int, wanted: int, sick: Any, flagged: Any) -> None:
    sick, flagged = yes_or_no(sick, "sick", people), yes_or_no(flagged, "flagged", people)
    right, right_by_doing_nothing = np.sum(sick == flagged), np.sum(~sick)
    if not sick.any():
        raise Wrong("No one in your example is sick.", mistake="no-one-sick")
    if missed := np.sum(sick & ~flagged):
        raise Wrong(f"Your test misses {missed} of the sick.", mistake="sick-person-missed")
    if right != wanted:
        raise Wrong(f"Your test is right about {right} people.", mistake="not-90-percent")
    if right_by_doing_nothing <= right:
        raise Wrong(
            f"Flagging no one is right about {right_by_doing_nothing} people, your test about "
            f"{right}.",
            mistake="baseline-ties" if right_by_doing_nothing == right else "baseline-loses",
        )


ninety = exercise(
    "Ninety percent accurate",
    points=4,
    hints=[
        "How many errors does your test make? If it misses no one, what kind must they all be?",
        "Flagging no one makes one error for each sick person. It has to make fewer errors than "
        "your test does.",
        "Put the sick people first in both lists. Then `flagged` goes on with its errors, and "
        "zeros fill up both lists.",
    ],
)


@ninety.self_check
def has_the_right_form(sick: Any, flagged: Any) -> None:
    size = patients_numbers.ninety.mine().people
    for name, value in ("sick", sick), ("flagged", flagged):
        people = as_array(value, name, ndim=1)
        if len(people) != size:
            raise Wrong(f"`{name}` should have {size} entries, but it has {len(people)}.")
        if not np.isin(people, [0, 1]).all():
            raise Wrong(f"Every entry of `{name}` should be 0 or 1.")


@ninety.own_numbers(patients_numbers.ninety)
def questions(ask: Any, numbers: Any) -> None:
    people, errors = numbers.people, numbers.people - numbers.right
    ask.insist(numbers.right * 10 == people * 9, "the test is 90% accurate")

    def first(count: int, size: int = people) -> list[int]:
        return [1] * count + [0] * (size - count)

    town = ask.own_example(
        ["sick", "flagged"],
        (first(4), first(4 + errors)),
        partial(verify, people, numbers.right),
        about="One entry per person: 1 is yes and 0 is no.",
        working=WORKING,
    )
    town.mistake(
        (first(3), first(errors)),
        "not-90-percent",
        f"The two lists must agree on exactly {numbers.right} people. A flag on a sick person is "
        "not an error.",
    )
    town.mistake(
        (first(1, size=20), first(3, size=20)),
        "not-100-people",
        f"Each list needs one entry for each of the {people} people, in the same order.",
    )
    town.mistake(
        (first(3), [0.9] * people),
        "not-0-or-1",
        "Each entry is a yes or a no about one person: write 1 or 0.",
    )
    town.mistake(
        (first(0), first(errors)),
        "no-one-sick",
        "With no one to find, finding everyone is no achievement. Make at least one person sick.",
    )
    town.mistake(
        (first(4), first(errors - 4)[::-1]),
        "sick-person-missed",
        "Wherever `sick` has a 1, `flagged` needs one too. The test's errors must be of another "
        "kind.",
    )
    town.mistake(
        (first(errors), first(2 * errors)),
        "baseline-ties",
        "That is a draw, and your test has to lose. Whom does flagging no one get wrong?",
    )
    town.mistake(
        (first(3 * errors), first(4 * errors)),
        "baseline-loses",
        "Your test wins, because the illness is too common for doing nothing to look good.",
    )
    town.right((first(1), first(1 + errors)))
    town.right((first(errors - 1)[::-1], first(2 * errors - 1)[::-1]))
    town.right((np.arange(people) < 3, np.arange(people) < 3 + errors))
