"""Knows the words of Moodle's grading worksheet, in English and in German."""

import re
from collections.abc import Sequence

from .tables import plain_heading

GERMAN_HEADINGS = {
    "vollständigername": "fullname",
    "emailadresse": "emailaddress",
    "fälligkeitsdatum": "duedate",
    "bewertung": "grade",
    "bestwertung": "maximumgrade",
    "bewertungkanngeändertwerden": "gradecanbechanged",
    "zuletztgeändertabgabe": "lastmodifiedsubmission",
    "zuletztgeändertbewertung": "lastmodifiedgrade",
    "feedbackalskommentar": "feedbackcomments",
}
GERMAN_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember"
GERMAN_DATE = re.compile(rf"(?:\w+, )?(\d\d?)\. ({GERMAN_MONTHS.replace(' ', '|')}) (\d{{4}}),?")
DRAFT = ("Draft (not submitted)", "Entwurf (nicht abgegeben)")
EXTENSION = re.compile(r"(?:Extension granted until|Verlängertes Abgabeende bis): (.+?)(?: -|$)")


def in_english(header: Sequence[str]) -> list[str]:
    """Return the headings in plain form, with those of a German worksheet translated."""
    return [GERMAN_HEADINGS.get(plain, plain) for plain in map(plain_heading, header)]


class WorksheetRow:
    def __init__(self, header: Sequence[str], cells: Sequence[str]) -> None:
        self._cells = dict(zip(in_english(header), cells, strict=True))

    def value(self, heading: str) -> str:
        return self._cells.get(heading, "")

    @property
    def is_draft(self) -> bool:
        return self.value("status").startswith(DRAFT)

    @property
    def is_locked(self) -> bool:
        return self.value("gradecanbechanged") in ("No", "Nein")

    @property
    def due(self) -> str:
        """The student's own due date as text, if there is one. An extension replaces the rest."""
        extension = EXTENSION.search(self.value("status"))
        return readable_time(extension[1] if extension else self.value("duedate"))


def readable_time(text: str) -> str:
    """Respell a German date in numbers. Moodle's dash for "no date" becomes empty."""
    if found := GERMAN_DATE.match(text):
        day, month, year = found.groups()
        number = GERMAN_MONTHS.split().index(month) + 1
        return f"{year}-{number:02}-{day:0>2}{text[found.end() :]}"
    return text.strip("- ")
