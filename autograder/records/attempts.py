"""attempts/<assignment>/<student>/<number>/: a copy of everything that was ever handed in."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.course.files import draft_of, write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError, Held
from autograder.intake.archives import is_clutter
from autograder.intake.finding import HandIn
from autograder.intake.times import parse_zone
from autograder.limits import MEGABYTE, Limits
from autograder.validation import checker_of

log = logging.getLogger("autograder")
FORMAT = 1
RECORD, CONFLICT = "attempt.json", "conflict.txt"


class Damaged(Held):
    """Our copy of an attempt is not what was handed in."""


@dataclass
class Attempt:
    number: int
    digest: str
    origin: str  # "submitted" for nbgrader's folder, or else "imported"
    time: str | None
    late: bool
    identity: dict[str, str]
    repairs: list[str]
    refused: str | None
    files: Mapping[str, Path | bytes] = field(default_factory=dict)

    @property
    def when(self) -> datetime | None:
        return datetime.fromisoformat(self.time) if self.time else None

    @property
    def is_stamped(self) -> bool:
        """Whether its time comes from an LMS's file name, which has no zone and may be odd."""
        return bool(self.identity.get("stamp"))

    def read(self) -> dict[str, bytes]:
        if self.refused:
            raise Held(self.refused)
        files = {n: f.read_bytes() if isinstance(f, Path) else f for n, f in self.files.items()}
        # A file manager may have left a file of its own in our folder.
        for found in (files, {name: files[name] for name in files if not is_clutter(name)}):
            if (
                _digest({name: len(c) for name, c in found.items()}, found.__getitem__)
                == self.digest
            ):
                return found
        raise Damaged(
            f"Our copy of attempt {self.number} is damaged. That is not your fault and costs you "
            "nothing: your instructor needs to grade the original again."
        )

    @property
    def is_whole(self) -> bool:
        try:
            return bool(self.refused or self.read() is not None)
        except Damaged:
            return False

    def packed(self) -> "Attempt":
        """A copy that holds its files' contents, for a machine that does not share our disk."""
        return replace(self, files={n: Path(str(f)).read_bytes() for n, f in self.files.items()})


def _digest(
    sizes: Mapping[str, int], read: Callable[[str], bytes], refused: str | None = None
) -> str:
    digest = hashlib.sha256()
    for name, size in sorted(sizes.items()):
        digest.update(f"{name}\0{size}\0".encode())
        digest.update(b"" if refused else read(name))
    digest.update(str(refused).encode())
    return digest.hexdigest()


def attempt_from(hand_in: HandIn, limits: Limits) -> Attempt:
    try:
        refused = hand_in.refused or _too_large(hand_in, limits)
        sizes = {name: path.stat().st_size for name, path in hand_in.files.items()}
        digest = _digest(sizes, lambda name: hand_in.files[name].read_bytes(), refused)
    except OSError as error:
        refused = f"{Path(error.filename).name} could not be opened: {error.strerror}."
        digest = _digest({}, str.encode, refused)
    time = hand_in.time.isoformat() if hand_in.time else None
    details = (hand_in.origin, time, hand_in.late, hand_in.identity, hand_in.repairs)
    return Attempt(0, digest, *details, refused, {} if refused else hand_in.files)


def _too_large(hand_in: HandIn, limits: Limits) -> str | None:
    advice = "Hand in only the notebook, with its outputs cleared."
    if len(hand_in.files) > limits.submission_files:
        return f"It has more than the limit of {limits.submission_files:,} files. {advice}"
    if (
        sum(path.stat().st_size for path in hand_in.files.values())
        > limits.submission_mb * MEGABYTE
    ):
        return f"It is larger than the limit of {limits.submission_mb:g} MB. {advice}"
    return None


def _hallmark(attempt: Attempt) -> tuple[object, ...]:
    return attempt.digest, attempt.time, attempt.late


def _corrects_time(attempt: Attempt, last: Attempt) -> bool:
    """The same files in submitted/, with an earlier time: someone has mended timestamp.txt."""
    same_files = attempt.origin == "submitted" and attempt.digest == last.digest
    return bool(same_files and attempt.when and last.when and attempt.when < last.when)


def _record(attempt: Attempt) -> str:
    record = asdict(attempt) | {"format": FORMAT}
    del record["files"]
    return json.dumps(record, indent=1)


class Attempts:
    def __init__(self, course: Course, assignment: str) -> None:
        self.folder = course.folder("attempts") / assignment
        self._zone = course.config.get("Policy", {}).get("timezone", "UTC")

    def students(self) -> list[str]:
        return sorted(
            {folder.parent.name for folder in self.folder.glob("*/*/") if _is_attempt(folder)}
        )

    def folders(self) -> list[str]:
        """Quicker than `students`, but a folder may hold no attempt."""
        return [path.name for path in self.folder.glob("[!.]*")]

    def of(self, student: str) -> list[Attempt]:
        folders = filter(_is_attempt, (self.folder / student).glob("*"))
        return sorted(map(self._read, folders), key=lambda attempt: attempt.number)

    def conflict(self, student: str) -> str | None:
        path = self.folder / student / CONFLICT
        return path.read_bytes().decode() if path.exists() else None

    def note_conflict(self, student: str, conflict: str | None) -> None:
        if conflict:
            write_whole(self.folder / student / CONFLICT, conflict)
        else:
            (self.folder / student / CONFLICT).unlink(missing_ok=True)

    def add(
        self,
        student: str,
        attempt: Attempt,
        kept: list[Attempt],
        store: bool = True,
        force: bool = False,
    ) -> int:
        """Add the attempt to `kept`, unless it is one of them. Returns its number either way."""
        self._set_zone(attempt)
        for earlier in kept:
            if earlier.digest == attempt.digest and not earlier.is_whole:
                earlier.files = self._mended(student, earlier, attempt) if store else attempt.files
        last = next((a for a in reversed(kept) if a.origin == attempt.origin), None)
        if last and _corrects_time(attempt, last):
            last.time = attempt.time
            if store:
                write_whole(self.folder / student / str(last.number) / RECORD, _record(last))
            return last.number
        same = [a for a in kept if _hallmark(a) == _hallmark(attempt)]
        if last and last in same:
            return last.number
        if same and (attempt.time or attempt.is_stamped):
            return same[-1].number
        # With no time to tell by, this is a return to earlier work, or an old download read again.
        if same and attempt.identity and not force:
            log.warning(
                "%s: this is attempt %d again, so attempt %d is still the latest. "
                "Add --force to make it a new one.",
                *(student, same[-1].number, kept[-1].number),
            )
            return same[-1].number
        attempt.number = kept[-1].number + 1 if kept else 1
        kept.append(self._store(student, attempt) if store else attempt)
        return attempt.number

    def _set_zone(self, attempt: Attempt) -> Attempt:
        """The zone is applied at every reading, since it may be set or mended after an import."""
        if attempt.is_stamped and attempt.when:
            attempt.time = attempt.when.replace(tzinfo=parse_zone(self._zone)).isoformat()
        return attempt

    def _store(self, student: str, attempt: Attempt) -> Attempt:
        draft = draft_of(self.folder / student / str(attempt.number))
        (draft / "files").mkdir(parents=True)
        for name, content in ({} if attempt.refused else attempt.read()).items():
            (draft / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / "files" / name).write_bytes(content)
        (draft / RECORD).write_text(_record(attempt))
        return self._read(draft.rename(draft.with_name(str(attempt.number))))

    def _mended(self, student: str, ours: Attempt, original: Attempt) -> Mapping[str, Path | bytes]:
        log.warning("%s: our copy of attempt %d was damaged, and is mended.", student, ours.number)
        folder = self.folder / student / str(ours.number)
        shutil.rmtree(folder / "files", ignore_errors=True)
        for name, content in original.read().items():
            write_whole(folder / "files" / name, content)
        return self._read(folder).files

    def _read(self, folder: Path) -> Attempt:
        """An attempt whose record cannot be read has no digest, and holds its student."""
        try:
            record = json.loads((folder / RECORD).read_bytes())
            if record.pop("format") > FORMAT:
                raise CourseError(f"{folder} was written by a newer autograder. Upgrade it.")
            attempt = checker_of(Attempt).validate_python(record)
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            where = folder.relative_to(self.folder.parents[1]).as_posix()
            problem = (
                f"Our record of an attempt, {where}/{RECORD}, is damaged. That is not your fault. "
                "Your instructor needs to restore it, or delete its folder and grade the original."
            )
            return Attempt(int(folder.name), "", "", None, False, {}, [], problem)
        paths = (path for path in (folder / "files").rglob("*") if path.is_file())
        attempt.files = {path.relative_to(folder / "files").as_posix(): path for path in paths}
        return self._set_zone(attempt)


def _is_attempt(folder: Path) -> bool:
    return folder.name.isdecimal() and folder.is_dir()
