"""Writes the checks' scores to nbgrader's tables, and each change of one to the journal."""

import uuid
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, TableClause, bindparam, insert, select, update

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook import journal
from autograder.gradebook.connection import COMMENTS, GRADES, HANDED_IN, STUDENTS, SUBMISSIONS
from autograder.gradebook.journal import By, Kind
from autograder.records.roster import Student
from autograder.result import Outcome, Result

GRADER = "the grader"
FIRST_ATTEMPT = 1


def put_student(book: Connection, student: Student) -> None:
    details = {name: value for name, value in vars(student).items() if value}
    _put(book, STUDENTS, {"id": student.id}, details)


def entries_for(result: Result, last: Result | None, who: str) -> list[dict[str, Any]]:
    last, student = last.last_good if last and last.held else last, result.student
    if result.held:
        return []
    if last is None:
        by = By(who, f"Attempt {result.attempt} was graded.")
        entries = [journal.entry(Kind.GRADED, student, by, None, result.earned)]
    else:
        by = By(who, _why_it_changed(result, last))
        before, after = last.scores_by_cell, result.scores_by_cell
        entries = [
            journal.entry(Kind.AUTOMATIC, student, by, before.get(cell), after.get(cell), cell)
            for cell in before | after
            if before.get(cell) != after.get(cell)
        ]
    if result.attempt != (last.attempt if last else FIRST_ATTEMPT):
        counted = last.attempt if last else None
        entries.append(journal.entry(Kind.COUNTED, student, by, counted, result.attempt))
    return entries


def attempt_last_counted(course: Course, assignment: str, student: str) -> int | None:
    """By the history, which outlasts a lost result. None if the history does not say."""
    entries = journal.history(course, assignment, [student], [Kind.GRADED, Kind.COUNTED])
    if not entries:
        return None
    return entries[-1].after if entries[-1].kind == Kind.COUNTED else FIRST_ATTEMPT


def _why_it_changed(result: Result, last: Result) -> str:
    if result.attempt != last.attempt:
        return f"Attempt {result.attempt} counts now, in place of attempt {last.attempt}."
    if result.basis and last.basis and result.basis.course != last.basis.course:
        return "The assignment's checks or limits were changed."
    if result.basis and last.basis and result.basis.engine != last.basis.engine:
        return "The grader or its libraries were upgraded."
    return "The same attempt was graded again."


def put_scores(book: Connection, result: Result, cells: Sequence[Any]) -> None:
    if not cells:
        raise CourseError(f"The gradebook has no cells of {result.assignment} to put marks in.")
    when = result.submitted_at and datetime.fromisoformat(result.submitted_at)
    submission = _put(
        book,
        SUBMISSIONS,
        {"assignment_id": cells[0].assignment_id, "student_id": result.student},
        {"timestamp": when.astimezone(UTC).replace(tzinfo=None) if when else None},
    )
    blank = {(w.notebook, w.id): 0.0 for w in result.written if not w.answered}
    scores = {
        (e.notebook, e.cell): e.score for e in result.exercises if e.outcome != Outcome.WAITING
    } | blank
    outdated = {
        (mark.notebook, mark.cell) for mark in result.outdated_marks + result.overtaken_marks
    }
    for notebook in {cell.notebook_id for cell in cells}:
        key = {"assignment_id": submission, "notebook_id": notebook}
        handed = _put(book, HANDED_IN, key, {"flagged": True} if result.flags else {})
        grades, comments, review = {}, {}, []
        for cell in (cell for cell in cells if cell.notebook_id == notebook):
            name = cell.notebook, cell.name
            if cell.type != "SolutionCell":
                waits = name not in scores
                grades[cell.id] = {"auto_score": scores.get(name), "needs_manual_grade": waits}
                review += [cell.id] * (name in outdated)
            if cell.type != "GradeCell":
                comments[cell.id] = {"auto_comment": "No response." if name in blank else None}
        _put_all(book, GRADES, handed, grades)
        _put_all(book, COMMENTS, handed, comments)
        marked = _of(GRADES, handed, grades) & GRADES.c.manual_score.is_not(None)
        is_outdated = GRADES.c.cell_id.in_(review)
        book.execute(update(GRADES).where(marked).values(needs_manual_grade=is_outdated))


def _put(book: Connection, table: TableClause, key: dict[str, str], values: dict[str, Any]) -> str:
    found = book.execute(select(table.c.id).filter_by(**key)).scalar()
    if found is None:
        unflagged = {"flagged": False} if table is HANDED_IN else {}
        book.execute(insert(table), {"id": (found := uuid.uuid4().hex)} | unflagged | key | values)
    elif values:
        book.execute(update(table).filter_by(id=found), values)
    return found


def _of(table: TableClause, handed: str, cells: Collection[str]) -> ColumnElement[bool]:
    """With the cells named, nbgrader's index is used. Otherwise the whole class's rows are read."""
    return table.c.cell_id.in_(list(cells)) & (table.c.notebook_id == handed)


def _put_all(book: Connection, table: TableClause, handed: str, values: dict[str, Any]) -> None:
    """One grade or comment for each cell of a notebook that was handed in."""
    query = select(table.c.cell_id, table.c.id).where(_of(table, handed, values))
    existing = {row.cell_id: row.id for row in book.execute(query)}
    new = [
        {"id": uuid.uuid4().hex, "notebook_id": handed, "cell_id": cell, **columns}
        for cell, columns in values.items()
        if cell not in existing
    ]
    if new:
        book.execute(insert(table), new)
    if old := [{"row": existing[cell], **values[cell]} for cell in values.keys() & existing.keys()]:
        book.execute(update(table).where(table.c.id == bindparam("row")), old)
