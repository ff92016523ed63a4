"""The Students page lists the class and takes in the roster."""

import secrets
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask_wtf.file import FileField, FileRequired
from werkzeug.datastructures import FileStorage

from autograder.course.files import names_in
from autograder.errors import CourseError, Refused
from autograder.lms_state.state import LmsState
from autograder.records.roster import best_roster, listed_students, read_roster, usable_id
from autograder.records.roster_changes import enrol, roster_changes
from autograder.rules.student_ids import Student, searchable
from autograder.sandbox.cleanup import scratch_folder
from autograder.web.forms import Form, Invalid, shown_again_on
from autograder.web.listing import Listing

from . import student_details
from .memory import memory
from .messages import tell
from .student_details import DetailsForm, need_a_sound_roster

pages = Blueprint("students", __name__)
pages.add_url_rule("/students/edit", view_func=student_details.edit)
pages.add_url_rule("/students/rename", view_func=student_details.rename, methods=["POST"])
pages.add_url_rule("/students/merge", view_func=student_details.merge, methods=["POST"])
pages.add_url_rule("/students/remove", view_func=student_details.remove, methods=["POST"])


class RosterForm(Form):
    roster = FileField("Drop the roster here", [FileRequired("Choose the roster's file.")])


@pages.before_request
def include_those_of_every_lms() -> None:
    """Show the local desk all of an LMS's students, so that it can remove any of them."""
    if not g.term.group and (state := LmsState.if_exists(g.term.course.folder("service"))):
        g.term.enrolled = state.students.names()


@pages.get("/students")
def students() -> str:
    term, query = g.term, request.args.get("q", "").strip()
    handed_in = [set(names_in(each.attempts.folder)) for each in term.records.values()]
    fault = None if term.group else best_roster(term.course).fault

    def count(student: Student) -> int:
        return sum(student.id in ids for ids in handed_in)

    columns = {
        "name": lambda each: searchable(each.name),
        "id": lambda each: searchable(each.id),
        "work": count,
    }
    rows = [term.students[id] for id in term.search(query)]
    return render_template(
        "desk/students.html",
        listing=Listing(rows, columns, url_for(".students")),
        count=count,
        query=query,
        fault=fault,
        listed={} if fault or term.group else listed_students(term.course),
        roster_form=RosterForm.shown(),
        add_form=DetailsForm.shown(),
    )


@pages.post("/students/roster")
@shown_again_on(students)
def preview_roster() -> str:
    _not_behind_an_lms()
    file = RosterForm.posted().roster.data
    try:
        rows = _read(file)
        changes = roster_changes(g.term.course, g.term.students, rows)
    except CourseError as error:
        raise Invalid("roster", str(error)) from None
    if not rows:
        raise Invalid("roster", "That file lists no students.")
    key = secrets.token_hex(8)
    memory().rosters[g.term.marker.id] = key, rows
    return render_template("desk/roster.html", changes=changes, key=key)


@pages.post("/students/roster/save")
def save_roster() -> Any:
    _not_behind_an_lms()
    key, rows = memory().rosters.get(g.term.marker.id, (None, {}))
    if key is None or key != request.form.get("key"):
        raise Refused("That roster is no longer open, so nothing was saved. Choose it again.", 409)
    changes = roster_changes(g.term.course, g.term.students, rows)
    enrol(g.term.course, changes.students)
    del memory().rosters[g.term.marker.id]
    tell(f"The roster is saved: {len(changes.added)} added, {len(changes.changed)} changed.")
    return redirect(url_for(".students"), 303)


@pages.post("/students/add")
@shown_again_on(students)
def add() -> Any:
    _not_behind_an_lms()
    student = DetailsForm.posted().student()
    need_a_sound_roster("id")
    enrol(g.term.course, [student])
    tell(f"{student.name} is on the roster.")
    return redirect(url_for(".students"), 303)


def _not_behind_an_lms() -> None:
    if g.term.group:
        raise Refused("The LMS says who is in this course.")


def _read(file: FileStorage) -> dict[str, Student]:
    with scratch_folder() as scratch:
        path = scratch / usable_id(file.filename or "")
        file.save(path)
        return read_roster(path)
