"""The grader's entries in a student's history: each change of a score, an attempt or a penalty."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection

from autograder.gradebook import journal
from autograder.gradebook.journal import GRADER, By, Entry, Kind
from autograder.records.facts import Records
from autograder.result import Cell
from autograder.rules.standing import Standing
from autograder.words import counted

FIRST_ATTEMPT = 1


class History:
    def __init__(
        self, book: Connection, records: Records, students: Sequence[str], who: str
    ) -> None:
        self._records, self._who = records, who
        kinds = [Kind.GRADED, Kind.COUNTED, Kind.PENALTY]
        latest = book.execute(journal.latest(records.assignment, kinds, students))
        self._latest = {(row.kind, row.student): row.after for row in latest}
        self.entries: list[Entry] = []

    def add(
        self, standing: Standing, before: Mapping[Cell, float | None], by_other_checks: bool
    ) -> None:
        """Note how a standing differs from the history, and from the scores that came `before`."""
        assert standing.attempt and self._records.publication
        student, number = standing.student, standing.attempt.number
        is_first = (Kind.GRADED, student) not in self._latest
        noted = self._latest.get((Kind.COUNTED, student), FIRST_ATTEMPT)
        if is_first:
            by = By(self._who, f"Attempt {number} was graded.")
            self.entries.append(Entry(Kind.GRADED, student, by, None, standing.result.earned))
        elif number != noted:
            by = By(self._who, f"Attempt {number} counts now, in place of attempt {noted}.")
        elif by_other_checks:
            by = By(
                self._records.publication.who, "The assignment's checks or limits were changed."
            )
        else:
            by = By(self._who, "The same attempt was graded again.")
        for exercise in standing.result.exercises:
            scores = before.get(exercise.place), exercise.automatic
            if not is_first and before and scores[0] != scores[1]:
                self.entries.append(Entry(Kind.AUTOMATIC, student, by, *scores, exercise.place))
        if number != noted:
            self.entries.append(
                Entry(Kind.COUNTED, student, by, None if is_first else noted, number)
            )
        self._add_penalty(standing)

    def _add_penalty(self, standing: Standing) -> None:
        student = standing.student
        noted = self._latest.get((Kind.PENALTY, student), 0)
        if standing.share_lost == noted or standing.lateness_is_unknown:
            return
        due = self._records.policy.due_for(student)
        by_deadline = f", by the deadline from {due.source}" if due else ""
        by = By(GRADER, f"{counted(standing.days_late, 'day')} late{by_deadline}.")
        self.entries.append(Entry(Kind.PENALTY, student, by, noted, standing.share_lost))
