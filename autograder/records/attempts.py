"""attempts/<assignment>/<student>/<number>/ keeps a copy of everything that was ever handed in."""

import json
import logging
import os
import shutil
from collections.abc import Container, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path

from autograder.course.files import names_in, signature, temporary_beside, write_whole
from autograder.course.settings import Course
from autograder.errors import FOR_STAFF, CourseError
from autograder.intake.times import parse_zone
from autograder.rules.facts import Attempt
from autograder.validation import checker_of

from .attempt_files import AttemptFiles

log = logging.getLogger("autograder")
FORMAT = 2
RECORD, HOLD = "attempt.json", "conflict.txt"
MOST_REMEMBERED = 50_000


class Attempts:
    """These are the stored attempts at one assignment.

    Whoever writes must hold the assignment's lock.
    """

    def __init__(self, course: Course, assignment: str, timezone: str | None) -> None:
        self.folder = course.folder("attempts") / assignment
        self._zone = timezone or "UTC"

    def students(self, other_than: Container[str] = ()) -> list[str]:
        """List those who have an attempt, or whose work is held before it could become one."""
        names = (name for name in names_in(self.folder) if name not in other_than)
        return sorted(name for name in names if names_in(f"{self.folder}/{name}"))

    def of(self, student: str) -> list[Attempt]:
        folder = f"{self.folder}/{student}"
        numbers = sorted(int(name) for name in names_in(folder) if name.isdecimal())
        return [self._in_zone(_read(f"{folder}/{number}")) for number in numbers]

    def files(self, student: str, attempt: Attempt) -> AttemptFiles:
        folder = self.folder / student / str(attempt.number) / "files"
        paths = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
        return AttemptFiles(attempt, paths)

    def hold(self, student: str) -> str | None:
        """Return why none of the student's work can count, if there is such a reason."""
        if HOLD not in names_in(f"{self.folder}/{student}"):
            return None
        return (self.folder / student / HOLD).read_bytes().decode(errors="replace")

    def set_hold(self, student: str, reason: str | None) -> None:
        if reason == self.hold(student):
            return
        if reason:
            write_whole(self.folder / student / HOLD, reason)
        else:
            (self.folder / student / HOLD).unlink(missing_ok=True)
        self._show_a_change()

    def numbered(
        self, student: str, new: Attempt, kept: Sequence[Attempt], force: bool = False
    ) -> Attempt:
        """Return the attempt among `kept` that a hand-in repeats, or else the next one."""
        new = self._in_zone(new)
        last = next((each for each in reversed(kept) if each.origin == new.origin), None)
        if last and _corrects_time(new, last):
            return replace(last, time=new.time)
        same = [a for a in kept if (a.digest, a.time, a.late) == (new.digest, new.time, new.late)]
        if last and last in same:
            return last
        if same and (new.time or new.is_stamped):
            return same[-1]
        # With no time to tell by, this is a return to earlier work, or an old download read again.
        if same and new.identity and not force:
            log.warning(
                "%s: this is attempt %d again, so attempt %d is still the latest. "
                "Add --force to make it a new one.",
                *(student, same[-1].number, kept[-1].number),
            )
            return same[-1]
        return replace(new, number=kept[-1].number + 1 if kept else 1)

    def keep(self, student: str, handed: AttemptFiles) -> None:
        """Store a numbered attempt, and mend our copy of any that has the same files."""
        attempt, kept = handed.attempt, self.of(student)
        self.mend(student, handed)
        folder = self.folder / student / str(attempt.number)
        record = json.dumps(asdict(attempt) | {"format": FORMAT}, indent=1)
        if not folder.exists():
            temporary = temporary_beside(folder)
            _write_files(temporary / "files", handed)
            (temporary / RECORD).write_text(record)
            temporary.rename(folder)
            self._show_a_change()
        elif attempt not in kept:  # its time was mended
            write_whole(folder / RECORD, record)
            self._show_a_change()

    def copy(self, student: str, number: int, to: str, new_number: int) -> None:
        """Copy an attempt to another student, unless they have one of that number."""
        folder = self.folder / to / str(new_number)
        if not folder.exists():
            temporary = shutil.copytree(
                self.folder / student / str(number), temporary_beside(folder)
            )
            record = json.loads((temporary / RECORD).read_bytes()) | {"number": new_number}
            (temporary / RECORD).write_text(json.dumps(record, indent=1))
            temporary.rename(folder)

    def mend(self, student: str, original: AttemptFiles) -> None:
        for ours in self.of(student):
            if ours.digest == original.attempt.digest and not self.files(student, ours).is_whole:
                log.warning(
                    "%s: our copy of attempt %d was damaged, and is mended.", student, ours.number
                )
                _write_files(self.folder / student / str(ours.number) / "files", original)

    def _show_a_change(self) -> None:
        """Move the folder's time, by which a served course notices that it has to look again."""
        os.utime(self.folder)

    def _in_zone(self, attempt: Attempt) -> Attempt:
        """Apply the course's zone at every reading, since it may be mended after an import."""
        if attempt.is_stamped and attempt.when:
            time = attempt.when.replace(tzinfo=parse_zone(self._zone))
            return replace(attempt, time=time.isoformat())
        return attempt


def _corrects_time(new: Attempt, last: Attempt) -> bool:
    """Tell whether someone has mended timestamp.txt in submitted/, to an earlier time."""
    same_files = new.origin == "submitted" and new.digest == last.digest
    return bool(same_files and new.when and last.when and new.when < last.when)


def _write_files(folder: Path, handed: AttemptFiles) -> None:
    files = {} if handed.attempt.refused else handed.read()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _read(folder: str) -> Attempt:
    """Read an attempt's record. If it is damaged, the attempt has no digest."""
    try:
        return _remembered(folder, signature(f"{folder}/{RECORD}"))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        problem = (
            f"Our record of an attempt is damaged. That is not your fault. {FOR_STAFF} restore "
            f"{'/'.join(Path(folder).parts[-4:])}/{RECORD}, or delete its folder and grade the "
            "original."
        )
        return Attempt(int(Path(folder).name), "", refused=problem)


@lru_cache(maxsize=MOST_REMEMBERED)
def _remembered(folder: str, _signature: object) -> Attempt:
    record = json.loads(Path(folder, RECORD).read_bytes())
    version = record.pop("format")
    if version > FORMAT:
        raise CourseError(f"{folder} was written by a newer autograder. Upgrade it.")
    if version == 1:  # it was taken when work with no time counted as on time
        record["counts_without_time"] = True
    return checker_of(Attempt).validate_python(record)
