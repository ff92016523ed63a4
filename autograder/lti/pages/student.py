"""These routes let a student download, hand in, read feedback and ask for a regrade."""

import re
from datetime import UTC, datetime
from typing import Any

from flask import Response, g, redirect, render_template, request, session, url_for
from flask_wtf.file import FileField, FileRequired
from wtforms import SelectField
from wtforms.validators import DataRequired, InputRequired

from autograder.errors import Refused
from autograder.gradebook import appeals
from autograder.gradebook.journal import By
from autograder.lms_state.uploads import Upload
from autograder.records.results import from_record
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing
from autograder.rules.totals import excused_in
from autograder.web.app import as_download
from autograder.web.attempts import (
    attempt_feedback,
    framed_feedback,
    markables,
    results_by_number,
    standings_by_number,
)
from autograder.web.downloads import key_for
from autograder.web.forms import Form, Invalid, Lines, shown_again_on

from .link import UPLOAD, own_upload, pages


class HandInForm(Form):
    notebook = FileField("Your finished notebook", [FileRequired("Choose your notebook first.")])


class RequestForm(Form):
    exercise = SelectField("Question", [InputRequired("Choose a question.")], validate_choice=False)
    why = Lines(
        "What was marked wrongly, and why?",
        [DataRequired("Say what you think was marked wrongly.")],
        render_kw={"rows": 3},
    )


def student_page() -> str:
    uploads = g.service.state.uploads.of_student(g.student, g.assignment)
    standing = g.records.standing(g.student)
    results = results_by_number(g.records, standing)
    questions = standing.questions if standing and _has_feedback(standing) else []
    requests = appeals.appeals(g.course, g.assignment, [g.student])
    request_form = RequestForm.shown()
    request_form.exercise.choices = [
        ("", "Choose one"),
        *((each.key, each.title) for each in markables(standing)),
    ]
    used, most = sum(upload.status != "held" for upload in uploads), _attempts_allowed()
    return render_template(
        "student.html",
        is_one_file=g.downloads.is_one_file(g.records),
        uploads=uploads,
        left=None if most is None else max(most - used, 0),
        standing=standing,
        by_attempt=standings_by_number(g.records, standing, results) if standing else {},
        questions={question.place: question for question in questions},
        lms_mark=g.service.state.marks.get(g.link.id, g.student),
        is_excused=g.student in excused_in(g.policy),
        requests=requests,
        new_replies=_replied_since_last_upload(requests, uploads),
        deadline=g.policy.deadline_for(g.student),
        now=datetime.now(UTC),
        hand_in_form=HandInForm.shown(),
        request_form=request_form,
    )


def _replied_since_last_upload(
    requests: list[appeals.Appeal], uploads: list[Upload]
) -> list[appeals.Appeal]:
    since = int(uploads[-1].time) if uploads else 0  # a reply's time is in whole seconds
    return [
        each
        for each in requests
        if each.reply and datetime.fromisoformat(each.reply.time).timestamp() >= since
    ]


@pages.get("/handout")
def handout() -> Response:
    return _download(as_zip=True)


@pages.get("/notebook")
def notebook() -> Response:
    return _download(as_zip=False)


def _download(as_zip: bool) -> Response:
    key = key_for(g.course, g.student, session.get("email")) if g.student else None
    return as_download(*g.downloads.handout(g.assignment, key, as_zip))


@pages.post("/uploads")
@shown_again_on(student_page)
def upload() -> Any:
    if not g.student:
        raise Refused("Only a student can hand in work.")
    if not (g.course.folder("source") / g.assignment).is_dir():
        raise Refused("This assignment has been closed, and takes no more work.", 409)
    file = HandInForm.posted().notebook.data
    if len(request.files.getlist("notebook")) > 1:
        raise Invalid("notebook", "Hand in one file. If your work has several, zip them.")
    name = re.sub(r"[^\w .()-]", "_", file.filename)[-60:].lstrip(". ") or "notebook"
    id = g.service.state.uploads.add(
        g.student,
        g.assignment,
        name,
        file.read(),
        max_attempts=_attempts_allowed(),
        per_minute=g.service.settings.uploads_per_minute,
    )
    g.service.uploads.queue(g.assignment, g.student)
    return redirect(url_for(".feedback", id=id), 303)


@pages.get("/feedback")
def counted_feedback() -> Any:
    """Show the feedback on the attempt that counts, which has no upload if the desk took it."""
    standing = g.records.standing(g.student) if g.student else None
    if standing and _has_feedback(standing):
        return framed_feedback(standing)
    if g.student and (uploads := g.service.state.uploads.of_student(g.student, g.assignment)):
        return redirect(url_for(".feedback", id=uploads[-1].id))
    return render_template("no_feedback.html")


def _has_feedback(standing: Standing) -> bool:
    """Tell whether the student may read feedback.

    Feedback on a draft would help a student who can still change it.
    """
    return standing.is_graded and not standing.waits_for(Wait.HELD, Wait.DRAFT)


@pages.get(UPLOAD)
def feedback(id: int) -> Any:
    upload = own_upload(id)
    if not g.student:
        g.view = g.open_view()
        g.term = g.view.term
    if upload.status == "waiting":
        return render_template("waiting.html", upload=upload, status=status(id)), 202
    result = from_record(g.service.state.uploads.result_of(id))
    standing = g.records.standing(upload.student)
    attempts = {attempt.number: attempt for attempt in standing.attempts} if standing else {}
    if upload.status == "graded" and upload.attempt and upload.attempt in attempts:
        result = results_by_number(g.records, standing).get(upload.attempt, result)
        return attempt_feedback(g.records, standing, attempts[upload.attempt], result)
    return framed_feedback(Standing(result))


@pages.post("/requests")
@shown_again_on(student_page)
def ask_for_regrade() -> Any:
    if not g.student:
        raise Refused("Only a student can ask for a regrade.")
    form = RequestForm.posted()
    cells = {each.key: each.cell for each in markables(g.records.standing(g.student))}
    if (cell := cells.get(form.exercise.data)) is None:
        raise Invalid("exercise", "Choose a question.")
    with g.records.locked():
        earlier = appeals.appeals(g.course, g.assignment, [g.student])
        if any(appeal.cell == cell and not appeal.reply for appeal in earlier):
            raise Invalid("exercise", "You have asked about this one. Wait for the reply.")
        appeals.ask(g.course, g.assignment, g.student, cell, By(g.student, form.why.data))
    return redirect(url_for(".overview", _anchor="requests"), 303)


@pages.get(f"{UPLOAD}/status")
def status(id: int) -> dict[str, Any]:
    waiting = own_upload(id).status == "waiting"
    ahead = g.service.state.uploads.count_waiting(ahead_of=id)
    text = f"Waiting for its turn: {ahead} ahead of it." if ahead else "It is being graded now."
    return {"waiting": waiting, "ahead": ahead, "text": text}


def _attempts_allowed() -> int | None:
    limits = [most for most in (g.policy.max_attempts, g.link.most_attempts) if most is not None]
    if not limits:
        return None
    return min(limits) + len(g.policy.given_back.get(g.student, ()))
