"""These routes give out the handout and the grade file, and take in an LMS's download."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, send_file, url_for

from autograder.course.files import write_whole
from autograder.course.zips import zipped
from autograder.errors import CourseError, Refused
from autograder.exports.answers import Answers
from autograder.exports.exporting import WRITERS, export_marks
from autograder.exports.gradefile import Unanswered
from autograder.gradebook.journal import By
from autograder.grading.arrivals import arrivals_of, store
from autograder.grading.collect import collect
from autograder.grading.times import read_time_table
from autograder.rules.notices import Wait
from autograder.sandbox.cleanup import scratch_folder
from autograder.web.app import as_download
from autograder.web.forms import Invalid, typed, typed_points

from .messages import tell, warn

pages = Blueprint("files", __name__)


@contextmanager
def _warnings(field: str) -> Iterator[list[str]]:
    """Gather what the command line would print. A refusal becomes the field's message."""
    said, thread, log = list[str](), threading.get_ident(), logging.getLogger("autograder")

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(record.getMessage())
        return True

    log.addFilter(note)
    try:
        yield said
    except Unanswered as question:
        raise Invalid(question.field, str(question)) from None
    except CourseError as error:
        raise Invalid(field, str(error)) from None
    finally:
        log.removeFilter(note)


def _saved(field: str, scratch: Path) -> list[Path]:
    paths = []
    for file in (file for file in request.files.getlist(field) if file.filename):
        name = re.sub(r"[/\\\0]", "_", str(file.filename)).lstrip(".")
        path = scratch / field / (name.encode()[-240:].decode(errors="ignore") or "file")
        if path.exists():
            raise Invalid(field, f"Two of the files are named {name}. Zip their folders instead.")
        path.parent.mkdir(exist_ok=True)
        file.save(path)
        paths.append(path)
    return paths


@pages.get("/what-students-get")
def handout() -> Any:
    return as_download(*g.downloads.handout(g.view.assignment, None, as_zip=False))


@pages.post("/download")
def drop_in() -> Any:
    """Store the work before the page answers. It is graded in the background."""
    view, records = g.view, g.records
    with scratch_folder() as scratch:
        paths, tables = _saved("work", scratch), _saved("times", scratch)
        from_folder = "submitted" in request.form and not view.group
        if not (paths or tables or from_folder):
            raise Invalid("work", "Choose the file that your LMS gave you, or some notebooks.")
        with _warnings("times"):
            table = read_time_table(tables[0], view.course) if tables else None
        work = []
        with _warnings("work") as said:
            if paths or from_folder:
                work = collect(view.course, view.assignment, paths, scratch)
        for hand_in in work:
            hand_in.student = g.term.own_id(hand_in.student)
        by = By(view.marker.name, f"From {tables[0].name}." if tables else "")
        with _warnings("times" if tables else "work") as also_said, records.locked():
            arrivals = arrivals_of(records, work, table=table, others=view.handed_in)
            store(records, arrivals, by)
    students = {*arrivals.students, *arrivals.times}
    for student in students:
        view.background.grade(view.assignment, student, by.who)
    stored = f"The work of {len(students)} student(s) is stored. Only what is new is graded."
    tell(stored)
    warn(*said, *also_said)
    return redirect(url_for("desk.class.class_page"), 303)


@pages.post("/export")
def export() -> str:
    view, to = g.view, request.form.get("to", "")
    if to not in (*WRITERS, "csv"):
        raise Invalid("to", "Choose the kind of file.")
    with scratch_folder() as scratch, _warnings("template") as said:
        template = next(iter(_saved("template", scratch)), None)
        only = view.names if view.group else None
        exported = export_marks(
            view.course,
            view.assignment,
            to,
            template,
            typed("column") or None,
            only,
            None,
            _answers(),
        )
    files = {f"{view.assignment}-{to}{exported.file.suffix}": exported.file.content}
    if exported.feedback:
        (name, *others) = exported.feedback
        is_zip = name.endswith(".zip") and not others
        files |= (
            exported.feedback
            if is_zip
            else {f"{view.assignment}-feedback.zip": zipped(exported.feedback)}
        )
    for name, content in files.items():
        write_whole(_folder() / name, content)
    is_edited = any(standing.waits_for(Wait.CHECKS_CHANGED) for standing in exported.waiting)
    return render_template(
        "desk/exported.html", exported=exported, files=list(files), said=said, is_edited=is_edited
    )


def _answers() -> Answers:
    out_of = typed_points("out_of", 0.01, 100_000) if typed("out_of") else None
    who_charges = typed("late_penalty_by") or None
    if who_charges not in (None, "autograder", "lms"):
        raise Invalid("late_penalty_by", "Choose who charges for lateness.")
    if who_charges and g.view.group:
        raise Invalid(
            "late_penalty_by",
            "This answer would change the marks of every LMS course that uses these assignments, "
            "so set `c.Policy.late_penalty_by` in the course's config.",
        )
    return Answers(g.view.marker.name, out_of, who_charges)


@pages.get("/exported/<name>")
def exported(name: str) -> Any:
    for path in _folder().glob("*"):
        if path.name == name and path.is_file():
            return send_file(path, "application/octet-stream", True, name)
    raise Refused("There is no such file. Make the grade file again.", 404)


def _folder() -> Path:
    return g.view.course.folder("exports") / g.view.group
