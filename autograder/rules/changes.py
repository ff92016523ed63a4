"""Says whose mark rises or falls, and for a regrade, in which exercises."""

import math
from collections.abc import Iterable, Sequence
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
    maxima: tuple[float, float] | None = None  # before and after, only if they differ

    @property
    def percents(self) -> tuple[float, float] | None:
        """The two marks as percentages, if their maxima differ, since points then mislead."""
        if self.maxima is None or self.before is None or self.after is None:
            return None
        return _percent(self.before, self.maxima[0]), _percent(self.after, self.maxima[1])

    @property
    def rise(self) -> float:
        """The gain in points, or in percentage points if the maximum changes."""
        before, after = self.percents or (self.before, self.after)
        return 0 if before is None or after is None else after - before


def _percent(mark: float, maximum: float) -> float:
    return round(100 * mark / maximum, 2) if maximum else 0


def changed_maximum(changes: Iterable[Change]) -> tuple[float, float] | None:
    """Return an assignment's maximum before and after these changes, if they move it."""
    return next((change.maxima for change in changes if change.maxima), None)


def change_between(before: Standing, after: Standing) -> Change | None:
    then = {question.place: before.score_of(question) for question in before.questions}
    now = {question.place: after.score_of(question) for question in after.questions}
    moved, maxima = [], None
    if then and now:
        questions = {question.place: question for question in before.questions + after.questions}
        for place, question in questions.items():
            if then.get(place) != now.get(place):
                title = question.title or question.id
                moved.append(Move(question.id, title, then.get(place), now.get(place)))
        if before.share_lost != after.share_lost:
            moved.append(Move("late penalty", "Late penalty", -before.penalty, -after.penalty))
        if not math.isclose(before.maximum, after.maximum):
            maxima = before.maximum, after.maximum
    marks = before.announced, after.announced
    if moved or maxima or marks[0] != marks[1]:
        return Change(after.result.assignment, after.student, *marks, moved, maxima)
    return None
