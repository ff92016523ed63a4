"""One assignment's rules: its deadlines, what lateness costs, and what staff have decided."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any

from .facts import Attempt
from .notices import Wait
from .student_ids import plain_id


@dataclass(frozen=True)
class Due:
    time: datetime
    source: str  # where it was set, in words
    is_from_desk: bool = False


@dataclass(frozen=True)
class Policy:
    due: Due | None = None
    extensions: Mapping[str, Due] = field(default_factory=dict)  # by plain id
    in_the_lms: Mapping[str, Due] = field(default_factory=dict)  # each student's own due date
    late_penalty_by: str | None = None
    late_penalty_per_day: float = 0
    max_late_penalty: float = 1
    grace_minutes: float = 0
    slip_days: int = 0  # for the whole term
    attempt: str = "latest"
    max_attempts: int | None = None  # of uploads to the LTI service
    written_answers: bool = True
    preview_regrades: bool = True
    timezone: str | None = None
    weights: Mapping[str, float] = field(default_factory=dict)  # in the term's total
    drop_lowest: int = 0
    # Staff decide the rest for single students, and name attempts by their numbers.
    chosen: Mapping[str, int] = field(default_factory=dict)
    given_back: Mapping[str, Sequence[int]] = field(default_factory=dict)
    times: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    without_times: Mapping[str, Sequence[int]] = field(default_factory=dict)
    drafts: Mapping[str, Sequence[int]] = field(default_factory=dict)
    settled: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # see `totals.py`

    @property
    def deadline(self) -> datetime | None:
        return self.due.time if self.due else None

    @property
    def charges_for_lateness(self) -> bool:
        """Tell whether lateness is ours to charge for. The LMS is then kept from charging too."""
        return self.late_penalty_by == "autograder" or self.late_penalty_per_day > 0

    def usual_due(self, student: str) -> Due | None:
        """Return the student's deadline without any extension of ours."""
        return self.in_the_lms.get(student, self.due)

    def due_for(self, student: str) -> Due | None:
        """Return the student's deadline. An extension can only make one later."""
        usual, extension = self.usual_due(student), self.extensions.get(plain_id(student))
        if usual and extension and extension.time > usual.time:
            return extension
        return usual

    def deadline_for(self, student: str) -> datetime | None:
        due = self.due_for(student)
        return due.time if due else None

    def days_late(self, student: str, attempt: Attempt) -> int:
        """Count each day that has begun. Where that is not known, this is the least it can be."""
        deadline = self.deadline_for(student)
        if not (attempt.when and deadline):
            return int(attempt.late and plain_id(student) not in self.extensions)
        past = attempt.when - deadline
        if past <= timedelta(minutes=self.grace_minutes):
            return 0
        return math.ceil(past / timedelta(days=1))

    def doubt_about_lateness(self, student: str, attempt: Attempt) -> Wait | None:
        """Say what is missing before the attempt's days late can be counted, if anything is."""
        if self.due_for(student) is None:
            return Wait.NO_DEADLINE if attempt.late and not attempt.counts_without_time else None
        if attempt.time:
            return Wait.NO_ZONE if attempt.is_stamped and not self.timezone else None
        # Canvas gives no times, but it marks every late file, so the others were on time.
        is_on_time = attempt.identity.get("lms") == "canvas" and not attempt.late
        return None if is_on_time or attempt.counts_without_time else Wait.NO_TIME

    @cached_property
    def last_moment(self) -> datetime | None:
        """The last time at which anyone's work can be on time.

        The LMS's dates alone give none, as it tells us only those of students who have visited.
        """
        if self.due is None:
            return None
        dues = [self.due, *self.extensions.values(), *self.in_the_lms.values()]
        leeway = timedelta(days=self.slip_days, minutes=self.grace_minutes)
        return max(due.time for due in dues) + leeway

    def shows_sealed_scores(self, attempt: Attempt | None, now: datetime) -> bool:
        """Tell whether a student may see how this attempt scored on a challenge's sealed rows.

        Later work never shows it, because late uploads could then be tuned to those rows.
        """
        if not (attempt and self.last_moment and now > self.last_moment):
            return False
        return attempt.when <= self.last_moment if attempt.when else not attempt.late

    def share_lost(self, days_charged: int) -> float:
        return round(min(days_charged * self.late_penalty_per_day, self.max_late_penalty), 6)

    def timed(self, student: str, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Return the attempts with what staff have decided about their times."""
        timed = []
        for attempt in attempts:
            if time := self.times.get(student, {}).get(str(attempt.number)):
                attempt = replace(attempt, time=time)
            if attempt.number in self.without_times.get(student, ()):
                attempt = replace(attempt, counts_without_time=True)
            timed.append(attempt)
        return timed


def end_of_minute(time: datetime) -> datetime:
    # To a student, 23:59:30 is still 23:59. It is kept in UTC, so that a day is always 24 hours.
    return time.astimezone(UTC) + timedelta(seconds=0 if time.second else 59.999999)
