"""Show what publishing an edit to the checks would change, publish it when asked, and undo that."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.background.queue import Kind
from autograder.course.fingerprint import Edition
from autograder.records.facts import Records
from autograder.rules.changes import Change, change_between, changed_maximum
from autograder.web.listing import Listing
from autograder.words import counted

from .messages import ask_first, tell
from .undoing import CHANGED_SINCE, sealed_undo, unsealed

pages = Blueprint("regrade", __name__, url_prefix="/regrade")


@pages.get("")
def preview() -> str:
    view = g.view
    found = view.background.previews.of(view.records)
    changes, untried = _under(found.draft.edition) if found and found.outline else ([], 0)
    if untried:  # work may have come since the last look, and the page would reload until the next
        view.background.previews.queue_work(view.records)
    ours = [change for change in changes if g.term.holds(change.student)]
    columns = {
        "change": lambda change: change.rise,
        "student": lambda change: g.term.sort_key(change.student),
        "now": lambda change: change.before,
        "then": lambda change: change.after,
    }
    return render_template(
        "desk/regrade.html",
        preview=found,
        untried=untried,
        changes=Listing(ours, columns, url_for(".preview")),
        summary=_summary(changes),
    )


@pages.get("/progress")
def progress() -> dict[str, Any]:
    left = len(g.view.background.queue.keys(g.view.assignment, Kind.PREVIEW))
    return {"waiting": bool(left), "text": f"Grading: {left} to go."}


@pages.post("")
def approve() -> Any:
    view, id, before = g.view, request.form.get("preview", ""), g.records.publication
    found = view.background.previews.of(view.records)
    if found and found.outline and found.id == id:
        # The preview's own form has agreed to its count, so this asks only if that has moved.
        _ask_if_any_falls(found.draft.edition, "Publish and regrade", url_for(".preview"))
    if not view.background.previews.approve(view.records, id, view.marker.name):
        tell("The checks have changed again, so nothing was regraded. Look at the new preview.")
        return redirect(url_for(".preview"), 303)
    view.refresh(view.records.students())
    # An upgrade's publication lacks the cells that the gradebook would need to go back to it.
    undo = sealed_undo(url_for(".undo"), [before.edition.id, id]) if before.outline.cells else None
    tell("The checks are published, and everyone is marked by them.", undo)
    return redirect(url_for("desk.class.class_page"), 303)


@pages.post("/undo")
def undo() -> Any:
    view, (earlier, published) = g.view, unsealed()
    before = next((each for each in g.records.publications if each.edition.id == earlier), None)
    if before:
        _ask_if_any_falls(before.edition, "Undo the regrade", url_for("desk.class.class_page"))
    if not (before and g.records.publish_again(before, published, view.marker.name)):
        tell(CHANGED_SINCE)
        return redirect(url_for("desk.class.class_page"), 303)
    records = Records(view.course, view.assignment)
    view.background.previews.read_draft(records)
    view.background.previews.queue_work(records)
    view.refresh(records.students())
    tell("The earlier checks are in force again, and the edit waits for your decision.")
    return redirect(url_for(".preview"), 303)


def _under(edition: Edition) -> tuple[list[Change], int]:
    """Return the changes that these checks would make, and how many students are untried on them.

    The checks are those of every LMS course that uses the assignment, so all are counted.
    """
    changes, untried = [], 0
    now = {standing.student: standing for standing in g.records.standings()}
    for standing in g.records.standings(edition=edition):
        if standing.to_judge:
            untried += 1
        elif change := change_between(now.get(standing.student, standing), standing):
            changes.append(change)
    return changes, untried


def _ask_if_any_falls(edition: Edition, button: str, back: str) -> None:
    changes, _ = _under(edition)
    if any(change.rise < 0 for change in changes):
        ask_first(_summary(changes), button, back)


def _summary(changes: list[Change]) -> str:
    ours = [change.rise for change in changes if g.term.holds(change.student)]
    rises, falls = sum(rise > 0 for rise in ours), sum(rise < 0 for rise in ours)
    said = f"Of the marks, {rises} would rise, and {falls} would fall."
    if maxima := changed_maximum(changes):
        said = (
            f"The maximum would go from {maxima[0]:g} to {maxima[1]:g}. "
            f"Of the percentages, {rises} would rise, and {falls} would fall."
        )
    if elsewhere := [change for change in changes if not g.term.holds(change.student)]:
        falls = sum(change.rise < 0 for change in elsewhere)
        marks = counted(len(elsewhere), "mark")
        said += f" Outside this LMS course, {marks} would change, and {falls} fall."
    return said
