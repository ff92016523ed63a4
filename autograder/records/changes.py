"""Who rose and who fell in a regrade, and in which exercise."""

from dataclasses import dataclass

from .totals import Standing


@dataclass(frozen=True)
class Change:
    student: str
    before: float | None  # None while there is no total
    after: float | None
    exercises: list[tuple[str, float | None, float | None]]  # each with its id, before and after

    @property
    def rise(self) -> float:
        return 0 if self.before is None or self.after is None else self.after - self.before


def change_between(before: Standing, after: Standing, share_lost: float | None) -> Change | None:
    """`share_lost` is the late penalty as it was last noted: the policy may have changed."""
    share = before.share_lost if share_lost is None else share_lost
    penalty = round(before.before_penalty * share, 4)
    total = None if before.total is None else round(before.before_penalty - penalty, 4)
    then, now = _scores(before), _scores(after)
    moved = [(key[1], then.get(key), now.get(key)) for key in then | now if then and now]
    moved = [(id, old, new) for id, old, new in moved if old != new]
    if then and now and share != after.share_lost:
        moved.append(("late penalty", -penalty, -after.penalty))
    is_change = moved or total != after.total
    return Change(after.result.student, total, after.total, moved) if is_change else None


def _scores(standing: Standing) -> dict[tuple[str, str], float | None]:
    names = [(e.notebook, e.id) for e in standing.result.exercises]
    names += [(answer.notebook, answer.id) for answer in standing.written_answers]
    return dict(zip(names, [*standing.exercises, *standing.written], strict=True))
