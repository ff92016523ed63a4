"""Pages that show a whole term reuse an assignment's standings until something in it changes.

Working them out reads several files for each student, which is too slow for ten assignments at
once. Nothing that is sent, exported or decided may rest on these: that takes `Records.standings`.
"""

from autograder.gradebook.journal import last_entry
from autograder.records.facts import Records
from autograder.records.roster import ROSTER
from autograder.rules.standing import Standing

from .course_watch import signatures


class RecentStandings:
    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, list[Standing]]] = {}

    def of(self, records: Records) -> list[Standing]:
        kept = self._kept.get(records.assignment)
        if kept and kept[0] == _state_of(records):
            return kept[1]
        return self.afresh(records)

    def afresh(self, records: Records) -> list[Standing]:
        state = _state_of(records)  # It is read first, so that a change meanwhile is not missed.
        standings = records.standings()
        self._kept[records.assignment] = state, standings
        return standings


def _state_of(records: Records) -> object:
    """Return a value that changes with a new attempt, result, mark, rule or publication."""
    folders = [records.folder, records.attempts.folder, records.published.folder]
    files = signatures([*folders, records.course.root / ROSTER])
    return records.policy, last_entry(records.course, records.assignment), files
