"""Staff see one student's attempts, marks, requests and history here, and decide on them."""

from typing import Any

from flask import Blueprint, g, redirect, render_template, request, url_for

from autograder.background.judging import judge_attempt, published
from autograder.background.workers import Worker
from autograder.course.fingerprint import digest_of
from autograder.course.zips import zipped
from autograder.errors import Held, Refused
from autograder.gradebook import appeals, journal
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark
from autograder.rules.facts import Attempt
from autograder.rules.standing import Standing
from autograder.web.app import as_download
from autograder.web.attempts import attempt_feedback, markable, markables, results_by_number
from autograder.web.forms import Invalid, typed, typed_points

from .memory import memory
from .messages import tell

pages = Blueprint("student", __name__, url_prefix="/student")


def _student() -> str:
    return g.view.student(request.values.get("student"))


def _attempt(student: str) -> Attempt:
    for attempt in g.policy.timed(student, g.records.attempts.of(student)):
        if attempt.number == request.values.get("attempt", type=int):
            return attempt
    raise Refused("There is no such attempt.", 404)


def _back(student: str, notice: str) -> Any:
    tell(notice)
    return redirect(url_for(".student_page", student=student), 303)


@pages.get("")
def student_page() -> str:
    view, student = g.view, _student()
    view.refresh([student])  # so that the history has what was entered in formgrader
    standing = next(iter(g.records.standings([student])), None)
    history = journal.history(view.course, view.assignment, [student])
    return render_template(
        "desk/student.html",
        student=student,
        standing=standing,
        attempts=standing.attempts if standing else [],
        tried=results_by_number(g.records, standing),
        markables=markables(standing),
        seen=_seen(standing),
        appeals=appeals.appeals(view.course, view.assignment, [student]),
        history=[row for row in history if row.kind != Kind.PENALTY or row.before or row.after],
        is_grading=student in view.background.pending(view.assignment),
    )


def _seen(standing: Standing | None) -> str:
    """Digest the work and marks shown, so that a save notices someone else's change."""
    if standing is None or standing.attempt is None:
        return ""
    shown = standing.attempt.digest, standing.marks.scores, standing.marks.comments
    return digest_of(repr(shown))[:16]


@pages.get("/feedback")
def feedback() -> Any:
    view, student = g.view, _student()
    attempt = _attempt(student)

    def judged(worker: Worker) -> Records:
        records = published(worker, view.records)
        assert records.publication
        edition = records.publication.edition
        judge_attempt(worker, records, student, attempt, records.checks(), edition)
        return records

    records = view.records
    if attempt.digest not in records.facts([student])[student].results:
        records = view.background.queue.call(view.assignment, judged)
    counted, cached = records.standing(student), records.cached(student, attempt.digest)
    back = url_for(".student_page", student=student)
    return attempt_feedback(records, counted, attempt, cached.result, back)


@pages.get("/files")
def files() -> Any:
    student = _student()
    attempt = _attempt(student)
    try:
        content = zipped(g.records.attempts.files(student, attempt).read())
    except Held as held:
        raise Refused(str(held), 409) from None
    return as_download(f"{student}-{attempt.number}.zip", content)


@pages.post("/attempt")
def decide_on_attempt() -> Any:
    view, student = g.view, _student()
    number = _attempt(student).number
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
    by = By(view.marker.name, typed("why"))
    decide(view.course, view.assignment, kind, {student: value or None}, by)
    view.refresh([student])
    return _back(student, notice)


@pages.post("/mark")
def change_mark() -> Any:
    view, student = g.view, _student()
    with memory().saving:
        standing = view.records.standing(student)
        place = markable(standing, request.form.get("exercise"), "exercise")
        score = None if "withdraw" in request.form else typed_points("score", 0, place.maximum)
        by = By(view.marker.name, typed("why", "Give a reason. It is kept in the history."))
        if (comment := typed("comment")) and not place.comment_cell:
            raise Invalid("comment", "This test has no answer cell, so it cannot take a comment.")
        if request.form.get("seen") != _seen(standing):
            raise Invalid(
                "score", "This student's work or marks have just changed. Look, and save again."
            )
        mark = Mark(place.cell, score, comment or None, place.comment_cell)
        enter_mark(view.records, [standing], mark, by)
    view.refresh([student])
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
