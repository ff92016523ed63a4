"""A student as the roster lists them, and when two ids are those of one student."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

# Unicode does not take these apart into a letter and an accent.
AS_TYPED = str.maketrans("øłđðħı’", "olddhi'") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})

GROUP = re.compile(r"~([0-9a-f]{8})$")


@dataclass(frozen=True)
class Student:
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name))) or self.id


def plain_id(student: str) -> str:
    """Return the form of an id in which letter case and Unicode's spellings do not differ."""
    return unicodedata.normalize("NFC", student).casefold()


def searchable(text: str) -> str:
    """Return the text as someone would type it who does not trouble with case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(AS_TYPED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=10_000)
def name_words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", re.sub("['’]", "", plain_id(name))))


def own_keys(ids: Iterable[str | None], emails: Iterable[str | None]) -> tuple[str, ...]:
    """List what a student may have typed as their key to own numbers."""
    addresses = [email for email in emails if email]
    local_parts = [email.partition("@")[0] for email in addresses]
    return tuple(dict.fromkeys(key for key in [*ids, *addresses, *local_parts] if key))


def group_in(student: str) -> str | None:
    """Return the tag of an LMS course, which ends the ids of work that its staff dropped in."""
    return match[1] if (match := GROUP.search(student)) else None
