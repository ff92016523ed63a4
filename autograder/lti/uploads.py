"""Grades uploads as they come, through the same Run as the command line."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from huey import SqliteHuey

from autograder.background.runs import WarmRuns
from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.grading.run import Run
from autograder.intake.finding import HandIn
from autograder.lms_state.state import LmsState
from autograder.lms_state.uploads import UploadWithFile
from autograder.records.attempts import Attempts
from autograder.result import Fingerprint, Result

log = logging.getLogger("autograder")
RETRY_SECONDS = 30


class UploadQueue:
    def __init__(
        self, folder: Path, state: LmsState, runs: WarmRuns, graded: Callable[[str, str], None]
    ) -> None:
        self._state, self._runs, self._graded = state, runs, graded
        self._at_work: set[int] = set()
        self._held_by: dict[int, Fingerprint] = {}  # the checks that each held upload last met
        for old in folder.glob("queue.db*"):  # `resume` fills it again, so it cannot be damaged
            old.unlink()
        self.tasks = SqliteHuey("uploads", filename=str(folder / "queue.db"), results=False)
        self.enqueue = self.tasks.task(name="grade")(self._work)

    def is_busy(self) -> bool:
        return bool(self._at_work)

    def resume(self) -> None:
        """Queue the waiting uploads again: huey forgets a task that a kill has interrupted."""
        for upload in self._state.uploads.waiting():
            self.enqueue(upload.id)

    def retry_held(self, course: Course, assignment: str) -> None:
        """Queue each held upload that has not met today's checks since the service started."""
        if uploads := self._state.uploads.held_unsettled(assignment):
            fingerprint = fingerprint_of(course, assignment)
            for upload in uploads:
                if self._held_by.get(upload.id) != fingerprint:
                    self.retry(upload.id)

    def retry(self, id: int) -> None:
        """Does nothing to an upload that is no longer held."""
        self._state.uploads.retry(id)
        self.enqueue(id)

    def _work(self, id: int) -> None:
        self._at_work.add(id)
        try:
            self.grade(id)
        except Exception as error:
            log.error("Upload %d is kept, and will be tried again: %s", id, error)
            self.enqueue.schedule((id,), delay=RETRY_SECONDS)
        finally:
            self._at_work.discard(id)

    def grade(self, id: int) -> None:
        if (whose := self._state.uploads.get(id)) is None:
            return
        with self._runs.turns[whose.student]:
            upload = self._state.uploads.get_with_file(id)
            if upload is None or upload.status != "waiting":
                return
            with self._runs.of(upload.assignment) as run:
                self.mend_attempts(run, upload.student)
                result = _grade(run, upload)
            if result.held:
                self._held_by[id] = run.fingerprint
            self._state.uploads.finish(
                id, result.status, result.score, result.reason, result.to_json()
            )
        self._graded(upload.assignment, upload.student)

    def mend_attempts(self, run: Run, student: str) -> None:
        """The service still has the original of each upload, should our copy of one be damaged."""
        damaged = [
            a.when for a in Attempts(run.course, run.assignment).of(student) if not a.is_whole
        ]
        if not damaged:
            return
        for upload in self._state.uploads.of_student_with_files(student, run.assignment):
            with _handed_in(upload) as hand_in:
                if hand_in.time in damaged:
                    run.submit([hand_in])


@contextmanager
def _handed_in(upload: UploadWithFile) -> Iterator[HandIn]:
    student, time = upload.student, datetime.fromtimestamp(upload.time, UTC)
    identity = {"lms": "lti", "id": student, "name": upload.student_name}
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "upload")).write_bytes(upload.content)
        yield HandIn(student, {upload.name: file}, time, identity=identity)


def _grade(run: Run, upload: UploadWithFile) -> Result:
    """Returns this upload's own result, though another of the student's attempts may count."""
    with _handed_in(upload) as hand_in:
        (entrant,) = run.submit([hand_in], screen=True)
        list(run.regrade([entrant]))
    (screened,) = entrant.screened.values()
    return screened.result
