"""The class: who has which mark and why, what needs a person, and the rules in force."""

import difflib
import math
import statistics
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import CONFIG
from autograder.errors import Refused
from autograder.gradebook.appeals import appeals
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Kind
from autograder.records.policy import LEFT_TO_THE_LMS
from autograder.records.roster import plain_id, roster, spellings
from autograder.reports.class_report import report_page
from autograder.rules.standing import Standing
from autograder.web.app import FEEDBACK_POLICY
from autograder.web.forms import Invalid, typed, typed_deadline

pages = Blueprint("class", __name__)
ROWS = 50
SHARES = ("late_penalty_per_day", "max_late_penalty")
SHOWN: dict[str, Callable[[Any], Any]] = {
    "everyone": lambda standing: True,
    "flagged or held": lambda s: s and (not s.has_total or s.flags),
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
    standings = {standing.result.student: standing for standing in view.standings()}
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
        rows=[_row(id, standings.get(id)) for id in listed[(page - 1) * ROWS : page * ROWS]],
        listed=len(listed),
        page=page,
        pages=page_count,
        filters=SHOWN,
        unmarked=sum(standing.unmarked for standing in standings.values()),
        troubled=sum(bool(SHOWN["flagged or held"](s)) for s in standings.values()),
        requests=[appeal for appeal in asked if not appeal.reply],
        outdated=len(_waiting()),
        grading=len(_pending()),
        strays=_stray_extensions(),
        rules=_rules(),
        has_submitted=not view.group and view.course.folder("submitted").is_dir(),
    )


def _row(id: str, standing: Standing | None) -> dict[str, Any]:
    attempts = g.view.attempts.of(id)
    why = standing and attempts and g.policy.why_it_counts(id, attempts, standing.result.attempt)
    return {"id": id, "standing": standing, "attempts": attempts, "why": why}


def _waiting() -> list[str]:
    view = g.view
    preview = view.background.regrader.previews.get(view.assignment)
    students = preview.students.intersection(view.graded) if preview else ()
    return view.background.regrader.waiting(view.assignment, view.store.results(students))


def _pending() -> list[str]:
    return list(filter(g.view.holds, g.view.background.regrader.pending(g.view.assignment)))


def _stray_extensions() -> list[str]:
    if not g.policy.extensions:
        return []
    known = {plain_id(id) for id in (*roster(g.view.course), *g.view.names)}
    if g.view.group:
        known |= {plain_id(id) for id in g.service.state.students.ids()}
    return sorted(g.policy.extensions.keys() - known)


def _rules() -> list[tuple[str, Any, str]]:
    given = g.view.course.config.get("Policy", {})
    rules = []
    for name, label in RULES.items():
        source = "the default" if given.get(name) is None else f"{CONFIG}, `c.Policy.{name}`"
        if name == "late_penalty_per_day" and name not in given and g.policy.late_penalty_per_day:
            source = f"{CONFIG}, `c.LateSubmissionPlugin`"
        if name in LEFT_TO_THE_LMS and g.policy.late_penalty_by == "lms":
            source = f"{CONFIG}, `c.Policy.late_penalty_by`"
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

    return report_page(view.assignment, standings, link_to, url_for(".class_page")), FEEDBACK_POLICY


@pages.post("/deadline")
def deadline() -> Any:
    view = g.view
    if view.group:
        raise Refused("Several LMS courses may share this deadline. Set yours in the LMS.")
    time = None if "withdraw" in request.form else typed_deadline("until").isoformat()
    if time and not g.policy.timezone:
        attempts = (attempt for student in view.graded for attempt in view.attempts.of(student))
        if any(attempt.is_stamped and attempt.time for attempt in attempts):
            raise Invalid(
                "until", "This LMS writes times with no zone. Set c.Policy.timezone first."
            )
    view.store.refuse_if_lost()
    decide(view.course, view.assignment, Kind.DEADLINE, {EVERYONE: time}, By(view.marker.name, ""))
    view.tell("The deadline is set." if time else "The desk's deadline is withdrawn.")
    return redirect(url_for(".class_page"), 303)


@pages.post("/extension")
def extension() -> Any:
    view, student, time = g.view, _named_student(), None
    if "withdraw" not in request.form:
        time = typed_deadline("until")
        if (usual := g.policy.usual_due(student)) and time <= usual.time:
            raise Invalid("until", "That is not after the deadline, so it would change nothing.")
    view.store.refuse_if_lost()
    by = By(view.marker.name, typed("why"))
    decide(view.course, view.assignment, Kind.EXTENSION, {student: time and time.isoformat()}, by)
    if g.policy.attempt != "latest":  # another attempt may count now
        view.background.regrader.ask(view.assignment, [student], by.who)
    view.tell("The extension is granted." if time else "The extension is withdrawn.")
    if time and g.policy.late_penalty_by == "lms":
        view.tell("The LMS charges for lateness and does not know of this, so grant it there too.")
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


@pages.get("/regrade")
def preview() -> str:
    found, waiting = g.view.background.regrader.previews.get(g.view.assignment), _waiting()
    changes = [change for student in waiting if (change := found.changes.get(student))]
    return render_template(
        "desk/regrade.html",
        preview=found,
        waiting=waiting,
        untried=sum(student not in found.changes for student in waiting),
        changes=sorted(changes, key=lambda change: change.rise),
    )


@pages.post("/regrade")
def apply_regrade() -> Any:
    view = g.view
    found = view.background.regrader.previews.get(view.assignment)
    is_current = found and found.fingerprint == fingerprint_of(view.course, view.assignment)
    if not is_current or request.form.get("preview") != found.id:
        view.tell(
            "The checks have changed again, so nothing was regraded. Look at the new preview."
        )
        return redirect(url_for(".preview"), 303)
    view.background.regrader.apply(view.assignment, found, view.graded, view.marker.name)
    return redirect(url_for(".class_page"), 303)
