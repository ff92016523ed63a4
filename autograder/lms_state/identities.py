"""Who the LTI service's students are in their LMS. Grade files need that, to find their rows."""

import logging
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from autograder.course.settings import Course

log = logging.getLogger("autograder")
QUERY = """SELECT link.*, student.*, student.id AS student FROM student
    JOIN seat ON seat.student = student.id JOIN link ON link.id = seat.link ORDER BY link.id"""


@dataclass(frozen=True)
class LmsStudent:
    name: str
    course: str  # its title in the LMS, with more where two courses share one
    email: str | None
    sis_id: str | None
    canvas_id: str | None


def lms_students(course: Course) -> dict[str, LmsStudent]:
    """By our id. It reads either format of the service's database, and changes nothing in it."""
    if not (path := course.folder("service") / "state.db").exists():
        return {}
    try:
        with closing(sqlite3.connect(path)) as database:
            database.row_factory = sqlite3.Row
            rows = [dict(row) for row in database.execute(QUERY)]
    except sqlite3.Error as error:
        log.warning("%s cannot be read, so its students' LMS ids are unknown: %s", path, error)
        return {}
    titles: dict[Any, str] = {}
    for row in rows:
        row["place"] = place = row["issuer"], row["client_id"], row["deployment"], row["context"]
        titles[place] = row.get("course_title") or titles.get(place) or row["context"]
    uses = Counter(titles.values())
    for number, (place, title) in enumerate(titles.items(), start=1):
        titles[place] = f"{title} ({number})" if uses[title] > 1 else title
    return {
        row["student"]: LmsStudent(
            row["name"], titles[row["place"]], *map(row.get, ("email", "sis_id", "canvas_id"))
        )
        for row in rows
    }
