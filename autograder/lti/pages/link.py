"""The pages under one LMS link share this blueprint, which checks who may see them."""

from typing import Any

from flask import Blueprint, g, request, session

from autograder.course.titles import title_of
from autograder.errors import Refused
from autograder.lms_state.uploads import Upload
from autograder.lti.protocol.column import site_name
from autograder.records.facts import Records
from autograder.rules.policy import Policy

pages = Blueprint("classroom", __name__, url_prefix="/links/<int(max=1000000000):link>")
UPLOAD = "/uploads/<int(max=1000000000):id>"
SETTING_UP = ("classroom.overview", "classroom.choose")  # these work before there is an assignment
AGAIN = "Open the assignment from your course site again."
MOST_LINKS = 15  # The session is a cookie, so it can hold only so many launched links.
LAUNCHED = "seats"  # Changing this key of the cookie would sign everyone out.


def sign_in(link: int, student: str | None) -> None:
    """Let this browser see the link's pages, as that student or, with None, as an instructor."""
    others = [[other, who] for other, who in _launched().items() if other != link]
    session[LAUNCHED] = [*others, [link, student]][-MOST_LINKS:]


def _launched() -> dict[int, str | None]:
    """Map each link that this browser has launched to a student's id, or to None for staff."""
    return dict(session.get(LAUNCHED, []))


def has_launched(link: int) -> bool:
    return link in _launched()


def _admitted() -> dict[int, str | None]:
    """Add the other links of each LMS course in which the visitor is staff, for its term."""
    launched = _launched()
    if None not in launched.values():
        return launched
    links = g.service.state.links.all()
    taught = {link.course for link in links if launched.get(link.id, "") is None}
    return {link.id: None for link in links if link.course in taught} | launched


@pages.url_defaults
def same_link(_: str, values: dict[str, Any]) -> None:
    if "link" not in values:
        values["link"] = g.link.id


@pages.before_request
def admit() -> None:
    """Admit a visitor who has launched this link from the LMS. `g.student` is None for staff."""
    launched, link = _admitted(), (request.view_args or {}).pop("link")
    if link not in launched:
        raise Refused(f"You are not signed in here. {AGAIN}")
    g.student, g.course = launched[link], g.service.course()
    g.link = g.service.state.links.get(link)
    g.assignment = g.link.assignment if g.link.assignment in g.course.assignments_in_use else None
    if g.assignment is None and (g.student or request.endpoint not in SETTING_UP):
        raise Refused("Your instructor has not chosen the assignment for this link yet.", 409)
    g.records = Records(g.course, g.assignment) if g.assignment else None
    g.policy = g.records.policy if g.records else Policy()
    g.assignment_title = title_of(g.course, g.assignment) if g.assignment else None
    g.site = site_name(g.link)


def is_staff() -> bool:
    launched, link = _admitted(), (request.view_args or {}).get("link")
    return link in launched and launched[link] is None


def instructors_only() -> None:
    if g.student:
        raise Refused("Only an instructor can do that.")


def own_upload(id: int) -> Upload:
    """Return the upload, or refuse a visitor who may not see it.

    A student may see their own uploads, and an instructor those of the whole class.
    """
    upload = g.service.state.uploads.get_at_link(id, g.link)
    if upload is None or g.student not in (None, upload.student):
        raise Refused("There is no such upload.", 404)
    return upload
