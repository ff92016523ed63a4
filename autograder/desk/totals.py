"""The gradebook shows every student's term, and each student has a page for theirs."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any

from flask import Blueprint, Response, g, redirect, render_template, request, url_for

from autograder.errors import Refused
from autograder.exports.totals import fresh_totals, totals_csv
from autograder.records.facts import Records
from autograder.records.term import totals_of
from autograder.records.term_rules import rule_decision
from autograder.rules.totals import TermAssignment, entry_of, total_of
from autograder.web.app import as_download
from autograder.web.forms import shown_again_on
from autograder.web.listing import Listing

from .changes import change
from .messages import tell
from .term_totals import assignments_of, shares_of
from .weights_form import weights_form

pages = Blueprint("totals", __name__, url_prefix="/gradebook")


@pages.get("")
def gradebook() -> str:
    given, search = assignments_of(g.term), request.args.get("search", "").strip()
    # Only the rows that are shown need a total, unless the order depends on it.
    total = cache(partial(total_of, term=given, policy=g.policy, now=datetime.now(UTC)))
    columns: dict[str, Callable[[str], Any]] = {
        "student": g.term.sort_key,
        "percent": lambda id: total(id).percent,
        "slip": lambda id: total(id).slip_days_used,
    }
    for each in given:
        columns[f"of-{each.name}"] = partial(_points_in, each)
    listing = Listing(g.term.search(search), columns, url_for(".gradebook"))
    return render_template(
        "desk/gradebook.html",
        given=given,
        shares=shares_of(given, g.policy),
        listing=listing,
        totals=[total(id) for id in listing.rows],
        search=search,
        edited=[name for name, each in g.term.records.items() if _is_edited(each)],
        form=None if g.term.group else weights_form(g.term.titles).with_rules(g.policy),
    )


def _is_edited(records: Records) -> bool:
    """Ask the background, which has read the draft already."""
    preview = g.term.background.previews.of(records)
    return preview is not None and preview.is_an_edit


def _points_in(assignment: TermAssignment, student: str) -> float | None:
    return entry_of(student, assignment, datetime.now(UTC)).points


@pages.post("/weights")
@shown_again_on(gradebook)
def set_weights() -> Any:
    if g.term.group:
        raise Refused("All LMS courses share these rules, so they cannot be changed here.")
    rules = weights_form(g.term.titles).posted().rules()
    # A rule that was not changed stays with the config, which can then still change it.
    changed = {name: value for name, value in rules.items() if value != getattr(g.policy, name)}
    decided = [rule_decision(name, value) for name, value in changed.items()]
    back = url_for(".gradebook")
    if not decided:
        tell("Those are the rules already.")
        return redirect(back, 303)
    return change(decided, "The totals follow the new rules.", "Save the rules", back)


@pages.get("/totals.csv")
def download() -> Response:
    only = list(g.term.names) if g.term.group else None
    totals = fresh_totals(g.term.course, g.term.assignments, only, g.term.group)
    return as_download("totals.csv", totals_csv(totals))


@pages.get("/student")
def student() -> str:
    id = request.args.get("student", "")
    if id not in g.term.names:
        raise Refused("There is no such student in this course.", 404)
    given = assignments_of(g.term, id)
    previous, following = g.term.neighbours(id)
    return render_template(
        "desk/student_term.html",
        given=given,
        shares=shares_of(given, g.policy),
        total=totals_of([id], given, g.policy)[0],
        previous=previous,
        next=following,
    )
