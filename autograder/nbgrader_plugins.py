"""What `use_engine` plugs into nbgrader's own commands and into formgrader."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.authoring.kit import kit_files
from autograder.authoring.release import keep_generator_of, sound_grader
from autograder.copies.output_files import autograded_path
from autograder.copies.update import update_copies
from autograder.course.files import write_whole
from autograder.course.generators import adopt_released_generator
from autograder.course.protection import Protection
from autograder.course.settings import Course
from autograder.course.titles import title_of
from autograder.errors import CourseError
from autograder.exports.sheets import csv_text
from autograder.gradebook import formgrader
from autograder.gradebook.cells import gradebook_cells, put_cells
from autograder.gradebook.connection import writing
from autograder.grading.collect import settle_ids
from autograder.grading.graders import Graders
from autograder.grading.run import Options, Run
from autograder.intake.finding import HandIn, files_in
from autograder.records.facts import Records
from autograder.records.roster import roster
from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from autograder.rules.totals import excused_in

Resources = dict[str, Any]
# There is one job, because formgrader calls this from its server.
AS_NBGRADER = Options(who="nbgrader", force=True, jobs=1)


def _course_of(plugin: Any) -> Course:
    while not hasattr(plugin, "coursedir"):
        plugin = plugin.parent
    return Course(Path(plugin.coursedir.root).resolve(), plugin.config)


def _graders_of(course: Course) -> Graders:
    return Graders(unconfined=Protection.of(course).nbgrader_unconfined)


@contextmanager
def _as_nbgrader_error() -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise NbGraderException(str(error)) from None


class ReleaseNotebook(NbGraderPreprocessor):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # nbgrader deletes the old release before it calls `preprocess`, or any hook.
        course = _course_of(self)
        for assignment in course.assignments:
            adopt_released_generator(course, assignment)

    def preprocess(self, _: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, where = _course_of(self), resources["nbgrader"]
        with _as_nbgrader_error(), sound_grader(course, where["assignment"]) as grader:
            assignment = grader.assignment
        # Once checks are published, the gradebook's cells are theirs, and a draft leaves them be.
        if not (self.parent.parent.no_database or Records(course, assignment.name).publication):
            with writing(course) as book:
                put_cells(book, course.id, assignment.name, gradebook_cells(assignment.handouts))
        keep_generator_of(course, assignment)
        for name, content in kit_files(assignment).items():
            write_whole(course.folder("release") / assignment.name / name, content)
        handout = next(h for h in assignment.handouts if h.name == where["notebook"])
        return nbformat.from_dict(handout.notebook({})), resources


class SubmissionExporter(NotebookExporter):
    """Leaves the student's file unread: intake reads it, and mends what nbformat refuses."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        return self.from_notebook_node(nbformat.v4.new_notebook(), resources, **options)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._runs: dict[str, Run] = {}
        self._last: tuple[str, str] | None = None

    @cached_property
    def _graders(self) -> Graders:
        graders = _graders_of(_course_of(self))
        weakref.finalize(self, graders.close)
        return graders

    def autograded(self, assignment: str, student: str, notebook: str) -> NotebookNode:
        """Grade the submission once, as a whole, though nbgrader asks notebook by notebook."""
        course = _course_of(self)
        if assignment not in self._runs:
            self._runs[assignment] = Run(course, assignment, self._graders, AS_NBGRADER)
        if self._last != (assignment, student):
            self._runs[assignment].take([_submitted(course, assignment, student)])
            _regrade(self._runs[assignment], student)
            self._last = assignment, student
        return nbformat.read(autograded_path(course, assignment, student, notebook), as_version=4)


def _submitted(course: Course, assignment: str, student: str) -> HandIn:
    files = files_in(course.folder("submitted") / student / assignment)
    hand_in = HandIn(student, files, origin="submitted")
    settle_ids(course, assignment, [hand_in])
    if hand_in.student != student:
        raise CourseError(
            f"submitted/{student} belongs to the student {hand_in.student}. "
            "Rename the folder, or use `autograder grade`."
        )
    return hand_in


def _regrade(run: Run, student: str) -> None:
    (standing,) = run.grade([student]).standings
    if standing.result.held:
        raise CourseError(f"{student} is held, with no mark: {standing.result.reason}")


def _start_or_regrade(autograde: Autograde) -> None:
    """Replace `Autograde.start`, to regrade stored attempts that are not in submitted/.

    nbgrader looks only there, and would not find work that came from an LMS or another folder.
    """
    where = autograde.coursedir
    if autograde.exporter_class is SubmissionExporter:
        course, student, name = _course_of(autograde), where.student_id, where.assignment_id
        is_submitted = any((course.folder("submitted") / student / name).glob("*.ipynb"))
        if Records(course, name).attempts.of(student) and not is_submitted:
            with _as_nbgrader_error(), _graders_of(course) as graders:
                return _regrade(Run(course, name, graders, AS_NBGRADER), student)
    return _stock_start(autograde)


def _prepare_without_marking(autograde: Autograde, assignment_id: str, student_id: str) -> None:
    """Replace `Autograde.init_assignment`, to undo what it does to the student's marks.

    It gives 0 for a notebook that it cannot find, and takes that notebook's cells off review.
    That would look like a marker's Resolve, and so confirm an outdated mark.
    """
    if autograde.exporter_class is not SubmissionExporter:
        return _stock_prepare(autograde, assignment_id, student_id)
    course = _course_of(autograde)
    with _as_nbgrader_error():
        records = Records(course, assignment_id)
        with records.locked():
            with writing(course) as book:
                entered = records.in_formgrader(book, [student_id])
                formgrader.enter_in_journal(book, assignment_id, entered)
                before = formgrader.review_states(book, assignment_id, student_id)
            try:
                _stock_prepare(autograde, assignment_id, student_id)
            finally:
                with writing(course) as book:
                    formgrader.put_back(book, before)


# nbgrader has no setting for these steps, and takes them before it calls any plugin.
_stock_start, Autograde.start = Autograde.start, _start_or_regrade
_stock_prepare, Autograde.init_assignment = Autograde.init_assignment, _prepare_without_marking


class GradeSubmission(NbGraderPreprocessor):
    def preprocess(self, _: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        where = [resources["nbgrader"][name] for name in ("assignment", "student", "notebook")]
        with _as_nbgrader_error():
            return self.parent.autograded(*where), resources


class FeedbackExporter(Exporter):
    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        where = resources["nbgrader"]
        with _as_nbgrader_error():
            course = _course_of(self)
            standings = update_copies(course, where["assignment"], [where["student"]])
        if not (standings and standings[0].is_graded):
            raise NbGraderException(
                f"{where['student']} has no result. Autograde again, with --force."
            )
        page = feedback_page(standings[0], title_of(course, where["assignment"]))
        return page, resources | {"output_extension": ".html"}


class CsvExport(ExportPlugin):
    """Writes nbgrader's own columns, but quoted. A total that waits or is excused has no score."""

    COLUMNS = (
        "assignment",
        "duedate",
        "timestamp",
        "student_id",
        "last_name",
        "first_name",
        "email",
    )
    SCORES = ("raw_score", "late_submission_penalty", "score", "max_score")

    def export(self, gradebook: Any) -> None:
        course = _course_of(self)
        own_penalties = "plugin_class" in course.config.get("AssignLatePenalties", {})
        rows: list[Any] = [(*self.COLUMNS, *self.SCORES)]
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            records = Records(course, assignment.name)
            ours = {s.student: s for s in records.standings_for_a_grade_file()}
            maximum = next(
                (s.maximum for s in ours.values() if not s.result.held), assignment.max_score
            )
            submissions = {entry.student_id: entry for entry in assignment.submissions}
            deadline, excused = records.policy.deadline, excused_in(records.policy)
            due = deadline.replace(tzinfo=None, microsecond=0) if deadline else None
            for student in roster(course).values():
                if self.student and student.id not in map(str, self.student):
                    continue
                entry = submissions.get(student.id)
                handed_in = (course.folder("submitted") / student.id / assignment.name).exists()
                who = (student.id, student.last_name, student.first_name, student.email)
                scores = _scores(entry, ours.get(student.id), handed_in, own_penalties)
                if student.id in excused:
                    scores = None, None, None
                when = (due, entry and entry.timestamp)
                rows.append((assignment.name, *when, *who, *scores, maximum))
        write_whole(Path(self.to or "grades.csv").absolute(), csv_text(rows))


def _scores(
    entry: Any, standing: Standing | None, handed_in: bool, own_penalties: bool
) -> tuple[float | None, ...]:
    notebooks = entry.notebooks if entry else []
    grades = [grade for notebook in notebooks for grade in notebook.grades]
    marked = any(g.auto_score is not None or g.manual_score is not None for g in grades)
    if (standing and standing.total is None) or (handed_in and not marked):
        return None, None, None
    # A penalty from the course's own plugin stands. nbgrader's knows nothing of c.Policy.
    if standing and not (own_penalties and entry and entry.late_submission_penalty):
        return standing.before_penalty, standing.penalty, standing.total
    score, penalty = (entry.score, entry.late_submission_penalty) if entry else (0.0, 0.0)
    return score, penalty, max(0.0, score - penalty)
