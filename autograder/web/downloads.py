"""A student downloads the one-file notebook or the zip, with their key filled in."""

from typing import TYPE_CHECKING

from autograder.background.background import Background
from autograder.background.judging import published
from autograder.background.queue import Key, Kind
from autograder.background.workers import Worker
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.records.facts import Records
from autograder.records.roster import best_roster

if TYPE_CHECKING:
    from autograder.judge.grader import Grader


class Downloads:
    """This makes the files that students download.

    Students get the published checks' handout, since those are what will mark them.
    """

    def __init__(self, background: Background) -> None:
        self._background = background
        self._fits: dict[tuple[str, str], bool] = {}  # by the assignment and its checks

    def handout(self, assignment: str, key: str | None, as_zip: bool) -> tuple[str, bytes]:
        """Return the file's name and content. `key` is the student's, or None for staff."""

        def make(worker: Worker) -> tuple[str, bytes]:
            records = Records(self._background.course(), assignment)
            if key is None and records.publication is None:  # a look by staff is not a first use
                checks = draft_of_checks(records.course, assignment)
            else:
                checks = published(worker, records).checks()
            handout = worker.run_with_grader(checks, _handout, key, as_zip)
            if records.publication is None:  # staff may hand this file out themselves
                records.published.keep_generator(checks)
            return handout

        return self._background.queue.call(assignment, make)

    def is_one_file(self, records: Records) -> bool:
        """Tell whether the assignment fits in one notebook. Until that is known, say that it does.

        The page does not wait for the answer, and asking has a worker ready for the download.
        """

        assignment = records.assignment

        def find_out(worker: Worker) -> None:
            checks = published(worker, Records(self._background.course(), assignment)).checks()
            key = assignment, checks.edition.checks
            if key not in self._fits:
                name, _ = worker.run_with_grader(checks, _handout, None, False)
                self._fits[key] = name.endswith(".ipynb")

        publication = records.publication
        if publication and (assignment, publication.edition.checks) in self._fits:
            return self._fits[assignment, publication.edition.checks]
        self._background.queue.add(Key(Kind.PAGE, assignment), find_out)
        return True


def key_for(course: Course, student: str, email: str | None) -> str:
    """Return the key to the student's own numbers: their email, or else their id.

    The email is not used if the roster lists it under another id, because the student would then be
    flagged for using someone else's key.
    """
    from autograder.rules.shared_keys import KeyFlags  # it loads NumPy, with the students' kit
    from autograder.student.key import plain_key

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
