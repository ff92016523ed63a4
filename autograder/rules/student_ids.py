"""A student as the roster lists them, and when two ids are those of one student."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None


def plain_id(student: str) -> str:
    """Return the form of an id in which letter case and Unicode's spellings do not differ."""
    return unicodedata.normalize("NFC", student).casefold()


def own_keys(ids: Iterable[str | None], emails: Iterable[str | None]) -> tuple[str, ...]:
    """List what a student may have typed as their key to own numbers."""
    addresses = [email for email in emails if email]
    local_parts = [email.partition("@")[0] for email in addresses]
    return tuple(dict.fromkeys(key for key in [*ids, *addresses, *local_parts] if key))
