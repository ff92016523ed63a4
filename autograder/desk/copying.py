"""Pairs of submissions that are unusually alike, and two of them side by side."""

from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from flask import Blueprint, g, render_template, request

from autograder.copying.pairs import STRONG, similar_pairs
from autograder.copying.side_by_side import side_by_side

pages = Blueprint("copying", __name__, url_prefix="/similar")
MOST_PAIRS = 50


def _comparing() -> Future[Any]:
    view = g.view
    work = partial(similar_pairs, view.course, view.assignment, view.graded)
    basis = [(result.student, result.digest) for result in view.store.results(view.graded)]
    return view.background.slowly((view.assignment, view.group), basis, work)


@pages.get("")
def pairs() -> str:
    found: list[Any] | None = []
    if g.view.graded:
        is_done = wait([comparing := _comparing()], timeout=0.05).done
        found = comparing.result()[:MOST_PAIRS] if is_done else None
    return render_template("desk/similar.html", pairs=found, strong=STRONG)


@pages.get("/progress")
def progress() -> dict[str, Any]:
    return {"waiting": not _comparing().done(), "text": "Comparing the class."}


@pages.get("/pair")
def pair() -> str:
    students = [g.view.student(request.args.get(side)) for side in ("left", "right")]
    panels = side_by_side(g.view.course, g.view.assignment, students[0], students[1])
    result = g.view.store.result(students[0])
    titles = {each.id: each.title for each in [*result.exercises, *result.written]}
    return render_template("desk/pair.html", students=students, panels=panels, titles=titles)
