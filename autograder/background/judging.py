"""These jobs get attempts judged in the background, by the command line's rules."""

import math
from typing import TYPE_CHECKING

from autograder.course.fingerprint import Edition
from autograder.course.settings import Course
from autograder.course.snapshot import Snapshot, draft_of_checks
from autograder.grading.graders import outline_of
from autograder.grading.jobs import Job, judge
from autograder.grading.local import most_jobs
from autograder.records.facts import Records
from autograder.records.results import Judgement
from autograder.rules.facts import Attempt

from .turns import Turns
from .workers import Worker

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

FIRST_USE = "its first use"
_turns = Turns()  # for all workers, since they share one machine's memory


def published(worker: Worker, records: Records) -> Records:
    """Return records that have published checks. The first use of an assignment publishes them."""
    if records.publication:
        return records
    draft = draft_of_checks(records.course, records.assignment)
    outline = worker.run_with_grader(draft, outline_of)
    with records.locked():
        if not records.published.newest_first():
            records.publish(draft, outline, FIRST_USE)
    return Records(records.course, records.assignment)


def judge_what_is_missing(
    worker: Worker, records: Records, student: str, checks: Snapshot, edition: Edition
) -> set[str]:
    """Judge until the student's standing under this edition lacks no result.

    Return the digests of the attempts that were judged.
    """
    tried: set[str] = set()
    while True:
        standing = records.standing(student, edition)
        lacking = standing.to_judge if standing else ()
        wanted = [each for each in lacking if each.digest not in tried]
        if not wanted:
            return tried
        tried.add(wanted[0].digest)
        judge_attempt(worker, records, student, wanted[0], checks, edition)


def judge_attempt(
    worker: Worker,
    records: Records,
    student: str,
    attempt: Attempt,
    checks: Snapshot,
    edition: Edition,
) -> None:
    job = Job(student, records.attempts.files(student, attempt), records.own_keys(student))
    judgement = judge_in_turn(worker, records.course, checks, job)
    records.keep_unless_gone(attempt.digest, edition, judgement)


def judge_in_turn(worker: Worker, course: Course, checks: Snapshot, job: Job) -> Judgement:
    """Judge a job, once there is room for the memory that these checks let it use."""
    most = worker.run_with_grader(checks, _most_at_once)
    # Usual work is bounded by the number of workers, which the `jobs` setting may have raised.
    is_usual = most >= most_jobs(course.limits)
    with _turns.among(math.inf if is_usual else most):
        return worker.run_with_grader(checks, judge, job)


def _most_at_once(grader: "Grader") -> int:
    return most_jobs(grader.sandbox.limits, grader.assignment)
