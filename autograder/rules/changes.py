"""Who rose and who fell in a regrade, and in which exercise."""

from dataclasses import dataclass
from typing import NamedTuple

from autograder.result import ExerciseResult, WrittenAnswer

from .standing import Standing


class Move(NamedTuple):
    id: str
    title: str
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Change:
    student: str
    before: float | None  # None while there is no total
    after: float | None
    exercises: list[Move]

    @property
    def rise(self) -> float:
        return 0 if self.before is None or self.after is None else self.after - self.before


def change_between(before: Standing, after: Standing, share_lost: float | None) -> Change | None:
    """`share_lost` is the late penalty as it was last noted: the policy may have changed."""
    share = before.share_lost if share_lost is None else share_lost
    penalty = round(before.before_penalty * share, 4)
    total = None if before.total is None else round(before.before_penalty - penalty, 4)
    then, now = _scores(before), _scores(after)
    entries = {(e.notebook, e.id): e for e in (*_entries(before), *_entries(after))}
    moved = [
        Move(entry.id, entry.title or entry.id, then.get(key), now.get(key))
        for key, entry in entries.items()
        if then and now and then.get(key) != now.get(key)
    ]
    if then and now and share != after.share_lost:
        moved.append(Move("late penalty", "Late penalty", -penalty, -after.penalty))
    is_change = moved or total != after.total
    return Change(after.result.student, total, after.total, moved) if is_change else None


def _entries(standing: Standing) -> list[ExerciseResult | WrittenAnswer]:
    return [*standing.result.exercises, *standing.written_answers]


def _scores(standing: Standing) -> dict[tuple[str, str], float | None]:
    names = [(entry.notebook, entry.id) for entry in _entries(standing)]
    return dict(zip(names, [*standing.exercises, *standing.written], strict=True))
