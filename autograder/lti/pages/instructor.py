"""Behind an LMS, an instructor also chooses a link's assignment and sees the LMS's own marks."""

import hashlib
from functools import partial
from typing import Any

from flask import g, redirect, request, session, url_for

from autograder.desk.staff_view import Marker, StaffView
from autograder.errors import Refused
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.lti.protocol.column import NO_COLUMN, can_be_read, is_canvas

from .link import UPLOAD, admit, instructors_only, own_upload, pages


def open_view() -> StaffView:
    """Give an instructor a view of the LMS course that this link stands in, and of no other."""
    if "link" not in g:
        admit()
    instructors_only()
    students = g.service.state.students.in_course(g.link.course)
    marks = g.service.state.marks.at_link(g.link.id)
    return StaffView(
        g.service.background,
        g.records,
        marker=Marker(repr(session["who"]), session.get("name", "an instructor")),
        address={"link": g.link.id},
        group=hashlib.sha256(repr(list(g.link.course)).encode()).hexdigest()[:8],
        enrolled={student.id: student.name for student in students},
        lms_marks={mark.student: mark for mark in marks},
        held_uploads=_held_uploads,
        about_the_lms=partial(_about_the_lms, marks),
    )


def _about_the_lms(marks: list[LmsMark]) -> dict[str, Any]:
    reader, link = g.service.reader, g.link
    is_reading = link.id in reader.pending
    reader.ask(link.id)  # It reads in the background, so the next visit shows the result.
    differing = [mark for mark in marks if mark.differing]
    scored = [mark for mark in differing if mark.score is not None]
    lacks_column = is_canvas(link) and "lineitem" not in link.endpoint
    return {
        "open": [mark for mark in scored if mark.delivery != "left"],
        "left": [mark for mark in scored if mark.delivery == "left"],
        "only_there": [mark for mark in differing if mark.score is None],
        "no_column": NO_COLUMN if lacks_column else None,
        "can_be_read": can_be_read(link),
        "is_reading": is_reading and (can_be_read(link) or link.roster),
        "reading": reader.last.get(link.id),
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


@pages.post("/read")
def read_again() -> Any:
    instructors_only()
    g.service.reader.ask(g.link.id, even_if_fresh=True)
    return redirect(url_for(".overview"), 303)


@pages.get("/reading")
def reading() -> dict[str, Any]:
    instructors_only()
    waiting = g.link.id in g.service.reader.pending
    return {"waiting": waiting, "text": "Reading the LMS's marks and roster."}


@pages.post(f"{UPLOAD}/regrade")
def regrade(id: int) -> Any:
    instructors_only()
    g.service.uploads.retry(own_upload(id))
    return redirect(url_for(".feedback", id=id), 303)
