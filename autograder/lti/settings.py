"""`c.Service` in the course's config: where the service stands, and which platforms it trusts."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from annotated_types import Interval

from autograder.course.settings import Course, did_you_mean
from autograder.errors import CourseError

Whole = Annotated[int, Interval(gt=0, lt=65536), "a whole number from 1 to 65535"]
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
    """Known by issuer and client id together: every hosted Canvas school has the same issuer."""

    issuer: str
    client_id: str
    deployment_ids: tuple[str, ...]
    auth_url: str
    token_url: str
    jwks_url: str
    token_audience: str = ""  # where that is not the token_url

    @classmethod
    def read(cls, entry: Any) -> Self:
        if not isinstance(entry, dict):
            raise CourseError("Each of c.Service.platforms must be a dict. See docs/lti.md.")
        entry, names = dict(entry), [field.name for field in fields(cls)]
        if (lms := entry.pop("lms", None)) and lms not in PRESETS:
            raise CourseError(f"A platform's `lms` is {lms!r}.{did_you_mean(lms, list(PRESETS))}")
        site = str(entry.get("issuer", "")).rstrip("/")
        entry = {k: v.format(issuer=site) for k, v in PRESETS.get(lms, {}).items()} | entry
        for name in entry.keys() - set(names):
            raise CourseError(f"A platform has no setting `{name}`.{did_you_mean(name, names)}")
        for name in names:
            if not entry.get(name) and name != "token_audience":
                raise CourseError(f"A platform in c.Service.platforms lacks `{name}`.")
            if name.endswith("_url"):
                check_url(entry[name], f"A platform's {name}")
        ids = entry["deployment_ids"]
        entry["deployment_ids"] = tuple(map(str, ids if isinstance(ids, list | tuple) else [ids]))
        return cls(**entry | {"client_id": str(entry["client_id"])})


@dataclass(frozen=True)
class Settings:
    url: Annotated[str, "the address at which the LMS reaches the service"] = ""
    host: Annotated[str, "an address to listen on"] = "127.0.0.1"
    port: Whole = 8400
    platforms: Annotated[Sequence[Any], "a list"] = ()
    upload_mb: Annotated[float, Interval(gt=0, lt=65536), "a number from 0 to 65536"] = 20
    uploads_per_minute: Whole = 6  # for each student
    jobs: Whole = 0  # one for each core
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
        platforms = tuple(map(Platform.read, given.get("platforms", ())))
        given.update(url=url, platforms=platforms)
        return cls(**given)

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def too_large(self) -> str:
        return f"That file is over the limit of {self.upload_mb:g} MB. Clear its outputs."


def check_url(url: str, what: str) -> None:
    parts = urlsplit(str(url))
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise CourseError(f"{what} must start with https://, but it is {url!r}.")
