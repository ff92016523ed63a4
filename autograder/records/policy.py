"""The course's rules on deadlines, attempts and written answers: `c.Policy` in its config."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from annotated_types import Interval
from sqlalchemy import select

from autograder.course.settings import Course, did_you_mean
from autograder.errors import CourseError
from autograder.intake.times import parse_time, parse_zone

from .attempts import Attempt
from .gradebook import ASSIGNMENTS, SUBMISSIONS, rows
from .roster import plain_id

Pick = Literal["best", "first readable"]


class PolicySettings:
    """What may be set as `c.Policy.<name>`."""

    timezone: Annotated[str, 'a name such as "Europe/Paris"']
    deadlines: Annotated[dict[Any, Any], 'like {"assignment": "2027-01-15 23:59"}']
    extensions: Annotated[
        dict[Any, dict[Any, Any]], 'like {"assignment": {"student": "2027-01-18 23:59"}}'
    ]
    late_penalty_per_day: Annotated[float, Interval(ge=0, le=1), "a share from 0 to 1"]
    attempt: Annotated[
        Literal["latest", "latest-on-time", "best"], "one of latest, latest-on-time, best"
    ]
    max_attempts: Annotated[int, Interval(gt=0), "a whole number above zero"]
    written_answers: Annotated[bool, "True or False"]


@dataclass(frozen=True)
class Policy:
    """For one assignment."""

    deadline: datetime | None = None
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    late_penalty_per_day: float = 0
    attempt: str = "latest"
    max_attempts: int | None = None  # of uploads to the LTI service
    written_answers: bool = True
    timezone: str | None = None

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        settings = dict(_checked_settings(course))
        deadlines, extensions = settings.pop("deadlines", {}), settings.pop("extensions", {})
        zone = settings.get("timezone")
        deadline, granted = _from_gradebook(course, assignment)
        if assignment in deadlines:
            deadline = _deadline(deadlines[assignment], zone, "deadlines")
        later = {plain_id(s): deadline + extra for s, extra in granted.items() if deadline}
        for student, text in extensions.get(assignment, {}).items():
            later[plain_id(str(student))] = _deadline(text, zone, "extensions")
        if course.config.LateSubmissionPlugin.get("penalty_method") == "zero":
            settings.setdefault("late_penalty_per_day", 1)
        return cls(deadline, later, **settings)

    def deadline_for(self, student: str) -> datetime | None:
        """The later of the two: the whole class's deadline may have moved past an extension."""
        times = (self.deadline, self.extensions.get(plain_id(student)))
        return max(filter(None, times), default=None)

    def days_late(self, student: str, time: str | None, marked_late: bool) -> int:
        """Each day that has begun counts. An LMS's late marker with no time counts as one."""
        deadline = self.deadline_for(student)
        if time and deadline:
            return max(math.ceil((datetime.fromisoformat(time) - deadline) / timedelta(days=1)), 0)
        return int(marked_late and plain_id(student) not in self.extensions)

    def share_lost(self, days_late: int) -> float:
        return min(days_late * self.late_penalty_per_day, 1)

    def candidates(self, student: str, attempts: Sequence[Attempt]) -> tuple[list[Attempt], Pick]:
        """The attempts that may count, oldest first, and how to pick among several."""
        if self.deadline and not self.timezone and any(a.is_stamped and a.time for a in attempts):
            raise CourseError("This LMS writes times with no zone. Set c.Policy.timezone.")
        # Where some have no time, the order in which they reached us is all that there is.
        dated = all(attempt.time for attempt in attempts)
        ordered = sorted(attempts, key=lambda a: (a.when if dated else 0, a.number))
        if self.attempt == "best" or _order_is_unknown(attempts):
            return ordered, "best"
        if self.attempt == "latest-on-time":
            on_time = [a for a in ordered if not self.days_late(student, a.time, a.late)]
            return on_time[-1:] or ordered, "first readable"
        return ordered[-1:], "first readable"


def _order_is_unknown(attempts: Sequence[Attempt]) -> bool:
    stamped = [attempt for attempt in attempts if attempt.is_stamped]
    return len(stamped) > 1 and not all(attempt.time for attempt in stamped)


def check_policy(course: Course) -> None:
    settings = _checked_settings(course)
    times = [("deadlines", time) for time in settings.get("deadlines", {}).values()]
    times += [
        ("extensions", t) for e in settings.get("extensions", {}).values() for t in e.values()
    ]
    for setting, time in times:
        _deadline(time, settings.get("timezone"), setting)


# Remembered, so that the service's last good settings stay good when an assignment is removed.
@lru_cache(maxsize=4)
def _checked_settings(course: Course) -> Mapping[str, Any]:
    settings = course.section("Policy", PolicySettings)
    for name in ("deadlines", "extensions"):
        for assignment in settings.get(name, {}).keys() - set(course.assignments):
            hint = did_you_mean(str(assignment), course.assignments)
            raise CourseError(
                f"c.Policy.{name} names {assignment!r}, which is no assignment.{hint}"
            )
    try:
        parse_zone(settings.get("timezone", "UTC"))
    except ValueError as problem:
        raise CourseError(f"c.Policy.timezone: {problem}.") from None
    return settings


def _deadline(text: object, zone: str | None, setting: str) -> datetime:
    try:
        time = parse_time(str(text), assume=zone)
    except ValueError as problem:
        raise CourseError(f"c.Policy.{setting}: {problem}.") from None
    return _end_of_minute(time)


def _end_of_minute(time: datetime) -> datetime:
    # To a student, 23:59:30 is still 23:59. In UTC, so that a day is always 24 hours.
    return time.astimezone(UTC) + timedelta(seconds=0 if time.second else 59.999999)


def _from_gradebook(
    course: Course, assignment: str
) -> tuple[datetime | None, dict[str, timedelta]]:
    """The due date that was set in formgrader, and the extensions that were granted there."""
    is_granted = (SUBMISSIONS.c.assignment_id == ASSIGNMENTS.c.id) & (
        SUBMISSIONS.c.extension.is_not(None)
    )
    query = select(ASSIGNMENTS.c.duedate, SUBMISSIONS.c.student_id, SUBMISSIONS.c.extension)
    query = query.outerjoin_from(ASSIGNMENTS, SUBMISSIONS, is_granted)
    found = rows(course, query.where(ASSIGNMENTS.c.name == assignment))
    due = found[0].duedate if found else None
    granted = {student: extra for _, student, extra in found if student}
    return due and _end_of_minute(due.replace(tzinfo=UTC)), granted
