"""An LMS joins by an invitation link, by Canvas's JSON, or by values copied by hand."""

import json
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

import requests
from flask import Blueprint, g, render_template, request

from autograder.errors import CourseError, Refused
from autograder.limits import MEGABYTE
from autograder.lms_state.single_use import INVITATION_DAYS
from autograder.lms_state.state import LmsState
from autograder.lti.protocol.claims import CUSTOM
from autograder.lti.protocol.column import COLUMNS, RESULTS, SCORE
from autograder.lti.protocol.tool import Http, NotAllowed
from autograder.lti.settings import Platform, Settings, check_url

pages = Blueprint("registration", __name__)
NAME, ABOUT = "Notebook grader", "Hand in a Jupyter notebook, and get feedback and a mark."
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCOPES = [SCORE, RESULTS, COLUMNS, ROSTER]
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
ENDPOINTS = {
    "auth_url": "authorization_endpoint",
    "token_url": "token_endpoint",
    "jwks_url": "jwks_uri",
}
LABELS = {
    "Moodle": {
        "Tool URL, Redirection URI(s) and Content Selection URL": "launch",
        "Initiate login URL": "login",
        "Public keyset": "jwks",
    },
    "Canvas": {
        "Method: Enter URL, then JSON URL": "canvas.json",
        "or Redirect URIs and Target Link URI": "launch",
        "OpenID Connect Initiation Url": "login",
        "Public JWK URL": "jwks",
    },
    "Brightspace": {
        "Redirect URLs": "launch",
        "OpenID Connect Login URL": "login",
        "Keyset URL": "jwks",
    },
    "Blackboard": {
        "Tool Redirect URL(s)": "launch",
        "Login Initiation URL": "login",
        "Tool JWKS URL": "jwks",
    },
}


def invitation(settings: Settings, state: LmsState) -> str:
    return (
        f"To register an LMS, give its administrator this link. It works once, for "
        f"{INVITATION_DAYS} days:\n  {settings.url}/register/{state.invitations.create()}"
    )


def by_hand(settings: Settings) -> str:
    lines = ["Or register by hand, and add the platform to c.Service.platforms:"]
    for lms, labels in LABELS.items():
        lines.append(f"  {lms}")
        lines += [f"    {label}: {settings.url}/{path}" for label, path in labels.items()]
    lines.append(
        "  Custom parameters, which bring each student's due date and id, and any limit on attempts"
    )
    lines += [f"    {name}={value}" for name, value in CUSTOM.items()]
    return "\n".join(lines)


@pages.get("/canvas.json")
def canvas_configuration() -> dict[str, Any]:
    url = g.service.settings.url
    picker = {"placement": "assignment_selection", "message_type": "LtiDeepLinkingRequest"}
    extension = {"platform": "canvas.instructure.com", "domain": urlsplit(url).netloc}
    extension |= {"privacy_level": "public"}
    placements = [picker | {"text": NAME, "target_link_uri": f"{url}/launch"}]
    return {
        "title": NAME,
        "description": ABOUT,
        "oidc_initiation_url": f"{url}/login",
        "target_link_uri": f"{url}/launch",
        "public_jwk_url": f"{url}/jwks",
        "scopes": SCOPES,
        "custom_fields": CUSTOM,
        "extensions": [extension | {"settings": {"text": NAME, "placements": placements}}],
    }


@pages.get("/register/<secret>")
def register(secret: str) -> str:
    """Carry out LTI dynamic registration. An attempt that fails leaves the invitation good."""
    service, address = g.service, request.args.get("openid_configuration")
    with service.state.invitations.use(secret):
        if not address:
            raise Refused(
                "This link is still good. Paste it into your LMS, where that asks for a tool's "
                "registration URL. In Moodle, that is Tool URL under Manage tools.",
                400,
            )
        try:
            platform = _register(service.settings, address, request.args.get("registration_token"))
        except (CourseError, NotAllowed) as error:
            raise Refused(f"The LMS was not registered. {error}", 400) from None
        except requests.RequestException as error:
            problem = f"It could not be reached ({type(error).__name__})."
            raise Refused(f"The LMS was not registered. {problem}", 502) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            problem = "Its reply was not that of an LTI platform."
            raise Refused(f"The LMS was not registered. {problem}", 400) from None
        service.state.platforms.add(asdict(platform))
    return render_template("registered.html", platform=platform)


def _register(settings: Settings, address: str, token: str | None) -> Platform:
    check_url(address, "Its address")
    http = Http(public_only=not settings.allow_private_platforms)
    http.headers["Accept"] = "application/json"
    if token:
        http.headers["Authorization"] = f"Bearer {token}"
    theirs = _reply(http.get(address, stream=True, allow_redirects=False))
    for name in ("issuer", "registration_endpoint", *ENDPOINTS.values()):
        check_url(theirs[name], f"Its {name}")
        # Without this check, one site could register in another's name, or send us to a third.
        if _site(theirs[name]) != _site(address):
            raise CourseError(
                f"Its {name} is on another host than its configuration. Register it by hand."
            )
    ours = _configuration(settings.url)
    made = _reply(http.post(theirs["registration_endpoint"], json=ours, stream=True))
    deployment = made.get(TOOL, {}).get("deployment_id") or made.get("deployment_id")
    if not made["client_id"]:
        raise CourseError("It gave no client id.")
    return Platform(
        theirs["issuer"],
        str(made["client_id"]),
        (str(deployment),) if deployment else (),
        **{ours: theirs[name] for ours, name in ENDPOINTS.items()},
        token_audience=str(theirs.get("authorization_server") or ""),
    )


def _site(url: str) -> tuple[str | None, int]:
    parts = urlsplit(url)
    return parts.hostname, parts.port or 443


def _reply(response: requests.Response) -> Any:
    with response:
        if not response.ok:
            raise CourseError(f"It answered {response.status_code}. Start again from the LMS.")
        return json.loads(response.raw.read(MEGABYTE, decode_content=True))


def _configuration(url: str) -> dict[str, Any]:
    launch = {"target_link_uri": f"{url}/launch"}
    picker = {"type": "LtiDeepLinkingRequest", "label": NAME, **launch}
    return {
        "application_type": "web",
        "client_name": NAME,
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{url}/login",
        "redirect_uris": [f"{url}/launch"],
        "jwks_uri": f"{url}/jwks",
        "scope": " ".join(SCOPES),
        TOOL: {
            **launch,
            "domain": urlsplit(url).netloc,
            "description": ABOUT,
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": CUSTOM,
            "messages": [picker | {"placements": ["assignment_selection", "ContentArea"]}],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }
