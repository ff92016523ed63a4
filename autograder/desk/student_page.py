"""Staff see one student's attempts, marks, requests and history here."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from flask import Blueprint, g, render_template, request, url_for
from wtforms import SelectChoice

from autograder.background.judging import judge_attempt, published
from autograder.background.workers import Worker
from autograder.course.zips import zipped
from autograder.errors import Held, Refused
from autograder.gradebook import appeals, journal
from autograder.gradebook.journal import Kind
from autograder.records.facts import Records
from autograder.rules.facts import Attempt
from autograder.rules.standing import Standing
from autograder.rules.student_ids import plain_id
from autograder.rules.totals import can_count_as_zero, settled_as
from autograder.web.app import as_download
from autograder.web.attempts import (
    Markable,
    attempt_feedback,
    markables,
    results_by_number,
)

from .deadlines import ExtensionForm
from .student_forms import MarkForm, ReplyForm, TimeForm, digest_of_attempts, digest_of_marks

pages = Blueprint("student", __name__, url_prefix="/student")


def asked_student() -> str:
    return g.view.student(request.values.get("student"))


def asked_attempt(student: str) -> Attempt:
    for attempt in g.policy.timed(student, g.records.attempts.of(student)):
        if attempt.number == request.values.get("attempt", type=int):
            return attempt
    raise Refused("There is no such attempt.", 404)


def page_of(student: str) -> str:
    return url_for("desk.student.student_page", student=student)


def attempt_choices(attempts: Sequence[Attempt]) -> list[SelectChoice]:
    return [SelectChoice(str(a.number), f"Attempt {a.number}") for a in reversed(attempts)]


@pages.get("")
def student_page() -> str:
    view, student, g.tab = g.view, asked_student(), "desk.class.class_page"
    g.view.take_in_formgraders_marks([student])
    standing = next(iter(g.records.standings([student])), None)
    attempts = standing.attempts if standing else []
    history = journal.history(view.course, view.assignment, [student])
    counted = standing.attempt.number if standing and standing.attempt else None
    time_form = TimeForm.shown(attempt=counted)
    time_form.attempt.choices = attempt_choices(attempts)
    before, after = g.term.neighbours(student)
    return render_template(
        "desk/student.html",
        student=student,
        before=before,
        after=after,
        standing=standing,
        attempts=attempts,
        tried=results_by_number(g.records, standing),
        questions=_questions(standing) if standing else [],
        seen=digest_of_marks(standing),
        attempts_seen=digest_of_attempts(standing),
        settled=settled_as(student, standing, g.policy),
        can_count_as_zero=can_count_as_zero(standing),
        appeals=[
            (appeal, ReplyForm.shown(f"reply-{appeal.request.id}"))
            for appeal in appeals.appeals(view.course, view.assignment, [student])
        ],
        extension=g.policy.extensions.get(plain_id(student)),
        extension_form=ExtensionForm.shown(),
        time_form=time_form,
        history=list(filter(_says_something, history)),
        is_grading=student in view.background.pending(view.assignment),
    )


def _says_something(entry: Any) -> bool:
    if entry.kind == Kind.MANUAL:  # a comment alone leaves the mark as it was
        return entry.before != entry.after or bool(entry.why)
    return entry.kind != Kind.PENALTY or bool(entry.before or entry.after)


def _questions(standing: Standing) -> list[tuple[Markable, MarkForm]]:
    questions = []
    for place in markables(standing):
        score = standing.marks.scores.get(place.cell, place.automatic)
        form = MarkForm.shown(
            f"mark-{quote(place.key, safe='')}",
            score="" if score is None else f"{score:.10g}",
            comment=standing.marks.comments.get(place.comment_cell or place.cell, ""),
            with_comment=True,
        )
        questions.append((place, form))
    return questions


@pages.get("/feedback")
def feedback() -> Any:
    view, student, g.tab = g.view, asked_student(), "desk.class.class_page"
    attempt = asked_attempt(student)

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
    student = asked_student()
    attempt = asked_attempt(student)
    try:
        content = zipped(g.records.attempts.files(student, attempt).read())
    except Held as held:
        raise Refused(str(held), 409) from None
    return as_download(f"{student}-{attempt.number}.zip", content)
