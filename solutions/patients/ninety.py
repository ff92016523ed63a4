"""A screening test that is 90% accurate, misses no one, and loses to flagging no one."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, Wrong, as_array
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


KNOWN = KnownAnswers()
KNOWN.typed_mistake(
    (first(3), first(10)),
    "not-90-percent",
    "The two lists must agree on exactly 90 people. A flag on a sick person is not an error.",
)
KNOWN.typed_mistake(
    (first(1, people=20), first(3, people=20)),
    "not-100-people",
    "Each list needs one entry for each of the 100 people, in the same order.",
)
KNOWN.typed_mistake(
    (first(3), [0.9] * 100),
    "not-0-or-1",
    "Each entry is a yes or a no about one person: write 1 or 0.",
)
KNOWN.typed_mistake(
    (first(0), first(10)),
    "no-one-sick",
    "With no one to find, finding everyone is no achievement. Make at least one person sick.",
)
KNOWN.typed_mistake(
    (first(4), first(6)[::-1]),
    "sick-person-missed",
    "Wherever `sick` has a 1, `flagged` needs one too. The test's errors must be of another kind.",
)
KNOWN.typed_mistake(
    (first(10), first(20)),
    "baseline-ties",
    "That is a draw, and your test has to lose. Whom does flagging no one get wrong?",
)
KNOWN.typed_mistake(
    (first(30), first(40)),
    "baseline-loses",
    "Your test wins, because the illness is too common for doing nothing to look good.",
)
KNOWN.typed_right((first(1), first(11)))
KNOWN.typed_right((first(9)[::-1], first(19)[::-1]))
KNOWN.typed_right((np.arange(100) < 5, np.arange(100) < 15))
