"""`c.Service` in the config says where the service stands, and which platforms it trusts."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from annotated_types import Interval

from autograder.course.settings import Course, checked_settings, did_you_mean
from autograder.errors import CourseError

Whole = Annotated[int, Interval(gt=0, lt=65536), "a whole number from 1 to 65535"]
Address = Annotated[str, "an address"]
LOOPBACK = ("127.0.0.1", "localhost", "::1")
PRESETS = {
    "canvas": {
        "issuer": "https://canvas.instructure.com",
        "auth_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
        "token_url": "https://sso.canvaslms.com/login/oauth2/token",
        "jwks_url": "https://sso.canvaslms.com/api/lti/security/jwks",
    },
    "moodle": {
        "auth_url": "{issuer}/mod/lti/auth.php",
        "token_url": "{issuer}/mod/lti/token.php",
        "jwks_url": "{issuer}/mod/lti/certs.php",
    },
    "brightspace": {
        "auth_url": "{issuer}/d2l/lti/authenticate",
        "token_url": "https://auth.brightspace.com/core/connect/token",
        "jwks_url": "{issuer}/d2l/.well-known/jwks",
        "token_audience": "https://api.brightspace.com/auth/token",
    },
}


@dataclass(frozen=True)
class Platform:
    """An LMS is known by issuer and client id, since all hosted Canvas schools share an issuer."""

    issuer: Annotated[str, "text"]
    client_id: Annotated[str, "text or a number"]
    deployment_ids: Annotated[tuple[str, ...], "a list of ids"]
    auth_url: Address
    token_url: Address
    jwks_url: Address
    token_audience: Address = ""  # This is needed only where it differs from `token_url`.

    @classmethod
    def read(cls, entry: Any, place: str = "platform") -> Self:
        """Make a platform from one entry of `c.Service.platforms`. Errors call it `place`."""
        if not isinstance(entry, dict):
            raise CourseError(f"{place} must be a dict. See docs/tutorials/connect-an-lms.md.")
        given = checked_settings(_with_ids_as_text(_with_preset(entry, place)), cls, place)
        for field in fields(cls):
            if field.default is MISSING and not given.get(field.name):
                raise CourseError(f"{place} lacks `{field.name}`.")
            if field.name.endswith("_url"):
                check_url(given[field.name], f"{place}.{field.name}")
        return cls(**given)


def _with_preset(entry: dict[str, Any], place: str) -> dict[str, Any]:
    """Replace the entry's `lms` by the usual addresses of that LMS, unless it gives its own."""
    own = dict(entry)
    lms = own.pop("lms", None)
    if not lms:
        return own
    if str(lms) not in PRESETS:
        raise CourseError(f"{place}.lms is {lms!r}.{did_you_mean(str(lms), list(PRESETS))}")
    site = str(own.get("issuer", "")).rstrip("/")
    return {name: address.format(issuer=site) for name, address in PRESETS[lms].items()} | own


def _with_ids_as_text(entry: dict[str, Any]) -> dict[str, Any]:
    """Turn the entry's ids into text.

    An id may be written as a number, and a single deployment needs no list.
    """
    entry = dict(entry)
    if client_id := entry.get("client_id"):
        entry["client_id"] = str(client_id)
    ids = entry.get("deployment_ids") or []
    if not isinstance(ids, list | tuple):
        ids = [ids]
    return entry | {"deployment_ids": tuple(map(str, ids))}


@dataclass(frozen=True)
class Settings:
    url: Annotated[str, "the address at which the LMS reaches the service"] = ""
    host: Annotated[str, "an address to listen on"] = "127.0.0.1"
    port: Whole = 8400
    platforms: Annotated[Sequence[Any], "a list"] = ()
    upload_mb: Annotated[float, Interval(gt=0, lt=65536), "a number from 0 to 65536"] = 20
    uploads_per_minute: Whole = 6  # for each student
    jobs: Whole = 0  # The default is one job for each core.
    allow_private_platforms: Annotated[bool, "True or False"] = False

    @classmethod
    def of(cls, course: Course, port: int | None = None) -> Self:
        given = course.section("Service", cls)
        if port:
            given["port"] = port
        url = str(given.get("url") or f"http://127.0.0.1:{given.get('port', cls.port)}").rstrip("/")
        check_url(url, "c.Service.url")
        if urlsplit(url).path:
            raise CourseError("c.Service.url may not have a path. Give the service a host name.")
        platforms = tuple(
            Platform.read(entry, f"c.Service.platforms[{index}]")
            for index, entry in enumerate(given.get("platforms", ()))
        )
        given.update(url=url, platforms=platforms)
        return cls(**given)

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def too_large(self) -> str:
        return f"That file is over the limit of {self.upload_mb:g} MB. Clear its outputs."


def check_url(url: str, what: str) -> None:
    """Refuse an address that is neither on HTTPS nor on this machine."""
    parts = urlsplit(str(url))
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise CourseError(f"{what} must start with https://, but it is {url!r}.")
