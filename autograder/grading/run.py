"""Grading one assignment. The command line, nbgrader and the service all go through a Run."""

import glob
import logging
import shutil
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, nullcontext
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

from autograder.course.files import ends_with, write_whole
from autograder.course.fingerprint import fingerprint_of
from autograder.course.release_settings import Release
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.finding import HandIn
from autograder.records.attempts import Attempt, Attempts, attempt_from
from autograder.records.marks import MarkStore
from autograder.records.policy import Policy
from autograder.records.totals import Standing
from autograder.reports.feedback import feedback_paths, write_feedback
from autograder.result import Result

from .plan import Entrant, Marked, Task, grade_task, stored_entrant, task_for

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

log = logging.getLogger("autograder")
NOTEBOOK_END = rb'"nbformat_minor": ?\d+\s*}'
BATCH_SECONDS = 2  # the most work that a killed run has to do again


class Run:
    """`submit` keeps hand-ins as attempts, and `regrade` brings their students' marks up to date.

    The grader starts only when a submission needs it. With `store` off, nothing is written.
    """

    def __init__(self, course: Course, assignment: str, store: bool = True) -> None:
        self.course, self.assignment, self.store = course, assignment, store
        self.notebooks = [path.stem for path in course.notebooks(assignment)]
        self.fingerprint = fingerprint_of(course, assignment)
        self._resources = ExitStack()
        self._has_cells = False

    def __enter__(self) -> Self:
        """Keep every other writer waiting until the end, and not only while a batch is stored."""
        if self.store:
            self._resources.enter_context(self.marks.locked())
            if (running := self.marks.folder / ".running").exists():
                self._remove_drafts()
            running.touch()
            self._resources.callback(running.unlink, missing_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def marks(self) -> MarkStore:
        return MarkStore(self.course, self.assignment)

    @cached_property
    def grader(self) -> "Grader":
        from autograder.sandbox.isolation import unprotected

        from .startup import open_grader

        grader = self._resources.enter_context(open_grader(self.course, self.assignment))
        if gaps := unprotected(grader.guards):
            log.warning("Not fully confined here: students' code can %s.", "; ".join(gaps))
        return grader

    def submit(
        self, hand_ins: Iterable[HandIn], force: bool = False, screen: bool = False
    ) -> list[Entrant]:
        """With `screen`, each hand-in is graded first, and one that is held uses up no attempt."""
        attempts, entrants = Attempts(self.course, self.assignment), dict[str, Entrant]()
        for hand_in in hand_ins:
            student, attempt = hand_in.student, attempt_from(hand_in, self.course.limits)
            screened = self._grade_alone(student, attempt) if screen else None
            with self.marks.locked() if self.store else nullcontext():
                entrant = entrants.setdefault(student, Entrant(student, []))
                entrant.attempts = entrant.attempts or attempts.of(student)
                entrant.conflict = hand_in.conflict or entrant.conflict
                if screened and screened.result.held:
                    # It stands as the student's result only while they have no other.
                    entrant.attempts = entrant.attempts or [attempt]
                elif not hand_in.conflict:
                    number = attempts.add(student, attempt, entrant.attempts, self.store, force)
                    attempt.number = number
                if self.store:
                    attempts.note_conflict(student, entrant.conflict)
            if screened:
                screened.result.attempt = attempt.number
                entrant.screened[attempt.number] = screened
        return [entrants[student] for student in sorted(entrants)]

    def with_earlier(self, entrants: Iterable[Entrant]) -> list[Entrant]:
        """The entrants, and everyone else who has an attempt from an earlier run."""
        attempts, given = Attempts(self.course, self.assignment), {e.student: e for e in entrants}
        students = sorted({*attempts.students(), *given})
        return [given.get(student) or stored_entrant(attempts, student) for student in students]

    def regrade(
        self,
        entrants: Sequence[Entrant],
        force: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Result]:
        """Each entrant's result, in order, once it is stored. One that is up to date is reused.

        The flags of a result with `keys` are complete only after the last result.
        """
        if self.store:
            self.marks.back_up()
        policy = Policy.of(self.course, self.assignment)
        tasks = {e.student: task_for(e, policy, self.fingerprint) for e in entrants}
        current = set() if force or not self.store else self._up_to_date(tasks)
        due = [task for student, task in tasks.items() if student not in current]
        keyed: list[Result] = []
        with closing(self._stored(self._marked(due, jobs, scheduler), len(due))) as fresh:
            for student in tasks:
                result = self.marks.result(student) if student in current else None
                result = result or next(fresh)
                keyed += [result] * bool(result.keys)
                yield result
        if keyed or Release.of(self.course, self.assignment).term is not None:
            from autograder.records.keys import flag_keys  # it loads NumPy, with the students' kit

            flag_keys(self.marks, keyed, self.store)

    def autograded(self, student: str, notebook: str) -> Path:
        return self.course.folder("autograded") / student / self.assignment / f"{notebook}.ipynb"

    def _remove_drafts(self) -> None:
        """The last run was killed, perhaps in the middle of writing a file."""
        folder, name = self.course.folder, glob.escape(self.assignment)
        for draft in [
            *self.marks.folder.glob(".draft-*"),
            *folder("attempts").glob(f"{name}/*/.draft-*"),
            *(
                p
                for step in ("feedback", "autograded")
                for p in folder(step).glob(f"*/{name}/.draft-*")
            ),
        ]:
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink()

    def _grade_alone(self, student: str, attempt: Attempt) -> Marked:
        task = task_for(Entrant(student, [attempt]), Policy(), self.fingerprint)
        return grade_task(self.grader, task)

    def _up_to_date(self, tasks: dict[str, Task]) -> set[str]:
        """Their feedback is written again if a marker or a new deadline has changed it."""
        current = set()
        with self.marks.locked():
            recorded = self.marks.in_gradebook(tasks)
            for standing in self.marks.standings(tasks):
                result, student = standing.result, standing.result.student
                is_whole = result.held or (
                    (student in recorded or not result.has_scores)
                    and all(
                        ends_with(self.autograded(student, name), NOTEBOOK_END)
                        for name in self.notebooks
                    )
                )
                if is_whole and result.settled and result.basis == tasks[student].basis:
                    current.add(student)
                    self._write_feedback(standing, only_if_stale=True)
                    self._copy_receipts(result)
        return current

    def _marked(
        self, tasks: list[Task], jobs: int | None, scheduler: str | None
    ) -> Generator[Marked, None, None]:
        grader = self.grader  # on a cluster too: a broken course should stop here, and at once
        if scheduler is None:
            from .local import most_jobs, run_jobs

            yield from run_jobs(
                grader,
                grade_task,
                tasks,
                1 if len(tasks) == 1 else min(jobs or most_jobs(self.course.limits), len(tasks)),
            )
            return
        if find_spec("distributed") is None:
            raise CourseError("--scheduler needs Dask. Install this package as '.[cluster]'.")
        from .cluster import run_on_cluster

        yield from run_on_cluster(scheduler, self.course, self.assignment, tasks)

    def _stored(
        self, marked: Generator[Marked, None, None], total: int
    ) -> Generator[Result, None, None]:
        batch: list[Marked] = []
        stored_at = time.monotonic()
        with closing(marked):
            for count, done in enumerate(marked, start=1):
                batch.append(done)
                if count == total or time.monotonic() - stored_at > BATCH_SECONDS:
                    if self.store:
                        self._store(batch)
                    yield from (result for result, _ in batch)
                    batch, stored_at = [], time.monotonic()

    def _store(self, batch: Sequence[Marked]) -> None:
        from autograder.records.cells import record_cells

        with self.marks.locked():
            self.marks.refuse_if_lost()
            if not self._has_cells:
                record_cells(self.course, self.grader.assignment)
                self._has_cells = True
            for result, notebooks in batch:
                self._copy_receipts(result)
                for name, text in notebooks.items():
                    write_whole(self.autograded(result.student, name), text)
            self.marks.record([result for result, _ in batch])
            for standing in self.marks.standings([result.student for result, _ in batch]):
                self._write_feedback(standing)
            self.marks.back_up()

    def _write_feedback(self, standing: Standing, only_if_stale: bool = False) -> None:
        student = standing.result.student
        paths = feedback_paths(self.course, self.assignment, student, self.notebooks)
        write_feedback(paths, standing, only_if_stale)

    def _copy_receipts(self, result: Result) -> None:
        """nbgrader's exchange needs these beside the feedback, to know what it is feedback on."""
        folder = Path(result.student, self.assignment)
        for name in ("timestamp.txt", "submission_secret.txt"):
            receipt = self.course.folder("submitted") / folder / name
            if receipt.is_file() and not receipt.is_symlink():
                for step in ("feedback",) if result.held else ("feedback", "autograded"):
                    copy, content = self.course.folder(step) / folder / name, receipt.read_bytes()
                    if not copy.exists() or copy.read_bytes() != content:
                        write_whole(copy, content)
