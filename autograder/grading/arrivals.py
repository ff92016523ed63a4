"""Turns hand-ins into numbered attempts. Nothing is stored until all of it has been accepted."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from autograder.errors import CourseError
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.intake.finding import HandIn
from autograder.records.attempt_files import AttemptFiles, attempt_from
from autograder.records.facts import Records
from autograder.records.policy import due_in_the_lms
from autograder.records.roster import roster
from autograder.records.unowned import Unowned, UnownedFile, key_of, unowned_files
from autograder.rules.facts import Attempt
from autograder.rules.notices import Wait
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing

from .known_ids import under_known_ids
from .owner_clues import clue_from, lines_handed_out
from .times import TimeRow, TimeTable, rows_by_student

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
    dues: Mapping[str, str | None] = field(default_factory=dict)  # None withdraws a student's own
    drafts: Mapping[str, Sequence[int]] = field(default_factory=dict)
    unowned: Sequence[tuple[UnownedFile, AttemptFiles]] = ()
    now_owned: Sequence[UnownedFile] = ()  # these waited, and the roster now has their names
    table: TimeTable = field(default_factory=list)
    to_date: Sequence[UnownedFile] = ()  # the table dates these once they have owners

    def applied_to(self, policy: Policy) -> Policy:
        """Return the policy as it would be if these arrivals were stored."""
        dues = {id: due for id, due in policy.in_the_lms.items() if id not in self.dues}
        dues |= {id: due_in_the_lms(time) for id, time in self.dues.items() if time}
        times, drafts = {**policy.times, **self.times}, {**policy.drafts, **self.drafts}
        return replace(policy, in_the_lms=dues, times=times, drafts=drafts)


def arrivals_of(
    records: Records,
    hand_ins: Iterable[HandIn],
    force: bool = False,
    table: TimeTable | None = None,
    others: Collection[str] = (),
    group: str = "",
) -> Arrivals:
    """Set hand-ins beside the stored attempts. The `table` may also give the times of `others`.

    Files with no owner wait for the staff of the LMS course whose tag is `group`.
    """
    students: dict[str, StudentAttempts] = {}
    kept, doubted, now_owned = Unowned(records.course, records.assignment), [], []
    for hand_in in under_known_ids(records, hand_ins):
        if hand_in.doubt:
            doubted.append(hand_in)
            continue
        id = hand_in.student
        own = students.setdefault(id, StudentAttempts(records.attempts.of(id)))
        own.conflict = hand_in.conflict or own.conflict
        if not hand_in.conflict:
            handed = attempt_from(hand_in, records.course.limits)
            attempt = records.attempts.numbered(id, handed.attempt, own.attempts, force)
            by_number = {each.number: each for each in [*own.attempts, attempt]}
            own.attempts = list(by_number.values())
            own.arrived.append(replace(handed, attempt=attempt))
            if waited := kept.get(key_of(hand_in.name, attempt.digest, group)):
                now_owned.append(waited)
    unowned = _unowned(records, doubted, group) if doubted else []
    if table is None:
        return Arrivals(students, unowned=unowned, now_owned=now_owned)
    everyone = {id: StudentAttempts(records.attempts.of(id)) for id in others} | students
    attempts = {id: own.attempts for id, own in everyone.items() if own.attempts}
    timed = _from_rows(records, everyone, rows_by_student(records.course, attempts, table))
    to_date = [file for file, _ in unowned]
    if not (students or doubted):
        to_date = unowned_files(records.course, records.assignment, group)
    if to_date:
        log.warning("The times are kept: a file that waits gets its time when it gets its owner.")
    timed = replace(timed, table=table, to_date=to_date)
    return replace(timed, students=students, unowned=unowned, now_owned=now_owned)


def store(records: Records, arrivals: Arrivals, by: By) -> None:
    """Keep the arrivals. The lock must have been held since they were given their numbers."""
    for id, own in arrivals.students.items():
        for handed in own.arrived:
            records.attempts.keep(id, handed)
        records.attempts.set_hold(id, own.conflict)
    kept = Unowned(records.course, records.assignment)
    for file, handed in arrivals.unowned:
        kept.keep(file, handed)
    if arrivals.to_date:
        kept.keep_times(list(arrivals.to_date), [asdict(row) for row in arrivals.table])
    for file in arrivals.now_owned:
        kept.set_state(file, "given")
    if arrivals.times:
        decide(records.course, records.assignment, Kind.TIME, arrivals.times, by)
    if arrivals.dues:
        decide(records.course, records.assignment, Kind.LMS_DUE, arrivals.dues, by)
    if arrivals.drafts:
        drafts = {id: numbers or None for id, numbers in arrivals.drafts.items()}
        decide(records.course, records.assignment, Kind.DRAFT, drafts, by)


def give(records: Records, key: str, student: str, who: str) -> None:
    """Make a file that waits the student's newest attempt, with any time that came for it."""
    with records.locked():
        kept = Unowned(records.course, records.assignment)
        file = kept.get(key)
        if file is None or file.state == "given":
            raise CourseError("That file waits no longer. It may just have been given to someone.")
        handed, attempts = kept.files(file), records.attempts
        attempt = attempts.numbered(student, handed.attempt, attempts.of(student))
        handed = replace(handed, attempt=attempt)
        attempts.keep(student, handed)
        if row := _kept_row(records, kept, file, student):
            own = {student: StudentAttempts(attempts.of(student), [handed])}
            timed = _from_rows(records, own, {student: row})
            store(records, timed, By(who, f"From the times that came for {file.name}."))
        kept.set_state(file, "given")


def _kept_row(records: Records, kept: Unowned, file: UnownedFile, student: str) -> TimeRow | None:
    """Find the student's row in the newest of the file's tables that has one."""
    for table in reversed(file.tables):
        # A name that two students share dates neither's work.
        everyone = {*roster(records.course), *records.attempts.students()}
        attempts = {id: records.attempts.of(id) for id in everyone}
        try:
            rows = [TimeRow(**row) for row in kept.times(table)]
            if found := rows_by_student(records.course, attempts, rows, only=student):
                return found[student]
        except (CourseError, OSError, ValueError, TypeError) as problem:
            log.warning("%s has no time, so give the table again. %s", file.name, problem)
            break
    return None


def without_times(standings: Iterable[Standing]) -> dict[str, list[int]]:
    """Return the decision that lets these students' attempts count, though no time is known."""
    return {
        standing.student: [each.number for each in standing.attempts if not each.time]
        for standing in standings
        if standing.waits_for(Wait.NO_TIME)
    }


def _unowned(
    records: Records, hand_ins: Iterable[HandIn], group: str
) -> list[tuple[UnownedFile, AttemptFiles]]:
    course, found = records.course, []
    kept = Unowned(course, records.assignment)
    handed_out = lines_handed_out(course, records.assignment)
    for hand_in in hand_ins:
        handed = attempt_from(hand_in, course.limits)
        key = key_of(hand_in.name, handed.attempt.digest, group)
        if (earlier := kept.get(key)) and earlier.state != "waiting":
            log.warning(
                "The same %s was %s before, so it was passed over. "
                "To have it graded, name it after its student.",
                *(hand_in.name, "given to a student" if earlier.state == "given" else "discarded"),
            )
            continue
        hint = clue_from(handed, handed_out, course.limits)
        file = UnownedFile(key, hand_in.name, hand_in.doubt or "", hint, group)
        found.append((replace(file, tables=earlier.tables) if earlier else file, handed))
    return found


def _from_rows(
    records: Records, students: Mapping[str, StudentAttempts], rows: Mapping[str, TimeRow]
) -> Arrivals:
    times, dues, drafts = {}, {}, {}
    for id in sorted(id for id, own in students.items() if own.attempts):
        attempt, row = _meant_by_a_table(students[id]), rows.get(id)
        if row:
            known = records.policy.times.get(id, {})
            times[id] = {**known, str(attempt.number): row.time}
        if row and row.is_from_worksheet:
            others = [n for n in records.policy.drafts.get(id, ()) if n != attempt.number]
            drafts[id] = sorted([*others, attempt.number]) if row.is_draft else others
            dues[id] = row.due
    return Arrivals(times=times, dues=dues, drafts=drafts)


def _meant_by_a_table(own: StudentAttempts) -> Attempt:
    """Return the attempt that has just arrived, or else the newest."""
    newest = own.attempts[-1]
    arrived = own.arrived[-1].attempt if own.arrived else newest
    # What lies in submitted/ arrives at every run, and must not take the time of newer work.
    return newest if arrived.origin == "submitted" and not newest.time else arrived
