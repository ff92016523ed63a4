"""Moves all that is stored under one id to another, for a merge or for a new id.

Attempts are copied first, one transaction then moves the gradebook, and the old files go last. So
the old id stays in the class until all has moved, and a merge that was cut short can be made again.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from autograder.course.files import names_in, write_if_different
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook import formgrader, journal
from autograder.gradebook import students as in_gradebook
from autograder.gradebook.backups import back_up
from autograder.gradebook.connection import writing
from autograder.gradebook.decisions import KINDS, WHOLE_COURSE, Decision, decisions, enter_in
from autograder.gradebook.journal import By, Entry, Kind
from autograder.gradebook.marker_entries import marker_entries
from autograder.intake.finding import TIMESTAMP, HandIn, files_in
from autograder.result import Result
from autograder.rules.changes import Change
from autograder.rules.facts import Attempt, Facts, attempt_at
from autograder.rules.pick_attempt import standing_of
from autograder.rules.slip_days import slip_days_for
from autograder.rules.student_ids import Student, own_keys, plain_id

from .attempt_files import attempt_from
from .facts import Records
from .roster import listed_students, roster
from .roster_changes import with_details_of, write_roster
from .student_files import (
    MERGING,
    all_locked,
    assignments_stored,
    class_files,
    delete,
    merge_note,
    stored_files,
    submitted_folders,
)


def marks_lowered(course: Course, old: str, new: str) -> list[Change]:
    """List where the merged mark would be below the better of the two, or would have to wait."""
    merges = [_InAssignment(Records(course, name), old, new) for name in course.assignments_in_use]
    supposed = [decision for merge in merges for decision in merge.decisions]
    term = [(each.facts(), Records(course, each.name, supposed).policy) for each in merges]
    lowered = []
    for merge, (facts, policy) in zip(merges, term, strict=True):
        marks = [each.announced for each in merge.records.standings([old, new])]
        before = max((mark for mark in marks if mark is not None), default=None)
        if before is None:
            continue
        facts = replace(facts, slip_days=slip_days_for(merge.name, term))
        after = standing_of(facts, policy).announced
        if after is None or after < before:
            lowered.append(Change(merge.name, new, before, after))
    return lowered


def merge_students(course: Course, old: str, new: str, who: str, group: str = "") -> None:
    """Give `new` all that `old` has. `group` is the tag of the LMS course whose staff ask."""
    with all_locked(course):
        known, listed = roster(course), listed_students(course)
        gone = known.get(old, Student(old))
        kept = with_details_of(replace(gone, id=new), known.get(new, Student(new)))
        merges = [_InAssignment(Records(course, n), old, new) for n in assignments_stored(course)]
        _refuse_one_folder(course, old, new)
        moves = _moves_in_submitted(course, old, new, merges)
        write_if_different(merge_note(course, old), json.dumps([old, new]))
        for merge in merges:
            merge.copy_files()
        by = By(who, f"{old} became {new}.")
        with writing(course) as book:
            for merge in merges:
                merge.enter_formgraders_marks(book)
            in_gradebook.put_details(book, kept)
            in_gradebook.move_entries(book, old, new)
            in_gradebook.move_submissions(book, old, new)
            in_gradebook.erase(book, old)
            keys = list(own_keys([old], [gone.email]))
            journal.add(book, WHOLE_COURSE, [Entry(Kind.FORMER_ID, new, by, old, keys)])
            for merge in merges:
                merge.enter_decisions(book, by)
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            source.rename(target)
        for folder in submitted_folders(course, [old]):
            if folder.name != new and not names_in(folder):
                delete(folder)
        for path in [*class_files(course, group), *stored_files(course, old)]:
            delete(path)
        if listed.pop(old, None) or new in listed:
            write_roster(course, listed | {new: kept})
        delete(merge_note(course, old))
    back_up(course)


def unfinished_merges(course: Course) -> dict[str, str]:
    """Return the new id of each merge that has begun and not ended, by its old id."""
    found = {}
    for note in course.folder("results").glob(f"{MERGING}*"):
        with suppress(FileNotFoundError):  # the merge has just ended
            old, new = json.loads(note.read_bytes())
            found[old] = new
    return found


class _InAssignment:
    """The merge in one assignment. The old id's attempts come after those of the new."""

    def __init__(self, records: Records, old: str, new: str) -> None:
        self.records, self.name, self._old, self._new = records, records.assignment, old, new
        self.attempts = records.attempts.of(new)
        self._numbers: dict[int, int] = {}  # what becomes of each of the old id's attempts
        copies = list(self.attempts)  # a merge that was cut short has left some
        for attempt in records.attempts.of(old):
            if not attempt.digest:
                raise CourseError(f"Nothing was changed. {attempt.refused}")
            same = next((a for a in copies if a == replace(attempt, number=a.number)), None)
            if same:
                copies.remove(same)
            else:
                number = self.attempts[-1].number + 1 if self.attempts else attempt.number
                same = replace(attempt, number=number)
                self.attempts.append(same)
            self._numbers[attempt.number] = same.number
        self.decisions = self._decisions()

    def facts(self) -> Facts:
        """Return the facts that the new id would have."""
        both = self.records.facts([self._old, self._new])
        old, new = both[self._old], both[self._new]
        with writing(self.records.course) as book:
            self.enter_formgraders_marks(book)
            in_gradebook.move_entries(book, self._old, self._new)
            entries = marker_entries(book, self.name, [self._new], [])[self._new]
            book.rollback()
        results = self._as_the_new_ids({**old.results, **new.results})
        older = self._as_the_new_ids({**old.older_results, **new.older_results})
        merged = replace(new, attempts=self.attempts, entries=entries, hold=new.hold or old.hold)
        return replace(merged, results=results, older_results=older)

    def copy_files(self) -> None:
        attempts = self.records.attempts
        self.records.results.copy(self._old, self._new)
        for number, new_number in self._numbers.items():
            attempts.copy(self._old, number, self._new, new_number)
        attempts.set_hold(self._new, attempts.hold(self._new) or attempts.hold(self._old))

    def enter_formgraders_marks(self, book: Connection) -> None:
        def attempt_read(student: str, time: datetime | None) -> str | None:
            attempts = self.records.attempts.of(student) or self.attempts
            return attempt_at(time, attempts) if attempts else None

        changed = formgrader.changed_rows(book, self.name, [self._old, self._new], attempt_read)
        formgrader.enter_in_journal(book, self.name, changed)

    def enter_decisions(self, book: Connection, by: By) -> None:
        enter_in(book, self.decisions, by)
        if self._numbers:
            moved = ", ".join(f"{number} is now {new}" for number, new in self._numbers.items())
            by = By(by.who, f"{by.why} Attempt {moved}.")
            journal.add(book, self.name, [Entry(Kind.NEW_ID, self._new, by, self._old, self._new)])

    def _as_the_new_ids(self, results: dict[str, Result]) -> dict[str, Result]:
        return {digest: replace(result, student=self._new) for digest, result in results.items()}

    def _decisions(self) -> list[Decision]:
        """Return the decisions for the new id. Where both ids have one, the new id's holds."""
        decided, merged = decisions(self.records.course, self.name), {}
        for kind in set(KINDS) - {Kind.RULE}:
            old, new = (decided[kind].get(id) for id in (self._old, self._new))
            merged[kind] = self._joined(kind, old and old.after, new and new.after)
        # The later extension holds, even if it is in the config or in formgrader.
        extensions = self.records.policy.extensions
        theirs, ours = (extensions.get(plain_id(id)) for id in (self._old, self._new))
        if given := max(filter(None, (ours, theirs)), key=lambda due: due.time, default=None):
            is_decided = given is not ours or given.is_from_desk
            merged[Kind.EXTENSION] = given.time.isoformat() if is_decided else None
        return [Decision(self.name, kind, self._new, merged[kind]) for kind in sorted(merged)]

    def _joined(self, kind: Kind, old: Any, new: Any) -> Any:
        numbers = self._numbers
        if old is None:
            return new
        if kind == Kind.CHOSEN:
            return new or numbers.get(old)
        if kind == Kind.TIME:
            return {str(numbers[n]): old[str(n)] for n in numbers if str(n) in old} | (new or {})
        if kind in (Kind.GIVEN_BACK, Kind.WITHOUT_TIME, Kind.DRAFT):
            return sorted({*(numbers[n] for n in old if n in numbers), *(new or ())})
        return old if new is None else new


def _refuse_one_folder(course: Course, old: str, new: str) -> None:
    """Refuse two ids that this disk takes for one name, since the old one's files will go."""
    for path in stored_files(course, old):
        twin = path.with_name(new)
        if twin.exists() and twin.samefile(path):
            raise CourseError(f"This disk cannot tell {old} from {new}. Choose another id first.")


def _moves_in_submitted(
    course: Course, old: str, new: str, merges: Sequence[_InAssignment]
) -> list[tuple[Path, Path]]:
    """Plan to leave one folder for each assignment, or `grade` would take both as new each time."""
    attempts = {merge.name: merge.attempts for merge in merges}
    folders = submitted_folders(course, [new])
    home = folders[0] if folders else course.folder("submitted") / new
    moves = []
    for folder in (each for each in submitted_folders(course, [old]) if each != home):
        for name in names_in(folder):
            source, target = folder / name, home / name
            if not target.exists():
                moves.append((source, target))
                continue
            places = [_place_among(attempts.get(name, []), course, f) for f in (source, target)]
            if name in attempts and -1 in places:
                raise CourseError(
                    f"Both ids have work for {name} in submitted/, and some is not graded yet. "
                    "Grade it first."
                )
            aside = home / f"{name}-before-merge-{len(names_in(home))}"
            is_newer = places[0] > places[1]
            moves += [(target, aside), (source, target)] if is_newer else [(source, aside)]
    return moves


def _place_among(attempts: Sequence[Attempt], course: Course, folder: Path) -> int:
    """Return the place of the last attempt that has the folder's files, or -1."""
    if not folder.is_dir():
        return -1
    files = {name: path for name, path in files_in(folder).items() if name != TIMESTAMP}
    digest = attempt_from(HandIn("", files), course.limits).attempt.digest
    return max((n for n, each in enumerate(attempts) if each.digest == digest), default=-1)
