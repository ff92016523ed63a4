"""What a student downloads: the one-file notebook or the zip, with their key filled in."""

from autograder.authoring.one_file import NeedsTheZip
from autograder.authoring.release import one_file, release_zip
from autograder.background.runs import WarmRuns
from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.roster import roster
from autograder.result import Fingerprint
from autograder.rules.shared_keys import KeyFlags
from autograder.student.draws import plain_key

_fits: dict[str, tuple[Fingerprint, bool]] = {}


def key_for(course: Course, student: str, email: str | None) -> str:
    """The key to the student's own numbers: their email, or else their id.

    The email is not used if the roster lists it under another id, because the student would then be
    flagged for using someone else's key.
    """
    if email and not KeyFlags({student: [plain_key(email)]}, roster(course)).of(student):
        return email
    return student


def as_zip(runs: WarmRuns, assignment: str, key: str | None) -> bytes:
    with runs.of(assignment) as run:
        return release_zip(run.grader.assignment, key)


def as_notebook(runs: WarmRuns, assignment: str, key: str | None) -> bytes | None:
    """None if the assignment comes only as a zip."""
    with runs.of(assignment) as run:
        try:
            return one_file(run.grader.assignment, key)
        except NeedsTheZip:
            return None


def is_one_file(runs: WarmRuns, course: Course, assignment: str) -> bool:
    """Worked out once for each version of the assignment, since every student's page asks."""
    try:
        now = fingerprint_of(course, assignment)
        if assignment not in _fits or _fits[assignment][0] != now:
            # If the course is broken, the page must still open, and take uploads.
            _fits[assignment] = now, True
            _fits[assignment] = now, as_notebook(runs, assignment, None) is not None
    except CourseError:
        return True  # the download then says what is wrong
    return _fits[assignment][1]
