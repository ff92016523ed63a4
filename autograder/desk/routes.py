"""The desk has two blueprints: `term` for the whole course, and `desk` for one assignment.

Whoever registers them sets `g.open_term` and `g.open_view`, which admit only staff.
"""

import re
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.gradebook.decisions import WHOLE_COURSE
from autograder.records.policy import policy_of

from . import (
    changes,
    class_page,
    copying,
    export,
    files,
    marking,
    overview,
    regrade,
    report,
    rules_page,
    settings,
    student_attempts,
    student_marks,
    student_page,
    student_total,
    students,
    totals,
    unowned,
)
from .messages import Unconfirmed, dismiss, take_messages

term = Blueprint("term", __name__)
term.register_blueprint(overview.pages)
term.register_blueprint(changes.pages)
term.register_blueprint(rules_page.pages)
term.register_blueprint(students.pages)
term.register_blueprint(totals.pages)

desk = Blueprint("desk", __name__)
desk.register_blueprint(class_page.pages)
desk.register_blueprint(student_page.pages)
desk.register_blueprint(student_marks.pages)
desk.register_blueprint(student_attempts.pages)
desk.register_blueprint(student_total.pages)
desk.register_blueprint(files.pages)
desk.register_blueprint(unowned.pages)
desk.register_blueprint(export.pages)
desk.register_blueprint(marking.pages)
desk.register_blueprint(regrade.pages)
desk.register_blueprint(copying.pages)
desk.register_blueprint(report.pages)
desk.register_blueprint(settings.pages)
desk.add_app_template_global(take_messages)


@term.before_request
def admit_to_the_term() -> None:
    g.term = g.open_term()
    g.policy = policy_of(g.term.course, WHOLE_COURSE)


@desk.before_request
def admit() -> None:
    g.view = g.open_view()
    g.term, g.records, g.policy = g.view.term, g.view.records, g.view.records.policy


@term.url_defaults
def same_term(_: str, values: dict[str, Any]) -> None:
    if "term" in g:
        values |= g.term.address | values


@desk.url_defaults
def same_assignment(_: str, values: dict[str, Any]) -> None:
    if "view" in g:
        values |= g.term.assignments[g.view.assignment] | values


@term.errorhandler(Unconfirmed)
@desk.errorhandler(Unconfirmed)
def ask(unconfirmed: Unconfirmed) -> str:
    fields = [(name, value) for name, value in request.form.items(multi=True) if name != "agreed"]
    return render_template("desk/confirm.html", asked=unconfirmed, fields=fields)


@term.post("/dismiss")
def dismiss_warnings() -> Any:
    dismiss(request.form.getlist("message"))
    back = request.form.get("back", "")
    is_ours = re.match(r"/[\w?]", back)
    return redirect(back if is_ours else url_for("term.overview.overview"), 303)
