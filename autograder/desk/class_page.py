"""The Submissions page shows who has handed in what, and what waits to be told apart or timed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from flask import Blueprint, g, render_template, request, url_for
from wtforms import MultipleFileField
from wtforms.validators import InputRequired

from autograder.records.unowned import unowned_files
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing
from autograder.rules.student_ids import searchable
from autograder.rules.totals import settled_as
from autograder.web.forms import Form, Text
from autograder.web.listing import Listing

pages = Blueprint("class", __name__)
MOST_UNOWNED = 20  # the rest show as these are settled


class WorkForm(Form):
    work = MultipleFileField("Drop work here")


class OwnerForm(Form):
    student = Text("Student", [InputRequired("Give the student's name or id.")])


class Row(NamedTuple):
    id: str
    standing: Standing | None


def needs_attention(standing: Standing) -> bool:
    return bool(standing.flags or (standing.is_graded and standing.announced is None))


FILTERS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "": ("All", lambda standing: True),
    "attention": ("Needs attention", lambda standing: standing and needs_attention(standing)),
    "unmarked": ("To mark", lambda standing: standing and standing.unmarked),
    "late": ("Late", lambda standing: standing and standing.days_late),
    "missing": ("Not handed in", lambda standing: standing is None),
}


@pages.get("/class")
def class_page() -> str:
    view, g.tab = g.view, "desk.class.class_page"  # other blueprints show this page too
    standings = {standing.student: standing for standing in view.standings()}
    found = [Row(id, standings.get(id)) for id in g.term.search(request.args.get("q", ""))]
    rows = {
        name: [row for row in found if is_shown(row.standing)]
        for name, (_, is_shown) in FILTERS.items()
    }
    show = request.args.get("show", "")
    show = show if show in FILTERS else ""
    unowned = unowned_files(view.course, view.assignment, view.group)
    return render_template(
        "desk/class.html",
        listing=Listing(rows[show], _columns(), url_for("desk.class.class_page")),
        filters=[(name, words, len(rows[name])) for name, (words, _) in FILTERS.items()],
        show=show,
        settled={id: settled_as(id, standings.get(id), g.policy) for id in g.policy.settled},
        handed_in=len(standings),
        usual_deadline=g.term.usual_deadline(g.policy),
        preview=view.background.previews.of(view.records),
        untimed=[attempt_key(s) for s in standings.values() if s.waits_for(Wait.NO_TIME)],
        grading=len(_pending()),
        unowned=[(file, OwnerForm.shown(f"file-{file.key}")) for file in unowned[:MOST_UNOWNED]],
        unowned_count=len(unowned),
        work_form=WorkForm.shown(),
        has_submitted=not view.group and view.course.folder("submitted").is_dir(),
    )


def _columns() -> dict[str, Callable[[Row], Any]]:
    names = g.view.names

    def of_work(value_of: Callable[[Standing], Any]) -> Callable[[Row], Any]:
        return lambda row: value_of(row.standing) if row.standing else None

    return {
        "student": lambda row: searchable(names[row.id]),
        "attempt": of_work(lambda s: s.attempt and (s.attempt.number, len(s.attempts))),
        "time": of_work(lambda s: s.attempt and s.attempt.when),
        "state": of_work(lambda s: (not needs_attention(s), not s.unmarked, -s.days_late)),
        "mark": of_work(lambda s: s.announced),
    }


def attempt_key(standing: Standing) -> str:
    """Name the attempt that a page showed, so that a decision reaches no later one."""
    assert standing.attempt
    return f"{standing.attempt.number} {standing.student}"


def _pending() -> list[str]:
    return list(filter(g.term.holds, g.view.background.pending(g.view.assignment)))


@pages.get("/progress")
def progress() -> dict[str, Any]:
    left = len(_pending())
    return {"waiting": bool(left), "text": f"Grading: {left} to go."}
