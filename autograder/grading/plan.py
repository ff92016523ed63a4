"""Plans one student's grading: which attempts may count, and whether their result is up to date."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.gradebook.journal import Cell
from autograder.records.attempts import Attempt, Attempts
from autograder.records.policy import Pick, Policy
from autograder.result import Fingerprint, Result
from autograder.rules.marking import answer_digests
from autograder.rules.standing import Standing


class Marked(NamedTuple):
    result: Result
    notebooks: dict[str, str]  # the text of each, as formgrader shows it
    uncounted: tuple[Result, ...] = ()  # of the other attempts that were graded on the way


@dataclass
class Entrant:
    """A student, with all of their attempts at the assignment."""

    student: str
    attempts: list[Attempt]
    conflict: str | None = None
    screened: dict[int, Marked] = field(default_factory=dict)  # graded a moment ago, by number
    arrived: int | None = None  # the attempt that was handed in just now


def stored_entrant(attempts: Attempts, student: str) -> Entrant:
    return Entrant(student, attempts.of(student), attempts.conflict(student))


class ByHand(NamedTuple):
    """A marker's score, and what it was given for."""

    score: float
    answer: str
    attempt: int | None  # None once another attempt has taken its place


@dataclass(frozen=True)
class Task:
    """All that a job needs to grade one student, here or on another machine."""

    entrant: Entrant  # with only the attempts that may count
    pick: Pick
    shares_lost: list[float]  # by each of those, for being late
    days_late: list[int]
    by_hand: Mapping[Cell, ByHand]
    remark: str | None
    unordered: bool
    identity: dict[str, str]  # the latest from an LMS, for an attempt that came another way
    basis: Fingerprint
    known: Mapping[int, Result] = field(default_factory=dict)  # need not be graded again
    in_place: int | None = None  # the attempt among those whose notebooks are in autograded/


def task_for(
    entrant: Entrant, policy: Policy, fingerprint: Fingerprint, standing: Standing | None = None
) -> Task:
    student, attempts = entrant.student, entrant.attempts
    if lost_record := next((attempt.refused for attempt in attempts if not attempt.digest), None):
        entrant = replace(entrant, conflict=lost_record)  # it may be the attempt that counts
    candidates, pick = policy.candidates(student, attempts)
    days = [policy.days_late(student, a.time, a.late) for a in candidates]
    lost = [policy.share_lost(policy.days_charged(student, late)) for late in days]
    rule = "best" if pick == "best" else policy.attempt
    unordered, count = rule != policy.attempt, len(policy.in_play(student, attempts))
    rule = f"the rule `{rule}`"
    if [policy.chosen.get(student)] == [attempt.number for attempt in candidates]:
        rule = "your instructor's choice"
    remark = f"Of {count} attempts, {rule} counts" if count > 1 else None
    identity = next((a.identity for a in reversed(attempts) if a.identity), {})
    by_hand, changed = _by_hand(standing) if standing and candidates[1:] else ({}, [])
    # Stored results hold this digest. Spelled another way, it would make every one look stale.
    chosen = [(a.number, a.digest, a.time, a.late) for a in candidates]
    several = count > 1 and (count, rule.removeprefix("the rule ").strip("`"))
    choice = repr((chosen, len(lost) > 1 and lost, several, entrant.conflict, *changed))
    basis = replace(fingerprint, attempts=hashlib.sha256(choice.encode()).hexdigest())
    entrant = replace(entrant, attempts=candidates)
    return Task(entrant, pick, lost, days, by_hand, remark, unordered, identity, basis)


def _by_hand(standing: Standing) -> tuple[dict[Cell, ByHand], list[tuple[Cell, float]]]:
    """All of a marker's scores, and those among them that could make another attempt the best."""
    result = standing.result.last_good or standing.result
    standing, digests = replace(standing, result=result), answer_digests(result)
    checked = {(exercise.notebook, exercise.cell) for exercise in result.exercises}
    given = {}
    for cell, score in sorted(standing.marks.scores.items()):
        score += standing.marks.extra_credit.get(cell, 0)
        if mark := standing.outdated.get(cell):
            given[cell] = ByHand(score, mark.answer, None)
        elif cell in checked or (cell in digests and standing.policy.written_answers):
            given[cell] = ByHand(score, digests[cell], result.attempt)
    return given, [(cell, mark.score) for cell, mark in given.items() if cell in checked]


@dataclass
class Stale:
    """The students whose stored results `grade` would now replace."""

    by_choice: set[str] = field(default_factory=set)  # another attempt, or time, may count now
    by_course: set[str] = field(default_factory=set)  # the checks or the engine have changed


def stale_results(course: Course, assignment: str, standings: Iterable[Standing]) -> Stale:
    attempts, fingerprint = Attempts(course, assignment), fingerprint_of(course, assignment)
    stale = Stale()
    for standing in standings:
        result = standing.result
        if (entrant := stored_entrant(attempts, result.student)).attempts:
            then, now = (
                result.basis,
                task_for(entrant, standing.policy, fingerprint, standing).basis,
            )
            if not (then and result.settled and then.attempts == now.attempts):
                stale.by_choice.add(result.student)
            elif then != now:
                stale.by_course.add(result.student)
    return stale
