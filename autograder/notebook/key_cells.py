"""The two cells that make up a student's key: who they are, and the term of their numbers."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from autograder.student.draws import STUDENT, TERM

from .handout import Handout, Slot

MODEL_KEY = "instructor"
TERM_LINE = re.compile(
    rf"""^{TERM} *= *("[^\n]{{0,500}}"|'[^\n"]{{0,500}}') *(?:#.*)?$""", re.MULTILINE
)


def key_line(student: str) -> str:
    return f"{STUDENT} = {json.dumps(student, ensure_ascii=False)}"


def term_line(term: str) -> str:
    return f"{TERM} = {json.dumps(term, ensure_ascii=False)}"


def with_key(handouts: Sequence[Handout], student: str) -> dict[Slot, str]:
    """The text of each key cell, filled in."""
    return {s: key_line(student) for handout in handouts for s in handout.slots if s.is_key}


def term_seen(texts: Sequence[str], handout: Handout) -> str | None:
    """The settings may have changed since this student downloaded their notebook."""
    for found in (match[1] for text in texts for match in TERM_LINE.finditer(text)):
        with suppress(ValueError):
            return json.loads(f'"{found[1:-1]}"')
    lines = {line.strip() for text in texts for line in text.splitlines()}
    saw_published = handout.published & lines and not any(STUDENT in line for line in lines)
    return None if saw_published else handout.term
