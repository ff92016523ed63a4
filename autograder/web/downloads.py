"""What a student downloads: the one-file notebook or the zip, with their key filled in."""

from concurrent.futures import Future
from typing import TYPE_CHECKING

from autograder.background.background import Background
from autograder.background.judging import published
from autograder.background.queue import Kind
from autograder.background.workers import Worker
from autograder.course.fingerprint import Edition
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.records.facts import Records
from autograder.records.roster import best_roster

if TYPE_CHECKING:
    from autograder.judge.grader import Grader


class Downloads:
    """Students get the published checks' handout, since those are what will mark them."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._fits: dict[tuple[str, Edition | None], Future[bool]] = {}

    def handout(self, assignment: str, key: str | None, as_zip: bool) -> tuple[str, bytes]:
        """Return the file's name and content. `key` is the student's, or None for staff."""

        def make(worker: Worker) -> tuple[str, bytes]:
            records = Records(self._background.course(), assignment)
            if key is None and records.publication is None:  # a look by staff is not a first use
                checks = draft_of_checks(records.course, assignment)
            else:
                checks = published(worker, records).checks()
            return worker.run_with_grader(checks, _handout, key, as_zip)

        return self._background.queue.call(assignment, make)

    def is_one_file(self, records: Records) -> bool:
        """Tell whether the assignment fits in one notebook. Until that is known, say that it does.

        The page does not wait for the answer, and asking has a worker ready for the download.
        """

        def fits(worker: Worker) -> bool:
            checks = published(worker, records).checks()
            return worker.run_with_grader(checks, _handout, None, False)[0].endswith(".ipynb")

        key = records.assignment, records.publication.edition if records.publication else None
        if key not in self._fits:
            self._fits[key] = self._background.queue.submit(Kind.GRADE, records.assignment, fits)
        answer = self._fits[key]
        return answer.result() if answer.done() and not answer.exception() else True


def key_for(course: Course, student: str, email: str | None) -> str:
    """Return the key to the student's own numbers: their email, or else their id.

    The email is not used if the roster lists it under another id, because the student would then be
    flagged for using someone else's key.
    """
    from autograder.rules.shared_keys import KeyFlags  # it loads NumPy, with the students' kit
    from autograder.student.draws import plain_key

    roster = best_roster(course).students
    if email and not KeyFlags({student: [plain_key(email)]}, roster).of(student):
        return email
    return student


def _handout(grader: "Grader", key: str | None, as_zip: bool) -> tuple[str, bytes]:
    from autograder.authoring.one_file import NeedsTheZip
    from autograder.authoring.release import one_file, release_zip

    name = grader.assignment.name
    if not as_zip:
        try:
            return f"{name}.ipynb", one_file(grader.assignment, key)
        except NeedsTheZip:
            pass
    return f"{name}.zip", release_zip(grader.assignment, key)
