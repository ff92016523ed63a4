"""Read what a launch says about a person, including the custom parameters that we ask for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from autograder.records.policy import end_of_minute
from autograder.records.roster import safe_name
from autograder.student.key import LONGEST_KEY

from .tool import CLAIM

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"
MEMBERSHIP = f"{VOCABULARY}membership"
DESIGNERS = (
    f"{MEMBERSHIP}#ContentDeveloper",
    f"{VOCABULARY}institution/person#Administrator",
    f"{VOCABULARY}system/person#Administrator",
    f"{VOCABULARY}system/person#SysAdmin",
)
# The first that the LMS fills in counts. The first two are this student's own.
DUE_DATES = {
    "canvas_due_at": "$Canvas.assignment.dueAt.iso8601",
    "own_due_at": "$ResourceLink.submission.user.endDateTime",
    "due_at": "$ResourceLink.submission.endDateTime",
}
CUSTOM = DUE_DATES | {
    "canvas_user_id": "$Canvas.user.id",
    "canvas_attempts": "$Canvas.assignment.allowedAttempts",
}


def role_of(roles: Sequence[str]) -> str | None:
    """Return "instructor", "student" or None.

    Only membership of this course counts, since a student here may teach elsewhere in the school.
    """
    here = {role.removeprefix(MEMBERSHIP).lstrip("#/").partition("#")[0] for role in roles}
    if here & {"Instructor", "Administrator"}:
        return "instructor"
    return "student" if "Learner" in here else None


def may_pick(roles: Sequence[str]) -> bool:
    """Tell whether these roles may add a link to an assignment.

    Picking an assignment shows no student and no answer, so more people may do it.
    """
    return role_of(roles) == "instructor" or any(role in DESIGNERS for role in roles)


def due_in(custom: Mapping[str, Any]) -> str | None:
    """Return the student's due date, or "" if the LMS has none, or None if it was never asked."""
    for name in DUE_DATES:
        if due := due_date(custom.get(name)):
            return due
    return "" if DUE_DATES.keys() & custom.keys() else None


def due_date(given: Any) -> str:
    """Return an LMS's date as we store it, or "" if it is not a time with a zone."""
    with suppress(ValueError, OverflowError):
        if (time := datetime.fromisoformat(str(given))).tzinfo:
            return end_of_minute(time).isoformat()
    return ""


def attempts_in(custom: Mapping[str, Any]) -> int | None:
    """Return the LMS's limit on attempts. Where there is none, Canvas gives -1 or no value."""
    given = str(custom.get("canvas_attempts"))
    if not given.isdecimal():
        return None
    return int(given[:9]) or None


def details_of(person: Mapping[str, Any]) -> dict[str, str | None]:
    """Take from a launch or a roster every detail by which a grade file might know the student."""
    sis_id = person.get(f"{CLAIM}lis", {}).get("person_sourcedid")
    canvas_id = person.get(f"{CLAIM}custom", {}).get("canvas_user_id")
    return {
        "name": safe_name(str(person.get("name") or ""))[:100],
        "email": usable_email(person.get("email")),
        "sis_id": _filled(sis_id or person.get("lis_person_sourcedid")),
        "canvas_id": _filled(canvas_id),
    }


def usable_email(claimed: Any) -> str | None:
    """Return the address if it can serve as the student's key to their own numbers, or None."""
    email = claimed.strip() if isinstance(claimed, str) else ""
    return email if "@" in email and email.isprintable() and len(email) <= LONGEST_KEY else None


def _filled(value: Any) -> str | None:
    """Return None for an unfilled variable, whose name the LMS sends back in place of a value."""
    return str(value)[:200] if value and not str(value).startswith("$") else None
