"""Finds what markers have entered in formgrader, which writes only to nbgrader's own tables."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, TableClause, delete, func, insert, update

from . import journal
from .journal import By, Entry, Kind
from .tables import COMMENTS, COPIED, GRADES, rows_in, rows_of_students

FORMGRADER = By("formgrader", "Entered outside the desk. The time is when it was noticed.")
# It is given a student and nbgrader's time of their submission, and returns an attempt's digest.
AttemptAt = Callable[[str, datetime | None], str | None]


@dataclass(frozen=True)
class Changed:
    """A row of nbgrader's that no longer holds what we put into it."""

    id: str
    entries: list[Entry]
    holds: dict[str, Any]  # as a row of COPIED


def changed_rows(
    book: Connection, assignment: str, students: Collection[str] | None, attempt_at: AttemptAt
) -> list[Changed]:
    """Return the changed rows. `attempt_at` says what was read for a row that we never filled."""
    found = []
    for row, entries, holds in _differences(book, assignment, students):
        attempt = row.attempt
        if attempt is None and row.answer is None:
            attempt = attempt_at(row.student_id, row.timestamp)
            if attempt is None:
                continue  # it is left for when the student has an attempt
        read = {"attempt": attempt, "answer": row.answer}
        entries = [replace(entry, **read) for entry in entries]
        found.append(Changed(row.id, entries, holds | read))
    return found


def enter_in_journal(book: Connection, assignment: str, changed: Collection[Changed]) -> None:
    for row in changed:
        journal.add(book, assignment, row.entries)
        book.execute(delete(COPIED).filter_by(id=row.id))
        book.execute(insert(COPIED), row.holds | {"id": row.id})


def changed_ids(book: Connection, assignment: str, students: Collection[str]) -> set[str]:
    return {row.id for row, _, _ in _differences(book, assignment, students)}


def review_states(book: Connection, assignment: str, student: str) -> dict[str, dict[str, Any]]:
    """Return each grade's automatic score, and whether it is up for review, by the row's id."""
    return {
        row.id: {"auto_score": row.auto_score, "needs_manual_grade": row.needs_manual_grade}
        for row in rows_of_students(book, rows_in(GRADES, assignment), [student])
    }


def put_back(book: Connection, states: dict[str, dict[str, Any]]) -> None:
    for id, state in states.items():
        book.execute(update(GRADES).filter_by(id=id).values(state))


def _differences(
    book: Connection, assignment: str, students: Collection[str] | None
) -> Iterator[tuple[Any, list[Entry], dict[str, Any]]]:
    def entry(row: Any, kind: Kind, before: Any, after: Any) -> Entry:
        return Entry(kind, row.student_id, FORMGRADER, before, after, (row.notebook, row.cell))

    for row in rows_of_students(book, _changed_in(GRADES, assignment), students):
        is_confirmed = row.needs_a_look and row.our_score is not None and not row.needs_manual_grade
        entries = []
        if row.manual_score != row.our_score or is_confirmed:
            entries.append(entry(row, Kind.MANUAL, row.our_score, row.manual_score))
        if row.extra_credit != row.our_extra_credit or (is_confirmed and row.extra_credit):
            entries.append(entry(row, Kind.EXTRA_CREDIT, row.our_extra_credit, row.extra_credit))
        holds = {"score": row.manual_score, "extra_credit": row.extra_credit}
        yield row, entries, holds | {"needs_a_look": row.needs_manual_grade}
    for row in rows_of_students(book, _changed_in(COMMENTS, assignment), students):
        text = row.manual_comment or None
        yield row, [entry(row, Kind.COMMENT, row.our_comment, text)], {"comment": text}


@cache  # building the query takes longer than running it
def _changed_in(table: TableClause, assignment: str) -> Select:
    """Select the grades, or the comments, that differ from what we put into them."""
    query = rows_in(table, assignment).outerjoin(COPIED, COPIED.c.id == table.c.id)
    ours = [COPIED.c[name].label(f"our_{name}") for name in ("score", "extra_credit", "comment")]
    query = query.add_columns(*ours, *COPIED.c["needs_a_look", "attempt", "answer"])
    if table is COMMENTS:
        theirs = func.coalesce(COMMENTS.c.manual_comment, "")
        return query.where(theirs != func.coalesce(COPIED.c.comment, ""))
    # Formgrader's Resolve button confirms a score that we had put up for review.
    is_resolved = COPIED.c.needs_a_look & COPIED.c.score.is_not(None) & ~GRADES.c.needs_manual_grade
    has_new_score = GRADES.c.manual_score.is_distinct_from(COPIED.c.score)
    has_new_credit = GRADES.c.extra_credit.is_distinct_from(COPIED.c.extra_credit)
    return query.where(has_new_score | has_new_credit | is_resolved)
