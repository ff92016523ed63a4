"""The course's rules on deadlines, attempts and written answers: `c.Policy` in its config."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from annotated_types import Interval
from sqlalchemy import select

from autograder.course.settings import CONFIG, Course, did_you_mean
from autograder.errors import CourseError
from autograder.gradebook.connection import ASSIGNMENTS, SUBMISSIONS, rows
from autograder.gradebook.decisions import EVERYONE, decisions
from autograder.gradebook.journal import Kind
from autograder.intake.times import parse_time, parse_zone

from .attempts import Attempt
from .results import remembered_result
from .roster import plain_id

Pick = Literal["best", "first readable"]
FORMGRADER = "formgrader"
LEFT_TO_THE_LMS = ("late_penalty_per_day", "slip_days")
NEVER = datetime.max.replace(tzinfo=UTC)
DECIDED = {"chosen": Kind.CHOSEN, "given_back": Kind.GIVEN_BACK, "times": Kind.TIME}


class PolicySettings:
    """What may be set as `c.Policy.<name>`."""

    timezone: Annotated[str, 'a name such as "Europe/Paris"']
    deadlines: Annotated[dict[Any, Any], 'like {"assignment": "2027-01-15 23:59"}']
    extensions: Annotated[
        dict[Any, dict[Any, Any]], 'like {"assignment": {"student": "2027-01-18 23:59"}}'
    ]
    late_penalty_per_day: Annotated[float, Interval(ge=0, le=1), "a share from 0 to 1"]
    late_penalty_by: Annotated[Literal["autograder", "lms"], '"autograder" or "lms"']
    max_late_penalty: Annotated[float, Interval(ge=0, le=1), "a share from 0 to 1"]
    grace_minutes: Annotated[float, Interval(ge=0, lt=1e6), "a number of minutes"]
    slip_days: Annotated[int, Interval(ge=0), "a whole number of days"]
    attempt: Annotated[
        Literal["latest", "latest-on-time", "best"], "one of latest, latest-on-time, best"
    ]
    max_attempts: Annotated[int, Interval(gt=0), "a whole number above zero"]
    written_answers: Annotated[bool, "True or False"]
    preview_regrades: Annotated[bool, "True or False"]


@dataclass(frozen=True)
class Due:
    time: datetime
    source: str  # where it was set, in words
    is_from_desk: bool = False


@dataclass(frozen=True)
class Policy:
    """For one assignment: the config's settings, with formgrader's below and the desk's above."""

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
    preview_regrades: bool = False
    timezone: str | None = None
    chosen: Mapping[str, int] = field(default_factory=dict)
    given_back: Mapping[str, Sequence[int]] = field(default_factory=dict)
    times: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by student and attempt
    home: tuple[Course, str] | None = field(default=None, compare=False)

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        settings, decided = dict(_checked_settings(course)), decisions(course, assignment)
        deadlines, extensions = settings.pop("deadlines", {}), settings.pop("extensions", {})
        zone = settings.get("timezone")
        deadline, granted = _from_gradebook(course, assignment)
        due = Due(deadline, FORMGRADER) if deadline else None
        if assignment in deadlines:
            due = Due(_deadline(deadlines[assignment], zone, "deadlines"), CONFIG)
        if EVERYONE in decided[Kind.DEADLINE]:
            due = _at_the_desk(decided[Kind.DEADLINE][EVERYONE])
        later = {
            plain_id(s): Due(due.time + more, FORMGRADER) for s, more in granted.items() if due
        }
        for student, text in extensions.get(assignment, {}).items():
            later[plain_id(str(student))] = Due(_deadline(text, zone, "extensions"), CONFIG)
        later |= {plain_id(s): _at_the_desk(row) for s, row in decided[Kind.EXTENSION].items()}
        if course.config.LateSubmissionPlugin.get("penalty_method") == "zero":
            settings.setdefault("late_penalty_per_day", 1)
        if settings.get("late_penalty_by") == "lms":
            settings |= dict.fromkeys(LEFT_TO_THE_LMS, 0)
        settings["in_the_lms"] = {
            student: Due(datetime.fromisoformat(row.after), "the LMS")
            for student, row in decided[Kind.LMS_DUE].items()
        }
        for name, kind in DECIDED.items():
            settings[name] = {student: row.after for student, row in decided[kind].items()}
        return cls(due, later, **settings, home=(course, assignment))

    @property
    def deadline(self) -> datetime | None:
        return self.due.time if self.due else None

    @property
    def charges_for_lateness(self) -> bool:
        """Whether lateness is ours to charge for. The LMS is then kept from charging too."""
        return self.late_penalty_by == "autograder" or self.late_penalty_per_day > 0

    def usual_due(self, student: str) -> Due | None:
        """Without any extension of ours."""
        return self.in_the_lms.get(student, self.due)

    def due_for(self, student: str) -> Due | None:
        """The later of the two: the whole class's deadline may have moved past an extension."""
        both = filter(None, (self.usual_due(student), self.extensions.get(plain_id(student))))
        return max(both, key=lambda due: due.time, default=None)

    def deadline_for(self, student: str) -> datetime | None:
        return due.time if (due := self.due_for(student)) else None

    def days_late(self, student: str, time: str | None, marked_late: bool) -> int:
        """Each day that has begun counts. An LMS's late marker with no time counts as one."""
        if time and (deadline := self.deadline_for(student)):
            past = datetime.fromisoformat(time) - deadline
            is_late = past > timedelta(minutes=self.grace_minutes)
            return math.ceil(past / timedelta(days=1)) if is_late else 0
        return int(marked_late and plain_id(student) not in self.extensions)

    def slip_days_left(self, student: str) -> int:
        """Before this assignment. Counted attempts spend them, in the order of the deadlines."""
        left = self.slip_days
        for policy, folder in self._earlier(student) if left else []:
            if result := remembered_result(f"{folder}/{student}.json"):
                result = result.last_good or result
                left -= policy.days_late(student, result.submitted_at, result.marked_late)
        return max(left, 0)

    def days_charged(self, student: str, days_late: int) -> int:
        return max(days_late - self.slip_days_left(student), 0) if days_late else 0

    def share_lost(self, days_charged: int) -> float:
        return min(days_charged * self.late_penalty_per_day, self.max_late_penalty)

    def timed(self, student: str, attempts: Sequence[Attempt]) -> list[Attempt]:
        """With the times that staff have given them."""
        times = self.times.get(student, {})
        return [replace(a, time=times.get(str(a.number), a.time)) for a in attempts]

    def in_play(self, student: str, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Not those given back, unless there is no other: some mark is better than none."""
        attempts, back = self.timed(student, attempts), self.given_back.get(student, ())
        return [attempt for attempt in attempts if attempt.number not in back] or attempts

    def candidates(self, student: str, attempts: Sequence[Attempt]) -> tuple[list[Attempt], Pick]:
        """The attempts that may count, oldest first, and how to pick among several."""
        if self.deadline and not self.timezone and any(a.is_stamped and a.time for a in attempts):
            raise CourseError("This LMS writes times with no zone. Set c.Policy.timezone.")
        attempts = self.in_play(student, attempts)
        if chosen := [a for a in attempts if a.number == self.chosen.get(student)]:
            return chosen, "first readable"
        # Where some have no time, the order in which they reached us is all that there is.
        dated = all(attempt.time for attempt in attempts)
        ordered = sorted(attempts, key=lambda a: (a.when if dated else 0, a.number))
        if self.attempt == "best" or _order_is_unknown(attempts):
            return ordered, "best"
        if self.attempt == "latest-on-time":
            on_time = [a for a in ordered if self._is_on_time(student, a)]
            return on_time[-1:] or ordered, "first readable"
        return ordered[-1:], "first readable"

    def why_it_counts(self, student: str, attempts: Sequence[Attempt], number: int | None) -> str:
        """The end of the sentence "This attempt counts because ...", for students and staff."""
        in_play = self.in_play(student, attempts)
        counted = next((attempt for attempt in in_play if attempt.number == number), None)
        candidates, pick = self.candidates(student, attempts)
        has_gaps = len(in_play) < len(attempts)
        if counted is None or counted not in candidates:
            return "a change has not been graded yet"
        if self.chosen.get(student) == number:
            return "the instructor chose it"
        if len(in_play) == 1:
            return "it is the only one" + " that was not given back" * has_gaps
        if pick == "best":
            return "it is the best one" + ", after late penalties" * bool(self.late_penalty_per_day)
        if self.attempt == "latest":
            return "it is the latest one" + " that was not given back" * has_gaps
        if self._is_on_time(student, counted):
            return "it is the latest one that was on time"
        return "none was on time, and it is the first that could be read"

    def _is_on_time(self, student: str, attempt: Attempt) -> bool:
        return not self.days_charged(student, self.days_late(student, attempt.time, attempt.late))

    def _earlier(self, student: str) -> list[tuple["Policy", Path]]:
        """The assignments that are due before this one. Those with no deadline come last."""
        if self.home is None:
            return []
        (course, ours), policies = self.home, self._of_the_term
        dues = {name: policy.usual_due(student) for name, policy in policies.items()}
        order = sorted(dues, key=lambda name: (due.time if (due := dues[name]) else NEVER, name))
        return [(policies[n], course.folder("results") / n) for n in order[: order.index(ours)]]

    @cached_property
    def _of_the_term(self) -> dict[str, "Policy"]:
        assert self.home
        course, ours = self.home
        return {name: Policy.of(course, name) for name in {*course.assignments, ours}}


def _at_the_desk(row: Any) -> Due:
    return Due(datetime.fromisoformat(row.after), f"the desk, by {row.who}", True)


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
    """A date alone means the end of that day."""
    try:
        time = parse_time(re.sub(r"^([\d-]{10})(?![ T]\d)", r"\1 23:59", str(text)), assume=zone)
    except ValueError as problem:
        raise CourseError(f"c.Policy.{setting}: {problem}.") from None
    return end_of_minute(time)


def end_of_minute(time: datetime) -> datetime:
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
    return due and end_of_minute(due.replace(tzinfo=UTC)), granted
