"""`StandIn` is a small LTI platform with Canvas's or Moodle's quirks, for `--demo` and tests."""

import secrets
import time
import zlib
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import jwt
import requests
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import redirect, render_template, request
from jwt.algorithms import RSAAlgorithm

from autograder.lti.pages.registration import TOOL
from autograder.lti.protocol.claims import MEMBERSHIP, VOCABULARY
from autograder.lti.protocol.column import COLUMNS, RESULTS, SCORE
from autograder.lti.protocol.tool import AGS, CLAIM, DEEP_LINKING, ROSTER_CLAIM, TIMEOUT
from autograder.lti.settings import Platform
from autograder.web.app import app_with_pages

from .gradebook import Gradebook

PEOPLE = ("student-1", "student-2", "instructor")
INSTITUTION = f"{VOCABULARY}institution/person"
ROLES = {
    "instructor": f"{MEMBERSHIP}#Instructor",
    "designer": f"{MEMBERSHIP}#ContentDeveloper",
    "administrator": f"{INSTITUTION}#Administrator",
}
REPLY_SECONDS = 300  # Canvas refuses an older reply to deep linking


class StandIn(Gradebook):
    """A user is a student, unless their name starts with a key of ROLES."""

    def __init__(self, url: str, tool_url: str, quirks: str = "moodle") -> None:
        self.app, self.tool_url = app_with_pages("autograder.lti"), tool_url
        super().__init__(self.app, url, quirks)
        self.platform = Platform(url, "tool", ("1",), f"{url}/auth", f"{url}/token", f"{url}/jwks")
        self.key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
        self.key_id = secrets.token_hex(4)
        self.scopes = [SCORE, RESULTS, COLUMNS]
        self.custom: dict[str, str] = {}  # the tool's own parameters, for every link
        self.module_items: set[str] = set()  # links that have no column
        self.token_answer: tuple[Any, int] | None = None
        self.registration_token = secrets.token_hex()
        self.app.get("/")(self.home)
        for view in (self.start, self.auth, self.jwks, self.configuration):
            self.app.get(f"/{view.__name__}")(view)
        for view in (self.token, self.picked, self.register):
            self.app.post(f"/{view.__name__}")(view)

    def claims(self, user: str, link: str | None, nonce: str) -> dict[str, Any]:
        roles = [role for start, role in ROLES.items() if user.startswith(start)]
        roles = roles or [f"{MEMBERSHIP}#Learner"]
        if self.quirks == "canvas":
            roles.append(f"{INSTITUTION}#Instructor")
        now = int(time.time())
        claims: dict[str, Any] = {"iss": self.platform.issuer, "aud": self.platform.client_id}
        claims |= {"sub": user, "name": user, "nonce": nonce, "iat": now, "exp": now + 60}
        lti: dict[str, Any] = {"version": "1.3.0", "deployment_id": "1", "roles": roles}
        lti["target_link_uri"] = f"{self.tool_url}/launch"
        lti["tool_platform"] = {"product_family_code": self.quirks}
        lti["lis"] = {"person_sourcedid": self.person(user)["lis_person_sourcedid"]}
        if link:
            column = self.columns[link]
            course = {"id": column["course"], "title": f"Course {column['course']}"}
            lti |= {"message_type": "LtiResourceLinkRequest", "custom": self._filled(link, user)}
            lti |= {"resource_link": {"id": link}, "context": course}
            endpoint = {"scope": self.scopes, "lineitems": f"{self.url}/columns"}
            if link not in self.module_items:
                endpoint["lineitem"] = column["id"]
            roster = {"context_memberships_url": f"{self.url}/courses/{course['id']}/members"}
            claims |= {f"{AGS}claim/endpoint": endpoint, ROSTER_CLAIM: roster}
        else:
            lti["message_type"] = "LtiDeepLinkingRequest"
            claims[f"{DEEP_LINKING}deep_linking_settings"] = {
                "deep_link_return_url": f"{self.url}/picked",
                "accept_types": ["ltiResourceLink"],
                "accept_presentation_document_targets": ["iframe", "window"],
                "data": "echo this",
            }
        return claims | {CLAIM + name: value for name, value in lti.items()}

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode(claims, self.key, "RS256", {"kid": self.key_id})

    def number_of(self, user: str) -> str:
        """Return the user's `ID` in Canvas's gradebook export."""
        return str(zlib.crc32(user.encode()))

    def home(self) -> str:
        return render_template("standin.html", lms=self, people=PEOPLE)

    def start(self) -> Any:
        login = {"iss": self.platform.issuer, "client_id": self.platform.client_id}
        login |= {
            "login_hint": request.args["user"],
            "lti_message_hint": request.args.get("link", ""),
        }
        login["target_link_uri"] = f"{self.tool_url}/launch"
        url = f"{self.tool_url}/login?{urlencode(login)}"
        is_framed = "framed" in request.args
        return render_template("standin.html", frame=url) if is_framed else redirect(url)

    def auth(self) -> Any:
        asked = request.args
        if asked["redirect_uri"] != f"{self.tool_url}/launch":
            return "That redirect URI is not registered.", 400
        token = self.sign(
            self.claims(asked["login_hint"], asked.get("lti_message_hint"), asked["nonce"])
        )
        form = {"id_token": token, "state": asked["state"]}
        return render_template("standin.html", action=asked["redirect_uri"], form=form)

    def jwks(self) -> dict[str, Any]:
        public = RSAAlgorithm.to_jwk(self.key.public_key(), as_dict=True)
        return {"keys": [public | {"kid": self.key_id, "alg": "RS256"}]}

    def token(self) -> Any:
        if self.token_answer:
            return self.token_answer
        if self.chance.random() < self.failing_share:  # as when Canvas cannot fetch the tool's keys
            return {"error": "invalid_request"}, 400
        audience = self.platform.token_audience or self.platform.token_url
        try:
            self._from_tool(request.form["client_assertion"], audience)
        except (jwt.PyJWTError, requests.RequestException):
            return {"error": "invalid_client"}, 400
        self.tokens.append(token := secrets.token_hex())
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def picked(self) -> Any:
        claims = self._from_tool(request.form["JWT"], self.platform.issuer)
        if claims[f"{DEEP_LINKING}data"] != "echo this":
            return "The data was not echoed.", 400
        if time.time() - claims["iat"] > REPLY_SECONDS:
            return "That reply is too old.", 400
        for item in claims[f"{DEEP_LINKING}content_items"]:
            link = self.add_link(item["custom"]["assignment"], item["lineItem"]["scoreMaximum"])
            self.columns[link] |= {"custom": item["custom"], "label": item["title"]}
        return render_template("standin.html", has_picked=True)

    def configuration(self) -> dict[str, str]:
        # An older Canvas names its host as the audience, but takes only its token URL.
        audience = {"authorization_server": request.host} if self.quirks == "canvas" else {}
        return audience | {
            "issuer": self.platform.issuer,
            "authorization_endpoint": self.platform.auth_url,
            "token_endpoint": self.platform.token_url,
            "jwks_uri": self.platform.jwks_url,
            "registration_endpoint": f"{self.url}/register",
        }

    def register(self) -> Any:
        tool = request.get_json()
        if request.headers.get("Authorization") != f"Bearer {self.registration_token}":
            return "Unknown token", 401
        if tool["redirect_uris"] != [f"{self.tool_url}/launch"] or "jwks_uri" not in tool:
            return "That is not the tool.", 400
        self.platform = replace(self.platform, client_id=secrets.token_hex(4))
        self.scopes, self.custom = tool["scope"].split(), tool[TOOL]["custom_parameters"]
        tool[TOOL]["deployment_id"] = "1"
        return tool | {"client_id": self.platform.client_id}

    def _filled(self, link: str, user: str) -> dict[str, Any]:
        """Fill in the custom parameters. A variable that has no value comes back as it is."""
        custom = self.custom | self.columns[link]["custom"]
        if self.quirks != "canvas":
            return custom
        known = {
            "$Canvas.assignment.dueAt.iso8601": self.due_for(link, user),
            "$Canvas.assignment.allowedAttempts": self.most_attempts,
            "$Canvas.user.id": self.number_of(user),
        }
        return {name: known.get(value) or value for name, value in custom.items()}

    def _from_tool(self, token: str, audience: str) -> dict[str, Any]:
        keys = jwt.PyJWKSet.from_dict(requests.get(f"{self.tool_url}/jwks", timeout=TIMEOUT).json())
        key = keys[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.platform.client_id)
