"""The one store for an assignment's marks, automatic and manual. Any thread may use it.

A student's Result is kept in results/<assignment>/<student>.json. Its scores are also written to
nbgrader's gradebook, beside the manual marks, so that formgrader shows the same.
"""

import json
import logging
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, TableClause, bindparam, insert, select, update

from autograder.course.files import one_writer_at_a_time, write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.result import Outcome, OutdatedMark, Result

from . import gradebook
from .backups import back_up, unsaved_changes, with_gradebook
from .gradebook import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    GRADES,
    HANDED_IN,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
)
from .policy import Policy
from .roster import Student, roster, safe_name
from .totals import Cell, ManualMarks, Standing, outdated_marks

log = logging.getLogger("autograder")
MOST_NAMED = 500  # students in one query; for more, the whole class is read


class MarkStore:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.folder = course.folder("results") / assignment

    def locked(self) -> AbstractContextManager[None]:
        return one_writer_at_a_time(self.folder)

    def result(self, student: str) -> Result | None:
        """A damaged one counts as none, and is made again from the student's attempts."""
        path = self.folder / f"{student}.json"
        try:
            return Result.from_json(json.loads(path.read_bytes())) if path.exists() else None
        except (ValueError, LookupError, TypeError):
            log.warning("%s is damaged, and counts as not graded yet.", path)
            return None

    def results(self, students: Collection[str] | None = None) -> Iterator[Result]:
        """Of those among the students who have one. By default, of the whole class."""
        everyone = (path.stem for path in self.folder.glob("*.json"))
        return filter(None, map(self.result, sorted(everyone if students is None else students)))

    def standings(self, students: Collection[str] | None = None) -> Iterator[Standing]:
        manual, policy = self.manual_marks(students), Policy.of(self.course, self.assignment)
        recorded = self.in_gradebook(students)
        for result in self.results(students):
            if result.has_scores and result.student not in recorded:
                self.refuse_if_lost(thoroughly=True)
                recorded.update(each.student for each in self.results(students))  # once is enough
            yield Standing(result, manual[result.student], policy)

    def refuse_if_lost(self, thoroughly: bool = False) -> None:
        """Without its manual marks, every total would be lower, and no one would notice."""
        if self._has_lost_all() or (thoroughly and self._has_lost_someone()):
            raise CourseError(
                "The gradebook has lost marks that were stored in it, and any manual marks and "
                "comments with them. Nothing was changed or sent. "
                + gradebook.way_back(self.course)
            )

    def _has_lost_all(self) -> bool:
        scored = GRADES.c.auto_score.is_not(None)
        here = self._entries(GRADES, None).where(scored).order_by(None)
        if gradebook.rows(self.course, here.limit(1)):
            return False
        has_others = gradebook.rows(self.course, select(GRADES.c.id).where(scored).limit(1))
        stores = [self] if has_others else self._of_each_assignment()
        return any(result.has_scores for store in stores for result in store.results())

    def _has_lost_someone(self) -> bool:
        """A backup that was put back lacks those who were graded after it, which is no loss."""
        for newest in gradebook.backups_of(self.course)[-1:]:
            with suppress(CourseError):  # a damaged backup is no witness
                marked = MarkStore(
                    with_gradebook(self.course, newest), self.assignment
                ).manual_marks()
                return any(
                    self.results(
                        marked.keys() - self.in_gradebook(None) - self.manual_marks().keys()
                    )
                )
        return False

    def _of_each_assignment(self) -> list["MarkStore"]:
        return [MarkStore(self.course, p.name) for p in self.folder.parent.glob("*") if p.is_dir()]

    def back_up(self) -> None:
        """Unless marks have been lost: the newest backup is then the way back."""
        self.refuse_if_lost()
        if digest := unsaved_changes(self.course):
            for store in self._of_each_assignment():
                if store.assignment in self.course.assignments:
                    store.refuse_if_lost(thoroughly=True)
            back_up(self.course, digest)

    def standing(self, student: str) -> Standing | None:
        return next(self.standings([student]), None)

    def manual_marks(self, students: Collection[str] | None = None) -> dict[str, ManualMarks]:
        marks: dict[str, ManualMarks] = defaultdict(ManualMarks)
        score, extra, review = GRADES.c["manual_score", "extra_credit", "needs_manual_grade"]
        query = self._entries(GRADES, students).add_columns(score, extra, review)
        for row in gradebook.rows(
            self.course, query.where(score.is_not(None) | extra.is_not(None))
        ):
            own, cell = marks[row.student_id], (row.notebook, row.cell)
            if row.manual_score is not None:
                own.scores[cell] = row.manual_score
                if row.needs_manual_grade:
                    own.unresolved[cell] = row.manual_score
            if row.extra_credit is not None:
                own.extra_credit[cell] = row.extra_credit
        comment = COMMENTS.c.manual_comment
        query = self._entries(COMMENTS, students).add_columns(comment).where(comment.is_not(None))
        for row in gradebook.rows(self.course, query):
            marks[row.student_id].comments[row.notebook, row.cell] = row.manual_comment
        return marks

    def in_gradebook(self, students: Collection[str] | None) -> set[str]:
        query = self._entries(GRADES, students).where(GRADES.c.auto_score.is_not(None))
        query = query.with_only_columns(SUBMISSIONS.c.student_id).order_by(None).distinct()
        return {student for (student,) in gradebook.rows(self.course, query)}

    def mark_by_hand(self, student: str, cell: Cell, score: float, comment: str = "") -> None:
        """Enter a marker's score and comment, as formgrader does."""
        changes: dict[TableClause, dict[str, Any]] = {
            GRADES: {"manual_score": score, "needs_manual_grade": False}
        }
        changes |= {COMMENTS: {"manual_comment": comment}} if comment else {}
        with self.locked(), gradebook.transaction(self.course, write=True) as book:
            for table, values in changes.items():
                entries = book.execute(self._entries(table, [student]).add_columns(table.c.id))
                found = [row.id for row in entries if (row.notebook, row.cell) == cell]
                if not found:
                    raise CourseError(f"{student} has no cell `{cell[1]}` that takes this mark.")
                book.execute(update(table).where(table.c.id == found[0]), values)

    def record(self, results: Sequence[Result]) -> None:
        """Store automatic marks, once `record_cells` has entered the assignment.

        Manual marks are never changed, and a held result leaves the student's marks as they were.
        """
        with self.locked():
            manual = self.manual_marks([result.student for result in results])
            for result in results:
                self._compare_with_last(result, manual[result.student])
            listed = roster(self.course)
            with gradebook.transaction(self.course, write=True) as book:
                cells = book.execute(self._cells()).all()
                for result in results:
                    name = safe_name(result.identity.get("name", ""))[:128]
                    student = listed.get(result.student) or Student(result.student, name)
                    details = {name: value for name, value in vars(student).items() if value}
                    _put(book, STUDENTS, {"id": result.student}, details)
                    if not result.held:
                        _put_scores(book, result, cells)
            # These go last: until a student's file is there, the next run grades them again.
            for result in results:
                self._write(result)

    def reflag(self, result: Result) -> None:
        """Store a result whose flags alone have changed."""
        self._write(result)
        handed = self._entries(GRADES, [result.student]).with_only_columns(HANDED_IN.c.id)
        with gradebook.transaction(self.course, write=True) as book:
            for id in set(book.execute(handed).scalars()) if result.flags else ():
                book.execute(update(HANDED_IN).filter_by(id=id), {"flagged": True})

    def _write(self, result: Result) -> None:
        write_whole(self.folder / f"{result.student}.json", json.dumps(result.to_json()))

    def _compare_with_last(self, result: Result, manual: ManualMarks) -> None:
        last = self.result(result.student)
        last_good = last.last_good if last and last.held else last
        if result.held:
            result.last_good = last_good
        elif last_good is None:
            # The last result is lost, and with it the answers that these marks were given for.
            marks = manual.unresolved.items()
            result.outdated_marks = [OutdatedMark(*cell, score, "") for cell, score in marks]
        else:
            result.outdated_marks = outdated_marks(result, last_good, manual)
            if result.outdated_marks:
                log.warning("%s has changed an answer that was marked by hand.", result.student)

    def _cells(self) -> Select:
        return (
            select(NOTEBOOKS.c.name.label("notebook"), NOTEBOOKS.c.assignment_id, CELLS)
            .join_from(CELLS, NOTEBOOKS, NOTEBOOKS.c.id == CELLS.c.notebook_id)
            .join(ASSIGNMENTS, ASSIGNMENTS.c.id == NOTEBOOKS.c.assignment_id)
            .where(ASSIGNMENTS.c.name == self.assignment)
        )

    def _entries(self, table: TableClause, students: Collection[str] | None) -> Select:
        """The student, notebook and cell of each grade, or of each comment."""
        whose = SUBMISSIONS.c.student_id, NOTEBOOKS.c.name.label("notebook")
        query = (
            self._cells()
            .join(table, table.c.cell_id == CELLS.c.id)
            .join(HANDED_IN, HANDED_IN.c.id == table.c.notebook_id)
            .join(SUBMISSIONS, SUBMISSIONS.c.id == HANDED_IN.c.assignment_id)
            .with_only_columns(*whose, CELLS.c.name.label("cell"))
            .order_by(NOTEBOOKS.c.name, CELLS.c.name)
        )
        is_few = students is not None and len(students) <= MOST_NAMED
        return query.where(SUBMISSIONS.c.student_id.in_(students or ())) if is_few else query


def _put_scores(book: Connection, result: Result, cells: Sequence[Any]) -> None:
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
    outdated = {(mark.notebook, mark.cell) for mark in result.outdated_marks}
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
        marked = (GRADES.c.notebook_id == handed) & GRADES.c.manual_score.is_not(None)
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


def _put_all(book: Connection, table: TableClause, handed: str, values: dict[str, Any]) -> None:
    """One grade or comment for each cell of a notebook that was handed in."""
    query = select(table.c.cell_id, table.c.id).filter_by(notebook_id=handed)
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
