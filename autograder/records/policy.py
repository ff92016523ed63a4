"""Reads one assignment's rules: the config's, with formgrader below and the desk above."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import Select, select

from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.gradebook.connection import nbgrader_rows
from autograder.gradebook.decisions import EVERYONE, Decision, decisions
from autograder.gradebook.journal import Kind
from autograder.gradebook.tables import ASSIGNMENTS, SUBMISSIONS
from autograder.intake.times import parse_time
from autograder.rules.policy import Due, Policy, end_of_minute
from autograder.rules.student_ids import plain_id

from .term_rules import rules_in_force

FORMGRADER = "formgrader"
LEFT_TO_THE_LMS = ("late_penalty_per_day", "slip_days")
DECIDED = {
    "chosen": Kind.CHOSEN,
    "given_back": Kind.GIVEN_BACK,
    "times": Kind.TIME,
    "without_times": Kind.WITHOUT_TIME,
    "drafts": Kind.DRAFT,
    "settled": Kind.SETTLED,
}


def policy_of(course: Course, assignment: str, supposed: Sequence[Decision] = ()) -> Policy:
    """Return the rules in force, or those that would be if the `supposed` decisions were made."""
    settings, decided = _settings(course, supposed), decisions(course, assignment, supposed)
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


def check_policy(course: Course, supposed: Sequence[Decision] = ()) -> None:
    settings = _settings(course, supposed)
    zone = settings.get("timezone")
    for time in settings.get("deadlines", {}).values():
        _deadline(time, zone, "deadlines")
    for extensions in settings.get("extensions", {}).values():
        for time in extensions.values():
            _deadline(time, zone, "extensions")


def _settings(course: Course, supposed: Sequence[Decision]) -> dict[str, Any]:
    rules = rules_in_force(course, supposed)
    return {name: rule.value for name, rule in rules.items() if rule.value is not None}


def _at_the_desk(row: Any) -> Due:
    return Due(datetime.fromisoformat(row.after), f"the desk, by {row.who}", True)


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
