"""These classes add single-use nonces, time-outs, leeway and token caching to pylti1p3next."""

import socket
import time
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import jwt
import requests
from pylti1p3.contrib.flask import (
    FlaskCookieService,
    FlaskMessageLaunch,
    FlaskOIDCLogin,
    FlaskRequest,
)
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.session import SessionService
from pylti1p3.tool_config import ToolConfAbstract

from autograder import __version__
from autograder.lms_state.single_use import LOGIN_SECONDS
from autograder.lms_state.state import LmsState
from autograder.lti.settings import Platform, Settings

from .signing_keys import Keys

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
AGS = "https://purl.imsglobal.org/spec/lti-ags/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
ROSTER_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
TIMEOUT = 10  # seconds
LEEWAY = 60  # seconds by which a platform's clock may differ from ours
KEYS_KEPT = 600


class NotAllowed(requests.ConnectionError):
    """We will not send a request there."""


class Http(requests.Session):
    def __init__(self, public_only: bool = False) -> None:
        super().__init__()
        self._public_only = public_only
        self.headers["User-Agent"] = f"baselines-autograder/{__version__}"  # Canvas insists on one

    def request(self, method: Any, *arguments: Any, **options: Any) -> requests.Response:
        # A redirected POST becomes a GET, whose 200 would look like a delivered score.
        follows = method == "GET" and options.get("allow_redirects", True)
        options.update(timeout=TIMEOUT, allow_redirects=follows)
        response = super().request(method, *arguments, **options)
        if response.is_redirect:
            raise NotAllowed("It answered with a redirect, which is not followed.")
        return response

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        """Every hop of a redirect passes through here."""
        if self._public_only and not _is_public(str(request.url)):
            raise NotAllowed(
                "It is at a private address, or not on HTTPS. For an LMS on your own network, "
                "set c.Service.allow_private_platforms = True."
            )
        return super().send(request, **options)


def _is_public(url: str) -> bool:
    # A name could resolve differently a moment later, but that host would lack its certificate.
    if (parts := urlsplit(url)).scheme != "https":
        return False
    try:
        found = socket.getaddrinfo(parts.hostname, None)
    except OSError as error:
        raise requests.ConnectionError(error) from None
    return all(ip_address(address[0]).is_global for *_, address in found)


class Tool(ToolConfAbstract):
    """The library asks this class for the service's keys and platforms."""

    def __init__(self, settings: Settings, keys: Keys, state: LmsState) -> None:
        self.settings, self.keys, self.state = settings, keys, state
        self.platform_keys: dict[str, tuple[float, Any]] = {}
        self.tokens: dict[tuple[str | None, str | None, str], tuple[float, str]] = {}

    def platforms(self) -> list[Platform]:
        """Return the invited platforms and those in the config. The config overrules."""
        invited = [Platform(**settings) for settings in self.state.platforms.all()]
        every = [*invited, *self.settings.platforms]
        return list({(each.issuer, each.client_id): each for each in every}.values())

    def platform(self, issuer: str, client_id: str | None) -> Platform | None:
        """Find the platform, or return None unless exactly one fits.

        A login need not name its client, which is no trouble where the issuer has only one.
        """
        found = [
            p for p in self.platforms() if p.issuer == issuer and client_id in (None, p.client_id)
        ]
        return found[0] if len(found) == 1 else None

    def http(self, platform: Platform | None) -> Http:
        """Make a session for requests to the platform.

        An invited platform chose its own addresses, so it is held to public ones unless
        `allow_private_platforms` is set.
        """
        is_trusted = self.settings.allow_private_platforms or platform in self.settings.platforms
        return Http(public_only=not is_trusted)

    def check_iss_has_one_client(self, iss: str) -> bool:
        return False

    def find_registration_by_issuer(self, iss: str, *_: Any, **__: Any) -> Any:
        return self.find_registration_by_params(iss, "")

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        return None  # The library asks this only when `check_iss_has_one_client` is true.

    def find_registration_by_params(self, iss: str, client_id: str, *_: Any, **__: Any) -> Any:
        platform = self.platform(iss, client_id or None)
        return self.registration(platform) if platform else None

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, client_id: str, *_: Any, **__: Any
    ) -> Deployment | None:
        platform = self.platform(iss, client_id)
        if platform is None:
            return None
        # An invited platform that named no deployment may make any.
        if platform.deployment_ids and str(deployment_id) not in platform.deployment_ids:
            return None
        return Deployment().set_deployment_id(deployment_id)

    def registration(self, platform: Platform) -> Registration:
        return (
            Registration()
            .set_issuer(platform.issuer)
            .set_client_id(platform.client_id)
            .set_auth_login_url(platform.auth_url)
            .set_auth_token_url(platform.token_url)
            .set_auth_audience(platform.token_audience)
            .set_key_set_url(platform.jwks_url)
            .set_tool_private_key(self.keys.private)
            .set_tool_public_key(self.keys.public)
        )

    def login(self) -> Any:
        request, cookies, nonces = self._services()
        login = FlaskOIDCLogin(request, self, session_service=nonces, cookie_service=cookies)
        return login.redirect(f"{self.settings.url}/launch")

    def launch(self) -> dict[str, Any]:
        """Return the claims of the launch in this request, or raise an LtiException."""
        request, cookies, nonces = self._services()
        launch = Launch(request, self, session_service=nonces, cookie_service=cookies)
        try:
            claims: Any = launch.validate().get_launch_data()
        except (AttributeError, LookupError, TypeError, ValueError):
            raise LtiException("it is not a well-formed LTI message") from None
        if not self.state.nonces.use(claims["nonce"]):
            raise LtiException("it has been used before, or is too old")
        return claims | {"aud": launch.get_client_id()}

    def _services(self) -> tuple[Any, Any, Any]:
        request = FlaskRequest(request_is_secure=self.settings.secure)
        cookies = FlaskCookieService(request)
        return request, cookies, Nonces(self.state, cookies)


class Nonces(SessionService):
    """A nonce is good only in the browser that asked for it. Nothing else of a launch is kept."""

    def __init__(self, state: LmsState, cookies: FlaskCookieService) -> None:
        self._state, self._cookies = state, cookies

    def save_nonce(self, nonce: str) -> None:
        self._state.nonces.add(nonce)
        self._cookies.set_cookie(nonce, "1", LOGIN_SECONDS)

    def check_nonce(self, nonce: str) -> bool:
        return bool(self._cookies.get_cookie(nonce))

    def _get_value(self, key: str) -> None:
        return None

    def _set_value(self, key: str, value: object) -> None:
        pass


class Launch(FlaskMessageLaunch):
    _tool_config: Tool

    def get_client_id(self) -> str:
        claims: Any = self._get_jwt_body()
        audience = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
        client_id = claims.get("azp", audience[0] if len(audience) == 1 else None)
        if not client_id or client_id not in audience:
            raise LtiException("it does not say that it is meant for this tool")
        return client_id

    def fetch_public_key(self, key_set_url: str) -> Any:
        kept = self._tool_config.platform_keys
        until, key_set = kept.get(key_set_url, (0, {"keys": []}))
        kid = self._jwt["header"].get("kid")
        if time.monotonic() > until or all(key.get("kid") != kid for key in key_set["keys"]):
            platform = self._tool_config.platform(self.get_iss(), self.get_client_id())
            self._requests_session = self._tool_config.http(platform)
            key_set = super().fetch_public_key(key_set_url)
            if "keys" not in key_set:
                raise LtiException("the platform's keys could not be fetched")
            kept[key_set_url] = time.monotonic() + KEYS_KEPT, key_set
        return key_set

    def validate_jwt_signature(self) -> Any:
        try:
            jwt.decode(
                self._get_id_token(),
                self.get_public_key()[0],
                algorithms=["RS256"],
                audience=self.get_client_id(),
                leeway=LEEWAY,
                options={"require": ["exp", "iat", "sub"], "verify_sub": False},
            )
        except jwt.PyJWTError as error:
            raise LtiException(str(error)) from None
        return self


class Connector(ServiceConnector):
    def __init__(self, tool: Tool, platform: Platform) -> None:
        super().__init__(tool.registration(platform), tool.http(platform))
        self._tokens = tool.tokens
        self._whose = platform.issuer, platform.client_id

    def get_access_token(self, scopes: Sequence[str]) -> str:
        """Ask for a token, and after a refusal ask again with the token's URL as the audience.

        An older Canvas names another audience when it registers, but takes only its own URL.
        """
        try:
            return super().get_access_token(scopes)
        except LtiServiceException as error:
            token_url = str(self._registration.get_auth_token_url())
            has_another = self._registration.get_auth_audience() not in (None, "", token_url)
            if not has_another or error.response.status_code not in (400, 401):
                raise
        self._registration.set_auth_audience(token_url)
        return super().get_access_token(scopes)

    def forget_tokens(self) -> None:
        for key in [key for key in self._tokens if key[:2] == self._whose]:
            del self._tokens[key]

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        until, token = self._tokens.get((*self._whose, scope_key), (0, ""))
        return token if time.monotonic() < until else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        until = time.monotonic() + float(expires_in) - LEEWAY
        self._tokens[*self._whose, scope_key] = until, access_token
