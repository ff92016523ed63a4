"""The Flask app: its safeguards, and the routes that the LMS itself calls."""

import json
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlencode, urlsplit

from flask import (
    Blueprint,
    Flask,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.exception import LtiException, OIDCException
from pylti1p3.lineitem import LineItem
from pylti1p3.registration import Registration

from autograder.limits import MEGABYTE
from autograder.records.policy import Policy
from autograder.records.roster import safe_name

from . import pages as classroom
from .desk.routes import desk
from .downloads import usable_email
from .lti.protocol import AGS, CLAIM, DEEP_LINKING, role_of
from .store import Refused
from .web import app_with_pages, guard

if TYPE_CHECKING:
    from .server import Service

lti = Blueprint("lti", __name__)
MOST_LINKS = 15  # open at once in one browser; the session is a cookie
AGAIN = "Open the assignment from your LMS again."


def make_app(service: "Service") -> Flask:
    settings = service.settings
    app = app_with_pages()
    app.config.update(
        MAX_CONTENT_LENGTH=int(settings.upload_mb * MEGABYTE) + 4096,
        SESSION_COOKIE_NAME="autograder",
        SESSION_COOKIE_SECURE=settings.secure,
        SESSION_COOKIE_PARTITIONED=settings.secure,
        SESSION_COOKIE_SAMESITE="None" if settings.secure else "Lax",
    )

    @app.before_request
    def lend_service() -> None:
        g.service, g.open_room = service, classroom.open_room

    csrf = guard(app, service.keys.cookie_secret, settings.too_large, AGAIN, classroom.is_staff)
    for from_the_lms in (login, launch):
        csrf.exempt(from_the_lms)
    app.register_blueprint(lti)
    app.register_blueprint(classroom.pages)
    app.register_blueprint(desk, url_prefix=classroom.pages.url_prefix)
    return app


@lti.get("/")
def home() -> str:
    return render_template(
        "notice.html", message="Open the assignment from your course in the LMS."
    )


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
        raise Refused(f"The login was refused: {error}. Is this LMS registered?", 400) from None


@lti.post("/launch")
def launch() -> Any:
    try:
        claims = g.service.tool.launch()
    except LtiException as error:
        advice = "If it happens again, allow cookies, or have it open in a new window."
        raise Refused(
            f"The launch was refused: {str(error)[:200]}. {AGAIN} {advice}", 401
        ) from None
    if not (role := role_of(claims[f"{CLAIM}roles"])):
        raise Refused("Only this course's students and instructors can open it.")
    who = [claims["iss"], claims["aud"], str(claims["sub"])]
    if session.get("who") != who:
        session.clear()  # someone else may have used this browser
        session.update(who=who, probe=True)
    session["email"] = usable_email(claims.get("email"))
    session["name"] = safe_name(str(claims.get("name") or ""))[:100] or f"LMS user {who[2]:.60}"
    if claims[f"{CLAIM}message_type"] == "LtiDeepLinkingRequest":
        return _offer_assignments(claims, role)
    if claims[f"{CLAIM}message_type"] != "LtiResourceLinkRequest":
        raise Refused("This tool does not handle that kind of launch.", 400)
    return _enter(claims, role)


def _enter(claims: dict[str, Any], role: str) -> Any:
    state, resource = g.service.state, claims[f"{CLAIM}resource_link"]
    context = claims.get(f"{CLAIM}context", {}).get("id") or f"link {resource['id']}"
    place = (claims["iss"], claims["aud"], claims[f"{CLAIM}deployment_id"], context, resource["id"])
    endpoint = claims.get(f"{AGS}claim/endpoint")
    title = str(resource.get("title") or "Notebook")
    link = state.enter_link(tuple(map(str, place)), title, endpoint and json.dumps(endpoint))
    target = parse_qs(urlsplit(claims.get(f"{CLAIM}target_link_uri", "")).query)
    named = (
        claims.get(f"{CLAIM}custom", {}).get("assignment") or target.get("assignment", [None])[0]
    )
    # A choice on the class page holds until the LMS names another assignment than it did before.
    is_new = (role == "instructor" and named != link["named"]) or not link["assignment"]
    if is_new and named in g.service.course().assignments:
        state.tie(link["id"], named)
        state.rows("UPDATE link SET named = ? WHERE id = ?", named, link["id"])
    student = None
    if role == "student":
        student = state.take_seat(
            link, str(claims["sub"]), safe_name(str(claims.get("name") or ""))[:100]
        )
        if link["assignment"] in g.service.course().assignments:
            g.service.courier.note(link["assignment"], student)  # work handed in at another link
    others = [seat for seat in session.get("seats", []) if seat[0] != link["id"]]
    session["seats"] = [*others[1 - MOST_LINKS :], [link["id"], student]]
    return redirect(url_for("classroom.overview", link=link["id"]), 303)


def _offer_assignments(claims: dict[str, Any], role: str) -> str:
    if role != "instructor":
        raise Refused("Only an instructor can add an assignment.")
    service, settings = g.service, claims[f"{DEEP_LINKING}deep_linking_settings"]
    if urlsplit(settings.get("deep_link_return_url", "")).scheme not in ("https", "http"):
        raise Refused("The LMS gave no address to return to.", 400)
    platform = service.settings.platform(claims["iss"], claims["aud"])
    reply = DeepLink(service.tool.registration(platform), claims[f"{CLAIM}deployment_id"], settings)
    offers = []
    for name in service.course().assignments:
        with service.office.runs.of(name) as run:
            assignment = run.grader.assignment
        written = sum(s.points for h in assignment.handouts for s in h.slots if s.marked_by_hand)
        maximum = assignment.max_score + written * Policy.of(service.course(), name).written_answers
        column = LineItem().set_score_maximum(maximum).set_tag(name).set_label(name)
        item = DeepLinkResource().set_title(name).set_url(f"{service.settings.url}/launch")
        item.set_custom_params({"assignment": name}).set_lineitem(column)
        offers.append((name, maximum, reply.get_response_jwt([item])))
    return render_template("offer.html", offers=offers, action=settings["deep_link_return_url"])
