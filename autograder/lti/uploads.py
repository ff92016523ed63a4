"""Grade students' uploads as they come. One that is held uses up no attempt."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from autograder.background.background import Background
from autograder.background.judging import judge_in_turn, published
from autograder.background.queue import Key, Kind
from autograder.background.workers import Worker
from autograder.course.fingerprint import Edition
from autograder.gradebook.journal import GRADER
from autograder.grading.jobs import Job
from autograder.intake.finding import HandIn
from autograder.lms_state.state import LmsState
from autograder.lms_state.uploads import Upload, UploadWithFile
from autograder.records.attempt_files import AttemptFiles, attempt_from
from autograder.records.facts import Records
from autograder.records.results import as_record
from autograder.result import Result, Status

UNTOUCHED = (
    "This notebook has no answers in it, so it was not counted, and your earlier attempt still "
    "counts. Did you pick the file that you downloaded, rather than the one that you saved?"
)


class UploadGrader:
    def __init__(self, state: LmsState, background: Background) -> None:
        self._state, self._background = state, background
        self._held_by: dict[int, Edition] = {}  # the checks that each held upload last met

    def look(self) -> None:
        """Queue the waiting uploads, and the held ones that have not met the published checks."""
        for upload in self._state.uploads.waiting():
            self.queue(upload.assignment, upload.student)
        for upload in self._state.uploads.held_unsettled():
            publication = Records(self._background.course(), upload.assignment).publication
            if publication and self._held_by.get(upload.id) != publication.edition:
                self.retry(upload)

    def retry(self, upload: Upload) -> None:
        self._state.uploads.retry(upload.id)
        self.queue(upload.assignment, upload.student)

    def queue(self, assignment: str, student: str) -> None:
        """Queue one job for all of a student's uploads, so that they are taken in order."""
        key = Key(Kind.UPLOAD, assignment, student)
        self._background.queue.add(key, partial(self._grade_all, assignment, student))

    def _grade_all(self, assignment: str, student: str, worker: Worker) -> None:
        for waiting in self._state.uploads.of_student(student, assignment):
            if waiting.status != "waiting":
                continue
            records = published(worker, Records(self._background.course(), assignment))
            self._mend_attempts(records, student)
            upload = self._state.uploads.get_with_file(waiting.id)
            assert upload
            result, attempt = self._take(worker, records, upload)
            self._background.grade_now(assignment, student, GRADER, worker)
            # This comes last, so that a kill before it only has the upload taken again.
            record = as_record(result) | {"attempt": attempt}
            self._state.uploads.finish(
                upload.id, result.status, result.score, result.reason, record
            )

    def _take(
        self, worker: Worker, records: Records, upload: UploadWithFile
    ) -> tuple[Result, int | None]:
        """Judge an upload, and return its result with the number of the attempt that it became."""
        assert records.publication
        student, edition = upload.student, records.publication.edition
        with _handed_in(records, upload) as handed:
            job = Job(student, handed, records.own_keys(student))
            judgement = judge_in_turn(worker, records.course, records.checks(), job)
            result = judgement.result
            with records.locked():
                kept = records.attempts.of(student)
                attempt = records.attempts.numbered(student, handed.attempt, kept)
                if result.untouched and kept and attempt not in kept:
                    result = Result(student, result.assignment, Status.HELD, UNTOUCHED, None, 0)
                if result.held:
                    self._held_by[upload.id] = edition
                    if not kept:  # or the student would seem to have handed in nothing
                        records.attempts.set_hold(student, result.reason)
                    return result, None
                records.keep(attempt.digest, edition, judgement)
                records.attempts.keep(student, replace(handed, attempt=attempt))
                records.attempts.set_hold(student, None)
        return result, attempt.number

    def _mend_attempts(self, records: Records, student: str) -> None:
        """Mend any damaged copy of an attempt from the upload that it came from."""
        attempts = records.attempts
        if all(attempts.files(student, attempt).is_whole for attempt in attempts.of(student)):
            return
        for upload in self._state.uploads.of_student_with_files(student, records.assignment):
            with _handed_in(records, upload) as original, records.locked():
                attempts.mend(student, original)


@contextmanager
def _handed_in(records: Records, upload: UploadWithFile) -> Iterator[AttemptFiles]:
    time = datetime.fromtimestamp(upload.time, UTC)
    identity = {"lms": "lti", "id": upload.student, "name": upload.student_name}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "upload")
        file.write_bytes(upload.content)
        hand_in = HandIn(upload.student, {upload.name: file}, time, identity=identity)
        yield attempt_from(hand_in, records.course.limits)
