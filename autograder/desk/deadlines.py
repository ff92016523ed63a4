"""The forms for a deadline and an extension, which several pages share."""

from datetime import datetime
from typing import Any

from flask import g
from wtforms import HiddenField

from autograder.gradebook.decisions import EVERYONE, Decision
from autograder.gradebook.journal import Kind
from autograder.intake.times import parse_zone
from autograder.rules.policy import Due, end_of_minute
from autograder.web.forms import Form, Invalid, Moment, Text

from .changes import change

NO_DATE = "Give a date and a time."


class ExtensionForm(Form):
    until = Moment("Until")
    why = Text("Reason", description="Optional. The student does not see it.")
    zone = HiddenField()


def in_a_picker(due: Due | None) -> str:
    """Return a date picker's text. Without a course's zone, the picker's own is not known here."""
    if not (due and g.policy.timezone):
        return ""
    return f"{due.time.astimezone(parse_zone(g.policy.timezone)):%Y-%m-%dT%H:%M}"


def deadline_decision(assignment: str, time: datetime | None) -> Decision:
    after = end_of_minute(time).isoformat() if time else None
    return Decision(assignment, Kind.DEADLINE, EVERYONE, after)


def grant_extension(student: str, form: ExtensionForm, back: str) -> Any:
    usual = g.policy.usual_due(student)
    if usual is None:
        raise Invalid("until", "There is no deadline to extend. Set one first.")
    if form.until.value is None:
        raise Invalid("until", NO_DATE)
    if (time := end_of_minute(form.until.value)) <= usual.time:
        raise Invalid("until", "That is not after the deadline, so it would change nothing.")
    said = "The extension is granted."
    if g.policy.late_penalty_by == "lms":
        said += " The LMS charges for lateness and does not know of this, so grant it there too."
    made = Decision(g.view.assignment, Kind.EXTENSION, student, time.isoformat())
    return change([made], said, "Change the extension", back, form.why.data)


def withdraw_extension(student: str, back: str) -> Any:
    made = Decision(g.view.assignment, Kind.EXTENSION, student, None)
    return change([made], "The extension is withdrawn.", "Withdraw the extension", back)
