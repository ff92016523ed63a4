"""The pages that students and instructors see after a launch."""

import hashlib
import io
import json
import re
from datetime import UTC, datetime
from functools import partial
from typing import Any

from flask import (
    Blueprint,
    Response,
    g,
    redirect,
    render_template,
    request,
    send_file,
    session,
    url_for,
)

from autograder.grading.counting import without_remarks
from autograder.records import appeals
from autograder.records.journal import By
from autograder.records.marks import MarkStore
from autograder.records.policy import Policy
from autograder.result import Result

from . import downloads
from .attempts import attempt_feedback, markable, markables, why_it_counts
from .desk.class_page import class_page
from .desk.room import Marker, Room
from .forms import Invalid, typed
from .lti.column import NO_COLUMN, can_be_read, is_canvas
from .seats import differing_mark
from .store import HELD_FOR_NOW, Refused, Row
from .web import FEEDBACK_POLICY

pages = Blueprint("classroom", __name__, url_prefix="/links/<int(max=1000000000):link>")
UPLOAD = "/uploads/<int(max=1000000000):id>"
IN_THIS_CLASS = "student IN (SELECT student FROM seat WHERE link = ?) AND assignment = ?"


@pages.url_defaults
def same_link(_: str, values: dict[str, Any]) -> None:
    if "link" not in values:
        values["link"] = g.link["id"]


@pages.before_request
def admit() -> None:
    """Every page here needs a launch of this very link. `g.student` is None for an instructor."""
    seats, link = dict(session.get("seats", [])), (request.view_args or {}).pop("link")
    if link not in seats:
        raise Refused("You are not signed in here. Open the assignment from your LMS again.")
    g.student, g.course = seats[link], g.service.course()
    g.link = g.service.state.row("SELECT * FROM link WHERE id = ?", link)
    g.assignment = g.link["assignment"] if g.link["assignment"] in g.course.assignments else None
    if g.assignment is None and (g.student or request.endpoint not in SETTING_UP):
        raise Refused("Your instructor has not chosen the assignment for this link yet.", 409)
    g.policy = Policy.of(g.course, g.assignment) if g.assignment else Policy()


SETTING_UP = ("classroom.overview", "classroom.choose")


def is_staff() -> bool:
    seats = dict(session.get("seats", []))
    return seats.get((request.view_args or {}).get("link"), "no seat") is None


def open_room() -> Room:
    """An instructor's view of the LMS course that this link stands in, and of no other."""
    if "link" not in g:
        admit()
    _instructors_only()
    place = [g.link[column] for column in ("issuer", "client_id", "deployment", "context")]
    students = g.service.state.rows(
        """SELECT DISTINCT student.id, name FROM student JOIN seat ON seat.student = student.id
        JOIN link ON link.id = seat.link
        WHERE (issuer, client_id, deployment, context) = (?, ?, ?, ?)""",
        *place,
    )
    seats = g.service.state.rows("SELECT * FROM seat WHERE link = ?", g.link["id"])
    return Room(
        g.service.office,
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
    reader.ask(link["id"])  # for the next visit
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


@pages.get("/")
def overview() -> str:
    if g.assignment is None:
        return render_template("choose.html", assignments=g.course.assignments)
    if g.student:
        return _student_page()
    g.room = open_room()
    return class_page()


@pages.get("/handout")
def handout() -> Response:
    content = downloads.as_zip(g.service.office.runs, g.assignment, _key())
    return send_file(io.BytesIO(content), "application/zip", True, f"{g.assignment}.zip")


@pages.get("/notebook")
def notebook() -> Any:
    content = downloads.as_notebook(g.service.office.runs, g.assignment, _key())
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
    limits = _attempts_allowed(), g.service.settings.uploads_per_minute
    id = g.service.state.add_upload(g.student, g.assignment, name, file.read(), *limits)
    g.service.queue.enqueue(id)
    return redirect(url_for(".feedback", id=id), 303)


@pages.get(UPLOAD)
def feedback(id: int) -> Any:
    upload = _own_upload(id)
    if upload["status"] == "waiting":
        return render_template("waiting.html", upload=upload, ahead=_ahead(id)), 202
    store = MarkStore(g.course, g.assignment, remember=True)
    result = Result.from_json(json.loads(upload["result"]))
    if not result.held and (regraded := store.tried(upload["student"]).get(result.attempt or 0)):
        result = without_remarks(regraded)
    page = attempt_feedback(
        g.course, result, store.standing(upload["student"]), url_for(".overview")
    )
    return page, FEEDBACK_POLICY


@pages.post("/requests")
def ask_for_regrade() -> Any:
    if not g.student:
        raise Refused("Only a student can ask for a regrade.")
    try:
        standing = MarkStore(g.course, g.assignment, remember=True).standing(g.student)
        cell = markable(standing, request.form.get("exercise"), "exercise").cell
        why = typed("why", "Say what you think was marked wrongly.")
        with g.service.office.runs.turns[g.student]:
            earlier = appeals.appeals(g.course, g.assignment, [g.student])
            if any(appeal.cell == cell and not appeal.reply for appeal in earlier):
                raise Invalid("exercise", "You have asked about this one. Wait for the reply.")
            appeals.ask(g.course, g.assignment, g.student, cell, By(g.student, why))
    except Invalid as invalid:
        g.invalid = invalid
        return _student_page(), 400
    return redirect(url_for(".overview", _anchor="requests"), 303)


@pages.get(f"{UPLOAD}/status")
def status(id: int) -> dict[str, Any]:
    waiting, ahead = _own_upload(id)["status"] == "waiting", _ahead(id)
    text = f"Waiting for its turn: {ahead} ahead of it." if ahead else "It is being graded now."
    return {"waiting": waiting, "ahead": ahead, "text": text}


@pages.post("/assignment")
def choose() -> Any:
    _instructors_only()
    if (name := request.form.get("assignment")) not in g.course.assignments:
        raise Refused("There is no such assignment.", 400)
    g.service.state.tie(g.link["id"], name)
    g.service.courier.note(name)
    return redirect(url_for(".overview"), 303)


@pages.post("/retry")
def retry() -> Any:
    _instructors_only()
    g.service.courier.note(g.assignment)
    g.service.courier.retry(g.link["id"])
    return redirect(url_for(".overview"), 303)


@pages.post("/decide")
def decide() -> Any:
    _instructors_only()
    version, _, student = request.form.get("seat", "").partition(" ")
    if not version.isdecimal() or (keep := request.form.get("keep")) not in ("ours", "theirs"):
        raise Refused("Choose which mark to keep.", 400)
    g.service.courier.decide(g.link["id"], student, int(version[:9]), keep == "ours")
    return redirect(url_for(".overview"), 303)


@pages.post("/read")
def read_again() -> Any:
    _instructors_only()
    g.service.reader.ask(g.link["id"], even_if_fresh=True)
    return redirect(url_for(".overview"), 303)


@pages.get("/reading")
def reading() -> dict[str, Any]:
    _instructors_only()
    waiting = g.link["id"] in g.service.reader.pending
    return {"waiting": waiting, "text": "Reading the LMS's marks and roster."}


@pages.post(f"{UPLOAD}/regrade")
def regrade(id: int) -> Any:
    _instructors_only()
    if _own_upload(id)["status"] == "held":
        g.service.state.rows("UPDATE upload SET status = 'waiting' WHERE id = ?", id)
        g.service.queue.enqueue(id)
    return redirect(url_for(".feedback", id=id), 303)


def _instructors_only() -> None:
    if g.student:
        raise Refused("Only an instructor can do that.")


def _own_upload(id: int) -> Row:
    sql = f"SELECT * FROM upload WHERE id = ? AND {IN_THIS_CLASS}"
    upload = g.service.state.row(sql, id, g.link["id"], g.assignment)
    if upload is None or g.student not in (None, upload["student"]):
        raise Refused("There is no such upload.", 404)
    return upload


def _ahead(id: int) -> int:
    return g.service.state.row(
        "SELECT count(*) FROM upload WHERE status = 'waiting' AND id < ?", id
    )[0]


def _attempts_allowed() -> int | None:
    most = g.policy.max_attempts
    return most and most + len(g.policy.given_back.get(g.student, ()))


def _student_page() -> str:
    store = MarkStore(g.course, g.assignment, remember=True)
    uploads = [dict(upload) for upload in g.service.state.uploads(g.student, g.assignment)]
    standing, tried = store.standing(g.student), store.tried(g.student)
    for upload in uploads:
        if (result := tried.get(upload["attempt"])) and not result.held:
            upload["score"] = result.score  # with any regrade
    used, most = sum(upload["status"] != "held" for upload in uploads), _attempts_allowed()
    seat = "SELECT * FROM seat WHERE link = ? AND student = ?"
    return render_template(
        "student.html",
        is_one_file=downloads.is_one_file(g.service.office.runs, g.course, g.assignment),
        uploads=uploads,
        left=None if most is None else max(most - used, 0),
        standing=standing,
        markables=markables(standing),
        why=standing and why_it_counts(g.course, standing),
        seat=g.service.state.row(seat, g.link["id"], g.student),
        appeals=appeals.appeals(g.course, g.assignment, [g.student]),
        deadline=g.policy.deadline_for(g.student),
        now=datetime.now(UTC),
    )


def _held_uploads() -> list[Row]:
    return g.service.state.rows(
        f"""SELECT upload.id, reason, student FROM upload WHERE {IN_THIS_CLASS} AND status = 'held'
        AND ({HELD_FOR_NOW}
            OR upload.id IN (SELECT max(id) FROM upload GROUP BY student, assignment))
        ORDER BY student, upload.id""",
        *(g.link["id"], g.assignment),
    )
