"""Pages reuse a class's standings, and work out again only those that something has changed.

Working out all of them reads several files for each student, which is too slow for a large class.
These are for showing. Whatever is sent or exported takes its own from `Records.standings`.
"""

from typing import NamedTuple

from sqlalchemy import select

from autograder.gradebook.connection import rows
from autograder.gradebook.journal import last_entry, students_since
from autograder.gradebook.tables import ITEMS
from autograder.records.facts import Records
from autograder.records.roster import ROSTER
from autograder.rules.standing import Standing

from .course_watch import signatures

RUBRICS = select(ITEMS)


class Kept(NamedTuple):
    state: object
    last_entry: int
    standings: dict[str, Standing]


class RecentStandings:
    """This keeps the last standings of each assignment.

    Each state is read before its standings, so that a change meanwhile is never missed.
    """

    def __init__(self) -> None:
        self._kept: dict[str, Kept] = {}

    def of(self, records: Records) -> list[Standing]:
        name, course = records.assignment, records.course
        kept, entry = self._kept.get(name), last_entry(course)
        if kept is None or kept.state != state_of(records) or entry < kept.last_entry:
            return self.afresh(records)
        if entry > kept.last_entry:
            moved = students_since(course, name, kept.last_entry) & kept.standings.keys()
            newer = {standing.student: standing for standing in records.standings(moved)}
            kept = self._kept[name] = Kept(kept.state, entry, kept.standings | newer)
        return list(kept.standings.values())

    def afresh(self, records: Records) -> list[Standing]:
        state, entry = state_of(records), last_entry(records.course)
        standings = records.standings()
        by_student = {standing.student: standing for standing in standings}
        self._kept[records.assignment] = Kept(state, entry, by_student)
        return standings


def state_of(records: Records) -> object:
    """Return a value that changes with a new attempt, result, rule, rubric or publication."""
    files = signatures([records.folder, records.attempts.folder, records.course.root / ROSTER])
    rubric = [
        item for item in rows(records.course, RUBRICS) if item.assignment == records.assignment
    ]
    return records.policy, records.publication, rubric, files
