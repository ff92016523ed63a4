"""The class page shows who has which mark and why, what needs a person, and the rules."""

import difflib
import math
import statistics
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.course.settings import CONFIG
from autograder.errors import Refused
from autograder.gradebook.appeals import appeals
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Kind
from autograder.grading.arrivals import without_times
from autograder.records.policy import LEFT_TO_THE_LMS
from autograder.records.roster import best_roster, spellings
from autograder.reports.class_report import ranking_page, report_page
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing
from autograder.rules.student_ids import plain_id
from autograder.web.app import FEEDBACK_POLICY
from autograder.web.forms import Invalid, typed, typed_deadline

from .messages import tell

pages = Blueprint("class", __name__)
ROWS = 50
SHARES = ("late_penalty_per_day", "max_late_penalty")
TROUBLED = "flagged, held or waiting"
SHOWN: dict[str, Callable[[Any], Any]] = {
    "everyone": lambda standing: True,
    TROUBLED: lambda s: s and (s.flags or (s.is_graded and s.announced is None)),
    "still to mark": lambda s: s and s.unmarked,
    "late": lambda s: s and s.days_late,
    "nothing handed in": lambda standing: standing is None,
}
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


@pages.get("/class")
def class_page() -> str:
    view = g.view
    standings = {standing.student: standing for standing in view.standings()}
    wanted = SHOWN.get(request.args.get("show", ""), SHOWN["everyone"])
    sought = plain_id(request.args.get("q", "").strip())
    listed = [
        id
        for id, name in sorted(view.names.items(), key=lambda pair: pair[1].casefold())
        if sought in plain_id(f"{name} {id}") and wanted(standings.get(id))
    ]
    page_count = math.ceil(len(listed) / ROWS)
    page = min(max(request.args.get("page", 1, int), 1), page_count or 1)
    asked = appeals(view.course, view.assignment, view.names)
    lms_dues = [due.time for id, due in g.policy.in_the_lms.items() if id in view.names]
    return render_template(
        "desk/class.html",
        lms_dues=len(lms_dues),
        usual_deadline=statistics.mode(lms_dues) if lms_dues else g.policy.deadline,
        standings=standings,
        ids=listed[(page - 1) * ROWS : page * ROWS],
        listed=len(listed),
        page=page,
        pages=page_count,
        filters=SHOWN,
        unmarked=sum(standing.unmarked for standing in standings.values()),
        troubled=sum(bool(SHOWN[TROUBLED](s)) for s in standings.values()),
        requests=[appeal for appeal in asked if not appeal.reply],
        preview=view.background.previews.of(view.records),
        untimed=[_attempt_key(s) for s in standings.values() if s.waits_for(Wait.NO_TIME)],
        grading=len(_pending()),
        strays=_stray_extensions(),
        rules=_rules(),
        has_submitted=not view.group and view.course.folder("submitted").is_dir(),
    )


def _pending() -> list[str]:
    return list(filter(g.term.holds, g.view.background.pending(g.view.assignment)))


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


@pages.get("/progress")
def progress() -> dict[str, Any]:
    left = len(_pending())
    return {"waiting": bool(left), "text": f"Grading: {left} to go."}


@pages.get("/report")
def report() -> Any:
    view, student = g.view, url_for("desk.student.student_page")
    if not (standings := view.standings()):
        raise Refused("Nothing has been graded yet, so there is no report.", 404)

    def link_to(id: str) -> str:
        return f"{student}?student={quote(id, safe='')}"

    links = url_for(".class_page"), url_for(".ranking")
    return report_page(view.assignment, standings, link_to, *links), FEEDBACK_POLICY


@pages.get("/ranking")
def ranking() -> Any:
    return ranking_page(g.view.assignment, g.view.standings()), FEEDBACK_POLICY


@pages.post("/deadline")
def deadline() -> Any:
    view = g.view
    if view.group:
        raise Refused("Several LMS courses may share this deadline. Set yours in the LMS.")
    time = None if "withdraw" in request.form else typed_deadline("until").isoformat()
    decide(view.course, view.assignment, Kind.DEADLINE, {EVERYONE: time}, By(view.marker.name, ""))
    view.refresh(view.handed_in)
    tell("The deadline is set." if time else "The desk's deadline is withdrawn.")
    return redirect(url_for(".class_page"), 303)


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


@pages.post("/without-times")
def count_without_times() -> Any:
    view = g.view
    shown = set(request.form.getlist("attempt"))
    waiting = [s for s in view.standings() if s.attempt and _attempt_key(s) in shown]
    decided = without_times(waiting)
    decide(view.course, view.assignment, Kind.WITHOUT_TIME, decided, By(view.marker.name, ""))
    view.refresh(decided)
    tell(f"The work of {len(decided)} student(s) now counts without a time.")
    return redirect(url_for(".class_page"), 303)


def _attempt_key(standing: Standing) -> str:
    assert standing.attempt
    return f"{standing.attempt.number} {standing.student}"
