"""The class page shows who has which mark and why, and what needs a person."""

import math
import statistics
from collections.abc import Callable
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.gradebook.appeals import appeals
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.grading.arrivals import without_times
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing
from autograder.rules.student_ids import plain_id

from .messages import tell

pages = Blueprint("class", __name__)
ROWS = 50
TROUBLED = "flagged, held or waiting"
SHOWN: dict[str, Callable[[Any], Any]] = {
    "everyone": lambda standing: True,
    TROUBLED: lambda s: s and (s.flags or (s.is_graded and s.announced is None)),
    "still to mark": lambda s: s and s.unmarked,
    "late": lambda s: s and s.days_late,
    "nothing handed in": lambda standing: standing is None,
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
        has_submitted=not view.group and view.course.folder("submitted").is_dir(),
    )


def _pending() -> list[str]:
    return list(filter(g.term.holds, g.view.background.pending(g.view.assignment)))


@pages.get("/progress")
def progress() -> dict[str, Any]:
    left = len(_pending())
    return {"waiting": bool(left), "text": f"Grading: {left} to go."}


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
