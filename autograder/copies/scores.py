"""The copy of standings in nbgrader's own tables, which formgrader shows."""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select

from autograder.course.fingerprint import digest_of
from autograder.gradebook import formgrader, journal
from autograder.gradebook.connection import rows, writing
from autograder.gradebook.tables import (
    ASSIGNMENTS,
    COMMENTS,
    COPIED,
    GRADES,
    HANDED_IN,
    STUDENTS,
    SUBMISSIONS,
    cells_of,
    rows_in,
    rows_of_students,
)
from autograder.records.facts import Records
from autograder.records.roster import safe_name
from autograder.result import Cell
from autograder.rules.marking import answer_digests
from autograder.rules.standing import Standing
from autograder.rules.student_ids import Student

from .history import History
from .rows import Rows

NOTHING_COPIED = dict.fromkeys(column.name for column in COPIED.c if column.name != "id")


def write_scores(
    book: Connection,
    records: Records,
    standings: Sequence[Standing],
    roster: Mapping[str, Student],
    who: str,
) -> None:
    """Write the scores, and the history of each change, in the caller's one transaction."""
    students = [standing.student for standing in standings]
    people = Rows(STUDENTS, "id", book.execute(select(STUDENTS).where(STUDENTS.c.id.in_(students))))
    for standing in standings:
        known = people.get(standing.student)
        name = safe_name(standing.identity.get("name", ""))[:128] or None
        listed = vars(roster.get(standing.student) or Student(standing.student, name))
        details = {key: listed[key] or known.get(key) for key in listed if key != "id"}
        people.put(standing.student, **details)
    people.write(book)
    scores, history = Scores(book, records, students), History(book, records, students, who)
    for standing in standings:
        if not standing.result.held:  # formgrader then keeps showing the last graded attempt
            history.add(standing, *scores.put(standing))
    scores.write(book)
    journal.add(book, records.assignment, history.entries)


def write_cells(records: Records) -> None:
    """Enter the published cells, unless the gradebook has them already."""
    assert records.publication
    cells = records.publication.outline.cells
    if cells is None:
        return
    digest = digest_of(json.dumps(cells))
    copied = select(COPIED.c.checks).join(ASSIGNMENTS, ASSIGNMENTS.c.id == COPIED.c.id)
    if (digest,) in rows(records.course, copied.where(ASSIGNMENTS.c.name == records.assignment)):
        return
    # This loads nbgrader, which takes seconds, so it comes before the gradebook is locked.
    from autograder.gradebook.cells import put_cells

    with writing(records.course) as book:
        # A cell takes the whole class's rows with it, and a marker may have typed into any of them.
        formgrader.enter_in_journal(book, records.assignment, records.in_formgrader(book, None))
        id = put_cells(book, records.course.id, records.assignment, cells)
        book.execute(delete(COPIED).filter_by(id=id))
        book.execute(insert(COPIED), {"id": id, "checks": digest})


@cache  # building them takes longer than running them
def _queries(assignment: str) -> list[Select]:
    """Select the submissions, notebooks, grades and comments, and then our notes on each kind."""
    submissions = select(SUBMISSIONS).where(
        SUBMISSIONS.c.assignment_id.in_(select(ASSIGNMENTS.c.id).filter_by(name=assignment))
    )
    handed_in = submissions.join(HANDED_IN, HANDED_IN.c.assignment_id == SUBMISSIONS.c.id)
    theirs = {
        SUBMISSIONS: submissions,
        HANDED_IN: handed_in.with_only_columns(HANDED_IN),
        GRADES: rows_in(GRADES, assignment),
        COMMENTS: rows_in(COMMENTS, assignment),
    }
    ours = [
        query.join_from(table, COPIED, COPIED.c.id == table.c.id).with_only_columns(COPIED)
        for table, query in theirs.items()
    ]
    return [*theirs.values(), *ours]


class Scores:
    """Some students' rows of one assignment, and our note of what was last put into each."""

    def __init__(self, book: Connection, records: Records, students: Sequence[str]) -> None:
        assert records.publication
        name, self._checks = records.assignment, records.publication.edition.checks
        self._cells = book.execute(cells_of(name)).all()
        # A marker may have typed since the standings were read. The next update takes that in.
        self._typed_into = formgrader.changed_ids(book, name, students)
        submissions, handed_in, grades, comments, *copied = (
            rows_of_students(book, query, students) for query in _queries(name)
        )
        self._submissions = Rows(SUBMISSIONS, "assignment_id student_id", submissions)
        self._handed_in = Rows(HANDED_IN, "assignment_id notebook_id", handed_in)
        self._grades = Rows(GRADES, "notebook_id cell_id", grades)
        self._comments = Rows(COMMENTS, "notebook_id cell_id", comments)
        self._copied = Rows(COPIED, "id", [row for some in copied for row in some])

    def put(self, standing: Standing) -> tuple[dict[Cell, float | None], bool]:
        """Return the automatic scores that were there, and whether other checks gave them."""
        assert standing.attempt
        if not self._cells:
            return {}, False
        when, answers = standing.attempt.when, answer_digests(standing.result)
        submission = self._submissions.put(
            self._cells[0].assignment_id,
            standing.student,
            timestamp=when.astimezone(UTC).replace(tzinfo=None) if when else None,
        )
        self._note(submission, checks=self._checks)
        notebooks = {cell.notebook_id for cell in self._cells}
        handed = {each: self._put_notebook(standing, submission, each) for each in notebooks}
        questions = {question.place: question for question in standing.result.questions}
        blank = {answer.place for answer in standing.result.written if answer.automatic == 0}
        before = {}
        for cell in self._cells:
            place, key = (cell.notebook, cell.name), (handed[cell.notebook_id], cell.id)
            shown = {"attempt": standing.attempt.digest, "answer": answers.get(place)}
            if cell.type != "SolutionCell":
                if row := self._grades.get(*key):
                    before[place] = row["auto_score"]
                automatic = questions[place].automatic if place in questions else None
                self._put_grade(standing, place, key, automatic, shown)
            if cell.type != "GradeCell":
                self._put_comment(standing, place, key, place in blank, shown)
        return before, self._copied.get(submission).get("checks") != self._checks

    def write(self, book: Connection) -> None:
        for table in (
            self._submissions,
            self._handed_in,
            self._grades,
            self._comments,
            self._copied,
        ):
            table.write(book)

    def _put_notebook(self, standing: Standing, submission: str, notebook: str) -> str:
        """Raise formgrader's flag when ours appear. A marker may then lower it, and it stays so."""
        row, has_flags = self._handed_in.get(submission, notebook), bool(standing.flags)
        is_new = has_flags and not self._copied.get(row.get("id", "")).get("needs_a_look")
        id = self._handed_in.put(submission, notebook, flagged=bool(is_new or row.get("flagged")))
        self._note(id, needs_a_look=has_flags)
        return id

    def _put_grade(
        self,
        standing: Standing,
        place: Cell,
        key: tuple[str, str],
        automatic: float | None,
        shown: dict[str, Any],
    ) -> None:
        """Put an outdated mark up for review, so that formgrader's Resolve can confirm it."""
        if self._grades.get(*key).get("id") in self._typed_into:
            return
        marks = standing.marks
        score = marks.scores.get(place, marks.earlier.scores.get(place))
        extra = marks.extra_credit.get(place, marks.earlier.extra_credit.get(place))
        is_open = place in marks.outdated or place in marks.overtaken
        is_open |= score is None and automatic is None
        manual = {"manual_score": score, "extra_credit": extra, "needs_manual_grade": is_open}
        id = self._grades.put(*key, auto_score=automatic, **manual)
        self._note(id, score=score, extra_credit=extra, needs_a_look=is_open, **shown)

    def _put_comment(
        self,
        standing: Standing,
        place: Cell,
        key: tuple[str, str],
        is_blank: bool,
        shown: dict[str, Any],
    ) -> None:
        if self._comments.get(*key).get("id") in self._typed_into:
            return
        text = standing.marks.comments.get(place, standing.marks.earlier.comments.get(place))
        automatic = "No response." if is_blank else None
        id = self._comments.put(*key, auto_comment=automatic, manual_comment=text)
        self._note(id, comment=text, **shown)

    def _note(self, id: str, **values: Any) -> None:
        self._copied.put(id, **NOTHING_COPIED | values)
