"""The blueprint of the pages under one LMS link, and the checks of who may see them."""

from typing import Any

from flask import Blueprint, g, request, session

from autograder.errors import Refused
from autograder.lms_state.database import Row
from autograder.records.policy import Policy

pages = Blueprint("classroom", __name__, url_prefix="/links/<int(max=1000000000):link>")
UPLOAD = "/uploads/<int(max=1000000000):id>"
IN_THIS_CLASS = "student IN (SELECT student FROM seat WHERE link = ?) AND assignment = ?"
SETTING_UP = ("classroom.overview", "classroom.choose")  # these work before there is an assignment


@pages.url_defaults
def same_link(_: str, values: dict[str, Any]) -> None:
    if "link" not in values:
        values["link"] = g.link["id"]


@pages.before_request
def admit() -> None:
    """The visitor must have launched this link from the LMS. `g.student` is None for staff."""
    seats, link = dict(session.get("seats", [])), (request.view_args or {}).pop("link")
    if link not in seats:
        raise Refused("You are not signed in here. Open the assignment from your LMS again.")
    g.student, g.course = seats[link], g.service.course()
    g.link = g.service.state.row("SELECT * FROM link WHERE id = ?", link)
    g.assignment = g.link["assignment"] if g.link["assignment"] in g.course.assignments else None
    if g.assignment is None and (g.student or request.endpoint not in SETTING_UP):
        raise Refused("Your instructor has not chosen the assignment for this link yet.", 409)
    g.policy = Policy.of(g.course, g.assignment) if g.assignment else Policy()


def is_staff() -> bool:
    """The session maps each launched link to a student's id, or to None for an instructor."""
    seats, link = dict(session.get("seats", [])), (request.view_args or {}).get("link")
    return link in seats and seats[link] is None


def instructors_only() -> None:
    if g.student:
        raise Refused("Only an instructor can do that.")


def own_upload(id: int) -> Row:
    """A student may see their own uploads, and an instructor those of the whole class."""
    sql = f"SELECT * FROM upload WHERE id = ? AND {IN_THIS_CLASS}"
    upload = g.service.state.row(sql, id, g.link["id"], g.assignment)
    if upload is None or g.student not in (None, upload["student"]):
        raise Refused("There is no such upload.", 404)
    return upload
