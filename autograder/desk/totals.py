"""The gradebook shows every student's term, and each student has a page for theirs."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import partial
from typing import Any

from flask import Blueprint, Response, g, render_template, request, url_for

from autograder.errors import Refused
from autograder.exports.totals import fresh_totals, totals_csv
from autograder.records.term import given_assignments
from autograder.rules.policy import Policy
from autograder.rules.student_ids import searchable
from autograder.rules.totals import Assignment, Total, total_of, weight_of
from autograder.web.app import as_download
from autograder.web.listing import Listing

from .term import Term

pages = Blueprint("totals", __name__, url_prefix="/gradebook")


def assignments_of(term: Term, student: str | None = None) -> list[Assignment]:
    """Return what the class has been given, with everyone's standings or with one student's."""
    if student is None:
        students, standings = list(term.names), term.standings()
    else:
        students = [student]
        standings = {
            name: records.apply_rules(records.facts(students).values())
            for name, records in term.records.items()
        }
    return given_assignments(
        term.course, term.records.values(), standings, students, term.holds, term.group
    )


def totals_of(students: Iterable[str], given: list[Assignment], policy: Policy) -> list[Total]:
    now = datetime.now(UTC)
    return [total_of(student, given, policy, now) for student in students]


def shares_of(given: list[Assignment], policy: Policy) -> dict[str, float]:
    """Return each assignment's weight as a percent of all, once all the weights are known."""
    if not policy.weights and any(each.maximum is None for each in given):
        return {}
    weights = {each.name: weight_of(each.name, each.maximum or 0, policy) for each in given}
    whole = sum(weights.values()) or 1
    return {name: 100 * weight / whole for name, weight in weights.items()}


@pages.get("")
def gradebook() -> str:
    given, search = assignments_of(g.term), request.args.get("search", "").strip()
    columns: dict[str, Callable[[Total], Any]] = {
        "student": lambda total: _by_name(total.student),
        "percent": lambda total: total.percent,
        "slip": lambda total: total.slip_days_used,
    }
    columns |= {f"of-{each.name}": partial(_points_in, each.name) for each in given}
    totals = totals_of(g.term.search(search), given, g.policy)
    return render_template(
        "desk/gradebook.html",
        given=given,
        shares=shares_of(given, g.policy),
        listing=Listing(totals, columns, url_for(".gradebook")),
        waiting=sum(bool(total.waiting) for total in totals),
        search=search,
    )


def _by_name(student: str) -> tuple[str, str]:
    return searchable(g.term.names[student]), student


def _points_in(assignment: str, total: Total) -> float | None:
    return total.entries[assignment].points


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
    order = [None, *sorted(g.term.names, key=_by_name), None]
    place = order.index(id)
    return render_template(
        "desk/student_term.html",
        given=given,
        shares=shares_of(given, g.policy),
        total=totals_of([id], given, g.policy)[0],
        previous=order[place - 1],
        next=order[place + 1],
    )
