"""Whatever happens in a term, no marker's work is lost and every copy of a mark agrees.

A state machine mixes uploads, edits, approvals, marking, extensions, restores and kills. It keeps a
simple account of its own, which says what each student's mark must be.
"""

import csv
import io
import json
import shutil
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from nbgrader.api import Gradebook
from sqlalchemy import Engine, event

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.exports.exporting import export_marks
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.grading.run import Options, Run
from autograder.lms_state.links import LmsCourse
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark
from autograder.reports.feedback import feedback_page
from autograder.reports.result_record import result_record
from tests.support import (
    FULL,
    WRONG_TOTAL,
    InThisProcess,
    Work,
    declaration,
    make_tiny_course,
    make_typed_lenient,
    mark_by_hand,
    remove_cell,
    tree,
)

LATE_COSTS_HALF = """
c.Policy.deadlines = {"sums": "2020-01-15 UTC"}
c.Policy.late_penalty_per_day = 0.5
c.Policy.max_late_penalty = 0.5
"""
CODE = {"right": {}, "wrong": {"total": WRONG_TOTAL}, "seven": {"typed": "six = 7\nlarger = 'B'"}}
EDITS = {
    "original": lambda course: None,
    "cut": lambda course: remove_cell(course, "why"),
    "lenient": make_typed_lenient,
    "broken": lambda course: declaration(course, "mean").write_text("def ("),
}
WHY, BY = ("sums", "why"), By("a marker", "")
people = st.sampled_from(["ann", "bo"])
kills = st.none() | st.integers(0, 12)  # how many writes succeed before the process dies


class Killed(BaseException):
    pass


@dataclass
class Account:
    """What has happened to one student, as the test remembers it."""

    id: str
    code: str
    why: str
    marks: dict = field(default_factory=dict)  # the score and the comment, by the answer's text
    has_extension: bool = False

    def checked_points(self, checks):
        return {"right": 7, "wrong": 5, "seven": 7 if checks == "lenient" else 6}[self.code]

    def mark(self, checks):
        return None if checks == "cut" else self.marks.get(self.why)

    def before_penalty(self, checks):
        return self.checked_points(checks) + (self.mark(checks) or [0])[0]

    def points(self, checks):
        return self.before_penalty(checks) * (1 if self.has_extension else 0.5)


class RememberingRefusals:
    """Broken checks stay broken, so a grader is started for them only once."""

    def __init__(self, graders):
        self.graders, self.broken = graders, {}

    def of(self, checks):
        if checks.edition in self.broken:
            raise self.broken[checks.edition]
        try:
            return self.graders.of(checks)
        except CourseError as error:
            self.broken[checks.edition] = error
            raise


@contextmanager
def killed_after(writes):
    """Make the process die just before a file is put in its place or a transaction commits."""
    left = [writes]

    def count(*_):
        left[0] -= 1
        if left[0] < 0:
            raise Killed

    def counted(write):
        return lambda *arguments: count() or write(*arguments)

    def count_if_it_wrote(connection):
        if connection.connection.total_changes:
            count()

    event.listen(Engine, "commit", count_if_it_wrote)
    try:
        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            for name in ("replace", "rename"):
                patch.setattr(Path, name, counted(getattr(Path, name)))
            yield
    finally:
        event.remove(Engine, "commit", count_if_it_wrote)


class Term(RuleBasedStateMachine):
    def __init__(self, folder, sources, assignment, graders):
        super().__init__()
        self.sources, self.assignment, self.graders = sources, assignment, graders
        self.root = make_tiny_course(Path(tempfile.mkdtemp(dir=folder)), LATE_COSTS_HALF)
        self.course = Course.at(self.root)
        self.draft = self.published = "original"
        self.accounts = {}
        shutil.copytree(folder / "service", self.root / "service")
        self.start()

    def start(self):
        self.service = Service(self.course, Settings(), partial(InThisProcess, self.graders))
        self.link = self.service.state.links.enter(LmsCourse(*"abcd"), "week 1", "Sums")
        self.service.state.links.tie(self.link.id, "sums")

    def teardown(self):
        self.service.background.close()

    def do(self, action, kill):
        """Do something, and let the service catch up. After a kill, a person would do it again."""
        if kill is not None:
            with killed_after(kill):
                action()
                self.service.background.drain()
            self.teardown()
            self.start()
            self.service.background.drain()
            self.every_copy_equals_a_fresh_standing()
        action()
        self.service.background.drain()

    @property
    def records(self):
        return Records(self.course, "sums")

    @initialize()
    def two_students_hand_in(self):
        self.upload("ann", "right", "Outliers.", None)
        self.upload("bo", "seven", "Outliers.", None)

    @rule(
        name=people,
        code=st.sampled_from(list(CODE)),
        why=st.sampled_from(["Outliers.", "Never."]),
        kill=kills,
    )
    def upload(self, name, code, why, kill):
        state, content = self.service.state, Work(self.assignment, why=why, **CODE[code]).content
        id = state.students.enrol(self.link, name, name)
        limits = {"max_attempts": None, "per_minute": 1000}
        self.do(lambda: state.uploads.add(id, "sums", "work.ipynb", content, **limits), kill)
        account = self.accounts.setdefault(name, Account(id, code, why))
        account.code, account.why = code, why

    @rule(version=st.sampled_from(list(EDITS)))
    def edit_the_source_or_undo_that(self, version):
        for path, content in self.sources[version].items():
            (self.root / path).write_bytes(content)
        self.draft = version
        self.service.background.drain()

    @precondition(lambda self: self.draft not in (self.published, "broken"))
    @rule(kill=kills)
    def approve_at_the_desk(self, kill):
        def approve():
            previews = self.service.background.previews
            if preview := previews.of(self.records):
                assert previews.approve(self.records, preview.id, BY.who)

        self.do(approve, kill)
        self.published = self.draft

    @precondition(lambda self: self.draft != self.published)
    @rule(kill=kills)
    def grade_on_the_command_line(self, kill):
        def grade():
            Run(self.course, "sums", self.graders, Options(jobs=1)).grade()

        if self.draft == "broken":
            with pytest.raises(CourseError):
                grade()
        else:
            self.do(grade, kill)
            self.published = self.draft

    @precondition(lambda self: self.published != "cut")
    @rule(name=people, score=st.sampled_from([0, 1.5, 3]), in_formgrader=st.booleans(), kill=kills)
    def mark(self, name, score, in_formgrader, kill):
        account = self.accounts[name]
        comment = f"{score} for {account.why}"

        def at_the_desk():
            read = [self.records.standing(account.id)]
            enter_mark(self.records, read, Mark(WHY, score, comment), BY)

        if in_formgrader:
            mark_by_hand(self.root, account.id, score, comment)
        self.do((lambda: None) if in_formgrader else at_the_desk, kill)
        account.marks[account.why] = score, comment

    @rule(name=people, kill=kills)
    def grant_or_withdraw_an_extension(self, name, kill):
        account = self.accounts[name]
        until = None if account.has_extension else "2099-01-01T00:00:00+00:00"
        self.do(lambda: decide(self.course, "sums", Kind.EXTENSION, {account.id: until}, BY), kill)
        account.has_extension = bool(until)

    @rule()
    def restore_the_newest_backup(self):
        shutil.copyfile(max(self.root.glob("backups/*.db")), self.root / "gradebook.db")
        self.service.background.drain()

    @invariant()
    def no_markers_work_is_lost(self):
        for account in self.accounts.values():
            entries = self.records.facts([account.id])[account.id].entries
            for score, comment in account.marks.values():
                assert {score, comment} <= {entry.value for entry in entries}
            standing = self.records.standing(account.id)
            counted = standing.marks.scores.get(WHY), standing.marks.comments.get(WHY)
            assert counted == (account.mark(self.published) or (None, None))
            assert standing.announced == account.points(self.published)

    @invariant()
    def every_copy_equals_a_fresh_standing(self):
        with Gradebook(f"sqlite:///{self.root}/gradebook.db") as book:
            for standing in self.records.standings():
                id = standing.student
                assert self.service.state.marks.get(self.link.id, id).score == standing.announced
                page = self.root / f"feedback/{id}/sums/sums.html"
                assert page.read_text() == feedback_page(standing, "Sums")
                record = json.loads((self.root / f"results/sums/{id}.json").read_text())
                assert record == result_record(standing)
                (shown,) = self.records.cached(id, standing.attempt.digest).notebooks().values()
                assert (self.root / f"autograded/{id}/sums/sums.ipynb").read_bytes() == shown
                (notebook,) = book.find_submission("sums", id).notebooks
                in_nbgrader = {
                    g.name: None if g.needs_manual_grade else g.score for g in notebook.grades
                }
                assert in_nbgrader == {q.place[1]: standing.score_of(q) for q in standing.questions}

    @rule()
    def a_grade_file_has_only_final_totals(self):
        content = export_marks(self.course, "sums", "csv", None, None).file.content.decode()
        totals = {row["student"]: row["total"] for row in csv.DictReader(io.StringIO(content))}
        for account in self.accounts.values():
            is_marked = self.published == "cut" or account.mark(self.published)
            if is_marked and self.draft == self.published:
                assert float(totals[account.id]) == account.points(self.published)
            else:
                assert totals[account.id] == ""


def test_no_term_loses_or_misstates_a_mark(tmp_path, tiny, graders):
    sources = {}
    for version, edit in EDITS.items():
        edit(folder := make_tiny_course(tmp_path / version))
        files = tree(folder / "source") | tree(folder / "solutions")
        sources[version] = {path.relative_to(folder): content for path, content in files.items()}
    # A service's signing key takes long to make, so every term gets the same one.
    Service(Course.at(make_tiny_course(tmp_path)), Settings()).background.close()
    term = partial(Term, tmp_path, sources, tiny.assignment, RememberingRefusals(graders))
    run_state_machine_as_test(
        seed(20)(lambda: term()),
        settings=settings(
            max_examples=10 if FULL else 2,
            stateful_step_count=25,
            deadline=None,
            database=None,
            phases=[Phase.generate],  # shrinking a failure would take many minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
