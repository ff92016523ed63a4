"""The page on which one student is renamed, merged with another or removed."""

import re
from typing import Any

from flask import g, redirect, render_template, request, url_for
from wtforms.validators import DataRequired, Length

from autograder.course.settings import CONFIG
from autograder.errors import CourseError, Refused
from autograder.records.merging import marks_lowered, merge_students
from autograder.records.removal import holdings_of, remove_student
from autograder.records.roster import LONGEST_ID, best_roster, safe_name, usable_id
from autograder.records.roster_changes import change_details
from autograder.rules.changes import Change
from autograder.rules.student_ids import Student, plain_id
from autograder.web.forms import Form, Invalid, Text, shown_again_on
from autograder.words import counted

from .messages import ask_first, tell, warn

FITS = Length(max=LONGEST_ID, message="That is longer than the limit of %(max)d characters.")


class DetailsForm(Form):
    first_name = Text("First name", [FITS])
    last_name = Text("Last name", [FITS])
    id = Text("Id", [DataRequired("Give an id, such as a username."), FITS])
    email = Text("Email", [FITS])

    def student(self, was: Student | None = None) -> Student:
        """Return the student as typed. A new id must be free, and fit to name a folder."""
        id = was.id if was and self.id.data == was.id.strip() else self.id.data
        if not (was and id == was.id):
            if usable_id(id) != id:
                raise Invalid("id", f"An id cannot be spelled so. `{usable_id(id)}` would do.")
            others = (other for other in g.term.students if not (was and other == was.id))
            if taken := next((each for each in others if plain_id(each) == plain_id(id)), None):
                advice = " If they are one person, merge them." if was else ""
                raise Invalid("id", f"{g.term.names[taken]} has that id already.{advice}")
        if self.email.data and not re.fullmatch(r"\S+@\S+", self.email.data):
            raise Invalid("email", "Give an address with an @ in it, or leave this blank.")
        fields = self.first_name, self.last_name, self.email
        first, last, email = (safe_name(field.data) or None for field in fields)
        return Student(id, first, last, email, was.lms_user_id if was else None)


class MergeForm(Form):
    into = Text(
        "Merge into",
        [DataRequired("Give the other student's name or id.")],
        description="That student's id and name stay.",
        render_kw={"list": "others", "autocomplete": "off"},
    )


def edit() -> str:
    student, into = _student(), request.args.get("into")
    return render_template(
        "desk/student_details.html",
        student=student,
        details_form=DetailsForm.shown(**vars(student)),
        merge_form=MergeForm.shown(into=into if into in g.term.students else ""),
    )


@shown_again_on(edit)
def rename() -> Any:
    was, term = _student(), g.term
    if term.group or was.id in term.enrolled:
        raise Refused("Names and ids cannot be changed for an LMS's course.")
    student = DetailsForm.posted().student(was)
    need_a_sound_roster("id")
    if student.id != was.id:
        question = (
            f"Change the id `{was.id}` to `{student.id}`? All that is stored follows: "
            f"{_holdings(was.id)}. So does work that comes under the old id later."
        )
        ask_first(question, "Change the id", url_for(".edit", student=was.id))
        _merge(was.id, student.id, "id")
    change_details(term.course, student)
    tell(f"The details of {student.name} are saved.")
    return redirect(url_for(".edit", student=student.id), 303)


@shown_again_on(edit)
def merge() -> Any:
    old, term = _student().id, g.term
    if old in term.enrolled:
        raise Refused("The LMS knows this student by this id. Merge the other id into this one.")
    new = _one_student(MergeForm.posted().into.data, old)
    need_a_sound_roster("into")
    try:
        lowered = marks_lowered(term.course, old, new)
    except CourseError as error:
        raise Invalid("into", str(error)) from None
    effect = "No mark falls."
    if lowered:
        effect = f"{counted(len(lowered), 'mark')} would fall or wait. "
        effect += " ".join(map(_fall, lowered))
    question = (
        f"{effect} Merge {_named(old)} into {_named(new)}? All that is stored moves: "
        f"{_holdings(old)}. So does work that comes under the old id later. "
        "You can then choose which attempt counts, but you cannot part the two again."
    )
    ask_first(question, "Merge", url_for(".edit", student=old))
    told = f"{_named(old)} is merged into {_named(new)}."
    _merge(old, new, "into")
    tell(told)
    return redirect(url_for(".students"), 303)


def remove() -> Any:
    id, term = _student().id, g.term
    if term.group and id in term.enrolled:
        raise Refused("Only the course's administrator can remove a student of the LMS.")
    question = (
        f"Remove {_named(id)} for good? This cannot be undone. All that is stored is deleted: "
        f"{_holdings(id)}. So are the class's saved reports and grade files, which you can remake. "
        "Earlier gradebooks and rosters in `backups/`, and your own backups, keep the student."
    )
    if id in term.enrolled:
        question += " So does the LMS, which brings them back while they are enrolled there."
    ask_first(question, "Remove for good", url_for(".edit", student=id))
    told = f"{_named(id)} is removed."
    remove_student(term.course, id, term.group)
    tell(told)
    extensions = term.course.config.get("Policy", {}).get("extensions") or {}
    if any(plain_id(str(each)) == plain_id(id) for own in extensions.values() for each in own):
        warn(f"`{CONFIG}` still has an extension for `{id}`. Delete it there.")
    return redirect(url_for(".students"), 303)


def need_a_sound_roster(field: str) -> None:
    if fault := best_roster(g.term.course).fault:
        raise Invalid(field, f"The roster must be mended first: {fault}")


def _student() -> Student:
    if (id := request.args.get("student")) not in g.term.students:
        raise Refused("There is no such student in this course.", 404)
    student: Student = g.term.students[id]
    return student


def _one_student(typed: str, other_than: str) -> str:
    if typed == other_than:
        raise Invalid("into", "That is this student. Give the other one.")
    found = [typed] if typed in g.term.students else g.term.search(typed)
    found = [id for id in found if id != other_than]
    if not found:
        raise Invalid("into", "No other student has that name or id.")
    if len(found) > 1:
        raise Invalid("into", f"{len(found)} students fit. Give an id, such as `{found[0]}`.")
    return found[0]


def _merge(old: str, new: str, field: str) -> None:
    term = g.term
    try:
        merge_students(term.course, old, new, term.marker.name, term.group)
    except CourseError as error:
        raise Invalid(field, str(error)) from None
    for name in term.course.assignments_in_use:
        term.background.refresh(name, [new], term.marker.name)


def _fall(mark: Change) -> str:
    title = g.term.titles.get(mark.assignment, mark.assignment)
    if mark.after is None:
        return f"In “{title}”, the mark of {mark.before:g} waits."
    return f"In “{title}”, it falls from {mark.before:g} to {mark.after:g}."


def _named(id: str) -> str:
    name = g.term.students[id].name
    return f"`{id}`" if name == id else f"{name} (`{id}`)"


def _holdings(id: str) -> str:
    held = holdings_of(g.term.course, id)
    counts = {
        "submitted folder": held.submitted,
        "marker's change": held.marks,
        "decision": held.decisions,
        "regrade request": held.requests,
    }
    others = [counted(number, noun) for noun, number in counts.items() if number]
    return ", ".join([counted(held.attempts, "attempt"), *others])
