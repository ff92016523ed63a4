"""One student's grading: the attempts that may count, and the one that does."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autograder.errors import Held
from autograder.records.attempts import Attempt
from autograder.records.policy import Pick, Policy
from autograder.result import Result

from .collect import Entrant

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

Marked = tuple[Result, dict[str, str]]  # with each autograded notebook's text


@dataclass(frozen=True)
class Task:
    student: str
    candidates: list[Attempt]
    pick: Pick
    shares_lost: list[float]  # by each candidate, for being late
    remark: str | None
    unordered: bool
    conflict: str | None
    identity: dict[str, str]  # the latest from an LMS, for an attempt that came another way
    fingerprint: str  # the course's, a hyphen, and a digest of which attempts may count


def task_for(entrant: Entrant, policy: Policy, course_fingerprint: str) -> Task:
    student, attempts, conflict = entrant.student, entrant.attempts, entrant.conflict
    candidates, pick = policy.candidates(student, attempts)
    lost = [policy.share_lost(policy.days_late(student, a.time, a.late)) for a in candidates]
    rule = "best" if pick == "best" else policy.attempt
    unordered = rule != policy.attempt
    remark = f"Of {len(attempts)} attempts, the rule `{rule}` counts" if attempts[1:] else None
    identity = next((a.identity for a in reversed(attempts) if a.identity), {})
    chosen = [(a.number, a.digest, a.time, a.late) for a in candidates]
    basis = (chosen, len(lost) > 1 and lost, len(attempts) > 1 and (len(attempts), rule), conflict)
    fingerprint = f"{course_fingerprint}-{hashlib.sha256(repr(basis).encode()).hexdigest()}"
    return Task(student, candidates, pick, lost, remark, unordered, conflict, identity, fingerprint)


def grade_task(grader: "Grader", task: Task, known: Mapping[int, Marked] | None = None) -> Marked:
    """`known` holds attempts, by number, that were graded a moment ago."""
    tried: list[Marked] = []
    for attempt in task.candidates:
        tried.append((known or {}).get(attempt.number) or _grade(grader, task, attempt))
        result = tried[-1][0]
        result.attempt = attempt.number
        result.fingerprint = result.fingerprint and task.fingerprint
        if task.pick == "first readable" and not result.held:
            break

    def worth(place: int) -> tuple[bool, float, int]:
        result = tried[place][0]
        # An attempt that we failed to grade might be the best, so it must not be passed over.
        kept = -1 if result.score is None else result.score * (1 - task.shares_lost[place])
        return result.fingerprint is None, kept, place

    result, notebooks = tried[max(range(len(tried)), key=worth)]
    if task.remark:
        result.repairs.append(f"{task.remark} number {result.attempt}.")
    if task.unordered:
        result.flags.append("The attempts' times could not all be read, so the best one counts.")
    return result, notebooks


def _grade(grader: "Grader", task: Task, attempt: Attempt) -> Marked:
    try:
        if task.conflict:
            raise Held(task.conflict)
        graded = grader.grade(task.student, attempt.read())
    except Held as held:
        graded = grader.hold(task.student, str(held), settled=True)
    result = graded.result
    result.repairs[:0] = attempt.repairs
    result.digest, result.submitted_at = attempt.digest, attempt.time
    result.marked_late, result.identity = attempt.late, attempt.identity or task.identity
    result.fingerprint = task.fingerprint if graded.settled else None
    return result, {name: json.dumps(notebook) for name, notebook in graded.notebooks.items()}
