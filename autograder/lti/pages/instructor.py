"""What an LMS adds to the instructor's desk: choosing the assignment, and the LMS's own marks."""

import hashlib
import json
from functools import partial
from typing import Any

from flask import g, redirect, request, session, url_for

from autograder.desk.staff_view import Marker, StaffView
from autograder.errors import Refused
from autograder.lms_state.database import HELD_FOR_NOW, Row
from autograder.lms_state.lms_marks import differing_mark
from autograder.lti.protocol.column import NO_COLUMN, can_be_read, is_canvas

from .link import IN_THIS_CLASS, UPLOAD, admit, instructors_only, own_upload, pages


def open_view() -> StaffView:
    """An instructor's view of the LMS course that this link stands in, and of no other."""
    if "link" not in g:
        admit()
    instructors_only()
    place = [g.link[column] for column in ("issuer", "client_id", "deployment", "context")]
    students = g.service.state.rows(
        """SELECT DISTINCT student.id, name FROM student JOIN seat ON seat.student = student.id
        JOIN link ON link.id = seat.link
        WHERE (issuer, client_id, deployment, context) = (?, ?, ?, ?)""",
        *place,
    )
    seats = g.service.state.rows("SELECT * FROM seat WHERE link = ?", g.link["id"])
    return StaffView(
        g.service.background,
        g.course,
        g.assignment,
        marker=Marker(repr(session["who"]), session.get("name", "an instructor")),
        address={"link": g.link["id"]},
        group=hashlib.sha256(repr(place).encode()).hexdigest()[:8],
        enrolled=dict(students),
        seats={seat["student"]: seat for seat in seats},
        held_uploads=_held_uploads,
        about_the_lms=partial(_about_the_lms, seats),
    )


def _about_the_lms(seats: list[Row]) -> dict[str, Any]:
    reader, link = g.service.reader, g.link
    is_reading = link["id"] in reader.pending
    reader.ask(link["id"])  # it reads in the background, so the next visit shows the result
    differing = [(seat, held) for seat in seats if (held := differing_mark(seat))]
    marked = [(seat, held) for seat, held in differing if seat["score"] is not None]
    has_column = "lineitem" in json.loads(link["endpoint"] or "{}")
    return {
        "open": [pair for pair in marked if pair[0]["delivery"] != "left"],
        "left": [pair for pair in marked if pair[0]["delivery"] == "left"],
        "only_there": [(seat, held) for seat, held in differing if seat["score"] is None],
        "no_column": is_canvas(link) and not has_column and NO_COLUMN,
        "can_be_read": can_be_read(link),
        "is_reading": is_reading and (can_be_read(link) or link["roster"]),
        "reading": reader.last.get(link["id"]),
    }


def _held_uploads() -> list[Row]:
    return g.service.state.rows(
        f"""SELECT upload.id, reason, student FROM upload WHERE {IN_THIS_CLASS} AND status = 'held'
        AND ({HELD_FOR_NOW}
            OR upload.id IN (SELECT max(id) FROM upload GROUP BY student, assignment))
        ORDER BY student, upload.id""",
        g.link["id"],
        g.assignment,
    )


@pages.post("/assignment")
def choose() -> Any:
    instructors_only()
    if (name := request.form.get("assignment")) not in g.course.assignments:
        raise Refused("There is no such assignment.", 400)
    g.service.state.tie(g.link["id"], name)
    g.service.sender.note(name)
    return redirect(url_for(".overview"), 303)


@pages.post("/retry")
def retry() -> Any:
    instructors_only()
    g.service.sender.note(g.assignment)
    g.service.sender.retry(g.link["id"])
    return redirect(url_for(".overview"), 303)


@pages.post("/decide")
def decide() -> Any:
    instructors_only()
    version, _, student = request.form.get("seat", "").partition(" ")
    if not version.isdecimal() or (keep := request.form.get("keep")) not in ("ours", "theirs"):
        raise Refused("Choose which mark to keep.", 400)
    g.service.sender.decide(g.link["id"], student, int(version[:9]), keep == "ours")
    return redirect(url_for(".overview"), 303)


@pages.post("/read")
def read_again() -> Any:
    instructors_only()
    g.service.reader.ask(g.link["id"], even_if_fresh=True)
    return redirect(url_for(".overview"), 303)


@pages.get("/reading")
def reading() -> dict[str, Any]:
    instructors_only()
    waiting = g.link["id"] in g.service.reader.pending
    return {"waiting": waiting, "text": "Reading the LMS's marks and roster."}


@pages.post(f"{UPLOAD}/regrade")
def regrade(id: int) -> Any:
    instructors_only()
    if own_upload(id)["status"] == "held":
        g.service.queue.retry(id)
    return redirect(url_for(".feedback", id=id), 303)
