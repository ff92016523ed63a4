"""A student's standing: the machine's marks and the marker's, put together."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from autograder.course.settings import Course
from autograder.result import OutdatedMark, Result, WrittenAnswer

from .marks import Cell, Marks, manual_marks
from .policy import Policy
from .results import Results


@dataclass(frozen=True)
class Standing:
    result: Result
    marks: Marks = field(default_factory=Marks)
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
    def total(self) -> float | None:
        """So far. A held submission has no total, which is not the same as zero."""
        return None if self.result.held else round(self.before_penalty - self.penalty, 4)

    @property
    def maximum(self) -> float:
        return self.result.max_score + sum(answer.max_score for answer in self.written_answers)


def standings(course: Course, assignment: str, only: str | None = None) -> Iterator[Standing]:
    marks = manual_marks(course, assignment)
    results, policy = Results(course, assignment), Policy.of(course, assignment)
    for result in results if only is None else filter(None, [results.get(only)]):
        yield Standing(result, marks.get(result.student, Marks()), policy)
