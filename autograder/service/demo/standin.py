"""A small LTI platform on loopback, with Canvas's or Moodle's quirks, for `--demo` and tests."""

import json
import secrets
import time
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

import jwt
import requests
from flask import redirect, render_template, request
from jwcrypto.jwk import JWK

from autograder.service.lti.protocol import AGS, CLAIM, DEEP_LINKING, MEMBERSHIP, TIMEOUT
from autograder.service.settings import Platform
from autograder.service.web import app_with_pages

PEOPLE = ("student-1", "student-2", "instructor")
INSTITUTION = "http://purl.imsglobal.org/vocab/lis/v2/institution/person"


class StandIn:
    """A user whose name starts with `instructor` is one. Everyone else is a student."""

    def __init__(self, url: str, tool_url: str, quirks: str = "moodle", client_id: str = "tool"):
        self.url, self.tool_url, self.quirks = url, tool_url, quirks
        self.platform = Platform(
            url, client_id, ("1",), f"{url}/auth", f"{url}/token", f"{url}/jwks"
        )
        self.key = JWK.generate(kty="RSA", size=2048, kid=secrets.token_hex(4))
        self._signer = self.key.get_op_key("sign")
        self.columns: dict[str, dict[str, Any]] = {}
        self.grades: dict[tuple[str, str], float | None] = {}
        self.tokens: list[str] = []
        self.posts: list[dict[str, Any]] = []
        self.answer: tuple[str, int] | None = None  # given to every score, as in an outage
        self._stamps: dict[tuple[str, str], float] = {}
        self.app = app_with_pages()
        self.app.get("/")(self.home)
        for view in (self.start, self.auth, self.jwks):
            self.app.get(f"/{view.__name__}")(view)
        for view in (self.token, self.picked):
            self.app.post(f"/{view.__name__}")(view)
        self.app.route("/columns", methods=["GET", "POST"])(self.list_or_add_column)
        self.app.post("/columns/<id>/scores")(self.score)

    def add_link(self, assignment: str | None, maximum: float = 100, course: str = "1") -> str:
        id = str(len(self.columns) + 1)
        custom = {"assignment": assignment} if assignment else {}
        column = {"id": f"{self.url}/columns/{id}?type_id=1", "label": assignment or "Notebook"}
        self.columns[id] = column | {"scoreMaximum": maximum, "custom": custom, "course": course}
        return id

    def claims(self, user: str, link: str | None, nonce: str) -> dict[str, Any]:
        roles = [f"{MEMBERSHIP}#{'Instructor' if user.startswith('instructor') else 'Learner'}"]
        roles += [f"{INSTITUTION}#Instructor"] * (self.quirks == "canvas")
        now = int(time.time())
        claims: dict[str, Any] = {"iss": self.platform.issuer, "aud": self.platform.client_id}
        claims |= {"sub": user, "name": user, "nonce": nonce, "iat": now, "exp": now + 60}
        lti: dict[str, Any] = {"version": "1.3.0", "deployment_id": "1", "roles": roles}
        lti["target_link_uri"] = f"{self.tool_url}/launch"
        if link:
            column = self.columns[link]
            lti |= {"message_type": "LtiResourceLinkRequest", "custom": column["custom"]}
            lti |= {"resource_link": {"id": link}, "context": {"id": column["course"]}}
            claims[f"{AGS}claim/endpoint"] = {
                "scope": [f"{AGS}scope/score", f"{AGS}scope/lineitem"],
                "lineitems": f"{self.url}/columns",
                "lineitem": column["id"],
            }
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
        return jwt.encode(claims, self._signer, "RS256", {"kid": self.key["kid"]})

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
        return (
            render_template("standin.html", frame=url)
            if "framed" in request.args
            else redirect(url)
        )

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
        return {"keys": [json.loads(self.key.export_public()) | {"alg": "RS256", "use": "sig"}]}

    def token(self) -> Any:
        try:
            self._from_tool(request.form["client_assertion"], self.platform.token_url)
        except jwt.PyJWTError:
            return {"error": "invalid_client"}, 400
        self.tokens.append(secrets.token_hex())
        return {"access_token": self.tokens[-1], "token_type": "Bearer", "expires_in": 3600}

    def picked(self) -> Any:
        claims = self._from_tool(request.form["JWT"], self.platform.issuer)
        if claims[f"{DEEP_LINKING}data"] != "echo this":
            return "The data was not echoed.", 400
        for item in claims[f"{DEEP_LINKING}content_items"]:
            self.add_link(item["custom"]["assignment"], item["lineItem"]["scoreMaximum"])
        return redirect("/", 303)

    def list_or_add_column(self) -> Any:
        if request.method == "GET":
            return list(self.columns.values())
        column = self.columns[self.add_link(None)]
        column.update(request.get_json(force=True))
        return column, 201

    def score(self, id: str) -> Any:
        canvas, posted = self.quirks == "canvas", request.get_json(force=True)
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.tokens:
            return "Unknown token", 401
        if self.answer:
            return self.answer
        if (
            request.mimetype != "application/vnd.ims.lis.v1.score+json"
            or "type_id" not in request.args
        ):
            return "Not found", 404
        key, given = (id, posted["userId"]), posted.get("scoreGiven")
        if key[1].startswith("instructor") or (
            given is not None and not posted.get("scoreMaximum")
        ):
            return "Not a student, or no maximum", 422 if canvas else 400
        stamp, last = (
            datetime.fromisoformat(posted["timestamp"]).timestamp(),
            self._stamps.get(key, 0),
        )
        if stamp < last if canvas else int(stamp) <= int(last):
            return "That timestamp is not newer", 400 if canvas else 409
        self._stamps[key] = stamp
        self.posts.append(posted)
        clears = given is None or (not canvas and posted["gradingProgress"] != "FullyGraded")
        share = 0 if clears else given / posted["scoreMaximum"]
        top = self.columns[id]["scoreMaximum"]
        self.grades[key] = None if clears else top * (share if canvas else min(share, 1))
        return {"resultUrl": f"{self.url}/results"} if canvas else ""

    def _from_tool(self, token: str, audience: str) -> dict[str, Any]:
        keys = jwt.PyJWKSet.from_dict(requests.get(f"{self.tool_url}/jwks", timeout=TIMEOUT).json())
        key = keys[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer=self.platform.client_id)
