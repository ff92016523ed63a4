"""Enters an assignment's cells in the gradebook. nbgrader's own methods refuse one that changed.

The grades of a cell that has gone go with it. They are copies, so no marker's work is lost.
"""

import json
from typing import Any

import nbformat
from nbgrader import api, utils
from sqlalchemy import Connection, delete
from sqlalchemy.orm import Session

from autograder.notebook.handout import Handout, Slot

from .tables import COMMENTS, GRADES, HANDED_IN

KINDS = {
    "grade": api.GradeCell,
    "solution": api.SolutionCell,
    "task": api.TaskCell,
    "source": api.SourceCell,
}


def gradebook_cells(handouts: list[Handout]) -> dict[str, Any]:
    """Return all that the gradebook keeps of each notebook, as plain data."""
    notebooks = {}
    for handout in handouts:
        cells = []
        for slot in handout.slots:
            kinds = [kind for kind in KINDS if slot.settings.get(kind)]
            if kinds or slot.settings.get("locked"):
                cells += [
                    [kind, slot.grade_id, _columns(kind, slot)] for kind in [*kinds, "source"]
                ]
        kernelspec = json.dumps(handout.metadata.get("kernelspec", {}), sort_keys=True)
        notebooks[handout.name] = {"kernelspec": kernelspec, "cells": cells}
    return notebooks


def put_cells(book: Connection, course_id: str, assignment: str, notebooks: dict[str, Any]) -> str:
    """Make the gradebook's cells those of `notebooks`, and return the assignment's row id."""
    with Session(book) as session:
        if course_id:
            session.merge(api.Course(id=course_id))
        entry = session.query(api.Assignment).filter_by(name=assignment).one_or_none()
        if entry is None:
            entry = api.Assignment(name=assignment, course_id=course_id)
            session.add(entry)
        stale = {notebook.name: notebook for notebook in entry.notebooks}
        for name, wanted in notebooks.items():
            notebook = stale.pop(name, None) or api.Notebook(name=name, assignment=entry)
            notebook.kernelspec = wanted["kernelspec"]
            session.add(notebook)
            _update_cells(session, notebook, wanted["cells"])
        for notebook in stale.values():
            _update_cells(session, notebook, [])
            session.execute(delete(HANDED_IN).where(HANDED_IN.c.notebook_id == notebook.id))
            session.delete(notebook)
        session.flush()
        return entry.id


def _update_cells(session: Session, notebook: Any, wanted: list[Any]) -> None:
    stale = {(kind, c.name): c for kind in KINDS for c in getattr(notebook, f"{kind}_cells")}
    for kind, name, columns in wanted:
        cell = stale.pop((kind, name), None) or KINDS[kind](name=name, notebook=notebook)
        session.add(cell)
        for column, value in columns.items():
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
