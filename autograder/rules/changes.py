"""Says whose mark rises or falls, and for a regrade, in which exercises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .standing import Standing


class Move(NamedTuple):
    id: str
    title: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Change:
    assignment: str
    student: str
    before: float | None  # None while there is no mark
    after: float | None
    exercises: Sequence[Move] = ()

    @property
    def rise(self) -> float:
        return 0 if self.before is None or self.after is None else self.after - self.before


def change_between(before: Standing, after: Standing) -> Change | None:
    then = {question.place: before.score_of(question) for question in before.questions}
    now = {question.place: after.score_of(question) for question in after.questions}
    moved = []
    if then and now:
        questions = {question.place: question for question in before.questions + after.questions}
        for place, question in questions.items():
            if then.get(place) != now.get(place):
                title = question.title or question.id
                moved.append(Move(question.id, title, then.get(place), now.get(place)))
        if before.share_lost != after.share_lost:
            moved.append(Move("late penalty", "Late penalty", -before.penalty, -after.penalty))
    if moved or before.announced != after.announced:
        return Change(
            after.result.assignment, after.student, before.announced, after.announced, moved
        )
    return None
