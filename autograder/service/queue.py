"""Grades uploads as they come, through the same Run as the command line."""

import json
import logging
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from huey import SqliteHuey

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.plan import stale_results, stored_entrant
from autograder.grading.run import Run
from autograder.intake.finding import HandIn
from autograder.records.attempts import Attempts
from autograder.records.marks import MarkStore
from autograder.records.policy import Policy
from autograder.result import Fingerprint, Result
from autograder.sandbox.isolation import isolation_of, unprotected

from .store import HELD_FOR_NOW, Row, State

log = logging.getLogger("autograder")
RETRY_SECONDS = 30
UPLOADS = """SELECT upload.*, content.bytes, student.name AS student_name FROM upload
    JOIN content ON content.upload = upload.id JOIN student ON student.id = upload.student"""


class UploadQueue:
    def __init__(
        self,
        folder: Path,
        state: State,
        course: Callable[[], Course],
        graded: Callable[[str, str], None],
    ) -> None:
        self._state, self._course, self._graded = state, course, graded
        self._runs: dict[str, Run] = {}
        self._users: dict[Run, int] = defaultdict(int)
        self._opening = threading.Lock()
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
        for old in folder.glob("queue.db*"):  # `resume` fills it again, so it cannot be damaged
            old.unlink()
        self.tasks = SqliteHuey("uploads", filename=str(folder / "queue.db"), results=False)
        self.enqueue = self.tasks.task(name="grade")(self._work)
        # After any upload, since a student is waiting for that.
        self._enqueue_regrade = self.tasks.task(name="regrade", priority=-1)(self._regrade)
        self._caught_up: dict[str, tuple[Fingerprint, Policy]] = {}

    def resume(self) -> None:
        """Queue the waiting uploads again: huey forgets a task that a kill has interrupted."""
        for upload in self._state.rows(
            "SELECT id FROM upload WHERE status = 'waiting' ORDER BY id"
        ):
            self.enqueue(upload["id"])

    def catch_up(self) -> None:
        """After a change to the course or its policy, queue whatever it may have changed."""
        course = self._course()
        for (name,) in self._state.rows("SELECT DISTINCT assignment FROM link"):
            if name not in course.assignments:
                continue
            now = fingerprint_of(course, name), Policy.of(course, name)
            if self._caught_up.get(name) == now:
                continue
            held = f"SELECT id FROM upload WHERE assignment = ? AND {HELD_FOR_NOW}"
            for (id,) in self._state.rows(held, name):
                self._state.rows("UPDATE upload SET status = 'waiting' WHERE id = ?", id)
                self.enqueue(id)
            ours = {student for (student,) in self._state.rows("SELECT id FROM student")}
            results = list(MarkStore(course, name).results(ours))
            stale = stale_results(course, name, results)
            self._caught_up[name] = now
            lost = ours.intersection(Attempts(course, name).students()) - {
                r.student for r in results
            }
            if students := sorted(stale.by_choice | stale.by_course | lost):
                with self.run(name):  # a broken course stops here, until its next change
                    for student in students:
                        self._enqueue_regrade(name, student, now[0])

    def close(self) -> None:
        for run in self._users:
            run.close()

    @contextmanager
    def run(self, assignment: str) -> Iterator[Run]:
        """A warm Run, made anew when the instructor has changed the course."""
        course = self._course()
        fingerprint = fingerprint_of(course, assignment)
        with self._opening:
            run = self._runs.get(assignment)
            if run is None or run.fingerprint != fingerprint:
                run = self._runs[assignment] = _confined_run(course, assignment)
            run.course = course  # its policy may be newer
            self._users[run] += 1
        try:
            yield run
        except CourseError:
            self._runs.pop(assignment, None)  # its sandbox may have died
            raise
        finally:
            with self._opening:
                self._users[run] -= 1
                for old in [
                    r for r, n in self._users.items() if not n and r not in self._runs.values()
                ]:
                    old.close()
                    del self._users[old]

    def _work(self, id: int) -> None:
        try:
            self.grade(id)
        except Exception as error:
            log.error("Upload %d is kept, and will be tried again: %s", id, error)
            self.enqueue.schedule((id,), delay=RETRY_SECONDS)

    def _regrade(self, assignment: str, student: str, fingerprint: Fingerprint) -> None:
        if self._caught_up[assignment][0] != fingerprint:
            return  # the course has changed again, and that has queued its own regrades
        try:
            with self._turns[student], self.run(assignment) as run:
                self._mend_attempts(run, student)
                list(run.regrade([stored_entrant(Attempts(run.course, assignment), student)]))
            self._graded(assignment, student)
        except Exception as error:
            log.error("%s keeps their mark for %s for now: %s", student, assignment, error)
            self._enqueue_regrade.schedule((assignment, student, fingerprint), delay=RETRY_SECONDS)

    def grade(self, id: int) -> None:
        (whose,) = self._state.rows("SELECT student FROM upload WHERE id = ?", id)
        with self._turns[whose["student"]]:
            upload = self._state.row(f"{UPLOADS} WHERE upload.id = ? AND status = 'waiting'", id)
            if upload is None:
                return
            with self.run(upload["assignment"]) as run:
                self._mend_attempts(run, upload["student"])
                result = _grade(run, upload)
            self._state.rows(
                "UPDATE upload SET status = ?, score = ?, reason = ?, result = ? WHERE id = ?",
                *(result.status, result.score, result.reason, json.dumps(result.to_json()), id),
            )
        self._graded(upload["assignment"], upload["student"])

    def _mend_attempts(self, run: Run, student: str) -> None:
        """The service still has the original of each upload, should our copy of one be damaged."""
        damaged = [
            a.when for a in Attempts(run.course, run.assignment).of(student) if not a.is_whole
        ]
        whose = f"{UPLOADS} WHERE upload.student = ? AND assignment = ?"
        for upload in self._state.rows(whose, student, run.assignment) if damaged else []:
            with _handed_in(upload) as hand_in:
                if hand_in.time in damaged:
                    run.submit([hand_in])


@contextmanager
def _handed_in(upload: Row) -> Iterator[HandIn]:
    student, time = upload["student"], datetime.fromtimestamp(upload["time"], UTC)
    identity = {"lms": "lti", "id": student, "name": upload["student_name"]}
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "upload")).write_bytes(upload["bytes"])
        yield HandIn(student, {upload["name"]: file}, time, identity=identity)


def _grade(run: Run, upload: Row) -> Result:
    """Returns this upload's own result, though another of the student's attempts may count."""
    with _handed_in(upload) as hand_in:
        (entrant,) = run.submit([hand_in], screen=True)
        list(run.regrade([entrant]))
    (screened,) = entrant.screened.values()
    return screened.result


def _confined_run(course: Course, assignment: str) -> Run:
    run = Run(course, assignment)
    try:
        if isolation_of(run.grader.guards) != "full":
            raise CourseError(
                "The service runs only with full confinement (Linux, Landlock and libseccomp). "
                f"Here, students' code could {'; '.join(unprotected(run.grader.guards))}."
            )
    except BaseException:
        run.close()
        raise
    return run
