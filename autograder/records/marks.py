"""Reads what people have put in the gradebook: manual marks and comments.

Plain SQL on nbgrader's tables, because importing nbgrader takes longer than an unchanged class.
"""

import logging
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from autograder.course.settings import Course
from autograder.errors import CourseError

T = TypeVar("T")
Cell = tuple[str, str]  # the notebook's name, and the cell's id
log = logging.getLogger("autograder")
PATIENCE = 120  # seconds to wait for whoever has the gradebook locked

OF_ASSIGNMENT = """
    JOIN base_cell cell ON cell.id = entry.cell_id
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN submitted_notebook handed ON handed.id = entry.notebook_id
    JOIN submitted_assignment submission ON submission.id = handed.assignment_id
    JOIN assignment ON assignment.id = submission.assignment_id AND assignment.name = :assignment
"""
WHOSE = "SELECT submission.student_id, notebook.name, cell.name"


@dataclass
class Marks:
    """What a marker entered for one student."""

    scores: dict[Cell, float] = field(default_factory=dict)
    extra_credit: dict[Cell, float] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)
    unresolved: dict[Cell, float] = field(default_factory=dict)  # scores up for review


def sqlite_path(course: Course) -> Path | None:
    url = course.db_url
    return course.root / url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else None


def patiently(work: Callable[[], T]) -> T:
    """Do the work, again and again while another program has the gradebook locked."""
    started, told = time.monotonic(), False
    while True:
        try:
            return work()
        except Exception as error:
            cause = getattr(error, "orig", error)
            if not isinstance(cause, sqlite3.DatabaseError):
                raise
            if "locked" not in str(cause) or time.monotonic() - started > PATIENCE:
                raise CourseError(f"The gradebook cannot be used: {cause}.") from None
        if not told:
            log.warning("The gradebook is locked by another program. Waiting for it.")
            told = True
        time.sleep(0.2)


def query(course: Course, sql: str, **values: str) -> list[Any]:
    path = sqlite_path(course)
    if path is None:
        import sqlalchemy

        engine = sqlalchemy.create_engine(course.db_url, poolclass=sqlalchemy.NullPool)
        with engine.connect() as server:
            exists = sqlalchemy.inspect(server).has_table("grade")
            return list(server.execute(sqlalchemy.text(sql), values)) if exists else []
    if not path.exists() or not path.stat().st_size:
        return []
    with closing(sqlite3.connect(path, timeout=1)) as database:
        return patiently(lambda: database.execute(sql, values).fetchall())


def recorded_students(course: Course, assignment: str) -> set[str]:
    sql = f"SELECT DISTINCT submission.student_id FROM grade entry {OF_ASSIGNMENT}"
    rows = query(course, f"{sql} WHERE entry.auto_score IS NOT NULL", assignment=assignment)
    return {student for (student,) in rows}


def manual_marks(course: Course, assignment: str) -> dict[str, Marks]:
    marks: dict[str, Marks] = {}
    for table, column, kind, condition in [
        ("grade", "manual_score", "scores", ""),
        ("grade", "manual_score", "unresolved", "AND entry.needs_manual_grade"),
        ("grade", "extra_credit", "extra_credit", ""),
        ("comment", "manual_comment", "comments", ""),
    ]:
        sql = f"{WHOSE}, entry.{column} FROM {table} entry {OF_ASSIGNMENT}"
        sql += f" WHERE entry.{column} IS NOT NULL {condition} ORDER BY 1, 2, 3"
        for student, notebook, cell, value in query(course, sql, assignment=assignment):
            getattr(marks.setdefault(student, Marks()), kind)[notebook, cell] = value
    return marks
