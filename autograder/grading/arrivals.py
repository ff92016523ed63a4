"""Turns hand-ins into numbered attempts. Nothing is stored until all of it has been accepted."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.intake.finding import HandIn
from autograder.records.attempt_files import AttemptFiles, attempt_from
from autograder.records.facts import Records
from autograder.rules.facts import Attempt
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing

from .times import TimeTable, times_of

log = logging.getLogger("autograder")


@dataclass
class StudentAttempts:
    """All of a student's attempts, with those that have just arrived among them."""

    attempts: list[Attempt]
    arrived: list[AttemptFiles] = field(default_factory=list)
    conflict: str | None = None  # why it cannot be told whose work arrived


@dataclass(frozen=True)
class Arrivals:
    students: Mapping[str, StudentAttempts] = field(default_factory=dict)
    times: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # as `Policy.times`


def arrivals_of(
    records: Records,
    hand_ins: Iterable[HandIn],
    force: bool = False,
    table: TimeTable | None = None,
    others: Collection[str] = (),
) -> Arrivals:
    """Set hand-ins beside the stored attempts. The `table` may also give the times of `others`."""
    students: dict[str, StudentAttempts] = {}
    for hand_in in hand_ins:
        id = hand_in.student
        own = students.setdefault(id, StudentAttempts(records.attempts.of(id)))
        own.conflict = hand_in.conflict or own.conflict
        if not hand_in.conflict:
            handed = attempt_from(hand_in, records.course.limits)
            attempt = records.attempts.numbered(id, handed.attempt, own.attempts, force)
            by_number = {each.number: each for each in [*own.attempts, attempt]}
            own.attempts = list(by_number.values())
            own.arrived.append(replace(handed, attempt=attempt))
    if table is None:
        return Arrivals(students)
    everyone = {id: StudentAttempts(records.attempts.of(id)) for id in others} | students
    return Arrivals(students, _times(records, everyone, table))


def store(records: Records, arrivals: Arrivals, by: By) -> None:
    """Keep the arrivals. The lock must have been held since they were given their numbers."""
    for id, own in arrivals.students.items():
        for handed in own.arrived:
            records.attempts.keep(id, handed)
        records.attempts.set_hold(id, own.conflict)
    if arrivals.times:
        decide(records.course, records.assignment, Kind.TIME, arrivals.times, by)


def without_times(standings: Iterable[Standing]) -> dict[str, list[int]]:
    """Return the decision that lets these students' attempts count, though no time is known."""
    return {
        standing.student: [each.number for each in standing.attempts if not each.time]
        for standing in standings
        if standing.waits_for(Wait.NO_TIME)
    }


def _times(
    records: Records, students: Mapping[str, StudentAttempts], table: TimeTable
) -> dict[str, dict[str, str]]:
    attempts = {id: own.attempts for id, own in students.items() if own.attempts}
    given, times, lacking = times_of(records.course, attempts, table), {}, []
    for id in sorted(attempts):
        attempt = _meant_by_a_table(students[id])
        known = records.policy.times.get(id, {})
        if id in given:
            times[id] = {**known, str(attempt.number): given[id]}
        elif not (attempt.time or str(attempt.number) in known):
            lacking.append(id)
    if lacking:
        log.warning("No time is known for %d: %s", len(lacking), ", ".join(lacking[:10]))
    return times


def _meant_by_a_table(own: StudentAttempts) -> Attempt:
    """Return the attempt that has just arrived, or else the newest."""
    newest = own.attempts[-1]
    arrived = own.arrived[-1].attempt if own.arrived else newest
    # What lies in submitted/ arrives at every run, and must not take the time of newer work.
    return newest if arrived.origin == "submitted" and not newest.time else arrived
