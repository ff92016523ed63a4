"""These routes let a student download, hand in, read feedback and ask for a regrade."""

import io
import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from flask import Response, g, redirect, render_template, request, send_file, session, url_for

from autograder.errors import Refused
from autograder.gradebook import appeals
from autograder.gradebook.journal import By
from autograder.records.facts import MarkStore
from autograder.result import Result
from autograder.rules.pick_attempt import without_remarks
from autograder.web import downloads
from autograder.web.app import FEEDBACK_POLICY
from autograder.web.attempts import attempt_feedback, markable, markables, why_it_counts
from autograder.web.forms import Invalid, typed

from .link import UPLOAD, own_upload, pages


def student_page() -> str:
    store = MarkStore(g.course, g.assignment, remember=True)
    uploads = g.service.state.uploads.of_student(g.student, g.assignment)
    standing, tried = store.standing(g.student), store.tried(g.student)
    for index, upload in enumerate(uploads):
        if (result := tried.get(upload.attempt)) and not result.held:
            uploads[index] = replace(upload, score=result.score)  # with any regrade
    used, most = sum(upload.status != "held" for upload in uploads), _attempts_allowed()
    return render_template(
        "student.html",
        is_one_file=downloads.is_one_file(g.service.background.runs, g.course, g.assignment),
        uploads=uploads,
        left=None if most is None else max(most - used, 0),
        standing=standing,
        markables=markables(standing),
        why=standing and why_it_counts(g.course, standing),
        lms_mark=g.service.state.marks.get(g.link.id, g.student),
        appeals=appeals.appeals(g.course, g.assignment, [g.student]),
        deadline=g.policy.deadline_for(g.student),
        now=datetime.now(UTC),
    )


@pages.get("/handout")
def handout() -> Response:
    content = downloads.as_zip(g.service.background.runs, g.assignment, _key())
    return send_file(io.BytesIO(content), "application/zip", True, f"{g.assignment}.zip")


@pages.get("/notebook")
def notebook() -> Any:
    content = downloads.as_notebook(g.service.background.runs, g.assignment, _key())
    if content is None:
        return redirect(url_for(".handout"), 303)
    # With a type of text or JSON, some browsers add `.txt` or `.json` to the name.
    return send_file(io.BytesIO(content), "application/octet-stream", True, f"{g.assignment}.ipynb")


def _key() -> str | None:
    return downloads.key_for(g.course, g.student, session.get("email")) if g.student else None


@pages.post("/uploads")
def upload() -> Any:
    if not g.student:
        raise Refused("Only a student can hand in work.")
    file = request.files.get("notebook")
    if not file or not file.filename:
        raise Refused("No file was chosen. Go back, and choose your notebook.", 400)
    name = re.sub(r"[^\w .()-]", "_", file.filename)[-60:].lstrip(". ") or "notebook"
    id = g.service.state.uploads.add(
        g.student,
        g.assignment,
        name,
        file.read(),
        max_attempts=_attempts_allowed(),
        per_minute=g.service.settings.uploads_per_minute,
    )
    g.service.queue.enqueue(id)
    return redirect(url_for(".feedback", id=id), 303)


@pages.get(UPLOAD)
def feedback(id: int) -> Any:
    upload = own_upload(id)
    if upload.status == "waiting":
        return render_template("waiting.html", upload=upload, ahead=_ahead(id)), 202
    store = MarkStore(g.course, g.assignment, remember=True)
    result = Result.from_json(g.service.state.uploads.result_of(id))
    if not result.held and (regraded := store.tried(upload.student).get(result.attempt or 0)):
        result = without_remarks(regraded)
    page = attempt_feedback(g.course, result, store.standing(upload.student), url_for(".overview"))
    return page, FEEDBACK_POLICY


@pages.post("/requests")
def ask_for_regrade() -> Any:
    if not g.student:
        raise Refused("Only a student can ask for a regrade.")
    try:
        standing = MarkStore(g.course, g.assignment, remember=True).standing(g.student)
        cell = markable(standing, request.form.get("exercise"), "exercise").cell
        why = typed("why", "Say what you think was marked wrongly.")
        with g.service.background.runs.turns[g.student]:
            earlier = appeals.appeals(g.course, g.assignment, [g.student])
            if any(appeal.cell == cell and not appeal.reply for appeal in earlier):
                raise Invalid("exercise", "You have asked about this one. Wait for the reply.")
            appeals.ask(g.course, g.assignment, g.student, cell, By(g.student, why))
    except Invalid as invalid:
        g.invalid = invalid
        return student_page(), 400
    return redirect(url_for(".overview", _anchor="requests"), 303)


@pages.get(f"{UPLOAD}/status")
def status(id: int) -> dict[str, Any]:
    waiting, ahead = own_upload(id).status == "waiting", _ahead(id)
    text = f"Waiting for its turn: {ahead} ahead of it." if ahead else "It is being graded now."
    return {"waiting": waiting, "ahead": ahead, "text": text}


def _ahead(id: int) -> int:
    return g.service.state.uploads.count_waiting(ahead_of=id)


def _attempts_allowed() -> int | None:
    most = g.policy.max_attempts
    if most is None:
        return None
    return most + len(g.policy.given_back.get(g.student, ()))
