"""Writes to nbgrader's gradebook: an assignment's cells, and results in batches.

nbgrader's own methods commit once per mark and refuse a changed assignment, so this works on its
tables directly. Manual marks and comments are never touched.
"""

import json
import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import nbformat
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil, utils
from sqlalchemy import NullPool, bindparam, create_engine, delete, insert, select, update

from autograder.course.files import one_run_at_a_time
from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment
from autograder.notebook.handout import Handout, Slot
from autograder.result import Result

from .marks import patiently, sqlite_path
from .roster import Student, roster, safe_name

STUDENTS, GRADES, COMMENTS = (kind.__table__ for kind in (api.Student, api.Grade, api.Comment))
SUBMISSIONS, HANDED_IN = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
CELL_KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}


class Gradebook:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment = course, assignment
        url = course.db_url
        if path := sqlite_path(course):
            with one_run_at_a_time(course.folder("results")):
                if not path.exists() or not path.stat().st_size:
                    _create(path)
            url = f"sqlite:///{path}"
        self._book = patiently(lambda: api.Gradebook(url, course.id))
        self._db = self._book.db
        self._roster = roster(course)
        self._transact(self._record_cells)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._book.close()

    def record(self, results: Sequence[Result]) -> None:
        """All of the results, or none. A held one leaves the student's marks as they were."""

        def record_all() -> None:
            for result in results:
                name = safe_name(result.identity.get("name", ""))[:128]
                student = self._roster.get(result.student) or Student(result.student, name)
                details = {name: value for name, value in vars(student).items() if value}
                self._row(STUDENTS, {"id": result.student}, details)
                if not result.held:
                    self._record(result)

        self._transact(record_all)

    def _transact(self, work: Any) -> None:
        def attempt() -> None:
            try:
                work()
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

        patiently(attempt)

    def _record_cells(self) -> None:
        name = self.assignment.name
        entry = self._db.query(api.Assignment).filter_by(name=name).one_or_none()
        if entry is None:
            self._db.add(entry := api.Assignment(name=name, course_id=self.course.id))
        notebooks = {notebook.name: notebook for notebook in entry.notebooks}
        names = {handout.name for handout in self.assignment.handouts}
        gone, new = notebooks.keys() - names, names - notebooks.keys()
        if len(gone) == len(new) == 1:  # renamed, so its manual marks go with it
            renamed = notebooks.pop(gone.pop())
            renamed.name = new.pop()
            notebooks[renamed.name] = renamed
        self._cells: dict[str, dict[tuple[str, str], str]] = {}
        self._notebook_ids: dict[str, str] = {}
        for handout in self.assignment.handouts:
            notebook = notebooks.pop(handout.name, None)
            if notebook is None:
                self._db.add(notebook := api.Notebook(name=handout.name, assignment=entry))
            notebook.kernelspec = json.dumps(handout.metadata.get("kernelspec", {}), sort_keys=True)
            self._update_cells(notebook, handout)
        for notebook in notebooks.values():
            if not notebook.submissions:
                self._book.remove_notebook(notebook.name, name)
        self._assignment_id = entry.id

    def _update_cells(self, notebook: Any, handout: Handout) -> None:
        stale = {(type(c), c.name): c for c in (*notebook._base_cells, *notebook.source_cells)}
        kept = {}
        for slot in handout.slots:
            kinds = {word: kind for word, kind in CELL_KINDS.items() if slot.settings.get(word)}
            if kinds or slot.settings.get("locked"):
                kinds["source"] = api.SourceCell
            for word, kind in kinds.items():
                cell = stale.pop((kind, slot.grade_id), None)
                if cell is None:
                    self._db.add(cell := kind(name=slot.grade_id, notebook=notebook))
                for column, value in _columns(word, slot).items():
                    setattr(cell, column, value)
                kept[word, slot.grade_id or ""] = cell
        for cell in stale.values():
            for table in (GRADES, COMMENTS):
                self._db.execute(delete(table).where(table.c.cell_id == cell.id))
            self._db.delete(cell)
        self._db.flush()
        self._cells[handout.name] = {key: cell.id for key, cell in kept.items()}
        self._notebook_ids[handout.name] = notebook.id

    def _record(self, result: Result) -> None:
        when = result.submitted_at and datetime.fromisoformat(result.submitted_at)
        submission = self._row(
            SUBMISSIONS,
            {"assignment_id": self._assignment_id, "student_id": result.student},
            {"timestamp": when.astimezone(UTC).replace(tzinfo=None) if when else None},
        )
        for name, cells in self._cells.items():
            key = {"assignment_id": submission, "notebook_id": self._notebook_ids[name]}
            handed = self._row(HANDED_IN, key, {"flagged": True} if result.flags else {})
            scores: dict[str, float | None] = {
                exercise.cell: exercise.score
                for exercise in result.exercises
                if exercise.notebook == name
            }
            blank = {w.id for w in result.written if w.notebook == name and not w.answered}
            scores |= dict.fromkeys(blank, 0.0)
            grades = {
                cell: {
                    "auto_score": scores.get(grade_id),
                    "needs_manual_grade": grade_id not in scores,
                }
                for (kind, grade_id), cell in cells.items()
                if kind in ("grade", "task")
            }
            comments = {
                cell: {"auto_comment": "No response." if grade_id in blank else None}
                for (kind, grade_id), cell in cells.items()
                if kind in ("solution", "task")
            }
            self._entries(GRADES, handed, grades)
            self._entries(COMMENTS, handed, comments)
            marked = (GRADES.c.notebook_id == handed) & GRADES.c.manual_score.is_not(None)
            outdated = [
                cells.get(("grade", mark.cell)) or cells["task", mark.cell]
                for mark in result.outdated_marks
                if mark.notebook == name
            ]
            review = GRADES.c.cell_id.in_(outdated)
            self._db.execute(update(GRADES).where(marked).values(needs_manual_grade=review))

    def _row(self, table: Any, key: dict[str, str], values: dict[str, Any]) -> str:
        found = self._db.execute(select(table.c.id).filter_by(**key)).scalar()
        if found is None:
            self._db.execute(insert(table), {"id": (found := api.new_uuid()), **key, **values})
        elif values:
            self._db.execute(update(table).filter_by(id=found), values)
        return found

    def _entries(self, table: Any, handed: str, values: dict[str, dict[str, Any]]) -> None:
        columns = select(table.c.cell_id, table.c.id).filter_by(notebook_id=handed)
        existing = {cell: row for cell, row in self._db.execute(columns)}  # noqa: C416
        new = [
            {"notebook_id": handed, "cell_id": c, **v}
            for c, v in values.items()
            if c not in existing
        ]
        old = [{"row": existing[c], **v} for c, v in values.items() if c in existing]
        if new:
            self._db.execute(insert(table), new)
        if old:
            self._db.execute(update(table).where(table.c.id == bindparam("row")), old)


def _create(path: Path) -> None:
    """As nbgrader would, but whole or not at all, and without needing `alembic` on the PATH."""
    draft = path.with_name(f"{path.name}.draft-{os.getpid()}")
    engine = create_engine(f"sqlite:///{draft}", poolclass=NullPool)
    with engine.begin() as database:
        database.exec_driver_sql("BEGIN")  # or each table would be a transaction of its own
        api.Base.metadata.create_all(database)
        MigrationContext.configure(database).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    draft.replace(path)


def _columns(kind: str, slot: Slot) -> dict[str, Any]:
    cell_type = "code" if slot.cell["cell_type"] == "code" else "markdown"
    if kind == "solution":
        return {}
    if kind != "source":
        return {"max_score": slot.points, "cell_type": cell_type}
    # As nbgrader keeps it, so that its own executor still works: tests whole, answers blank.
    text = slot.text if slot.settings.get("solution") else slot.model
    cell = nbformat.from_dict(slot.cell | {"source": text})
    locked, checksum = utils.is_locked(cell), utils.compute_checksum(cell)
    return {"cell_type": cell_type, "locked": locked, "source": text, "checksum": checksum}
