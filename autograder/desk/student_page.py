"""One student at the desk: their attempts, marks, requests and history, and decisions on them."""

import io
from typing import Any

from flask import Blueprint, g, redirect, render_template, request, send_file, url_for

from autograder.course.fingerprint import digest_of
from autograder.course.zips import zipped
from autograder.errors import Held, Refused
from autograder.gradebook import appeals, journal
from autograder.gradebook.decisions import decide
from autograder.gradebook.formgrader import Mark
from autograder.gradebook.journal import By, Kind
from autograder.records.attempts import Attempt
from autograder.rules.standing import Standing
from autograder.web.app import FEEDBACK_POLICY
from autograder.web.attempts import attempt_feedback, markable, markables, why_it_counts
from autograder.web.forms import Invalid, typed, typed_points

pages = Blueprint("student", __name__, url_prefix="/student")


def _student() -> str:
    return g.view.student(request.values.get("student"))


def _attempt(student: str) -> Attempt:
    for attempt in g.policy.timed(student, g.view.attempts.of(student)):
        if attempt.number == request.values.get("attempt", type=int):
            return attempt
    raise Refused("There is no such attempt.", 404)


def _back(student: str, notice: str) -> Any:
    g.view.tell(notice)
    return redirect(url_for(".student_page", student=student), 303)


@pages.get("")
def student_page() -> str:
    view, student = g.view, _student()
    if standing := view.store.standing(student):
        view.store.note_outside_changes([student])
    history = journal.history(view.course, view.assignment, [student])
    return render_template(
        "desk/student.html",
        student=student,
        standing=standing,
        why=standing and why_it_counts(view.course, standing),
        attempts=g.policy.timed(student, view.attempts.of(student)),
        tried=view.store.tried(student),
        markables=markables(standing),
        seen=_seen(standing),
        appeals=appeals.appeals(view.course, view.assignment, [student]),
        history=[row for row in history if row.kind != Kind.PENALTY or row.before or row.after],
        is_grading=student in view.background.regrader.pending(view.assignment),
    )


def _seen(standing: Standing | None) -> str:
    """A digest of the work and marks shown, by which a save notices someone else's change."""
    shown = standing and (standing.result.digest, standing.marks.scores, standing.marks.comments)
    return digest_of({}, shown)[:16]


@pages.get("/feedback")
def feedback() -> Any:
    view, student = g.view, _student()
    attempt, counted = _attempt(student), view.store.standing(student)
    if counted and counted.result.attempt == attempt.number:
        result = counted.result
    else:
        with view.background.runs.of(view.assignment) as run:
            result = run.result_of(student, attempt)
    back = url_for(".student_page", student=student)
    return attempt_feedback(view.course, result, counted, back), FEEDBACK_POLICY


@pages.get("/files")
def files() -> Any:
    attempt = _attempt(student := _student())
    try:
        content = zipped(attempt.read())
    except Held as held:
        raise Refused(str(held), 409) from None
    return send_file(
        io.BytesIO(content), "application/zip", True, f"{student}-{attempt.number}.zip"
    )


@pages.post("/attempt")
def decide_on_attempt() -> Any:
    view, number = g.view, _attempt(student := _student()).number
    back = set(g.policy.given_back.get(student, ()))
    choices = {
        "count": (Kind.CHOSEN, number, f"Attempt {number} counts, whatever is handed in later."),
        "rule": (Kind.CHOSEN, None, "The course's rule picks the attempt again."),
        "give back": (Kind.GIVEN_BACK, sorted(back | {number}), f"Attempt {number} is given back."),
        "restore": (Kind.GIVEN_BACK, sorted(back - {number}), f"Attempt {number} is restored."),
    }
    if (what := request.form.get("do", "")) not in choices:
        raise Invalid("do", "Choose what to do with the attempt.")
    if what == "count" and number in back:
        raise Invalid("do", f"Attempt {number} was given back. Restore it first.")
    kind, value, notice = choices[what]
    view.store.refuse_if_lost()
    by = By(view.marker.name, typed("why"))
    decide(view.course, view.assignment, kind, {student: value or None}, by)
    view.background.regrader.ask(view.assignment, [student], by.who)
    return _back(student, notice)


@pages.post("/mark")
def change_mark() -> Any:
    view, student = g.view, _student()
    with view.store.locked():
        standing = view.store.standing(student)
        place = markable(standing, request.form.get("exercise"), "exercise")
        score = None if "withdraw" in request.form else typed_points("score", 0, place.maximum)
        by = By(view.marker.name, typed("why", "Give a reason. It is kept in the history."))
        if (comment := typed("comment")) and not place.comment_cell:
            raise Invalid("comment", "This test has no answer cell, so it cannot take a comment.")
        if request.form.get("seen") != _seen(standing):
            raise Invalid(
                "score", "This student's work or marks have just changed. Look, and save again."
            )
        marks = {student: Mark(score, comment or None)}
        view.store.mark_by_hand(marks, place.cell, by, place.comment_cell)
    if g.policy.attempt == "best" and len(view.attempts.of(student)) > 1:
        view.background.regrader.ask(view.assignment, [student], by.who)
    return _back(
        student, f"{place.title}: the mark is {'taken back' if score is None else 'saved'}."
    )


@pages.post("/reply")
def reply() -> Any:
    view, student = g.view, _student()
    for appeal in appeals.appeals(view.course, view.assignment, [student]):
        if appeal.request.id == request.form.get("request", type=int):
            by = By(view.marker.name, typed("reply", "Write the reply that the student will see."))
            appeals.reply(view.course, view.assignment, appeal, by)
            return _back(student, "The reply is on the student's page.")
    raise Refused("There is no such request.", 404)
