"""Enters an assignment's cells in the gradebook. nbgrader's own methods refuse one that changed."""

import json
from typing import Any

import nbformat
from nbgrader import api, utils
from sqlalchemy import delete
from sqlalchemy.orm import Session

from autograder.course.settings import Course
from autograder.exercises.assignment import Assignment
from autograder.notebook.handout import Handout, Slot
from autograder.records.facts import MarkStore

from .connection import COMMENTS, GRADES, make_if_missing, transaction

KINDS = {
    "grade": api.GradeCell,
    "solution": api.SolutionCell,
    "task": api.TaskCell,
    "source": api.SourceCell,
}


def record_cells(course: Course, assignment: Assignment) -> None:
    """Makes the gradebook too if there is none."""
    MarkStore(course, assignment.name).refuse_if_lost()
    with transaction(course, write=True) as book, Session(book) as session:
        make_if_missing(book)
        if course.id:
            session.merge(api.Course(id=course.id))
        entry = session.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
        if entry is None:
            session.add(entry := api.Assignment(name=assignment.name, course_id=course.id))
        notebooks = {notebook.name: notebook for notebook in entry.notebooks}
        names = {handout.name for handout in assignment.handouts}
        gone, new = notebooks.keys() - names, names - notebooks.keys()
        if len(gone) == len(new) == 1:  # a notebook was renamed, and its manual marks go with it
            renamed = notebooks.pop(gone.pop())
            renamed.name = new.pop()
            notebooks[renamed.name] = renamed
        for handout in assignment.handouts:
            if (notebook := notebooks.pop(handout.name, None)) is None:
                session.add(notebook := api.Notebook(name=handout.name, assignment=entry))
            notebook.kernelspec = json.dumps(handout.metadata.get("kernelspec", {}), sort_keys=True)
            _update_cells(session, notebook, handout)
        for notebook in notebooks.values():
            if not notebook.submissions:
                _update_cells(session, notebook, Handout(notebook.name, [], {}))
                session.delete(notebook)
        session.flush()


def _update_cells(session: Session, notebook: Any, handout: Handout) -> None:
    stale = {(word, c.name): c for word in KINDS for c in getattr(notebook, f"{word}_cells")}
    for slot in handout.slots:
        words = [word for word in KINDS if slot.settings.get(word)]
        for word in [*words, "source"] if words or slot.settings.get("locked") else []:
            if (cell := stale.pop((word, slot.grade_id), None)) is None:
                session.add(cell := KINDS[word](name=slot.grade_id, notebook=notebook))
            for column, value in _columns(word, slot).items():
                setattr(cell, column, value)
    for cell in stale.values():
        for table in (GRADES, COMMENTS):
            session.execute(delete(table).where(table.c.cell_id == cell.id))
        session.delete(cell)


def _columns(kind: str, slot: Slot) -> dict[str, Any]:
    cell_type = "code" if slot.cell["cell_type"] == "code" else "markdown"
    if kind == "solution":
        return {}
    if kind != "source":
        return {"max_score": slot.points, "cell_type": cell_type}
    # nbgrader's own executor expects tests with their hidden parts, and answers left blank.
    text = slot.text if slot.settings.get("solution") else slot.model
    cell = nbformat.from_dict(slot.cell | {"source": text})
    locked, checksum = utils.is_locked(cell), utils.compute_checksum(cell)
    return {"cell_type": cell_type, "locked": locked, "source": text, "checksum": checksum}
