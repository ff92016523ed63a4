"""Put what went wrong in a request to the LMS into words for an instructor."""

from dataclasses import dataclass

import requests
from pylti1p3.exception import LtiException, LtiServiceException

from .column import NO_COLUMN, Column

FAILURES = (LtiException, requests.RequestException, LookupError, TypeError, ValueError)
REFUSALS = (400, 403, 412, 422)


@dataclass(frozen=True)
class Failure:
    problem: str
    is_refusal: bool = False  # Someone probably has to act, though it is still tried again.
    wait: int | None = None  # the seconds that a throttling LMS asked for


def failure_of(error: Exception, column: Column | None) -> Failure:
    if not isinstance(error, LtiException):
        return Failure(f"The LMS could not be reached, or made no sense ({type(error).__name__}).")
    if not isinstance(error, LtiServiceException) or column is None:
        return Failure(str(error), is_refusal=True)
    response = error.response
    status, text = response.status_code, response.text.strip()
    is_page = text[:15].lower().startswith(("<!doctype", "<html"))
    said = "a web page" if is_page else text[:300].rstrip(". ")
    problem = f"The LMS answered {status}: {said}."
    if status == 429 or (status == 403 and "rate limit" in text.lower()):
        asked = response.headers.get("Retry-After", "")
        return Failure(problem, wait=int(asked) if asked.isdecimal() else 0)
    if response.url == column.platform.token_url:
        advice = "If this lasts, check that it can fetch this service's keys, and its registration."
        return Failure(f"We were given no access token. {problem} {advice}")
    if status == 401:
        column.connector.forget_tokens()
    if status == 412 and not column.url:
        return Failure(NO_COLUMN, is_refusal=True)
    return Failure(problem, is_refusal=status in REFUSALS and not is_page)
