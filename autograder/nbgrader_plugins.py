"""What `use_engine` plugs into nbgrader's own commands and into formgrader."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter, NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.errors import CourseError
from autograder.intake.finding import HandIn, files_in

from .authoring.release import kit_files
from .authoring.soundness import refuse_free_marks
from .course.files import one_run_at_a_time, write_whole
from .course.settings import Course
from .exports.sheets import csv_text
from .grading.collect import enter
from .grading.plan import Marked, grade_task
from .grading.run import Run
from .grading.startup import open_grader
from .records.gradebook import Gradebook
from .records.policy import Policy
from .records.roster import roster
from .records.totals import Standing, standings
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
    def preprocess(self, _: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        course, where = _course_of(self), resources["nbgrader"]
        with _as_nbgrader_error(), open_grader(course, where["assignment"]) as grader:
            refuse_free_marks(grader)
        assignment = grader.assignment
        if not self.parent.parent.no_database:
            Gradebook(course, assignment).close()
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
        self._last: tuple[tuple[str, str], Marked] | None = None

    def marked(self, assignment: str, student: str) -> Marked:
        """nbgrader asks notebook by notebook; the submission is graded once, as a whole."""
        if self._last is None or self._last[0] != (assignment, student):
            self._last = (assignment, student), self._grade(assignment, student)
        return self._last[1]

    def _grade(self, assignment: str, student: str) -> Marked:
        course = _course_of(self)
        if assignment not in self._runs:
            self._runs[assignment] = Run(course, assignment)
            weakref.finalize(self, self._runs[assignment].close)
        run = self._runs[assignment]
        hand_in = HandIn(student, files_in(course.folder("submitted") / student / assignment))
        with one_run_at_a_time(run.results.folder):
            (entrant,) = enter(course, assignment, [("submitted", hand_in)], store=True).values()
            if entrant.student != student:
                raise CourseError(
                    f"submitted/{student} belongs to the student {entrant.student}. "
                    "Rename the folder, or use `autograder grade`."
                )
            marked = grade_task(run.grader, run.task_for(entrant))
            run.keep([marked])
        return marked


class GradeSubmission(NbGraderPreprocessor):
    def preprocess(self, _: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        where = resources["nbgrader"]
        with _as_nbgrader_error():
            result, notebooks = self.parent.marked(where["assignment"], where["student"])
        if result.held:
            raise NbGraderException(f"{result.student} is held, with no mark: {result.reason}")
        return nbformat.reads(notebooks[where["notebook"]], as_version=4), resources


class FeedbackExporter(Exporter):
    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> Any:
        where = resources["nbgrader"]
        found = list(standings(_course_of(self), where["assignment"], only=where["student"]))
        if not found:
            raise NbGraderException(
                f"{where['student']} has no result. Autograde again, with --force."
            )
        return feedback_page(found[0]), resources | {"output_extension": ".html"}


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
            ours = {s.result.student: s for s in standings(course, assignment.name)}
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
    if (standing and standing.result.held) or (handed_in and not marked):
        return None, None, None
    # A penalty from the course's own plugin stands. nbgrader's knows nothing of c.Policy.
    if standing and not (own_penalties and entry and entry.late_submission_penalty):
        return standing.before_penalty, standing.penalty, standing.total
    score, penalty = (entry.score, entry.late_submission_penalty) if entry else (0.0, 0.0)
    return score, penalty, max(0.0, score - penalty)
