"""Staff change one student's marks here, and reply to their regrade requests."""

from dataclasses import astuple, replace
from typing import Any

from flask import Blueprint, g, redirect, request, url_for

from autograder.errors import Refused
from autograder.gradebook import appeals
from autograder.gradebook.journal import By
from autograder.records.marking import Mark, enter_mark
from autograder.rules.standing import Standing
from autograder.web.attempts import Markable, markable
from autograder.web.forms import Invalid, number_in, shown_again_on

from .memory import memory
from .messages import ask_first, tell
from .student_forms import MarkForm, ReplyForm, digest_of_marks
from .student_page import asked_student, page_of, student_page
from .undoing import CHANGED_SINCE, sealed_undo, unsealed

pages = Blueprint("student_marks", __name__, url_prefix="/student")


@pages.post("/mark")
@shown_again_on(student_page)
def change_mark() -> Any:
    student, form = asked_student(), MarkForm.posted()
    with memory().saving:
        standing = g.records.standing(student)
        place = markable(standing, request.form.get("exercise"))
        present = _present_mark(standing, place)
        if "withdraw" in request.form:
            mark = replace(present, score=None, ticks=None)
            mark = replace(mark, comment="" if form.with_comment.data else None)
        else:
            mark = _typed_mark(form, standing, place, present)
        if not form.why.data and place.score is not None and mark.score != present.score:
            raise Invalid("why", "Give a reason. It is kept in the history.")
        if request.form.get("seen") != digest_of_marks(standing):
            raise Invalid(
                "score", "This student's work or marks have just changed. Look, and save again."
            )
        if "withdraw" in request.form and (present.score or 0) > (place.automatic or 0):
            then = "wait for a marker" if place.automatic is None else f"be {place.automatic:g}"
            question = f"1 mark would fall: {place.title} has {present.score:g}, and would {then}."
            ask_first(question, "Take the mark back", page_of(student))
        enter_mark(g.records, [standing], mark, By(g.view.marker.name, form.why.data))
        seen = digest_of_marks(g.records.standing(student))
    g.view.refresh([student])
    way_back = replace(present, comment=None) if mark.comment is None else present
    undo = sealed_undo(url_for(".undo_mark"), [student, seen, astuple(way_back)])
    said = f"{place.title}: the mark is {'taken back' if 'withdraw' in request.form else 'saved'}."
    tell(said, undo if seen != digest_of_marks(standing) else None)
    return redirect(page_of(student), 303)


def _present_mark(standing: Standing, place: Markable) -> Mark:
    marks, ticked = standing.marks, None
    if ticks := marks.ticks.get(place.cell):
        ticked = {"group": g.view.group, "got": [tick.id for tick in ticks if tick.got]}
    comment = marks.comments.get(place.comment_cell or place.cell, "")
    return Mark(place.cell, marks.scores.get(place.cell), comment, place.comment_cell, ticked)


def _typed_mark(form: MarkForm, standing: Standing, place: Markable, present: Mark) -> Mark:
    try:
        score = number_in(form.score.data, 0, place.maximum)
    except ValueError as problem:
        raise Invalid("score", str(problem)) from None
    if form.comment.data and not place.comment_cell:
        raise Invalid("score", "This test has no answer cell, so it cannot take a comment.")
    is_edited = "comment" in request.form and form.comment.data != present.comment
    mark = replace(present, comment=form.comment.data if is_edited else None)
    # A comment alone leaves the mark to the check or the rubric, whose edits then still reach it.
    unchanged = place.automatic if present.score is None else present.score
    if score == unchanged and place.cell not in standing.marks.outdated:
        return mark
    return replace(mark, score=score, ticks=None)


@pages.post("/mark/undo")
def undo_mark() -> Any:
    student, seen, (cell, score, comment, comment_cell, ticks) = unsealed()
    mark = Mark(tuple(cell), score, comment, comment_cell and tuple(comment_cell), ticks)
    with memory().saving:
        standing = g.records.standing(g.view.student(student))
        if is_as_left := digest_of_marks(standing) == seen:
            enter_mark(g.records, [standing], mark, By(g.view.marker.name, "Undone."))
    g.view.refresh([student])
    tell("That is undone." if is_as_left else CHANGED_SINCE)
    return redirect(page_of(student), 303)


@pages.post("/reply")
@shown_again_on(student_page)
def reply() -> Any:
    view, student, form = g.view, asked_student(), ReplyForm.posted()
    if not form.reply.data:
        raise Invalid("reply", "Write the reply that the student will see.")
    with memory().saving:
        asked = {a.request.id: a for a in appeals.appeals(view.course, view.assignment, [student])}
        if (appeal := asked.get(request.form.get("request", 0, int))) is None:
            raise Refused("There is no such request.", 404)
        earlier = appeal.reply
        if not earlier or earlier.why != form.reply.data:  # or it is a double click
            if earlier and earlier.id != request.form.get("replaces", type=int):
                problem = f"Just now, {earlier.who} replied. Send yours again to replace theirs."
                raise Invalid("reply", problem)
            appeals.reply(
                view.course, view.assignment, appeal, By(view.marker.name, form.reply.data)
            )
    tell("The reply is on the student's page.")
    return redirect(page_of(student), 303)
