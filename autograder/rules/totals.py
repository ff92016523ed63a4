"""A student's total for the term: each assignment's mark, weighted, with the lowest dropped."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum, auto
from typing import Any, NamedTuple

from .notices import Notice, TermWait, Wait
from .policy import Policy
from .standing import Standing


@dataclass(frozen=True)
class TermAssignment:
    """All that the totals need to know of one assignment, in one class."""

    name: str
    policy: Policy
    maximum: float | None  # with the written answers; None until the checks are published
    has_work: bool  # from anyone in the class
    standings: Mapping[str, Standing] = field(default_factory=dict)  # by student
    arriving: Set[str] = frozenset()  # students whose work has come, but is no attempt yet
    not_given_to: Set[str] = frozenset()  # students whose LMS course has no link to it
    has_unowned_files: bool = False  # which may be the work that seems to be missing
    is_edited: bool = False  # so that even its maximum may change

    @property
    def is_given(self) -> bool:
        """Tell whether it is part of the term, and not just a lesson that lies in source/."""
        return bool(self.has_work or self.arriving or self.has_unowned_files or self.policy.due)


class State(StrEnum):
    MARKED = auto()
    WAITING = auto()
    MISSING = auto()
    NOT_DUE = auto()
    NOT_GIVEN = auto()
    EXCUSED = auto()
    COUNTED_AS_ZERO = auto()


EXCUSAL = {"as": "excused"}


class Entry(NamedTuple):
    """One student's place in one assignment's column."""

    assignment: str
    state: State
    points: float | None = None  # only where they are final
    maximum: float | None = None
    waits: Sequence[Notice] = ()
    standing: Standing | None = None


@dataclass(frozen=True)
class Total:
    student: str
    entries: Mapping[str, Entry]  # by assignment
    percent: float | None  # None while it waits, and while nothing counts
    waiting: Sequence[Entry]  # those that hold the percent up
    dropped: Set[str]
    slip_days_used: int
    slip_days_left: int


class _Share(NamedTuple):
    assignment: str
    earned: float  # as a part of the maximum; extra credit can take it above 1
    weight: float


def total_of(student: str, term: Sequence[TermAssignment], policy: Policy, now: datetime) -> Total:
    """Work out the total. `policy` is the whole course's."""
    entries = {each.name: entry_of(student, each, now) for each in term}
    counted = [entry for entry in entries.values() if policy.weights.get(entry.assignment) != 0]
    waiting = [entry for entry in counted if entry.waits]
    shares = [
        _Share(name, points / maximum, weight_of(name, maximum, policy))
        for name, _, points, maximum, *_ in counted
        if points is not None and maximum
    ]
    percent, dropped = None, set()
    # A mark that waits might be the lowest or the highest, so nothing is dropped meanwhile.
    if shares and not waiting:
        kept = _best_to_keep(shares, max(len(shares) - policy.drop_lowest, 1))
        percent = round(100 * _mean(kept), 2)
        dropped = {share.assignment for share in shares if share not in kept}
    used = sum(entry.standing.slip_days_used for entry in entries.values() if entry.standing)
    return Total(student, entries, percent, waiting, dropped, used, policy.slip_days - used)


def weight_of(assignment: str, maximum: float, policy: Policy) -> float:
    """Return the weight. One that the weights leave out has 1, so that none is lost by a slip."""
    return policy.weights.get(assignment, 1) if policy.weights else maximum


def entry_of(student: str, assignment: TermAssignment, now: datetime) -> Entry:
    name, maximum, policy = assignment.name, assignment.maximum, assignment.policy

    def waiting_for(kind: Wait | TermWait) -> Entry:
        return Entry(name, State.WAITING, None, maximum, [Notice(kind)])

    standing = assignment.standings.get(student)
    settled = settled_as(student, standing, policy)
    if settled == State.EXCUSED:
        return Entry(name, settled, None, maximum, (), standing)
    if settled and maximum is not None and (standing or student not in assignment.arriving):
        if assignment.is_edited:
            return waiting_for(Wait.CHECKS_CHANGED)
        return Entry(name, settled, 0, maximum, (), standing)
    if standing:
        if standing.waits:
            return Entry(name, State.WAITING, None, maximum, standing.waits, standing)
        return Entry(name, State.MARKED, standing.total, standing.maximum, (), standing)
    if student in assignment.arriving:
        return waiting_for(Wait.NOT_GRADED)
    if student in assignment.not_given_to:
        return Entry(name, State.NOT_GIVEN)
    deadline = policy.deadline_for(student)
    if deadline is None:
        # A zero might be unfair, and leaving it out would reward those who skip it.
        return waiting_for(TermWait.NEVER_DUE)
    if now <= deadline + timedelta(minutes=policy.grace_minutes):
        return Entry(name, State.NOT_DUE, None, maximum)
    if assignment.has_unowned_files:
        return waiting_for(TermWait.UNOWNED_FILE)
    if not assignment.has_work or maximum is None:
        return waiting_for(TermWait.NOBODY_GRADED)
    if assignment.is_edited:
        return waiting_for(Wait.CHECKS_CHANGED)
    return Entry(name, State.MISSING, 0, maximum)


def can_count_as_zero(standing: Standing | None) -> bool:
    return standing is None or standing.waits_for(Wait.HELD)


def zero_for(standing: Standing | None) -> dict[str, Any]:
    """Return the decision that counts this work as zero. It names the attempts that it is about."""
    attempts = standing.attempts if standing else ()
    return {"as": "counted as zero", "attempts": sorted(each.digest for each in attempts)}


def settled_as(student: str, standing: Standing | None, policy: Policy) -> State | None:
    """Return what staff have decided, if it holds. New work ends a zero, and so does a mark."""
    decided = policy.settled.get(student)
    if decided == EXCUSAL:
        return State.EXCUSED
    if decided and can_count_as_zero(standing) and decided == zero_for(standing):
        return State.COUNTED_AS_ZERO
    return None


def excused_in(policy: Policy) -> list[str]:
    return sorted(student for student, decided in policy.settled.items() if decided == EXCUSAL)


def _best_to_keep(shares: list[_Share], count: int) -> list[_Share]:
    """Return the `count` shares that have the highest weighted mean.

    With unequal weights, those need not be the highest marks. Each round keeps the shares that add
    most to the mean so far, until it stops rising. This is Dinkelbach's method.
    """
    if count == len(shares):
        return shares
    kept = sorted(shares, key=lambda share: share.earned)[-count:]
    while True:
        mean = _mean(kept)
        better = sorted(shares, key=lambda share: share.weight * (share.earned - mean))[-count:]
        if _mean(better) <= mean:
            return kept
        kept = better


def _mean(shares: list[_Share]) -> float:
    return sum(each.earned * each.weight for each in shares) / sum(each.weight for each in shares)
