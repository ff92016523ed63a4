"""A student's key is their id or email, with the term. It decides which numbers they see."""

import random
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

STUDENT, TERM = "STUDENT", "NUMBERS_TERM"  # the two names in a notebook that make up its key
LONGEST_KEY = 200


@dataclass(frozen=True)
class Key:
    student: str = ""
    term: str | None = None  # None stands for the published numbers, which are the same for all

    @classmethod
    def read(cls, value_of: Callable[[str], Any]) -> "Key":
        if not isinstance(term := value_of(TERM), str):
            return cls()
        return cls(plain_key(value_of(STUDENT)), term[:LONGEST_KEY])

    def chance(self, name: str) -> random.Random:
        # Not NumPy's generator, whose draws may change from one version to the next.
        return random.Random(ascii([self.term, self.student, name]))

    def letters(self, choice: str, options: Sequence[str]) -> dict[str, str]:
        """The letter under which this student sees each published option."""
        shuffled = list(options)
        if self.term is not None:
            self.chance(choice).shuffle(shuffled)
        return dict(zip(options, shuffled, strict=True))


def plain_key(typed: Any) -> str:
    """Letter case and outer spaces do not count. The handout's `"..."` is a blank."""
    text = str(typed) if type(typed) is int and abs(typed) < 1e60 else typed
    text = unicodedata.normalize("NFC", text).strip().casefold() if isinstance(text, str) else ""
    return text[:LONGEST_KEY] if text.strip(".…") else ""
