"""The first page shows how far each assignment is, and all that waits for a person."""

import statistics
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.errors import Refused
from autograder.gradebook.decisions import EVERYONE, decide
from autograder.gradebook.journal import By, Kind
from autograder.reports.class_report import in_tenths
from autograder.rules.standing import Standing
from autograder.web.listing import Listing

from .memory import memory
from .tasks import CLASS, Task, seen_flags, tasks_of
from .term_totals import assignments_of

pages = Blueprint("overview", __name__)


@dataclass(frozen=True)
class Progress:
    """How far one assignment is."""

    name: str
    title: str
    due: datetime | None
    handed_in: int
    grading: int
    finished: int  # those with a final total
    shares: list[float]  # of the points, for each student who has a mark so far
    next_step: Task

    @property
    def median(self) -> float | None:
        return statistics.median(self.shares) if self.shares else None

    @property
    def bands(self) -> list[int]:
        return in_tenths(self.shares)


@pages.get("/")
def overview() -> str:
    given = assignments_of(g.term)
    tasks = tasks_of(g.term, given)
    standings = {each.name: list(each.standings.values()) for each in given}
    rows = [_progress(name, standings.get(name, []), tasks) for name in g.term.assignments]
    rows.sort(key=lambda row: not row.handed_in)
    columns = {
        "due": lambda row: row.due,
        "title": lambda row: row.title.casefold(),
        "progress": lambda row: row.finished,
        "median": lambda row: row.median,
    }
    listing = Listing(rows, columns, url_for(".overview"), per_page=100)
    return render_template("desk/overview.html", tasks=tasks, listing=listing)


def _progress(name: str, standings: list[Standing], tasks: list[Task]) -> Progress:
    due = g.term.usual_deadline(g.term.records[name].policy)
    grading = sum(not standing.is_graded for standing in standings)
    marks = [(standing.announced, standing.maximum) for standing in standings]
    urgent = next((task for task in tasks if task.assignment == name and not task.flags), None)
    return Progress(
        name,
        g.term.titles[name],
        due,
        len(standings),
        grading,
        finished=sum(standing.total is not None for standing in standings),
        shares=[mark / maximum for mark, maximum in marks if mark is not None and maximum],
        next_step=urgent or _usual_step(name, due, len(standings), grading),
    )


def _usual_step(name: str, due: datetime | None, handed_in: int, grading: int) -> Task:
    """Say what comes next in an assignment in which nothing waits."""
    is_open = due is not None and datetime.now(UTC) < due
    if grading:
        action, page = "Watch the grading", CLASS
    elif g.term.group:  # Work comes from the LMS by itself, and marks go back there.
        has_report = handed_in and not is_open
        action, page = ("Read the report", "desk.report.report") if has_report else ("Open", CLASS)
    elif not handed_in and due is None:
        action, page = "Set a deadline", "desk.settings.settings_page"
    elif not handed_in and is_open:
        action, page = "Hand it out", "desk.export.export_page"
    elif not handed_in or is_open:
        action, page = "Drop in work", CLASS
    else:
        action, page = "Take the grade file", "desk.export.export_page"
    return Task(name, "", action, g.term.url(page, name))


@pages.post("/seen")
def mark_as_seen() -> Any:
    if (name := request.form.get("assignment", "")) not in g.term.assignments:
        raise Refused("There is no such assignment.", 404)
    with memory().saving:
        seen = {*seen_flags(g.term, name), *request.form.get("flags", "").split()}
        decide(g.term.course, name, Kind.SEEN, {EVERYONE: sorted(seen)}, By(g.term.marker.name, ""))
    return redirect(url_for(".overview"), 303)
