"""Brings marks up to date in the background. After a check is edited, it may only preview that."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace

from autograder.copies.scores import GRADER
from autograder.course.fingerprint import digest_of, fingerprint_of
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.plan import stale_results, stored_entrant
from autograder.grading.run import Run
from autograder.records.attempts import Attempts
from autograder.records.facts import MarkStore
from autograder.records.policy import Policy
from autograder.result import Fingerprint, Result
from autograder.rules.changes import Change

from .runs import WarmRuns

log = logging.getLogger("autograder")
RETRY_SECONDS = 30


@dataclass(frozen=True)
class Job:
    who: str
    fingerprint: Fingerprint | None  # it lapses if the checks change again; with None, it does not
    is_preview: bool = False
    not_before: float = 0


@dataclass
class Preview:
    fingerprint: Fingerprint
    students: set[str] = field(default_factory=set)  # whose results are from earlier checks
    changes: dict[str, Change | None] = field(default_factory=dict)  # of those tried so far

    @property
    def id(self) -> str:
        return digest_of({}, self.fingerprint)[:16]


class Regrader:
    """What it has to do follows from the stored files, so a kill loses none of it."""

    def __init__(self, course: Callable[[], Course], runs: WarmRuns) -> None:
        self._course, self._runs = course, runs
        self._jobs: dict[tuple[str, str], Job] = {}
        self._busy: set[tuple[str, str]] = set()
        self._caught_up: dict[str, tuple[Fingerprint, Policy]] = {}
        self._wake = threading.Condition()
        self._catching_up = threading.Lock()
        self.previews: dict[str, Preview] = {}
        self.problems: dict[str, str] = {}
        # The LTI service sets these three.
        self.must_give_way: Callable[[], bool] = lambda: False
        self.before: Callable[[Run, str], None] = lambda run, student: None
        self.after: Callable[[str, str], None] = lambda assignment, student: None

    def ask(self, assignment: str, students: Iterable[str], who: str) -> None:
        """Ahead of all other jobs, since someone is waiting at the desk."""
        with self._wake:
            asked = {(assignment, student): Job(who, None) for student in students}
            self._jobs = asked | self._jobs | asked
            self._wake.notify_all()

    def apply(self, assignment: str, preview: Preview, students: Collection[str], who: str) -> None:
        with self._wake:
            students = sorted(preview.students.intersection(students))
            preview.students = preview.students.difference(students)
            self._add(assignment, students, Job(who, preview.fingerprint))

    def pending(self, assignment: str) -> set[str]:
        with self._wake:
            return {student for name, student in {*self._jobs, *self._busy} if name == assignment}

    def catch_up(self, assignment: str, students: Collection[str], ask_first: bool) -> None:
        """Queue what a change to the course or policy has outdated."""
        with self._catching_up:
            self._catch_up(assignment, students, ask_first)

    def _catch_up(self, assignment: str, students: Collection[str], ask_first: bool) -> None:
        course = self._course()
        fingerprint, _ = now = fingerprint_of(course, assignment), Policy.of(course, assignment)
        if self._caught_up.get(assignment) == now:
            return
        standings = list(MarkStore(course, assignment, remember=True).standings(students, False))
        stale = stale_results(course, assignment, standings)
        due = stale.by_choice | stale.by_course
        due |= (
            set(students)
            .intersection(Attempts(course, assignment).students())
            .difference(standing.result.student for standing in standings)
        )
        self._caught_up[assignment] = now
        self.problems.pop(assignment, None)
        preview = self.previews.get(assignment)
        if preview is None or preview.fingerprint != fingerprint:
            preview = self.previews[assignment] = Preview(fingerprint)
        if due:
            try:
                with self._runs.of(assignment):
                    pass
            except CourseError as error:  # a broken course stops here, until its next change
                self.problems[assignment] = str(error)
                raise
        earlier = {s.result.student for s in standings if _is_from_earlier(s.result, fingerprint)}
        with self._wake:
            under_way = {
                student
                for (name, student), job in self._jobs.items()
                if name == assignment and not job.is_preview
                if job.fingerprint in (None, fingerprint)
            }
            preview.students = (due & earlier) - under_way if ask_first else set()
            self._add(
                assignment, sorted(due - preview.students - under_way), Job(GRADER, fingerprint)
            )
            untried = sorted(preview.students - preview.changes.keys())
            self._add(assignment, untried, Job(GRADER, fingerprint, is_preview=True))

    def work(self, stop: threading.Event) -> None:
        while not stop.is_set():
            if self.must_give_way():
                stop.wait(0.1)
            elif taken := self._take():
                key, job = taken
                try:
                    self._do(*key, job)
                except Exception as error:
                    log.error("%s keeps their mark for %s for now: %s", key[1], key[0], error)
                    self.problems[key[0]] = str(error)
                    later = replace(job, not_before=time.monotonic() + RETRY_SECONDS)
                    with self._wake:
                        self._jobs.setdefault(key, later)
                finally:
                    with self._wake:
                        self._busy.discard(key)

    def _add(self, assignment: str, students: Iterable[str], job: Job) -> None:
        self._jobs.update({(assignment, student): job for student in students})
        self._wake.notify_all()

    def _take(self) -> tuple[tuple[str, str], Job] | None:
        with self._wake:
            for key, job in self._jobs.items():
                if key not in self._busy and job.not_before <= time.monotonic():
                    self._busy.add(key)
                    return key, self._jobs.pop(key)
            self._wake.wait(0.2)
            return None

    def _do(self, assignment: str, student: str, job: Job) -> None:
        course = self._course()
        if assignment not in course.assignments:
            return
        if job.fingerprint not in (None, fingerprint_of(course, assignment)):
            self._caught_up.pop(assignment, None)  # in case the edit is undone before the next look
            return
        with self._runs.turns[student], self._runs.of(assignment) as run:
            self.before(run, student)
            entrant = stored_entrant(Attempts(run.course, assignment), student)
            if job.fingerprint not in (None, run.fingerprint) or not (
                entrant.attempts or entrant.conflict
            ):
                return
            ((_, change),) = run.standings([entrant], who=job.who, preview=job.is_preview)
        self.problems.pop(assignment, None)
        if not job.is_preview:
            self.after(assignment, student)
        elif (preview := self.previews[assignment]).fingerprint == job.fingerprint:
            preview.changes[student] = change

    def waiting(self, assignment: str, results: Iterable[Result]) -> list[str]:
        """Those in the preview. One who has handed in again since has today's checks already."""
        preview = self.previews.get(assignment)
        return [
            result.student
            for result in results
            if preview and result.student in preview.students
            if _is_from_earlier(result, preview.fingerprint)
        ]


def _is_from_earlier(result: Result, fingerprint: Fingerprint) -> bool:
    then = result.basis and (result.basis.engine, result.basis.course)
    return not result.held and then != (fingerprint.engine, fingerprint.course)
