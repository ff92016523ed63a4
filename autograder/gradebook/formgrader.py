"""Markers' scores and comments. They stand in nbgrader's own tables, so formgrader agrees."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, TableClause, bindparam, select, true, update

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.rules.standing import ManualMarks, Tick

from . import connection as gradebook
from . import journal
from .connection import CELLS, COMMENTS, GRADES, places_in
from .journal import ENTRIES, ITEMS, By, Cell, Kind

OUTSIDE = By("formgrader", "Entered outside the desk. The time is when it was noticed.")
COLUMNS = {
    Kind.MANUAL: (GRADES, GRADES.c.manual_score),
    Kind.EXTRA_CREDIT: (GRADES, GRADES.c.extra_credit),
    Kind.COMMENT: (COMMENTS, COMMENTS.c.manual_comment),
}


@dataclass(frozen=True)
class Mark:
    score: float | None  # None takes the manual mark back
    comment: str | None = None  # None leaves it as it is
    ticks: Mapping[str, Any] | None = None  # the rubric's `group`, and the ids that it `got`


def read_marks(
    course: Course, assignment: str, students: Collection[str] | None, only: str | None = None
) -> dict[str, ManualMarks]:
    """`only` is the id of the one cell that is wanted."""
    marks: dict[str, ManualMarks] = defaultdict(ManualMarks)
    is_wanted = true() if only is None else CELLS.c.name == only
    score, extra, review = GRADES.c["manual_score", "extra_credit", "needs_manual_grade"]
    query = places_in(GRADES, assignment, students).add_columns(score, extra, review)
    query = query.where(is_wanted, score.is_not(None) | extra.is_not(None))
    for student, notebook, id, given, more, is_open in _in_order(course, query):
        own, cell = marks[student], (notebook, id)
        if given is not None:
            own.scores[cell] = given
            if is_open:
                own.unresolved[cell] = given
        if more is not None:
            own.extra_credit[cell] = more
    comment = COMMENTS.c.manual_comment
    query = places_in(COMMENTS, assignment, students).add_columns(comment)
    for student, notebook, id, text in _in_order(course, query.where(is_wanted, comment != "")):
        marks[student].comments[notebook, id] = text
    return marks


def add_ticks(
    course: Course, assignment: str, marks: Mapping[str, ManualMarks], only: str | None = None
) -> None:
    """A mark that was changed in formgrader has none, since they no longer add up to it."""
    if not marks:
        return
    rubrics = defaultdict(list)
    in_use = select(ITEMS).where(ITEMS.c.assignment == assignment, ITEMS.c.words.is_not(None))
    for item in journal.rows(course, in_use.order_by(ITEMS.c.id)):
        rubrics[item.group, item.notebook, item.cell].append((item.id, item.words, item.points))
    query = journal.latest(assignment, [Kind.MANUAL], marks).where(ENTRIES.c.ticks.is_not(None))
    query = query.with_only_columns(*ENTRIES.c["student", "notebook", "cell", "after", "ticks"])
    query = query.where(true() if only is None else ENTRIES.c.cell == only)
    for student, notebook, id, score, ticks in journal.rows(course, query) if rubrics else []:
        if student in marks and marks[student].scores.get((notebook, id)) == score:
            items = rubrics[ticks["group"], notebook, id]
            marks[student].ticks[notebook, id] = [Tick(*i, i[0] in ticks["got"]) for i in items]


def write_marks(
    book: Connection,
    assignment: str,
    marks: Mapping[str, Mark],
    cell: Cell,
    by: By,
    comment_cell: Cell | None = None,
) -> None:
    """An exercise's comment stands on its answer cell, and its mark on its check cell."""
    note_outside_changes(book, assignment, marks)
    entries, changed = [], []
    for student, row in _rows_at(book, GRADES, assignment, marks, cell).items():
        mark = marks[student]
        waits = mark.score is None and row.auto_score is None
        changed.append({"row": row.id, "manual_score": mark.score, "needs_manual_grade": waits})
        before = row.manual_score
        entries.append(
            journal.entry(Kind.MANUAL, student, by, before, mark.score, cell, mark.ticks)
        )
    _update(book, GRADES, changed)
    texts = {s: mark.comment or None for s, mark in marks.items() if mark.comment is not None}
    changed, cell = [], comment_cell or cell
    for student, row in _rows_at(book, COMMENTS, assignment, texts, cell).items():
        before, after = row.manual_comment or None, texts[student]
        if before != after:
            changed.append({"row": row.id, "manual_comment": after})
            entries.append(journal.entry(Kind.COMMENT, student, by, before, after, cell))
    _update(book, COMMENTS, changed)
    journal.add(book, assignment, entries)


def note_outside_changes(
    book: Connection, assignment: str, students: Collection[str] | None
) -> None:
    """Formgrader keeps no history, so whatever differs from ours is entered in it."""
    last = book.execute(journal.latest(assignment, COLUMNS, students))
    known: dict[Any, Any] = {
        (row.kind, row.student, row.notebook, row.cell): row.after for row in last
    }
    now: dict[Any, Any] = {}
    for kind, (table, column) in COLUMNS.items():
        query = places_in(table, assignment, students).add_columns(column)
        for *place, value in book.execute(query.where(column.is_not(None))):
            now[kind.value, *place] = None if value == "" else value
    entries = [
        journal.entry(Kind(key[0]), key[1], OUTSIDE, known.get(key), now.get(key), key[2:])
        for key in known | now
        if known.get(key) != now.get(key)
    ]
    journal.add(book, assignment, entries)


def _in_order(course: Course, query: Select) -> list[Any]:
    return sorted(gradebook.rows(course, query), key=lambda row: row[:3])


def _rows_at(
    book: Connection, table: TableClause, assignment: str, students: Collection[str], cell: Cell
) -> dict[str, Any]:
    query = places_in(table, assignment, students).add_columns(table).where(CELLS.c.name == cell[1])
    found = {row.student_id: row for row in book.execute(query) if row.notebook == cell[0]}
    for student in set(students) - found.keys():
        raise CourseError(f"{student} has no cell `{cell[1]}` that takes this mark.")
    return {student: found[student] for student in students}


def _update(book: Connection, table: TableClause, changed: list[dict[str, Any]]) -> None:
    if changed:
        book.execute(update(table).where(table.c.id == bindparam("row")), changed)
