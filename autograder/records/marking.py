"""Enters a marker's score and comment, as facts about the answer that they read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.errors import CourseError
from autograder.gradebook import formgrader, journal
from autograder.gradebook.connection import writing
from autograder.gradebook.journal import By, Entry, Kind
from autograder.result import Cell
from autograder.rules.marking import answer_digests
from autograder.rules.standing import Standing

from .facts import Records


@dataclass(frozen=True)
class Mark:
    cell: Cell
    score: float | None  # None takes the manual mark back
    comment: str | None = None  # None leaves it as it is
    comment_cell: Cell | None = None  # an exercise's comment stands on its answer cell
    ticks: Mapping[str, Any] | None = None  # the rubric's `group`, and the ids that it `got`


def enter_mark(records: Records, read: Sequence[Standing], mark: Mark, by: By) -> None:
    """Give the mark to the answer in each of the standings that the marker was shown."""
    entries = [entry for standing in read for entry in _entries(standing, mark, by)]
    with writing(records.course) as book:
        # What was entered in formgrader came first, and must not later replace this mark.
        earlier = records.in_formgrader(book, [standing.student for standing in read])
        formgrader.enter_in_journal(book, records.assignment, earlier)
        journal.add(book, records.assignment, entries)


def _entries(standing: Standing, mark: Mark, by: By) -> list[Entry]:
    answers, marks = answer_digests(standing.result), standing.marks

    def entry(kind: Kind, cell: Cell, before: Any, after: Any, ticks: Any = None) -> Entry:
        if standing.attempt is None or cell not in answers:
            raise CourseError(f"{standing.student} has no cell `{cell[1]}` that takes this mark.")
        read = standing.attempt.digest, answers[cell]
        return Entry(kind, standing.student, by, before, after, cell, *read, ticks)

    entries = [entry(Kind.MANUAL, mark.cell, marks.scores.get(mark.cell), mark.score, mark.ticks)]
    cell, text = mark.comment_cell or mark.cell, mark.comment or None
    is_new = text != marks.comments.get(cell) or cell in marks.earlier.comments
    if mark.comment is not None and is_new:
        entries.append(entry(Kind.COMMENT, cell, marks.comments.get(cell), text))
    return entries
