"""A student's standing: the machine's marks and the marker's, put together."""

import hashlib
from dataclasses import dataclass, field

from autograder.result import Outcome, OutdatedMark, Result, WrittenAnswer

from .policy import Policy

Cell = tuple[str, str]  # the notebook's name, and the cell's id


@dataclass
class ManualMarks:
    """What a marker entered for one student."""

    scores: dict[Cell, float] = field(default_factory=dict)
    extra_credit: dict[Cell, float] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)
    unresolved: dict[Cell, float] = field(default_factory=dict)  # scores up for review


@dataclass(frozen=True)
class Standing:
    result: Result
    marks: ManualMarks = field(default_factory=ManualMarks)
    policy: Policy = Policy()

    @property
    def outdated(self) -> list[OutdatedMark]:
        """These do not count until the marker changes them, or resolves them in formgrader."""
        marks, unresolved = self.result.outdated_marks, self.marks.unresolved
        return [mark for mark in marks if unresolved.get((mark.notebook, mark.cell)) == mark.score]

    def is_outdated(self, cell: Cell) -> bool:
        return any((mark.notebook, mark.cell) == cell for mark in self.outdated)

    @property
    def flags(self) -> list[str]:
        return self.result.flags + [
            f"The manual mark for `{mark.cell}` was given to an earlier answer. "
            "It counts again once it is resolved in formgrader."
            for mark in self.outdated
        ]

    def score_of(self, cell: Cell, automatic: float | None) -> float | None:
        if self.is_outdated(cell):
            return automatic
        score = self.marks.scores.get(cell, automatic)
        return None if score is None else score + self.marks.extra_credit.get(cell, 0)

    @property
    def exercises(self) -> list[float]:
        return [self.score_of((e.notebook, e.cell), e.score) or 0 for e in self.result.exercises]

    @property
    def written_answers(self) -> list[WrittenAnswer]:
        return self.result.written if self.policy.written_answers else []

    @property
    def written(self) -> list[float | None]:
        """None for an answer that is waiting for the marker."""
        answers = self.written_answers
        return [self.score_of((w.notebook, w.id), None if w.answered else 0) for w in answers]

    @property
    def unmarked(self) -> int:
        return self.written.count(None)

    @property
    def waiting(self) -> list[str]:
        """The exercises whose tests are broken, and that no marker has marked instead."""
        waits = (e for e in self.result.exercises if e.outcome == Outcome.WAITING)
        return [e.id for e in waits if self.score_of((e.notebook, e.cell), None) is None]

    @property
    def before_penalty(self) -> float:
        return round(sum(self.exercises) + sum(score or 0 for score in self.written), 4)

    @property
    def days_late(self) -> int:
        result = self.result
        return self.policy.days_late(result.student, result.submitted_at, result.marked_late)

    @property
    def penalty(self) -> float:
        """Worked out when it is asked for, so that it covers marks given by hand later."""
        return round(self.before_penalty * self.policy.share_lost(self.days_late), 4)

    @property
    def so_far(self) -> float:
        return round(self.before_penalty - self.penalty, 4)

    @property
    def total(self) -> float | None:
        """There is none while it is held or a test is broken, which is not the same as zero."""
        return None if self.result.held or self.waiting else self.so_far

    @property
    def maximum(self) -> float:
        return self.result.max_score + sum(answer.max_score for answer in self.written_answers)


def outdated_marks(result: Result, last: Result, marks: ManualMarks) -> list[OutdatedMark]:
    """The manual marks whose answers have changed since `last`, the result that was marked."""
    still = {(mark.notebook, mark.cell): mark for mark in Standing(last, marks).outdated}
    before, now = _answers(last), _answers(result)
    found = []
    for cell, score in marks.scores.items():
        if cell in still:
            mark = still[cell]
        elif last.digest != result.digest and cell in before:
            mark = OutdatedMark(*cell, score, before[cell])
        else:
            continue  # a regrade keeps every mark
        if now.get(cell, mark.answer) != mark.answer:
            found.append(mark)
    return found


def _answers(result: Result) -> dict[Cell, str]:
    return {(written.notebook, written.id): written.digest for written in result.written} | {
        (e.notebook, e.cell): hashlib.sha256(repr((e.code, e.score)).encode()).hexdigest()[:20]
        for e in result.exercises
    }
