"""The pages that students and instructors see after a launch."""

import io
import json
import re
from datetime import UTC, datetime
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

from autograder.intake.times import parse_zone
from autograder.records.marks import MarkStore
from autograder.records.policy import Policy
from autograder.records.totals import Standing
from autograder.reports.feedback import feedback_page
from autograder.result import Result

from . import downloads
from .store import HELD_FOR_NOW, Refused, Row

pages = Blueprint("classroom", __name__, url_prefix="/links/<int(max=1000000000):link>")
FEEDBACK_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; "
    "form-action 'none'"
)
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


@pages.app_template_filter()
def moment(time: datetime | float) -> datetime:
    time = time if isinstance(time, datetime) else datetime.fromtimestamp(time, UTC)
    return time.astimezone(parse_zone(g.policy.timezone or "UTC"))


@pages.get("/")
def overview() -> str:
    if g.assignment is None:
        return render_template("choose.html", assignments=g.course.assignments)
    return _student_page() if g.student else _class_page()


@pages.get("/handout")
def handout() -> Response:
    content = downloads.as_zip(g.service.queue, g.assignment, _key())
    return send_file(io.BytesIO(content), "application/zip", True, f"{g.assignment}.zip")


@pages.get("/notebook")
def notebook() -> Any:
    content = downloads.as_notebook(g.service.queue, g.assignment, _key())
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
    limits = g.policy.max_attempts, g.service.settings.uploads_per_minute
    id = g.service.state.add_upload(g.student, g.assignment, name, file.read(), *limits)
    g.service.queue.enqueue(id)
    return redirect(url_for(".feedback", id=id), 303)


@pages.get(UPLOAD)
def feedback(id: int) -> Any:
    upload = _own_upload(id)
    if upload["status"] == "waiting":
        return render_template("waiting.html", upload=upload, ahead=_ahead(id)), 202
    standing = Standing(Result.from_json(json.loads(upload["result"])), policy=g.policy)
    counted = _standing(upload["student"])
    if counted and counted.result.submitted_at == standing.result.submitted_at:
        standing = counted  # with any regrade, and the marker's marks and comments
    page = feedback_page(standing, back=url_for(".overview"))
    return page, {"Content-Security-Policy": FEEDBACK_POLICY}


@pages.get(f"{UPLOAD}/status")
def status(id: int) -> dict[str, Any]:
    return {"waiting": _own_upload(id)["status"] == "waiting", "ahead": _ahead(id)}


@pages.post("/assignment")
def choose() -> Any:
    _instructors_only()
    if (name := request.form.get("assignment")) not in g.course.assignments:
        raise Refused("There is no such assignment.", 400)
    g.service.state.rows("UPDATE link SET assignment = ? WHERE id = ?", name, g.link["id"])
    return redirect(url_for(".overview"), 303)


@pages.post("/retry")
def retry() -> Any:
    _instructors_only()
    g.service.courier.note(g.assignment)
    g.service.courier.retry(g.link["id"])
    return redirect(url_for(".overview"), 303)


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


def _standing(student: str) -> Standing | None:
    return MarkStore(g.course, g.assignment).standing(student)


def _student_page() -> str:
    uploads = [dict(upload) for upload in g.service.state.uploads(g.student, g.assignment)]
    standing = _standing(g.student)
    if standing and not standing.result.held:
        for upload in uploads:
            time = datetime.fromtimestamp(upload["time"], UTC).isoformat()
            if time == standing.result.submitted_at:
                upload["score"] = standing.result.score  # with any regrade
    used = sum(upload["status"] != "held" for upload in uploads)
    most = g.policy.max_attempts
    return render_template(
        "student.html",
        is_one_file=downloads.is_one_file(g.service.queue, g.course, g.assignment),
        uploads=uploads,
        left=None if most is None else max(most - used, 0),
        standing=standing,
        deadline=g.policy.deadline_for(g.student),
        now=datetime.now(UTC),
    )


def _class_page() -> str:
    state = g.service.state
    seats = state.rows(
        """SELECT seat.*, student.name FROM seat JOIN student ON student.id = seat.student
        WHERE link = ? ORDER BY student.name COLLATE NOCASE""",
        g.link["id"],
    )
    latest = state.rows(
        f"""SELECT max(id) AS id, student FROM upload
        WHERE {IN_THIS_CLASS} GROUP BY student""",
        *(g.link["id"], g.assignment),
    )
    ours = {seat["student"] for seat in seats}
    found = {s.result.student: s for s in MarkStore(g.course, g.assignment).standings(ours)}
    uploads = {upload["student"]: upload for upload in latest}
    held = state.rows(
        f"""SELECT upload.id, reason, student, student.name FROM upload
        JOIN student ON student.id = upload.student WHERE {IN_THIS_CLASS} AND status = 'held'
        AND ({HELD_FOR_NOW}
            OR upload.id IN (SELECT max(id) FROM upload GROUP BY student, assignment))
        ORDER BY student.name COLLATE NOCASE, upload.id""",
        *(g.link["id"], g.assignment),
    )
    return render_template("class.html", seats=seats, standings=found, uploads=uploads, held=held)
