"""These pages list submissions that are unusually alike, and show two of them side by side."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from flask import Blueprint, g, render_template, request, url_for

from autograder.background.queue import Kind
from autograder.background.workers import Worker
from autograder.copying.pairs import STRONG, similar_pairs
from autograder.copying.side_by_side import side_by_side
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.web.listing import Listing

from .memory import memory

pages = Blueprint("copying", __name__, url_prefix="/similar")


def _comparing() -> Future[Any]:
    """Return the class's comparison, which is made again once anyone's work has changed."""
    view = g.view
    key, work = (view.assignment, view.group), [s.attempt for s in view.standings() if s.is_graded]
    kept = memory().comparisons.get(key)
    if kept is None or (kept[0] != work and kept[1].done()):
        job = _in_a_worker(similar_pairs, view.assignment, view.handed_in)
        comparison = view.background.queue.submit(Kind.COMPARE, view.assignment, job)
        kept = memory().comparisons[key] = work, comparison
    return kept[1]


def _in_a_worker(function: Callable[..., Any], *arguments: Any) -> Callable[[Worker], Any]:
    """Make a job of a function that parses students' code, which threads cannot do safely."""
    root = g.view.course.root
    return lambda worker: worker.run(_on_course, function, root, *arguments)


def _on_course(function: Callable[..., Any], root: Path, *arguments: Any) -> Any:
    return function(Course.at(root), *arguments)


@pages.get("")
def pairs() -> str:
    found: list[Any] | None = []
    if g.view.handed_in:
        comparing = _comparing()
        if comparing.done() and comparing.exception():  # it is told once, and then tried again
            memory().comparisons.pop((g.view.assignment, g.view.group), None)
        found = comparing.result() if comparing.done() else None
    listing = Listing(
        found or [],
        {
            "rank": lambda pair: pair.score,
            "students": lambda pair: [g.term.sort_key(id) for id in pair.students],
            "exercises": lambda pair: len(pair.exercises),
        },
        url_for(".pairs"),
        usually_descends=True,
    )
    values = {"listing": listing, "is_comparing": found is None, "strong": STRONG}
    return render_template("desk/similar.html", **values)


@pages.get("/progress")
def progress() -> dict[str, Any]:
    return {"waiting": not _comparing().done(), "text": "Comparing the class."}


@pages.get("/pair")
def pair() -> str:
    students = [g.view.student(request.args.get(side)) for side in ("left", "right")]
    if not set(students) <= set(g.view.handed_in):
        raise Refused("One of these students has handed in nothing.", 404)
    job = _in_a_worker(side_by_side, g.view.assignment, *students)
    panels = g.view.background.queue.call(g.view.assignment, job)
    result = g.records.standing(students[0]).result
    titles = {each.id: each.title for each in [*result.exercises, *result.written]}
    return render_template("desk/pair.html", students=students, panels=panels, titles=titles)
