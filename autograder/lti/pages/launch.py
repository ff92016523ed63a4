"""These are the routes that the LMS itself calls, and those that need no launch."""

from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.registration import Registration

from autograder.errors import Refused
from autograder.lms_state.links import Link, LmsCourse
from autograder.lti.protocol.claims import attempts_in, details_of, due_in, role_of, usable_email
from autograder.lti.protocol.tool import AGS, CLAIM, ROSTER_CLAIM
from autograder.records.roster import safe_name

from . import picker
from .link import AGAIN, sign_in

lti = Blueprint("lti", __name__)


@lti.get("/")
def home() -> str:
    return render_template("notice.html", message="Open the assignment from your course site.")


@lti.get("/health")
def health() -> tuple[dict[str, Any], int]:
    """Report to a monitor. Anyone may ask, so the answer names no one."""
    found = g.service.health()
    return found, 200 if found["status"] == "ok" else 503


@lti.get("/jwks")
def jwks() -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(g.service.keys.public)]}


@lti.route("/login", methods=["GET", "POST"])
def login() -> Any:
    given = {name: value for name, value in request.values.items() if name != "probed"}
    if request.headers.get("Sec-Fetch-Dest") == "iframe" and "probe" not in session:
        # A frame may be denied cookies. Set one, and see whether it comes back.
        if "probed" in request.args:
            return render_template("new_window.html", fields=given)
        session["probe"] = True
        return redirect(f"{url_for('.login')}?{urlencode(given | {'probed': 1})}")
    try:
        return g.service.tool.login()
    except OIDCException as error:
        advice = "This course site may not be registered here. Tell your instructor."
        raise Refused(f"The login was refused: {error}. {advice}", 400) from None


@lti.post("/launch")
def launch() -> Any:
    try:
        claims = g.service.tool.launch()
    except LtiException as error:
        advice = "If it happens again, allow cookies, or have it open in a new window."
        raise Refused(
            f"The launch was refused: {str(error)[:200]}. {AGAIN} {advice}", 401
        ) from None
    if claims[f"{CLAIM}message_type"] == "LtiDeepLinkingRequest":
        return picker.offer_assignments(claims)
    if not (role := role_of(claims[f"{CLAIM}roles"])):
        raise Refused("Only this course's students and instructors can open it.")
    who = [claims["iss"], claims["aud"], str(claims["sub"])]
    if session.get("who") != who:
        session.clear()  # someone else may have used this browser
        session.update(who=who, probe=True)
    session["email"] = usable_email(claims.get("email"))
    session["name"] = safe_name(str(claims.get("name") or ""))[:100] or f"LMS user {who[2]:.60}"
    if claims[f"{CLAIM}message_type"] != "LtiResourceLinkRequest":
        raise Refused("This tool does not handle that kind of launch.", 400)
    return _enter(claims, role)


def _enter(claims: dict[str, Any], role: str) -> Any:
    link = _enter_link(claims)
    named = _assignment_named_in(claims)
    assignment = link.assignment
    # A choice on the class page holds until the LMS names another assignment than it did before.
    is_new = (role == "instructor" and named != link.named) or not link.assignment
    if role == "instructor" or is_new:  # Students may have marks from another link.
        added = g.service.state.students.enrol_whole_course(link)
        if added and assignment in g.service.course().assignments_in_use:
            g.service.background.refresh(assignment, added)
    if is_new and named in g.service.course().assignments:
        g.service.state.links.tie(link.id, named, named_by_lms=True)
        assignment = named
        enrolled = g.service.state.students.at_link(link.id)
        g.service.background.refresh(named, [student.id for student in enrolled])
    if role == "student":
        student = _enrol(link, claims)
        if assignment in g.service.course().assignments_in_use:
            # They may have handed in at another link, or have a new due date.
            g.service.background.refresh(assignment, [student])
        g.service.reader.ask_for_column(link.id)  # to tell later whether the class's date moves
        sign_in(link.id, student)
    else:
        g.service.reader.ask(link.id, even_if_fresh=True)
        sign_in(link.id, None)
    return redirect(url_for("classroom.overview", link=link.id), 303)


def _enter_link(claims: dict[str, Any]) -> Link:
    resource, context = claims[f"{CLAIM}resource_link"], claims.get(f"{CLAIM}context", {})
    course = LmsCourse(
        issuer=str(claims["iss"]),
        client_id=str(claims["aud"]),
        deployment=str(claims[f"{CLAIM}deployment_id"]),
        context=str(context.get("id") or f"link {resource['id']}"),
    )
    return g.service.state.links.enter(
        course,
        str(resource["id"]),
        str(resource.get("title") or "Notebook"),
        endpoint=claims.get(f"{AGS}claim/endpoint") or None,
        family=claims.get(f"{CLAIM}tool_platform", {}).get("product_family_code"),
        course_title=context.get("title") or context.get("label"),
        roster=claims.get(ROSTER_CLAIM, {}).get("context_memberships_url"),
        most_attempts=attempts_in(claims.get(f"{CLAIM}custom", {})),
    )


def _assignment_named_in(claims: dict[str, Any]) -> str | None:
    """Return the assignment that the launch names, if any.

    An LMS names the assignment in a custom parameter, or else in the link's address.
    """
    if named := claims.get(f"{CLAIM}custom", {}).get("assignment"):
        return named
    query = parse_qs(urlsplit(claims.get(f"{CLAIM}target_link_uri", "")).query)
    return query["assignment"][0] if "assignment" in query else None


def _enrol(link: Link, claims: dict[str, Any]) -> str:
    state = g.service.state
    student = state.students.enrol(link, str(claims["sub"]), **details_of(claims))
    state.marks.set_due_date(link.id, student, due_in(claims.get(f"{CLAIM}custom", {})))
    return student
