"""The settings page holds an assignment's deadline, its extensions and the rules."""

import difflib
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.course.settings import CONFIG
from autograder.errors import Refused
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Kind
from autograder.records.policy import LEFT_TO_THE_LMS
from autograder.records.roster import best_roster, spellings
from autograder.rules.student_ids import plain_id
from autograder.web.forms import Invalid, typed, typed_deadline

from .messages import tell

pages = Blueprint("settings", __name__)
SHARES = ("late_penalty_per_day", "max_late_penalty")
RULES = {
    "attempt": "Which attempt counts",
    "max_attempts": "Uploads allowed",
    "late_penalty_by": "Who charges for lateness",
    "late_penalty_per_day": "Share lost for each day late",
    "max_late_penalty": "Largest share lost",
    "grace_minutes": "Minutes of grace",
    "slip_days": "Slip days for the term",
    "timezone": "Time zone",
}


@pages.get("/settings")
def settings_page() -> str:
    return render_template(
        "desk/settings.html",
        lms_dues=sum(id in g.view.names for id in g.policy.in_the_lms),
        strays=_stray_extensions(),
        rules=_rules(),
    )


def _stray_extensions() -> list[str]:
    if not g.policy.extensions:
        return []
    known = {plain_id(id) for id in (*best_roster(g.view.course).students, *g.view.names)}
    if g.view.group:
        known |= {plain_id(id) for id in g.service.state.students.ids()}
    return sorted(g.policy.extensions.keys() - known)


def _rules() -> list[tuple[str, Any, str]]:
    given = g.view.course.config.get("Policy", {})
    who_charges = "the answer given for a grade file"
    if given.get("late_penalty_by"):
        who_charges = f"{CONFIG}, `c.Policy.late_penalty_by`"
    rules = []
    for name, label in RULES.items():
        source = "the default" if given.get(name) is None else f"{CONFIG}, `c.Policy.{name}`"
        if name == "late_penalty_per_day" and name not in given and g.policy.late_penalty_per_day:
            source = f"{CONFIG}, `c.LateSubmissionPlugin`"
        if name in LEFT_TO_THE_LMS and g.policy.late_penalty_by == "lms":
            source = who_charges
        if name == "late_penalty_by" and g.policy.late_penalty_by:
            source = who_charges
        value = getattr(g.policy, name)
        rules.append((label, f"{100 * value:g}%" if name in SHARES else value, source))
    return rules


@pages.post("/deadline")
def deadline() -> Any:
    view = g.view
    if view.group:
        raise Refused("Several LMS courses may share this deadline. Set yours in the LMS.")
    time = None if "withdraw" in request.form else typed_deadline("until").isoformat()
    decide(view.course, view.assignment, Kind.DEADLINE, {EVERYONE: time}, By(view.marker.name, ""))
    view.refresh(view.handed_in)
    tell("The deadline is set." if time else "The desk's deadline is withdrawn.")
    return redirect(url_for(".settings_page"), 303)


@pages.post("/extension")
def extension() -> Any:
    view, student, time = g.view, _named_student(), None
    if "withdraw" not in request.form:
        time = typed_deadline("until")
        usual = g.policy.usual_due(student)
        if usual is None:
            raise Invalid("until", "There is no deadline to extend. Set one first.")
        if time <= usual.time:
            raise Invalid("until", "That is not after the deadline, so it would change nothing.")
    by = By(view.marker.name, typed("why"))
    decide(view.course, view.assignment, Kind.EXTENSION, {student: time and time.isoformat()}, by)
    view.refresh([student])
    tell("The extension is granted." if time else "The extension is withdrawn.")
    if time and g.policy.late_penalty_by == "lms":
        tell("The LMS charges for lateness and does not know of this, so grant it there too.")
    return redirect(url_for("desk.student.student_page", student=student), 303)


def _named_student() -> str:
    given, names = typed("student", "Give the student's id or name."), g.view.names
    if given in names:
        return given
    found = [id for id, name in names.items() if plain_id(given) in (plain_id(id), plain_id(name))]
    found = found or [id for id, name in names.items() if plain_id(name) in spellings(given)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Invalid("student", f"Several have that name. Give an id: {', '.join(found[:5])}.")
    close = difflib.get_close_matches(given[:200], [*names, *names.values()], n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise Invalid("student", f"No student here has that id or name.{hint}")
