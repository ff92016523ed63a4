"""The Export page gives the grade file, everyone's feedback and the handout."""

import tempfile
import zipfile
from pathlib import Path
from typing import Any

from flask import Blueprint, g, render_template, request, send_file
from wtforms import FileField, SelectChoice, SelectField

from autograder.course.files import write_whole
from autograder.errors import CourseError, Refused
from autograder.exports.answers import Answers
from autograder.exports.exporting import WRITERS, Exported, export_marks
from autograder.exports.gradefile import Unanswered
from autograder.records.unowned import unowned_files
from autograder.reports.feedback import feedback_page
from autograder.rules.notices import Wait
from autograder.sandbox.cleanup import scratch_folder
from autograder.web.app import as_download
from autograder.web.forms import Form, Invalid, Number, Text, shown_again_on

from .uploads import heard, saved

pages = Blueprint("export", __name__)
# The messages name the command's options, which are fields here.
FIELDS = {
    "--out-of N": "“Out of”",
    "--out-of": "“Out of”",
    "--template FILE": "“Template”",
    "--column": "“Column”",
    "`--late-penalty-by lms`": "“The LMS does”",
    "`--late-penalty-by autograder`": "“We do”",
}
CHARGERS = {
    "autograder": "We do: the LMS's late penalty is off",
    "lms": "The LMS does: turn ours off",
}
CHOICES = [SelectChoice(who, words) for who, words in CHARGERS.items()]


class GradeFileForm(Form):
    to = SelectField(
        "For",
        choices=[
            SelectChoice("csv", "A spreadsheet"),
            *(SelectChoice(n, n.title()) for n in WRITERS),
        ],
    )
    template = FileField("Template", description="The LMS's own export of its gradebook.")
    column = Text("Column", description="The LMS's name for the assignment, if it differs.")
    out_of = Number(
        "Out of",
        0.01,
        100_000,
        description="Its points in Canvas or Brightspace, in place of a template. It is kept.",
    )
    late_penalty_by = SelectField(
        "Who charges for lateness",
        choices=[SelectChoice("", "Not chosen yet"), *CHOICES],
        default="",
        description="This holds for the whole course.",
    )


@pages.get("/export")
def export_page(**made: Any) -> str:
    view = g.view
    standings = view.standings()
    form = GradeFileForm.shown(to=request.form.get("to"))
    if now := CHARGERS.get(g.policy.late_penalty_by):
        form.late_penalty_by.choices = [SelectChoice("", f"As now. {now}"), *CHOICES]
    return render_template(
        "desk/export.html",
        form=form,
        graded=sum(standing.is_graded for standing in standings),
        waiting=sum(standing.total is None for standing in standings),
        unowned=len(unowned_files(view.course, view.assignment, view.group)),
        **made,
    )


@pages.post("/export")
@shown_again_on(export_page)
def grade_file() -> str:
    form, name = GradeFileForm.posted(), g.view.assignment
    with scratch_folder() as scratch, heard("template") as said:
        template = saved("template", request.files.getlist("template"), scratch)
        exported = _exported(form, template[0] if template else None)
    files = {f"{name}-{form.to.data}{exported.file.suffix}": exported.file.content}
    # An LMS that takes feedback back wants a zip of its own kind.
    files |= {path: zipped for path, zipped in exported.feedback.items() if path.endswith(".zip")}
    for path, content in files.items():
        write_whole(_folder() / path, content)
    is_edited = any(standing.waits_for(Wait.CHECKS_CHANGED) for standing in exported.waiting)
    return export_page(exported=exported, files=list(files), said=said, is_edited=is_edited)


def _exported(form: GradeFileForm, template: Path | None) -> Exported:
    view, who_charges = g.view, form.late_penalty_by.data or None
    if who_charges and view.group:
        raise Invalid(
            "late_penalty_by",
            "This answer would change the marks of every LMS course that uses these assignments, "
            "so set `c.Policy.late_penalty_by` in the course's config.",
        )
    try:
        return export_marks(
            view.course,
            view.assignment,
            form.to.data,
            template,
            form.column.data or None,
            only=view.names if view.group else None,
            answers=Answers(view.marker.name, form.out_of.value, who_charges),
        )
    except CourseError as error:
        message = str(error)
        for option, label in FIELDS.items():
            message = message.replace(option, label)
        field = error.field if isinstance(error, Unanswered) else "template"
        raise Invalid(field, message) from None


@pages.get("/exported/<name>")
def exported(name: str) -> Any:
    for path in _folder().glob("*"):
        if path.name == name and path.is_file():
            return send_file(path, "application/octet-stream", True, name)
    raise Refused("There is no such file. Make the grade file again.", 404)


def _folder() -> Path:
    return g.view.course.folder("exports") / g.view.group


@pages.get("/feedback.zip")
def feedback() -> Any:
    """Write one page at a time to a file, so that a large class is never in memory at once."""
    graded = [standing for standing in g.view.standings() if standing.is_graded]
    if not graded:
        raise Refused("Nothing has been graded yet, so there is no feedback.", 404)
    file = tempfile.TemporaryFile()  # noqa: SIM115, since the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for standing in graded:
            archive.writestr(f"{standing.student}.html", feedback_page(standing, g.view.title))
    file.seek(0)
    return send_file(file, "application/zip", True, f"{g.view.assignment}-feedback.zip")


@pages.get("/what-students-get")
def handout() -> Any:
    return as_download(*g.downloads.handout(g.view.assignment, None, as_zip=False))
