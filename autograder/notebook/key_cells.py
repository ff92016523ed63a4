"""Writes and reads the lines that decide a student's numbers: the key, term and generator."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from autograder.student.key import STUDENT, TERM

from .handout import Handout, Slot

MODEL_KEY = "instructor"
GENERATOR = "NUMBERS_GENERATOR"
GENERATOR_LINE = re.compile(rf"""\n?^{GENERATOR} *= *["'](\w{{1,64}})["'].*""", re.MULTILINE)
TERM_LINE = re.compile(
    rf"""^{TERM} *= *("[^\n]{{0,500}}"|'[^\n"]{{0,500}}') *(?:#.*)?$""", re.MULTILINE
)


def key_line(student: str) -> str:
    return f"{STUDENT} = {json.dumps(student, ensure_ascii=False)}"


def term_line(term: str) -> str:
    return f"{TERM} = {json.dumps(term, ensure_ascii=False)}"


def naming_generator(text: str, generator: str | None) -> str:
    """Return the cell's text with this generator, and no other, named below its term line."""
    text = GENERATOR_LINE.sub("", text)
    if generator is None:
        return text
    return TERM_LINE.sub(lambda term: f'{term[0]}\n{GENERATOR} = "{generator}"', text)


def with_key(handouts: Sequence[Handout], student: str) -> dict[Slot, str]:
    """Return the text of each key cell, filled in."""
    return {s: key_line(student) for handout in handouts for s in handout.slots if s.is_key}


def term_seen(texts: Sequence[str], handout: Handout) -> str | None:
    """Return the term of the numbers that the student saw, or None for the published ones.

    The settings may have changed since this student downloaded their notebook.
    """
    for found in (match[1] for text in texts for match in TERM_LINE.finditer(text)):
        with suppress(ValueError):
            return json.loads(f'"{found[1:-1]}"')
    lines = _lines(texts)
    saw_published = any(published & lines for published in handout.published.values())
    if saw_published and not any(STUDENT in line for line in lines):
        return None
    return handout.term


def generator_seen(texts: Sequence[str], handout: Handout) -> str | None:
    """Return the digest of the notebook's generator, or None if that cannot be told."""
    if named := GENERATOR_LINE.search("\n".join(texts)):
        return named[1]
    if any(TERM_LINE.search(text) for text in texts):
        return handout.first_generator
    if len(handout.published) <= 1:
        return handout.generator  # there has never been another
    if term_seen(texts, handout) is not None:
        return None
    # With own numbers off, the figures stand in the prompts. Today's generator wins a tie.
    lines = _lines(texts)
    return max(handout.published, key=lambda digest: len(handout.published[digest] & lines))


def _lines(texts: Sequence[str]) -> set[str]:
    return {line.strip() for text in texts for line in text.splitlines()}
