"""Which stored results `grade` would now replace."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.fingerprint import course_fingerprint
from autograder.course.settings import Course
from autograder.records.attempts import Attempts
from autograder.records.policy import Policy
from autograder.result import Result

from .collect import stored_entrant
from .plan import task_for


@dataclass
class Stale:
    by_choice: set[str] = field(default_factory=set)  # another attempt, or time, may count now
    by_course: set[str] = field(default_factory=set)  # the checks or the engine have changed


def stale_results(course: Course, assignment: str, results: Iterable[Result]) -> Stale:
    attempts, policy = Attempts(course, assignment), Policy.of(course, assignment)
    fingerprint, stale = course_fingerprint(course, assignment), Stale()
    for result in results:
        entrant = stored_entrant(attempts, result.student)
        if entrant.attempts:
            then = (result.fingerprint or "").partition("-")
            now = task_for(entrant, policy, fingerprint).fingerprint.partition("-")
            if then[2] != now[2]:
                stale.by_choice.add(result.student)
            elif then[0] != now[0]:
                stale.by_course.add(result.student)
    return stale
