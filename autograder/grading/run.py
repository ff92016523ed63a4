"""One run of `grade`: which submissions need grading, grading them, and keeping the results."""

import logging
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

from autograder.course.files import one_run_at_a_time, write_whole
from autograder.course.fingerprint import course_fingerprint
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.marks import Marks, manual_marks, recorded_students
from autograder.records.outdated import outdated_marks
from autograder.records.policy import Policy
from autograder.records.results import Results
from autograder.records.totals import Standing
from autograder.reports.feedback import feedback_paths, write_feedback
from autograder.result import Result

from .collect import Entrant, collect
from .plan import Marked, Task, grade_task, task_for

if TYPE_CHECKING:
    from autograder.judge.grader import Grader
    from autograder.records.gradebook import Gradebook

log = logging.getLogger("autograder")
BATCH_SECONDS = 2  # the most work that a killed run has to do again


class Run:
    """Starts the engine only when a submission needs it. With `store` off, it writes nothing."""

    def __init__(self, course: Course, assignment: str, store: bool = True) -> None:
        self.course, self.assignment, self.store = course, assignment, store
        self.notebooks = [path.stem for path in course.notebooks(assignment)]
        self.results = Results(course, assignment)
        self.fingerprint = course_fingerprint(course, assignment)
        self.policy = Policy.of(course, assignment)
        self._resources = ExitStack()
        self._grader: Grader | None = None
        self._gradebook: Gradebook | None = None

    def __enter__(self) -> Self:
        if self.store:
            self._resources.enter_context(one_run_at_a_time(self.results.folder))
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def grader(self) -> "Grader":
        if self._grader is None:
            from autograder.sandbox.isolation import unprotected

            from .startup import open_grader

            self._grader = self._resources.enter_context(open_grader(self.course, self.assignment))
            if gaps := unprotected(self._grader.guards):
                log.warning("Not fully confined here: students' code can %s.", "; ".join(gaps))
        return self._grader

    def collect(self, paths: Sequence[Path], force: bool = False) -> list[Entrant]:
        scratch = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="unpacked-"))
        return collect(self.course, self.assignment, paths, Path(scratch), self.store, force)

    def task_for(self, entrant: Entrant) -> Task:
        return task_for(entrant, self.policy, self.fingerprint)

    def grade(
        self,
        entrants: Sequence[Entrant],
        force: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Result]:
        """Each entrant's result, in order, once it is safely stored."""
        tasks = [self.task_for(entrant) for entrant in entrants]
        recorded = recorded_students(self.course, self.assignment) if self.store else set()
        due = [t for t in tasks if force or not self.store or not self._is_current(t, recorded)]
        fresh = self._kept(self._marked(due, jobs, scheduler), len(due))
        students_due = {task.student for task in due}
        marks = manual_marks(self.course, self.assignment) if self.store else {}
        try:
            for task in tasks:
                if task.student in students_due:
                    yield next(fresh)
                elif result := self.results.get(task.student):
                    self._write_feedback(result, marks, only_if_stale=True)
                    yield result
        finally:
            fresh.close()

    def keep(self, batch: Sequence[Marked]) -> None:
        """The result file goes last: until it is there, the next run grades the student again."""
        if self._gradebook is None:
            from autograder.records.gradebook import Gradebook

            gradebook = Gradebook(self.course, self.grader.assignment)
            self._gradebook = self._resources.enter_context(gradebook)
        marks = manual_marks(self.course, self.assignment)
        for result, notebooks in batch:
            self._compare_with_last(result, marks.get(result.student, Marks()))
            for name, text in notebooks.items():
                write_whole(self._autograded(result.student) / f"{name}.ipynb", text)
        self._gradebook.record([result for result, _ in batch])
        if any(result.outdated_marks for result, _ in batch):
            marks = manual_marks(self.course, self.assignment)  # some are now up for review
        for result, _ in batch:
            self._write_feedback(result, marks)
            self._copy_receipts(result)
            self.results.put(result)

    def _marked(
        self, tasks: list[Task], jobs: int | None, scheduler: str | None
    ) -> Generator[Marked, None, None]:
        grader = self.grader  # on a cluster too: a broken course should stop here, and at once
        if scheduler is None:
            from .local import all_cores, run_jobs

            yield from run_jobs(grader, grade_task, tasks, min(jobs or all_cores(), len(tasks)))
            return
        if find_spec("distributed") is None:
            raise CourseError("--scheduler needs Dask. Install this package as '.[cluster]'.")
        from .cluster import run_on_cluster

        yield from run_on_cluster(scheduler, self.course, self.assignment, tasks)

    def _kept(
        self, marked: Generator[Marked, None, None], total: int
    ) -> Generator[Result, None, None]:
        batch: list[Marked] = []
        kept_at = time.monotonic()
        with closing(marked):
            for count, done in enumerate(marked, start=1):
                batch.append(done)
                if count == total or time.monotonic() - kept_at > BATCH_SECONDS:
                    if self.store:
                        self.keep(batch)
                    yield from (result for result, _ in batch)
                    batch, kept_at = [], time.monotonic()

    def _is_current(self, task: Task, recorded: set[str]) -> bool:
        result = self.results.get(task.student)
        if result is None or result.fingerprint != task.fingerprint:
            return False
        notebooks = (self._autograded(task.student) / f"{name}.ipynb" for name in self.notebooks)
        in_gradebook = task.student in recorded or not result.exercises
        return result.held or (in_gradebook and all(path.exists() for path in notebooks))

    def _compare_with_last(self, result: Result, marks: Marks) -> None:
        last = self.results.get(result.student)
        last_good = last.last_good if last and last.held else last
        if result.held:
            result.last_good = last_good
        elif last_good:
            result.outdated_marks = outdated_marks(result, last_good, marks)
            if result.outdated_marks:
                log.warning("%s has changed an answer that was marked by hand.", result.student)

    def _write_feedback(
        self, result: Result, marks: dict[str, Marks], only_if_stale: bool = False
    ) -> None:
        paths = feedback_paths(self.course, self.assignment, result.student, self.notebooks)
        write_feedback(
            paths, Standing(result, marks.get(result.student, Marks()), self.policy), only_if_stale
        )

    def _copy_receipts(self, result: Result) -> None:
        """nbgrader's exchange needs these beside the feedback, to know what it is feedback on."""
        folder = Path(result.student, self.assignment)
        for name in ("timestamp.txt", "submission_secret.txt"):
            receipt = self.course.folder("submitted") / folder / name
            if receipt.is_file() and not receipt.is_symlink():
                for step in ("feedback",) if result.held else ("feedback", "autograded"):
                    write_whole(self.course.folder(step) / folder / name, receipt.read_bytes())

    def _autograded(self, student: str) -> Path:
        return self.course.folder("autograded") / student / self.assignment
