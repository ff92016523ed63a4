"""Reads markers' work from the journal, in the form that the rules take."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from sqlalchemy import Connection, Select, select

from autograder.rules.facts import MarkerEntry, Tick, Work

from . import journal
from .formgrader import Changed
from .tables import ENTRIES, ITEMS, rows_of_students

COLUMNS = ENTRIES.c["student", "kind", "notebook", "cell", "after", "attempt", "answer", "ticks"]


def marker_entries(
    book: Connection, assignment: str, students: Collection[str] | None, changed: list[Changed]
) -> dict[str, list[MarkerEntry]]:
    """Return each student's entries, with those from formgrader's `changed` rows last."""
    rubrics = defaultdict(list)
    for item in book.execute(_items_in_use(assignment)):
        rubrics[item.group, item.notebook, item.cell].append((item.id, item.words, item.points))
    entries = rows_of_students(book, _entries(assignment), students, ENTRIES.c.student)
    found = defaultdict(list)
    for student, kind, notebook, id, value, attempt, answer, ticked in entries:
        ticks, got = None, ticked["got"] if ticked else ()
        if ticked:
            items = rubrics[ticked["group"], notebook, id]
            ticks = [Tick(*item, item[0] in got) for item in items]
        found[student].append(
            MarkerEntry(Work(kind), (notebook, id), value, attempt, answer, ticks, got)
        )
    for entry in (entry for row in changed for entry in row.entries):
        new = MarkerEntry(Work(entry.kind), entry.cell, entry.after, entry.attempt, entry.answer)
        found[entry.student].append(new)
    return found


@cache  # building the query takes longer than running it
def _items_in_use(assignment: str) -> Select:
    is_in_use = (ITEMS.c.assignment == assignment) & ITEMS.c.words.is_not(None)
    return select(ITEMS).where(is_in_use).order_by(ITEMS.c.id)


@cache
def _entries(assignment: str) -> Select:
    query = journal.entries_of(assignment, journal.BY_A_MARKER).with_only_columns(*COLUMNS)
    return query.where(ENTRIES.c.attempt.is_not(None) | ENTRIES.c.answer.is_not(None))
