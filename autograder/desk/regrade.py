"""Show what publishing an edit to the checks would change, and publish it when asked."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.background.queue import Kind
from autograder.rules.changes import change_between

from .messages import tell

pages = Blueprint("regrade", __name__, url_prefix="/regrade")


@pages.get("")
def preview() -> str:
    view = g.view
    found = view.background.previews.of(view.records)
    changes, untried = [], 0
    if found and found.draft and found.outline:
        # The checks are those of every LMS course that uses the assignment, so all are counted.
        would_be = view.records.standings(edition=found.draft.edition)
        now = {standing.student: standing for standing in view.records.standings()}
        for standing in would_be:
            if standing.to_judge:
                untried += 1
            elif change := change_between(now.get(standing.student, standing), standing):
                changes.append(change)
    if untried:  # work may have come since the last look, and the page would reload until the next
        view.background.previews.queue_work(view.records)
    ours = [change for change in changes if g.term.holds(change.student)]
    return render_template(
        "desk/regrade.html",
        preview=found,
        untried=untried,
        changes=sorted(ours, key=lambda change: change.rise),
        elsewhere=len(changes) - len(ours),
    )


@pages.get("/progress")
def progress() -> dict[str, Any]:
    left = len(g.view.background.queue.keys(g.view.assignment, Kind.PREVIEW))
    return {"waiting": bool(left), "text": f"Grading: {left} to go."}


@pages.post("")
def approve() -> Any:
    view = g.view
    id = request.form.get("preview", "")
    if not view.background.previews.approve(view.records, id, view.marker.name):
        tell("The checks have changed again, so nothing was regraded. Look at the new preview.")
        return redirect(url_for(".preview"), 303)
    view.refresh(view.records.students())
    tell("The checks are published, and everyone is marked by them.")
    return redirect(url_for("desk.class.class_page"), 303)
