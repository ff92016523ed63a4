"""A student as the roster lists them, and when two ids are those of one student."""

import unicodedata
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
