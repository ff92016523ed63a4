"""Reads markers' work from the journal, in the form that the rules take."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, select

from autograder.rules.facts import MarkerEntry, Tick, Work

from . import journal
from .formgrader import Changed
from .tables import ENTRIES, ITEMS

COLUMNS = ENTRIES.c["student", "kind", "notebook", "cell", "after", "attempt", "answer", "ticks"]


def marker_entries(
    book: Connection, assignment: str, students: Collection[str] | None, changed: list[Changed]
) -> dict[str, list[MarkerEntry]]:
    """Return each student's entries, with those from formgrader's `changed` rows last."""
    rubrics = defaultdict(list)
    in_use = select(ITEMS).where(ITEMS.c.assignment == assignment, ITEMS.c.words.is_not(None))
    for item in book.execute(in_use.order_by(ITEMS.c.id)):
        rubrics[item.group, item.notebook, item.cell].append((item.id, item.words, item.points))
    query = journal.entries_of(assignment, journal.BY_A_MARKER, students).with_only_columns(
        *COLUMNS
    )
    query = query.where(ENTRIES.c.attempt.is_not(None) | ENTRIES.c.answer.is_not(None))
    found = defaultdict(list)
    for student, kind, notebook, id, value, attempt, answer, ticked in book.execute(query):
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
