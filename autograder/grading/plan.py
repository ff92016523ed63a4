"""Plans one student's grading: which attempts may count, and whether their result is up to date."""

import copy
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.errors import Held
from autograder.records.attempts import Attempt, Attempts, Damaged
from autograder.records.policy import Pick, Policy
from autograder.result import Fingerprint, Result

if TYPE_CHECKING:
    from autograder.judge.grader import Grader


class Marked(NamedTuple):
    result: Result
    notebooks: dict[str, str]  # the text of each, as formgrader shows it


@dataclass
class Entrant:
    """A student, with all of their attempts at the assignment."""

    student: str
    attempts: list[Attempt]
    conflict: str | None = None
    screened: dict[int, Marked] = field(default_factory=dict)  # graded a moment ago, by number


def stored_entrant(attempts: Attempts, student: str) -> Entrant:
    return Entrant(student, attempts.of(student), attempts.conflict(student))


@dataclass(frozen=True)
class Task:
    """All that a job needs to grade one student, here or on another machine."""

    entrant: Entrant  # with only the attempts that may count
    pick: Pick
    shares_lost: list[float]  # by each of those, for being late
    remark: str | None
    unordered: bool
    identity: dict[str, str]  # the latest from an LMS, for an attempt that came another way
    basis: Fingerprint


def task_for(entrant: Entrant, policy: Policy, fingerprint: Fingerprint) -> Task:
    student, attempts = entrant.student, entrant.attempts
    if lost_record := next((attempt.refused for attempt in attempts if not attempt.digest), None):
        entrant = replace(entrant, conflict=lost_record)  # it may be the attempt that counts
    candidates, pick = policy.candidates(student, attempts)
    lost = [policy.share_lost(policy.days_late(student, a.time, a.late)) for a in candidates]
    rule = "best" if pick == "best" else policy.attempt
    remark = f"Of {len(attempts)} attempts, the rule `{rule}` counts" if attempts[1:] else None
    identity = next((a.identity for a in reversed(attempts) if a.identity), {})
    # Stored results hold this digest. Spelled another way, it would make every one look stale.
    chosen = [(a.number, a.digest, a.time, a.late) for a in candidates]
    several = len(attempts) > 1 and (len(attempts), rule)
    choice = repr((chosen, len(lost) > 1 and lost, several, entrant.conflict))
    basis = replace(fingerprint, attempts=hashlib.sha256(choice.encode()).hexdigest())
    entrant = replace(entrant, attempts=candidates)
    return Task(entrant, pick, lost, remark, rule != policy.attempt, identity, basis)


def grade_task(grader: "Grader", task: Task) -> Marked:
    tried: list[Marked] = []
    for attempt in task.entrant.attempts:
        screened = task.entrant.screened.get(attempt.number)
        tried.append(copy.deepcopy(screened) or _grade(grader, task, attempt))
        result = tried[-1].result
        result.attempt, result.basis = attempt.number, task.basis
        if task.pick == "first readable" and not result.held:
            break

    def worth(place: int) -> tuple[bool, float, int]:
        result = tried[place].result
        # An attempt that we failed to grade might be the best, so it must not be passed over.
        kept = -1 if result.held else result.earned * (1 - task.shares_lost[place])
        # Nor may one whose total is waiting, for the same reason.
        is_open = not result.settled or (not result.held and result.score is None)
        return is_open, kept, place

    best = tried[max(range(len(tried)), key=worth)]
    if task.remark:
        best.result.repairs.append(f"{task.remark} number {best.result.attempt}.")
    if task.unordered:
        best.result.flags.append(
            "The attempts' times could not all be read, so the best one counts."
        )
    return best


def _grade(grader: "Grader", task: Task, attempt: Attempt) -> Marked:
    try:
        if task.entrant.conflict:
            raise Held(task.entrant.conflict)
        graded = grader.grade(task.entrant.student, attempt.read())
    except Held as held:
        graded = grader.hold(task.entrant.student, str(held), settled=not isinstance(held, Damaged))
    result = graded.result
    result.repairs[:0] = attempt.repairs
    result.digest, result.submitted_at = attempt.digest, attempt.time
    result.marked_late, result.identity = attempt.late, attempt.identity or task.identity
    return Marked(result, {name: json.dumps(cells) for name, cells in graded.notebooks.items()})


@dataclass
class Stale:
    """The students whose stored results `grade` would now replace."""

    by_choice: set[str] = field(default_factory=set)  # another attempt, or time, may count now
    by_course: set[str] = field(default_factory=set)  # the checks or the engine have changed


def stale_results(course: Course, assignment: str, results: Iterable[Result]) -> Stale:
    attempts, policy = Attempts(course, assignment), Policy.of(course, assignment)
    fingerprint, stale = fingerprint_of(course, assignment), Stale()
    for result in results:
        if (entrant := stored_entrant(attempts, result.student)).attempts:
            then, now = result.basis, task_for(entrant, policy, fingerprint).basis
            if not (then and result.settled and then.attempts == now.attempts):
                stale.by_choice.add(result.student)
            elif then != now:
                stale.by_course.add(result.student)
    return stale
