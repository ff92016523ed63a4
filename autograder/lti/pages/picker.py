"""In deep linking, someone picks an assignment, and the LMS makes a link and a column for it."""

from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, g, render_template, request
from itsdangerous import BadData, URLSafeTimedSerializer
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource
from pylti1p3.lineitem import LineItem

from autograder.course.snapshot import draft_of_checks
from autograder.course.titles import titles_of
from autograder.errors import Refused
from autograder.grading.graders import outline_of
from autograder.lti.protocol.claims import CUSTOM, may_pick
from autograder.lti.protocol.tool import CLAIM, DEEP_LINKING
from autograder.records.facts import Records

pages = Blueprint("picker", __name__)
TICKET_SECONDS = 12 * 3600


def offer_assignments(claims: dict[str, Any]) -> str:
    if not may_pick(claims[f"{CLAIM}roles"]):
        raise Refused("Only an instructor, a designer or an administrator can add an assignment.")
    settings = claims[f"{DEEP_LINKING}deep_linking_settings"]
    if urlsplit(settings.get("deep_link_return_url", "")).scheme not in ("https", "http"):
        raise Refused("The LMS gave no address to return to.", 400)
    asker = [claims["iss"], claims["aud"], claims[f"{CLAIM}deployment_id"], settings]
    course = g.service.course()
    titles = titles_of(course, course.assignments)
    return render_template("offer.html", titles=titles, ticket=_tickets().dumps(asker))


@pages.post("/pick")
def pick() -> str:
    """Send the choice back to the LMS.

    The reply is signed only now, since Canvas refuses one that is five minutes old.
    """
    service, name = g.service, request.form.get("assignment", "")
    try:
        asker = _tickets().loads(request.form.get("ticket", ""), TICKET_SECONDS)
    except BadData:
        raise Refused("This page has expired. Start again from your LMS.") from None
    issuer, client_id, deployment, settings = asker
    platform = service.tool.platform(issuer, client_id)
    if platform is None or name not in service.course().assignments:
        raise Refused("That assignment, or your LMS, is no longer known here.", 400)
    title = titles_of(service.course(), service.course().assignments)[name]
    column = LineItem().set_score_maximum(_maximum(name)).set_tag(name).set_label(title)
    item = DeepLinkResource().set_title(title).set_url(f"{service.settings.url}/launch")
    item.set_custom_params({"assignment": name, **CUSTOM}).set_lineitem(column)
    reply = DeepLink(service.tool.registration(platform), deployment, settings)
    action = settings["deep_link_return_url"]
    signed = reply.get_response_jwt([item])
    return render_template("picked.html", title=title, action=action, reply=signed)


def _tickets() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(g.service.keys.cookie_secret, salt="picker")


def _maximum(name: str) -> float:
    """Return the assignment's points. Adding a link to it does not publish it."""
    records = Records(g.service.course(), name)
    checks = records.checks() if records.publication else draft_of_checks(records.course, name)
    outline = g.service.background.queue.call(
        name, lambda worker: worker.run_with_grader(checks, outline_of)
    )
    return float(outline.maximum(records.policy.written_answers))
