"""A student's standing: the checks' scores and the marker's, less the late penalty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from autograder.result import ExerciseResult, Outcome, Pending, Question, Result, WrittenAnswer

from .facts import Attempt
from .marking import Marks
from .notices import Counts, Flag, Notice, Wait

# With only these waits, the points so far are true, and the student and the LMS are told them.
STILL_ANNOUNCED = (Wait.UNMARKED, Wait.CHECKS_CHANGED)
EXERCISE_WAITS = {
    Pending.BROKEN_TEST: Wait.BROKEN_TEST,
    Pending.UNPROVED_STEP: Wait.UNPROVED_STEP,
    Pending.BLANK_KEY: Wait.BLANK_KEY,
}


def wait_of(exercise: ExerciseResult) -> Wait:
    """Say why a waiting exercise waits. A result of 0.2 gives no reason, as there was only one."""
    return EXERCISE_WAITS[exercise.pending or Pending.BROKEN_TEST]


@dataclass(frozen=True)
class Standing:
    result: Result  # of the attempt that counts
    attempt: Attempt | None = None
    marks: Marks = field(default_factory=Marks)
    counts_written: bool = True
    days_late: int = 0
    slip_days_used: int = 0
    share_lost: float = 0
    attempts: Sequence[Attempt] = ()  # all of the student's
    why: Notice = Notice(Counts.ONLY)
    notices: Sequence[Notice] = ()  # the waits and flags that the result and marks do not show
    to_judge: Sequence[Attempt] = ()  # these lack a result that the standing depends on
    last_good: Result | None = None  # only beside a held result, and never its mark
    shows_sealed_scores: bool = False  # of a challenge, on the student's own pages
    has_deadline: bool = False  # without one, sealed scores are never shown

    @property
    def student(self) -> str:
        return self.result.student

    @property
    def submitted_at(self) -> str | None:
        return self.attempt.time if self.attempt else None

    @property
    def identity(self) -> Mapping[str, str]:
        """What an LMS knows the student by, even if the attempt that counts came another way."""
        newest_first = [self.attempt, *reversed(self.attempts)]
        return next((each.identity for each in newest_first if each and each.identity), {})

    def noting(self, *notices: Notice) -> Self:
        return replace(self, notices=[*self.notices, *notices]) if notices else self

    def score_of(self, question: Question) -> float | None:
        score = self.marks.scores.get(question.place, question.automatic)
        return None if score is None else score + self.marks.extra_credit.get(question.place, 0)

    def outcome_of(self, exercise: ExerciseResult) -> Outcome:
        """Return the check's outcome, unless a marker has changed the mark."""
        score = self.score_of(exercise)
        if score is None or score == exercise.automatic:
            return exercise.outcome
        if score >= exercise.max_score:
            return Outcome.RIGHT
        return Outcome.PARTIAL if score > 0 else Outcome.WRONG

    @cached_property
    def exercises(self) -> list[float]:
        return [self.score_of(exercise) or 0 for exercise in self.result.exercises]

    @property
    def written_answers(self) -> list[WrittenAnswer]:
        return self.result.written if self.counts_written else []

    @property
    def questions(self) -> list[Question]:
        return [*self.result.exercises, *self.written_answers]

    @cached_property
    def written(self) -> list[float | None]:
        """The written answers' scores, with None for each that waits for a marker."""
        return [self.score_of(answer) for answer in self.written_answers]

    @cached_property
    def unmarked(self) -> int:
        return self.written.count(None)

    @cached_property
    def waiting_exercises(self) -> list[ExerciseResult]:
        """The exercises that the checks could not mark, and that no marker has marked instead."""
        return [each for each in self.result.exercises if self.score_of(each) is None]

    @cached_property
    def waits(self) -> list[Notice]:
        waits = [notice for notice in self.notices if isinstance(notice.kind, Wait)]
        if any(wait.kind == Wait.NOT_GRADED for wait in waits):
            return waits
        if self.result.held:
            return [Notice(Wait.HELD, {"reason": self.result.reason})]
        for kind in EXERCISE_WAITS.values():
            if ids := [each.id for each in self.waiting_exercises if wait_of(each) == kind]:
                waits.append(Notice(kind, {"exercise": ids[0]}))
        if self.unmarked:
            waits.append(Notice(Wait.UNMARKED, {"count": self.unmarked}))
        return waits

    def waits_for(self, *kinds: Wait) -> bool:
        return any(wait.kind in kinds for wait in self.waits)

    @cached_property
    def is_graded(self) -> bool:
        return not self.waits_for(Wait.NOT_GRADED)

    @property
    def lateness_is_unknown(self) -> bool:
        return self.waits_for(Wait.NO_TIME, Wait.NO_DEADLINE, Wait.NO_ZONE, Wait.NO_EARLIER_TIME)

    @cached_property
    def flags(self) -> list[Notice]:
        flags = [Notice(Flag.FROM_THE_JUDGE, {"text": text}) for text in self.result.flags]
        flags += [notice for notice in self.notices if isinstance(notice.kind, Flag)]
        flags += [Notice(Flag.OUTDATED_MARK, {"cell": id}) for _, id in self.marks.outdated]
        for exercise in self.result.exercises:
            if exercise.place in self.marks.overtaken:
                scores = {"given": self.marks.scores[exercise.place], "checked": exercise.score}
                flags.append(Notice(Flag.OVERTAKEN_MARK, {"exercise": exercise.id, **scores}))
        return flags

    @cached_property
    def before_penalty(self) -> float:
        return round(sum(self.exercises) + sum(score or 0 for score in self.written), 4)

    @property
    def penalty(self) -> float:
        return round(self.before_penalty * self.share_lost, 4)

    @cached_property
    def so_far(self) -> float:
        return round(self.before_penalty - self.penalty, 4)

    @cached_property
    def announced(self) -> float | None:
        """The mark that the student and the LMS are told, which may be short of written answers."""
        return self.so_far if all(wait.kind in STILL_ANNOUNCED for wait in self.waits) else None

    @cached_property
    def total(self) -> float | None:
        """The final total. There is none while anything waits, which is not the same as zero."""
        return None if self.waits else self.so_far

    @cached_property
    def maximum(self) -> float:
        return self.result.max_score + sum(answer.max_score for answer in self.written_answers)
