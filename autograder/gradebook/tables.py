"""The gradebook's tables: nbgrader's, and our own beside them.

nbgrader's are named here again, because importing it takes longer than an unchanged class does.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sql
from sqlalchemy import JSON, Boolean, Column, DateTime, Float, Integer, Interval, String, Text

MOST_NAMED = 500  # students in one query; for more, the whole class is read


def _table(name: str, columns: str, **typed: Any) -> sql.TableClause:
    kinds = dict.fromkeys(["id", *columns.split()]) | typed
    return sql.table(name, *(sql.column(*pair) for pair in kinds.items()))


ASSIGNMENTS = _table("assignment", "name", duedate=DateTime)
NOTEBOOKS = _table("notebook", "name assignment_id")
CELLS = _table("base_cell", "name type notebook_id")
STUDENTS = _table("student", "first_name last_name email lms_user_id")
SUBMISSIONS = _table(
    "submitted_assignment", "assignment_id student_id", timestamp=DateTime, extension=Interval
)
# In this table `assignment_id` is a submission; in the next two, `notebook_id` is a row of this.
HANDED_IN = _table("submitted_notebook", "assignment_id notebook_id", flagged=Boolean)
GRADES = _table(
    "grade", "notebook_id cell_id auto_score manual_score extra_credit", needs_manual_grade=Boolean
)
COMMENTS = _table("comment", "notebook_id cell_id auto_comment manual_comment")

FORMAT = 2
OURS = sql.MetaData()
VERSION = sql.Table("autograder_format", OURS, Column("version", Integer))
ENTRIES = sql.Table(
    "autograder_entry",
    OURS,
    Column("id", Integer, primary_key=True),
    *(Column(name, Text) for name in ("time", "who", "why")),
    *(Column(name, String(128)) for name in ("assignment", "student", "kind", "notebook", "cell")),
    *(Column(name, JSON(none_as_null=True)) for name in ("before", "after", "ticks")),
    # A marker's entry has digests of what was read. One with neither is only history.
    *(Column(name, String(64)) for name in ("attempt", "answer")),
    sql.Index("autograder_entry_of", "assignment", "kind", "student", "notebook", "cell"),
)
ITEMS = sql.Table(
    "autograder_rubric_item",
    OURS,
    Column("id", Integer, primary_key=True),
    *(Column(name, String(128)) for name in ("assignment", "group", "notebook", "cell")),
    Column("points", Float),
    Column("words", Text),  # None once it has been removed
)
# What we last put into a row of nbgrader's, under that row's id. Whatever differs from it now was
# entered in formgrader, for the attempt and the answer that are named here.
COPIED = sql.Table(
    "autograder_copied",
    OURS,
    Column("id", String(32), primary_key=True),
    *(Column(name, Float) for name in ("score", "extra_credit")),
    Column("comment", Text),
    Column("needs_a_look", Boolean),
    *(Column(name, String(64)) for name in ("attempt", "answer", "checks")),
)


@cache
def cells_of(assignment: str) -> sql.Select:
    return (
        sql.select(NOTEBOOKS.c.name.label("notebook"), NOTEBOOKS.c.assignment_id, CELLS)
        .join_from(CELLS, NOTEBOOKS, NOTEBOOKS.c.id == CELLS.c.notebook_id)
        .join(ASSIGNMENTS, ASSIGNMENTS.c.id == NOTEBOOKS.c.assignment_id)
        .where(ASSIGNMENTS.c.name == assignment)
    )


@cache  # building a query of five tables takes longer than running it for one student
def rows_in(table: sql.TableClause, assignment: str) -> sql.Select:
    """Select each grade, or each comment, with its student, notebook and cell."""
    whose = *SUBMISSIONS.c["student_id", "timestamp"], NOTEBOOKS.c.name.label("notebook")
    cell_ids = cells_of(assignment).with_only_columns(CELLS.c.id).correlate(None)
    return (
        cells_of(assignment)
        .join(table, table.c.cell_id == CELLS.c.id)
        .join(HANDED_IN, HANDED_IN.c.id == table.c.notebook_id)
        .join(SUBMISSIONS, SUBMISSIONS.c.id == HANDED_IN.c.assignment_id)
        # These follow from the joins. Without them, SQLite reads the rows of the whole term.
        .where(table.c.cell_id.in_(cell_ids))
        .where(SUBMISSIONS.c.assignment_id == ASSIGNMENTS.c.id)
        .where(HANDED_IN.c.notebook_id == NOTEBOOKS.c.id)
        .with_only_columns(*whose, CELLS.c.name.label("cell"), table)
    )


def rows_of_students(
    book: sql.Connection,
    query: sql.Select,
    students: Collection[str] | None,
    whose: sql.ColumnElement[Any] = SUBMISSIONS.c.student_id,
) -> Sequence[Any]:
    """Run a query for some students. It must be one that is built only once."""
    if students is None or len(students) > MOST_NAMED:
        return book.execute(query).all()
    return book.execute(_for_named_students(query, whose), {"students": list(students)}).all()


@cache
def _for_named_students(query: sql.Select, whose: sql.ColumnElement[Any]) -> sql.Select:
    return query.where(whose.in_(sql.bindparam("students", expanding=True)))


def is_among(column: Any, students: Collection[str] | None) -> Any:
    if students is None or len(students) > MOST_NAMED:
        return sql.true()
    return column.in_(list(students))
