"""A screening test that is 90% accurate, misses no one, and loses to flagging no one."""

from typing import Any

import numpy as np

from autograder.checks import Wrong, as_array, exercise
from solutions.patients.data import Labels


def hundred_people(value: Any, name: str) -> Labels:
    people = as_array(value, name, ndim=1)
    if len(people) != 100:
        raise Wrong(f"`{name}` has {len(people)} entries, not 100.", mistake="not-100-people")
    if not np.isin(people, [0, 1]).all():
        raise Wrong(f"`{name}` holds something other than 0 and 1.", mistake="not-0-or-1")
    return people == 1


def verify(sick: Any, flagged: Any) -> None:
    sick, flagged = hundred_people(sick, "sick"), hundred_people(flagged, "flagged")
    right, right_by_doing_nothing = np.sum(sick == flagged), np.sum(~sick)
    if not sick.any():
        raise Wrong("No one in your example is sick.", mistake="no-one-sick")
    if missed := np.sum(sick & ~flagged):
        raise Wrong(f"Your test misses {missed} of the sick.", mistake="sick-person-missed")
    if right != 90:
        raise Wrong(f"Your test is right about {right} people.", mistake="not-90-percent")
    if right_by_doing_nothing <= right:
        raise Wrong(
            f"Flagging no one is right about {right_by_doing_nothing} people, your test about 90.",
            mistake="baseline-ties" if right_by_doing_nothing == right else "baseline-loses",
        )


def first(count: int, people: int = 100) -> list[int]:
    return [1] * count + [0] * (people - count)


ninety = exercise(
    "Ninety percent accurate",
    points=4,
    hints=[
        "How many errors does your test make? If it misses no one, what kind must they all be?",
        "Flagging no one makes one error for each sick person. It has to make fewer errors than "
        "your test does.",
        "Put the sick people first in both lists. Then `flagged` goes on with its errors, and "
        "zeros fill both lists up to 100.",
    ],
)
town = ninety.own_example(
    ["sick", "flagged"],
    (first(4), first(14)),
    verify,
    about="One entry per person: 1 is yes and 0 is no.",
    working="sick = [1] * 4 + [0] * 96\nflagged = [1] * 14 + [0] * 86",
)


@ninety.self_check
def has_the_right_form(sick: Any, flagged: Any) -> None:
    for name, value in ("sick", sick), ("flagged", flagged):
        people = as_array(value, name, ndim=1)
        if len(people) != 100:
            raise Wrong(f"`{name}` should have 100 entries, but it has {len(people)}.")
        if not np.isin(people, [0, 1]).all():
            raise Wrong(f"Every entry of `{name}` should be 0 or 1.")


town.mistake(
    (first(3), first(10)),
    "not-90-percent",
    "The two lists must agree on exactly 90 people. A flag on a sick person is not an error.",
)
town.mistake(
    (first(1, people=20), first(3, people=20)),
    "not-100-people",
    "Each list needs one entry for each of the 100 people, in the same order.",
)
town.mistake(
    (first(3), [0.9] * 100),
    "not-0-or-1",
    "Each entry is a yes or a no about one person: write 1 or 0.",
)
town.mistake(
    (first(0), first(10)),
    "no-one-sick",
    "With no one to find, finding everyone is no achievement. Make at least one person sick.",
)
town.mistake(
    (first(4), first(6)[::-1]),
    "sick-person-missed",
    "Wherever `sick` has a 1, `flagged` needs one too. The test's errors must be of another kind.",
)
town.mistake(
    (first(10), first(20)),
    "baseline-ties",
    "That is a draw, and your test has to lose. Whom does flagging no one get wrong?",
)
town.mistake(
    (first(30), first(40)),
    "baseline-loses",
    "Your test wins, because the illness is too common for doing nothing to look good.",
)
town.right((first(1), first(11)))
town.right((first(9)[::-1], first(19)[::-1]))
town.right((np.arange(100) < 5, np.arange(100) < 15))
