"""Reads the rules in force: `c.Policy` in the config, with formgrader below and the desk above."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import Annotated, Any, Literal

from annotated_types import Interval
from sqlalchemy import Select, select

from autograder.course.settings import CONFIG, Course, did_you_mean
from autograder.errors import CourseError
from autograder.gradebook.connection import nbgrader_rows
from autograder.gradebook.decisions import EVERYONE, WHOLE_COURSE, decisions
from autograder.gradebook.journal import Kind
from autograder.gradebook.tables import ASSIGNMENTS, SUBMISSIONS
from autograder.intake.times import parse_time, parse_zone
from autograder.rules.policy import Due, Policy, end_of_minute
from autograder.rules.student_ids import plain_id

FORMGRADER = "formgrader"
LEFT_TO_THE_LMS = ("late_penalty_per_day", "slip_days")
DECIDED = {
    "chosen": Kind.CHOSEN,
    "given_back": Kind.GIVEN_BACK,
    "times": Kind.TIME,
    "without_times": Kind.WITHOUT_TIME,
    "drafts": Kind.DRAFT,
}


class PolicySettings:
    """These may be set as `c.Policy.<name>`."""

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


def policy_of(course: Course, assignment: str) -> Policy:
    settings, decided = dict(_checked_settings(course)), decisions(course, assignment)
    deadlines, extensions = settings.pop("deadlines", {}), settings.pop("extensions", {})
    zone = settings.get("timezone")
    deadline, granted = _from_gradebook(course, assignment)
    due = Due(deadline, FORMGRADER) if deadline else None
    if assignment in deadlines:
        due = Due(_deadline(deadlines[assignment], zone, "deadlines"), CONFIG)
    if EVERYONE in decided[Kind.DEADLINE]:
        due = _at_the_desk(decided[Kind.DEADLINE][EVERYONE])
    later = {}
    if due:
        later = {plain_id(s): Due(due.time + more, FORMGRADER) for s, more in granted.items()}
    for student, text in extensions.get(assignment, {}).items():
        later[plain_id(str(student))] = Due(_deadline(text, zone, "extensions"), CONFIG)
    later |= {plain_id(s): _at_the_desk(row) for s, row in decided[Kind.EXTENSION].items()}
    if course.config.LateSubmissionPlugin.get("penalty_method") == "zero":
        settings.setdefault("late_penalty_per_day", 1)
    if "late_penalty_by" not in settings and settings.get("late_penalty_per_day"):
        answer = decisions(course, WHOLE_COURSE)[Kind.LATE_PENALTY_BY].get(EVERYONE)
        settings["late_penalty_by"] = answer.after if answer else None
    if settings.get("late_penalty_by") == "lms":
        settings |= dict.fromkeys(LEFT_TO_THE_LMS, 0)
    settings["in_the_lms"] = {
        student: due_in_the_lms(row.after) for student, row in decided[Kind.LMS_DUE].items()
    }
    for name, kind in DECIDED.items():
        settings[name] = {student: row.after for student, row in decided[kind].items()}
    return Policy(due, later, **settings)


def due_in_the_lms(time: str) -> Due:
    return Due(datetime.fromisoformat(time), "the LMS")


def check_policy(course: Course) -> None:
    settings = _checked_settings(course)
    zone = settings.get("timezone")
    for time in settings.get("deadlines", {}).values():
        _deadline(time, zone, "deadlines")
    for extensions in settings.get("extensions", {}).values():
        for time in extensions.values():
            _deadline(time, zone, "extensions")


def _at_the_desk(row: Any) -> Due:
    return Due(datetime.fromisoformat(row.after), f"the desk, by {row.who}", True)


# This is remembered, so that the service's last good settings stay good if an assignment goes.
@lru_cache(maxsize=4)
def _checked_settings(course: Course) -> Mapping[str, Any]:
    settings = course.section("Policy", PolicySettings)
    for name in ("deadlines", "extensions"):
        if unknown := list(settings.get(name, {}).keys() - set(course.assignments_in_use)):
            hint = did_you_mean(str(unknown[0]), course.assignments)
            raise CourseError(
                f"c.Policy.{name} names {unknown[0]!r}, which is no assignment.{hint}"
            )
    try:
        parse_zone(settings.get("timezone", "UTC"))
    except ValueError as problem:
        raise CourseError(f"c.Policy.timezone: {problem}.") from None
    return settings


def _deadline(text: object, zone: str | None, setting: str) -> datetime:
    try:
        return end_of_minute(parse_time(str(text), assume=zone))
    except ValueError as problem:
        raise CourseError(f"c.Policy.{setting}: {problem}.") from None


def _from_gradebook(
    course: Course, assignment: str
) -> tuple[datetime | None, dict[str, timedelta]]:
    """Return the due date that was set in formgrader, and the extensions granted there."""
    found = nbgrader_rows(course, _due_date_and_extensions(assignment))
    due = found[0].duedate if found else None
    granted = {student: extra for _, student, extra in found if student}
    return due and end_of_minute(due.replace(tzinfo=UTC)), granted


@cache  # building the query takes longer than running it
def _due_date_and_extensions(assignment: str) -> Select:
    is_granted = (SUBMISSIONS.c.assignment_id == ASSIGNMENTS.c.id) & (
        SUBMISSIONS.c.extension.is_not(None)
    )
    query = select(ASSIGNMENTS.c.duedate, SUBMISSIONS.c.student_id, SUBMISSIONS.c.extension)
    query = query.outerjoin_from(ASSIGNMENTS, SUBMISSIONS, is_granted)
    return query.where(ASSIGNMENTS.c.name == assignment)
