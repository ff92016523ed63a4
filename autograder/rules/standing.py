"""A student's standing: the machine's marks and the marker's, put together."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from autograder.gradebook.journal import Cell
from autograder.records.policy import Policy
from autograder.result import IS_BLANK, ExerciseResult, Outcome, OutdatedMark, Result, WrittenAnswer


class Tick(NamedTuple):
    """A rubric item, and whether an answer has it."""

    id: int
    words: str
    points: float
    got: bool


@dataclass
class ManualMarks:
    """What a marker entered for one student."""

    scores: dict[Cell, float] = field(default_factory=dict)
    extra_credit: dict[Cell, float] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)
    unresolved: dict[Cell, float] = field(default_factory=dict)  # scores up for review
    ticks: dict[Cell, list[Tick]] = field(default_factory=dict)


@dataclass(frozen=True)
class Standing:
    result: Result
    marks: ManualMarks = field(default_factory=ManualMarks)
    policy: Policy = Policy()

    @cached_property
    def outdated(self) -> dict[Cell, OutdatedMark]:
        """These do not count until the marker changes them or confirms them."""
        return self._unresolved(self.result.outdated_marks)

    @property
    def overtaken(self) -> dict[Cell, OutdatedMark]:
        """These still count, but the check has given another mark since."""
        return self._unresolved(self.result.overtaken_marks)

    def _unresolved(self, marks: list[OutdatedMark]) -> dict[Cell, OutdatedMark]:
        by_cell = {(mark.notebook, mark.cell): mark for mark in marks}
        return {c: m for c, m in by_cell.items() if self.marks.unresolved.get(c) == m.score}

    def is_earlier_comment(self, cell: Cell) -> bool:
        text = self.marks.comments.get(cell)
        return any(
            (c.notebook, c.cell, c.text) == (*cell, text) for c in self.result.earlier_comments
        )

    @cached_property
    def flags(self) -> list[str]:
        looked_at = tuple(f"`{id}` {IS_BLANK}" for _, id in self.marks.scores)
        flags = [flag for flag in self.result.flags if not flag.startswith(looked_at)]
        flags += [
            f"The manual mark for `{mark.cell}` was given to an earlier answer. "
            "It counts again once a marker confirms it."
            for mark in self.outdated.values()
        ]
        for exercise in self.result.exercises if self.result.overtaken_marks else []:
            if mark := self.overtaken.get((exercise.notebook, exercise.cell)):
                flags.append(
                    f"A marker gave {mark.score:g} for `{exercise.id}`, and its check has since "
                    f"given {exercise.score:g}. The marker's counts: confirm it or take it back."
                )
        return flags

    def score_of(self, cell: Cell, automatic: float | None) -> float | None:
        if cell in self.outdated:
            return automatic
        score = self.marks.scores.get(cell, automatic)
        return None if score is None else score + self.marks.extra_credit.get(cell, 0)

    def outcome_of(self, exercise: ExerciseResult) -> Outcome:
        """The check's, unless a marker has changed the mark."""
        automatic = None if exercise.outcome == Outcome.WAITING else exercise.score
        score = self.score_of((exercise.notebook, exercise.cell), automatic)
        if score is None or score == automatic:
            return exercise.outcome
        if score >= exercise.max_score:
            return Outcome.RIGHT
        return Outcome.PARTIAL if score > 0 else Outcome.WRONG

    @cached_property
    def exercises(self) -> list[float]:
        marked = {cell for _, cell in (*self.marks.scores, *self.marks.extra_credit)}
        return [
            (self.score_of((e.notebook, e.cell), e.score) if e.cell in marked else e.score) or 0
            for e in self.result.exercises
        ]

    @property
    def written_answers(self) -> list[WrittenAnswer]:
        return self.result.written if self.policy.written_answers else []

    @cached_property
    def written(self) -> list[float | None]:
        """None for an answer that is waiting for the marker."""
        answers = self.written_answers
        return [self.score_of((w.notebook, w.id), None if w.answered else 0) for w in answers]

    @property
    def unmarked(self) -> int:
        return self.written.count(None)

    @property
    def not_looked_at(self) -> list[WrittenAnswer]:
        """Blank answers that have 0, though a cell that the student added may hold them."""
        marked = self.marks.scores.keys() - self.outdated.keys()
        return [
            w
            for w in self.written_answers
            if w.may_be_elsewhere and (w.notebook, w.id) not in marked
        ]

    @cached_property
    def waiting(self) -> list[str]:
        """The exercises whose tests are broken, and that no marker has marked instead."""
        waits = (e for e in self.result.exercises if e.outcome == Outcome.WAITING)
        return [e.id for e in waits if self.score_of((e.notebook, e.cell), None) is None]

    @property
    def before_penalty(self) -> float:
        return round(sum(self.exercises) + sum(score or 0 for score in self.written), 4)

    @cached_property
    def days_late(self) -> int:
        result = self.result
        return self.policy.days_late(result.student, result.submitted_at, result.marked_late)

    @cached_property
    def slip_days_used(self) -> int:
        return self.days_late - self.policy.days_charged(self.result.student, self.days_late)

    @property
    def share_lost(self) -> float:
        return round(self.policy.share_lost(self.days_late - self.slip_days_used), 6)

    @property
    def penalty(self) -> float:
        """Worked out when it is asked for, so that it covers marks given by hand later."""
        return round(self.before_penalty * self.share_lost, 4)

    @property
    def so_far(self) -> float:
        return round(self.before_penalty - self.penalty, 4)

    @property
    def total(self) -> float | None:
        """There is none while it is held or a test is broken, which is not the same as zero."""
        return self.so_far if self.has_total else None

    @property
    def has_total(self) -> bool:
        return not (self.result.held or self.waiting)

    @property
    def maximum(self) -> float:
        return self.result.max_score + sum(answer.max_score for answer in self.written_answers)
