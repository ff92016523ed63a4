"""One student's grading: the attempts that may count, and the one that does."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autograder.errors import Held
from autograder.result import Result

from .attempts import Attempt
from .collecting import Entrant
from .policy import Policy

if TYPE_CHECKING:
    from autograder.judge.grader import Grader

Marked = tuple[Result, dict[str, str]]  # with each autograded notebook's text


@dataclass(frozen=True)
class Task:
    student: str
    candidates: list[Attempt]
    shares_lost: list[float]  # by each candidate, for being late
    remark: str | None
    conflict: str | None
    fingerprint: str


def task_for(entrant: Entrant, policy: Policy, course_fingerprint: str) -> Task:
    student, count = entrant.student, len(entrant.attempts)
    candidates = policy.candidates(student, entrant.attempts)
    lost = [policy.share_lost(policy.days_late(student, a.time, a.late)) for a in candidates]
    remark = f"Of {count} attempts, the rule `{policy.attempt}` counts" if count > 1 else None
    chosen = [(a.number, a.digest, a.time, a.late) for a in candidates]
    basis = (course_fingerprint, chosen, len(lost) > 1 and lost, remark, entrant.conflict)
    fingerprint = hashlib.sha256(repr(basis).encode()).hexdigest()
    return Task(student, candidates, lost, remark, entrant.conflict, fingerprint)


def grade_task(grader: "Grader", task: Task, known: Mapping[int, Marked] | None = None) -> Marked:
    """`known` holds attempts, by number, that were graded a moment ago."""
    tried = [(known or {}).get(a.number) or _grade(grader, task, a) for a in task.candidates]
    for (result, _), attempt in zip(tried, task.candidates, strict=True):
        result.attempt = attempt.number
        result.fingerprint = result.fingerprint and task.fingerprint

    def worth(place: int) -> tuple[bool, float, int]:
        result = tried[place][0]
        # An attempt that we failed to grade might be the best, so it must not be passed over.
        kept = -1 if result.score is None else result.score * (1 - task.shares_lost[place])
        return result.fingerprint is None, kept, place

    result, notebooks = tried[max(range(len(tried)), key=worth)]
    if task.remark:
        result.repairs.append(f"{task.remark} number {result.attempt}.")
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
    result.submitted_at = attempt.time
    result.marked_late, result.identity = attempt.late, attempt.identity
    result.fingerprint = task.fingerprint if graded.settled else None
    return result, {name: json.dumps(notebook) for name, notebook in graded.notebooks.items()}
