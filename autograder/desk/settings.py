"""An assignment's Deadline page holds its deadline and its extensions."""

import difflib
from typing import Any

from flask import Blueprint, g, render_template, request, url_for
from wtforms import HiddenField

from autograder.course.titles import titles_of
from autograder.errors import Refused
from autograder.records.roster import best_roster, spellings
from autograder.rules.student_ids import plain_id
from autograder.web.forms import Form, Invalid, Moment, Text, shown_again_on
from autograder.web.listing import Listing

from .changes import change
from .deadlines import (
    NO_DATE,
    ExtensionForm,
    deadline_decision,
    grant_extension,
    in_a_picker,
    withdraw_extension,
)

pages = Blueprint("settings", __name__)


class DeadlineForm(Form):
    until = Moment("Due")
    zone = HiddenField()


class NamedExtensionForm(ExtensionForm):
    student = Text("Student", render_kw={"list": "students", "autocomplete": "off"})


@pages.get("/settings")
def settings_page() -> str:
    names, extensions = g.view.names, g.policy.extensions
    extended = [(id, extensions[plain_id(id)]) for id in names if plain_id(id) in extensions]
    columns = {"student": lambda row: g.term.sort_key(row[0]), "until": lambda row: row[1].time}
    return render_template(
        "desk/settings.html",
        deadline=DeadlineForm.shown(until=in_a_picker(g.policy.due)),
        extension=NamedExtensionForm.shown(),
        extended=Listing(extended, columns, url_for(".settings_page")),
        lms_dues=sum(id in names for id in g.policy.in_the_lms),
        strays=_stray_extensions(),
        linkable=titles_of(g.view.course, g.view.course.assignments) if g.view.group else {},
    )


@pages.post("/deadline")
@shown_again_on(settings_page)
def deadline() -> Any:
    if g.view.group:
        raise Refused("Several LMS courses may share this deadline. Set yours in the LMS.")
    back = url_for(".settings_page")
    if "withdraw" in request.form:
        made = deadline_decision(g.view.assignment, None)
        return change([made], "The desk's deadline is withdrawn.", "Withdraw it", back)
    if (time := DeadlineForm.posted().until.value) is None:
        raise Invalid("until", NO_DATE)
    made = deadline_decision(g.view.assignment, time)
    return change([made], "The deadline is set.", "Set the deadline", back)


@pages.post("/extension")
@shown_again_on(settings_page)
def extension() -> Any:
    back = url_for(".settings_page")
    if "withdraw" in request.form:
        return withdraw_extension(g.view.student(request.form.get("student")), back)
    form = NamedExtensionForm.posted()
    return grant_extension(_named_student(form.student.data), form, back)


def _stray_extensions() -> list[str]:
    if not g.policy.extensions:
        return []
    known = {plain_id(id) for id in (*best_roster(g.view.course).students, *g.view.names)}
    if g.view.group:
        known |= {plain_id(id) for id in g.service.state.students.names()}
    return sorted(g.policy.extensions.keys() - known)


def _named_student(given: str) -> str:
    names = g.view.names
    if not given:
        raise Invalid("student", "Give the student's id or name.")
    if given in names:
        return given
    found = [id for id, name in names.items() if plain_id(given) in (plain_id(id), plain_id(name))]
    found = found or [id for id, name in names.items() if plain_id(name) in spellings(given)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Invalid("student", f"Several have that name. Give an id: {'; '.join(found[:5])}.")
    close = difflib.get_close_matches(given[:200], [*names, *names.values()], n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise Invalid("student", f"No student here has that id or name.{hint}")
