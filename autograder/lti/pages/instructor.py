"""Behind an LMS, an instructor also chooses a link's assignment and sees the LMS's own marks."""

from functools import partial
from typing import Any

from flask import g, redirect, request, session, url_for

from autograder.desk.staff_view import StaffView
from autograder.desk.term import Marker, Term
from autograder.errors import Refused
from autograder.lms_state.links import Link
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.lti.mark_reader import Reading
from autograder.lti.protocol.column import NO_COLUMN, can_be_read, is_canvas, unseen_at
from autograder.records.policy import policy_of
from autograder.rules.totals import excused_in

from .link import UPLOAD, admit, instructors_only, own_upload, pages


def open_term() -> Term:
    """Give an instructor the LMS course that this link stands in, and no other."""
    if "link" not in g:
        admit()
    instructors_only()
    return term_of_the_link()


def term_of_the_link() -> Term:
    in_use, state = g.course.assignments_in_use, g.service.state
    links = [link for link in state.links.all() if link.course == g.link.course]
    link_to = {link.assignment: link for link in (*links, g.link) if link.assignment in in_use}
    return Term(
        g.service.background,
        g.course,
        Marker(repr(session["who"]), session.get("name", "an instructor")),
        title=g.link.course_title or "Your course",
        assignments={name: {"link": link.id} for name, link in link_to.items()},
        address={"link": g.link.id},
        group=g.link.course.tag,
        enrolled={each.id: each.name for each in state.students.in_course(g.link.course)},
        waiting_in_the_lms=lambda name: _waiting_at(link_to[name], name),
    )


def _waiting_at(link: Link, assignment: str) -> list[tuple[str, str]]:
    marks, waiting = g.service.state.marks.at_link(link.id), []
    unseen = unseen_at(link) if link.endpoint else None
    if unseen and unseen not in link.may_overwrite:
        waiting.append(("Marks wait until you say what they may replace in the LMS.", "Answer"))
    elif count := sum(bool(mark.awaits_instructor and not mark.differing) for mark in marks):
        waiting.append((f"Marks that wait for you before they are sent: {count}.", "Decide"))
    if count := sum(map(_is_disputed, marks)):
        waiting.append((f"Marks that differ in the LMS: {count}.", "Choose which counts"))
    if count := len(_to_excuse_there(marks, assignment)):
        words = f"Excused students who still have a mark in the LMS: {count}."
        waiting.append((words, "See who"))
    if count := sum(bool(mark.problem) and mark.delivery in ("due", "refused") for mark in marks):
        waiting.append((f"Marks that the LMS has not taken: {count}.", "See why"))
    if held := g.service.state.uploads.held_at_link(link):
        waiting.append((f"Uploads that could not be marked: {len(held)}.", "See why"))
    return waiting


def _is_disputed(mark: LmsMark) -> bool:
    return bool(mark.differing) and mark.score is not None and mark.delivery != "left"


def _to_excuse_there(marks: list[LmsMark], assignment: str) -> list[LmsMark]:
    """Return the marks that still count in the LMS, though their students are excused here."""
    only_there = [mark for mark in marks if mark.delivery == "none" and mark.is_in_the_lms]
    excused = excused_in(policy_of(g.course, assignment)) if only_there else []
    return [mark for mark in only_there if mark.student in excused]


def open_view() -> StaffView:
    term = open_term()
    # The reader is asked first, so that the marks are at least as new as the reading that is shown.
    is_reading, last = g.service.reader.is_reading(g.link.id), g.service.reader.last.get(g.link.id)
    marks = g.service.state.marks.at_link(g.link.id)
    return StaffView(
        term,
        g.records,
        lms_marks={mark.student: mark for mark in marks},
        held_uploads=_held_uploads,
        about_the_lms=partial(_about_the_lms, marks, is_reading, last),
    )


def _about_the_lms(marks: list[LmsMark], is_reading: bool, last: Reading | None) -> dict[str, Any]:
    link = g.link
    excused = excused_in(g.policy)
    differing = [mark for mark in marks if mark.differing and mark.student not in excused]
    lacks_column = is_canvas(link) and "lineitem" not in link.endpoint
    return {
        "open": list(filter(_is_disputed, marks)),
        "held_back": [mark for mark in marks if mark.awaits_instructor and not mark.differing],
        "to_excuse": _to_excuse_there(marks, g.assignment),
        "left": [mark for mark in marks if mark.delivery == "left" and mark.score is not None],
        "only_there": [mark for mark in differing if mark.score is None],
        "no_column": NO_COLUMN if lacks_column else None,
        "can_be_read": can_be_read(link),
        "unseen": unseen_at(link) if link.endpoint else None,
        "is_reading": is_reading and (can_be_read(link) or link.roster),
        "reading": last,
    }


def _enrolled() -> list[str]:
    return [student.id for student in g.service.state.students.at_link(g.link.id)]


def _held_uploads() -> list[Upload]:
    return sorted(g.service.state.uploads.held_at_link(g.link), key=lambda upload: upload.student)


@pages.post("/assignment")
def choose() -> Any:
    instructors_only()
    if (name := request.form.get("assignment")) not in g.course.assignments:
        raise Refused("There is no such assignment.", 400)
    g.service.state.links.tie(g.link.id, name)
    g.service.background.refresh(name, _enrolled())
    return redirect(url_for(".overview"), 303)


@pages.post("/retry")
def retry() -> Any:
    instructors_only()
    g.service.background.refresh(g.assignment, _enrolled())
    g.service.sender.retry(g.link.id)
    return redirect(url_for(".overview"), 303)


@pages.post("/decide")
def decide() -> Any:
    instructors_only()
    version, _, student = request.form.get("mark", "").partition(" ")
    if not version.isdecimal() or (keep := request.form.get("keep")) not in ("ours", "theirs"):
        raise Refused("Choose which mark to keep.", 400)
    g.service.sender.decide(g.link.id, student, int(version[:9]), keep == "ours")
    return redirect(url_for(".overview"), 303)


@pages.post("/overwrite")
def overwrite() -> Any:
    instructors_only()
    unseen, may = unseen_at(g.link), request.form.get("may")
    if unseen is None or request.form.get("unseen") != unseen or may not in ("yes", "no"):
        raise Refused("That question no longer stands. Open the assignment again.", 400)
    g.service.state.links.answer(g.link.course, unseen, may == "yes")
    return redirect(url_for(".overview"), 303)


@pages.post("/read")
def read_again() -> Any:
    instructors_only()
    g.service.reader.ask(g.link.id, even_if_fresh=True)
    return redirect(url_for(".overview"), 303)


@pages.get("/reading")
def reading() -> dict[str, Any]:
    instructors_only()
    waiting = g.service.reader.is_reading(g.link.id)
    return {"waiting": waiting, "text": "Reading the LMS's marks and roster."}


@pages.post(f"{UPLOAD}/regrade")
def regrade(id: int) -> Any:
    instructors_only()
    g.service.uploads.retry(own_upload(id))
    return redirect(url_for(".feedback", id=id), 303)
