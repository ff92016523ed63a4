"""The one store for an assignment's marks, automatic and manual. Any thread may use it.

A student's Result is kept in results/<assignment>/<student>.json. Its scores are also written to
nbgrader's gradebook, beside the manual marks, so that formgrader shows the same.
"""

import json
import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, select, update

from autograder.copies import scores as automatic
from autograder.copies.scores import GRADER
from autograder.course.files import one_writer_at_a_time, write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook import connection as gradebook
from autograder.gradebook import formgrader as manual
from autograder.gradebook import journal
from autograder.gradebook.backups import back_up, unsaved_changes, with_gradebook
from autograder.gradebook.connection import (
    ASSIGNMENTS,
    CELLS,
    GRADES,
    HANDED_IN,
    SUBMISSIONS,
    places_in,
)
from autograder.gradebook.formgrader import Mark
from autograder.gradebook.journal import By, Cell, Kind
from autograder.result import Result
from autograder.rules.marking import carry_over
from autograder.rules.standing import ManualMarks, Standing

from .policy import Policy
from .results import read_result, remembered_result
from .roster import Student, roster, safe_name

log = logging.getLogger("autograder")
BeforeAndAfter = tuple[Standing | None, Standing]


class MarkStore:
    """With `remember`, as for pages, results are shared between callers and must not be changed."""

    def __init__(self, course: Course, assignment: str, remember: bool = False) -> None:
        self.course, self.assignment = course, assignment
        self.folder = course.folder("results") / assignment
        self._read = remembered_result if remember else read_result

    def locked(self) -> AbstractContextManager[None]:
        return one_writer_at_a_time(self.folder)

    def students(self) -> list[str]:
        """Those who have a result."""
        names = [path.name for path in self.folder.iterdir()] if self.folder.is_dir() else []
        return sorted(name.removesuffix(".json") for name in names if name.endswith(".json"))

    def result(self, student: str) -> Result | None:
        return self._read(f"{self.folder}/{student}.json")  # a Path would double a page's time

    def results(self, students: Collection[str] | None = None) -> Iterator[Result]:
        """Of those among the students who have one. By default, of the whole class."""
        students = self.students() if students is None else sorted(students)
        return filter(None, map(self.result, students))

    def tried(self, student: str) -> dict[int, Result]:
        """The last result of each attempt that has been graded, by its number. They are shared."""
        paths = [*self._tried_in(student).glob("*.json"), self.folder / f"{student}.json"]
        return {r.attempt: r for r in map(remembered_result, map(str, paths)) if r and r.attempt}

    def keep_uncounted(self, result: Result) -> None:
        path = self._tried_in(result.student) / f"{result.attempt}.json"
        write_whole(path, json.dumps(replace(result, last_good=None).to_json()))

    def _tried_in(self, student: str) -> Path:
        return self.folder / "attempts" / student

    def standings(
        self, students: Collection[str] | None = None, with_ticks: bool = True
    ) -> Iterator[Standing]:
        marks, policy = self.manual_marks(students), Policy.of(self.course, self.assignment)
        if with_ticks:
            manual.add_ticks(self.course, self.assignment, marks)
        recorded = self.in_gradebook(students)
        for result in self.results(students):
            if result.student not in recorded and result.has_scores:
                self.refuse_if_lost(thoroughly=True)
                recorded.update(each.student for each in self.results(students))  # once is enough
            yield Standing(result, marks[result.student], policy)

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
        here = places_in(GRADES, self.assignment, None).where(scored)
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
        if not unsaved_changes(self.course):
            return
        stores = [s for s in self._of_each_assignment() if s.assignment in self.course.assignments]
        for store in stores:
            store.refuse_if_lost(thoroughly=True)
        for store in stores:
            store.note_outside_changes(None)
        if digest := unsaved_changes(self.course):
            back_up(self.course, digest)

    def note_outside_changes(self, students: Collection[str] | None) -> None:
        with journal.writing(self.course) as book:
            manual.note_outside_changes(book, self.assignment, students)

    def standing(self, student: str) -> Standing | None:
        return next(self.standings([student]), None)

    def manual_marks(self, students: Collection[str] | None = None) -> dict[str, ManualMarks]:
        return manual.read_marks(self.course, self.assignment, students)

    def in_gradebook(self, students: Collection[str] | None) -> set[str]:
        # By way of the cells, since nbgrader's only index on grades starts with the cell.
        cells = select(CELLS.c.id).where(CELLS.c.notebook_id == HANDED_IN.c.notebook_id)
        scored = select(GRADES.c.id).where(
            GRADES.c.cell_id.in_(cells.correlate(HANDED_IN)),
            GRADES.c.notebook_id == HANDED_IN.c.id,
            GRADES.c.auto_score.is_not(None),
        )
        query = (
            select(SUBMISSIONS.c.student_id)
            .join_from(SUBMISSIONS, ASSIGNMENTS, ASSIGNMENTS.c.id == SUBMISSIONS.c.assignment_id)
            .join(HANDED_IN, HANDED_IN.c.assignment_id == SUBMISSIONS.c.id)
            .where(ASSIGNMENTS.c.name == self.assignment, scored.exists())
            .where(gradebook.is_among(SUBMISSIONS.c.student_id, students))
        )
        return {student for (student,) in gradebook.rows(self.course, query)}

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.locked():
            self.refuse_if_lost()
            with journal.writing(self.course) as book:
                yield book

    def mark_by_hand(
        self, marks: Mapping[str, Mark], cell: Cell, by: By, comment_cell: Cell | None = None
    ) -> None:
        """Enter a marker's scores and comments, by student, as formgrader does."""
        with self.locked():
            with self.writing() as book:
                manual.write_marks(book, self.assignment, marks, cell, by, comment_cell)
            commented = [student for student, mark in marks.items() if mark.comment is not None]
            for result in self.results(commented):
                earlier = result.earlier_comments
                kept = [c for c in earlier if (c.notebook, c.cell) != (comment_cell or cell)]
                if kept != earlier:
                    self.rewrite(replace(result, earlier_comments=kept))

    def compare(self, results: Sequence[Result], policy: Policy) -> list[BeforeAndAfter]:
        """Each student's standing now, and as it will be once the new result is recorded."""
        marks, pairs = self.manual_marks([result.student for result in results]), []
        manual.add_ticks(self.course, self.assignment, marks)
        for result in results:
            last, own = self.result(result.student), marks[result.student]
            after = Standing(result, carry_over(result, last, own), policy)
            pairs.append((Standing(last, own, policy) if last else None, after))
        return pairs

    def record(self, results: Sequence[Result], who: str = GRADER) -> list[BeforeAndAfter]:
        """Store automatic marks, once `record_cells` has entered the assignment.

        Manual marks are never changed, and a held result leaves the student's marks as they were.
        """
        with self.locked():
            pairs = self.compare(results, Policy.of(self.course, self.assignment))
            listed = roster(self.course)
            with journal.writing(self.course) as book:
                manual.note_outside_changes(book, self.assignment, [r.student for r in results])
                cells, entries = book.execute(gradebook.cells_of(self.assignment)).all(), []
                for result, (before, _) in zip(results, pairs, strict=True):
                    name = safe_name(result.identity.get("name", ""))[:128]
                    automatic.put_student(
                        book, listed.get(result.student) or Student(result.student, name)
                    )
                    if not result.held:
                        automatic.put_scores(book, result, cells)
                    entries += automatic.entries_for(result, before.result if before else None, who)
                journal.add(book, self.assignment, entries)
            # These go last: until a student's file is there, the next run grades them again.
            for result, (before, _) in zip(results, pairs, strict=True):
                if before and before.result.attempt not in (None, 0, result.attempt):
                    self.keep_uncounted(before.result)
                self.rewrite(result)
                if result.outdated_marks:
                    log.warning("%s has changed an answer that was marked by hand.", result.student)
        return pairs

    def shares_lost(self, students: Collection[str] | None) -> dict[str, float]:
        """Each student's late penalty when it was last noted."""
        query = journal.latest(self.assignment, [Kind.GRADED, Kind.PENALTY], students)
        found = sorted(journal.rows(self.course, query), key=lambda row: row.kind == Kind.PENALTY)
        return {row.student: row.after if row.kind == Kind.PENALTY else 0 for row in found}

    def note_penalties(self, standings: Sequence[Standing], noted: Mapping[str, float]) -> None:
        """A penalty follows from the policy, so it changes without any mark being written."""
        entries = []
        for standing in standings:
            student, share = standing.result.student, standing.share_lost
            if not standing.result.held and share != noted.get(student):
                due = standing.policy.due_for(student)
                why = f"{standing.days_late} day(s) late"
                why += f", by the deadline from {due.source}." if due else "."
                entries.append(
                    journal.entry(Kind.PENALTY, student, By(GRADER, why), noted.get(student), share)
                )
        if entries:
            with journal.writing(self.course) as book:
                journal.add(book, self.assignment, entries)

    def reflag(self, result: Result) -> None:
        """Store a result whose flags alone have changed."""
        self.rewrite(result)
        handed = places_in(GRADES, self.assignment, [result.student])
        with gradebook.transaction(self.course, write=True) as book:
            ids = set(book.execute(handed.with_only_columns(HANDED_IN.c.id)).scalars())
            for id in ids if result.flags else ():
                book.execute(update(HANDED_IN).filter_by(id=id), {"flagged": True})

    def rewrite(self, result: Result) -> None:
        """Only its own file, so its marks must be those that the gradebook has."""
        write_whole(self.folder / f"{result.student}.json", json.dumps(result.to_json()))
