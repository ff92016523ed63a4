"""Files in and out of the desk: the handout, an LMS's download, and the grade file."""

import io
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
from autograder.exports.exporting import WRITERS, export_marks
from autograder.gradebook.journal import By
from autograder.grading.collect import collect
from autograder.grading.run import Run
from autograder.grading.times import read_time_table, times_of
from autograder.sandbox.cleanup import scratch_folder
from autograder.web import downloads
from autograder.web.forms import Invalid, typed

pages = Blueprint("files", __name__)


@contextmanager
def _warnings(field: str) -> Iterator[list[str]]:
    """What the command line would have printed. Its refusal becomes the field's message."""
    said, thread, log = list[str](), threading.get_ident(), logging.getLogger("autograder")

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(record.getMessage())
        return True

    log.addFilter(note)
    try:
        yield said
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
    runs, name = g.view.background.runs, g.view.assignment
    if content := downloads.as_notebook(runs, name, None):
        return send_file(io.BytesIO(content), "application/octet-stream", True, f"{name}.ipynb")
    content = downloads.as_zip(runs, name, None)
    return send_file(io.BytesIO(content), "application/zip", True, f"{name}.zip")


@pages.post("/download")
def drop_in() -> Any:
    """The attempts are on disk before the page answers. They are graded in the background."""
    view, run = g.view, Run(g.view.course, g.view.assignment)
    with scratch_folder() as scratch:
        paths, tables = _saved("work", scratch), _saved("times", scratch)[:1]
        from_folder = "submitted" in request.form and not view.group
        if not (paths or tables or from_folder):
            raise Invalid("work", "Choose the file that your LMS gave you, or some notebooks.")
        with _warnings("times"):
            rows = [row for table in tables for row in read_time_table(table, view.course)]
        with _warnings("work") as said:
            work = (
                collect(view.course, view.assignment, paths, scratch)
                if paths or from_folder
                else []
            )
            for hand_in in work:
                hand_in.student = view.own_id(hand_in.student)
            entrants = run.submit(work)
            if not work:
                entrants = [e for e in run.with_earlier([]) if view.holds(e.student)]
        try:
            with _warnings("times") as about_times:
                for table in tables:
                    by = By(view.marker.name, f"From {table.name}.")
                    run.set_times(entrants, times_of(view.course, entrants, rows), by)
        finally:
            view.background.regrader.ask(
                view.assignment, [e.student for e in entrants], view.marker.name
            )
    view.tell(
        f"The work of {len(entrants)} student(s) is stored. Only what is new is graded.",
        *(said + about_times)[:30],
    )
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
            view.course, view.assignment, to, template, typed("column") or None, only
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
    is_outdated = bool(
        view.background.regrader.waiting(view.assignment, view.store.results(view.graded))
    )
    # At the desk, the preview takes the place of that command.
    said = [line for line in said if not (is_outdated and "before the last change" in line)]
    return render_template(
        "desk/exported.html",
        exported=exported,
        files=list(files),
        said=said,
        is_outdated=is_outdated,
    )


@pages.get("/exported/<name>")
def exported(name: str) -> Any:
    for path in _folder().glob("*"):
        if path.name == name and path.is_file():
            return send_file(path, "application/octet-stream", True, name)
    raise Refused("There is no such file. Make the grade file again.", 404)


def _folder() -> Path:
    return g.view.course.folder("exports") / g.view.group
