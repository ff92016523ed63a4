"""What `use_engine` plugs into nbgrader's own commands and into formgrader."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.errors import CourseError
from autograder.gradebook.cells import record_cells
from autograder.intake.finding import HandIn, files_in
from autograder.records.facts import MarkStore
from autograder.rules.standing import Standing

from .authoring.release import keep_generator_of, kit_files, sound_grader
from .course.files import write_whole
from .course.generators import adopt_released_generator
from .course.settings import Course
from .exports.sheets import csv_text
from .grading.collect import settle_ids
from .grading.plan import Entrant, stored_entrant
from .grading.run import Run
from .records.attempts import Attempts
from .records.policy import Policy
from .records.roster import roster
from .reports.feedback import feedback_page

Resources = dict[str, Any]


def _course_of(plugin: Any) -> Course:
    while not hasattr(plugin, "coursedir"):
        plugin = plugin.parent
    return Course(Path(plugin.coursedir.root).resolve(), plugin.config)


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
        keep_generator_of(course, assignment)
        if not self.parent.parent.no_database:
            record_cells(course, assignment)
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

    def autograded(self, assignment: str, student: str, notebook: str) -> NotebookNode:
        """nbgrader asks notebook by notebook, but the submission is graded once, as a whole."""
        if assignment not in self._runs:
            self._runs[assignment] = Run(_course_of(self), assignment)
            weakref.finalize(self, self._runs[assignment].close)
        run = self._runs[assignment]
        if self._last != (assignment, student):
            _grade_submitted(run, student)
            self._last = assignment, student
        return nbformat.read(run.files.autograded(student, notebook), as_version=4)


def _grade_submitted(run: Run, student: str) -> None:
    files = files_in(run.course.folder("submitted") / student / run.assignment)
    hand_in = HandIn(student, files, origin="submitted")
    settle_ids(run.course, run.assignment, [hand_in])
    if hand_in.student != student:
        raise CourseError(
            f"submitted/{student} belongs to the student {hand_in.student}. "
            "Rename the folder, or use `autograder grade`."
        )
    with run.marks.locked():
        _regrade(run, *run.submit([hand_in]))


def _regrade(run: Run, entrant: Entrant) -> None:
    (result,) = run.regrade([entrant], force=True, who="nbgrader")
    if result.held:
        raise CourseError(f"{entrant.student} is held, with no mark: {result.reason}")


def _start_or_regrade(autograde: Autograde) -> None:
    """Replaces `Autograde.start`, to regrade stored attempts that are not in submitted/.

    nbgrader looks only there, and would not find work that came from an LMS or another folder.
    """
    where = autograde.coursedir
    if autograde.exporter_class is SubmissionExporter:
        course, student, name = _course_of(autograde), where.student_id, where.assignment_id
        entrant = stored_entrant(Attempts(course, name), student)
        if entrant.attempts and not any(
            (course.folder("submitted") / student / name).glob("*.ipynb")
        ):
            with _as_nbgrader_error(), Run(course, name) as run:
                return _regrade(run, entrant)
    return _stock_start(autograde)


# nbgrader has no setting for this step, and gives up before it calls any plugin.
_stock_start, Autograde.start = Autograde.start, _start_or_regrade


class GradeSubmission(NbGraderPreprocessor):
    def preprocess(self, _: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        where = [resources["nbgrader"][name] for name in ("assignment", "student", "notebook")]
        with _as_nbgrader_error():
            return self.parent.autograded(*where), resources


class FeedbackExporter(Exporter):
    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        where = resources["nbgrader"]
        standing = MarkStore(_course_of(self), where["assignment"]).standing(where["student"])
        if standing is None:
            raise NbGraderException(
                f"{where['student']} has no result. Autograde again, with --force."
            )
        return feedback_page(standing), resources | {"output_extension": ".html"}


class CsvExport(ExportPlugin):
    """nbgrader's own columns, but quoted, and with no zero for work that could not be marked."""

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
            ours = {s.result.student: s for s in MarkStore(course, assignment.name).standings()}
            maximum = next(
                (s.maximum for s in ours.values() if not s.result.held), assignment.max_score
            )
            submissions = {entry.student_id: entry for entry in assignment.submissions}
            deadline = Policy.of(course, assignment.name).deadline
            due = deadline.replace(tzinfo=None, microsecond=0) if deadline else None
            for student in roster(course).values():
                if self.student and student.id not in map(str, self.student):
                    continue
                entry = submissions.get(student.id)
                handed_in = (course.folder("submitted") / student.id / assignment.name).exists()
                who = (student.id, student.last_name, student.first_name, student.email)
                scores = _scores(entry, ours.get(student.id), handed_in, own_penalties)
                when = (due, entry and entry.timestamp)
                rows.append((assignment.name, *when, *who, *scores, maximum))
        write_whole(Path(self.to or "grades.csv").absolute(), csv_text(rows))


def _scores(
    entry: Any, standing: Standing | None, handed_in: bool, own_penalties: bool
) -> tuple[float | None, ...]:
    grades = [grade for notebook in entry.notebooks for grade in notebook.grades] if entry else []
    marked = any(g.auto_score is not None or g.manual_score is not None for g in grades)
    if (standing and standing.total is None) or (handed_in and not marked):
        return None, None, None
    # A penalty from the course's own plugin stands. nbgrader's knows nothing of c.Policy.
    if standing and not (own_penalties and entry and entry.late_submission_penalty):
        return standing.before_penalty, standing.penalty, standing.total
    score, penalty = (entry.score, entry.late_submission_penalty) if entry else (0.0, 0.0)
    return score, penalty, max(0.0, score - penalty)
