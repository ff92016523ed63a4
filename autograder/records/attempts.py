"""attempts/<assignment>/<student>/<number>/: a copy of everything that was ever handed in."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.course.files import draft_of, write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError, Held
from autograder.intake.finding import HandIn, files_in
from autograder.intake.times import parse_zone
from autograder.limits import MEGABYTE, Limits
from autograder.validation import checker_of

log = logging.getLogger("autograder")
FORMAT = 1
RECORD, CONFLICT = "attempt.json", "conflict.txt"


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
        return {n: f.read_bytes() if isinstance(f, Path) else f for n, f in self.files.items()}

    def packed(self) -> "Attempt":
        """A copy that holds its files' contents, for a machine that does not share our disk."""
        return self if self.refused else replace(self, files=self.read())


def attempt_from(hand_in: HandIn, limits: Limits) -> Attempt:
    digest = hashlib.sha256()
    refused = hand_in.refused
    try:
        refused = refused or _too_large(hand_in, limits)
        for name, path in sorted(hand_in.files.items()):
            size = path.stat().st_size
            digest.update(f"{name}\0{size}\0".encode())
            digest.update(b"" if refused else path.read_bytes())
    except OSError as error:
        refused = f"{Path(error.filename).name} could not be opened: {error.strerror}."
    digest.update(str(refused).encode())
    time = hand_in.time.isoformat() if hand_in.time else None
    files = {} if refused else hand_in.files
    return Attempt(
        0,
        digest.hexdigest(),
        hand_in.origin,
        time,
        hand_in.late,
        hand_in.identity,
        hand_in.repairs,
        refused,
        files,
    )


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
        return sorted({record.parents[1].name for record in self.folder.glob(f"*/[0-9]*/{RECORD}")})

    def of(self, student: str) -> list[Attempt]:
        records = (self.folder / student).glob(f"[0-9]*/{RECORD}")
        return sorted(map(self._read, records), key=lambda attempt: attempt.number)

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
        return self._read(draft.rename(draft.with_name(str(attempt.number))) / RECORD)

    def _read(self, path: Path) -> Attempt:
        try:
            record = json.loads(path.read_bytes())
            if record.pop("format") > FORMAT:
                raise CourseError(f"{path} was written by a newer autograder. Upgrade it.")
            attempt = checker_of(Attempt).validate_python(record)
            return self._set_zone(replace(attempt, files=files_in(path.with_name("files"))))
        except (ValueError, LookupError, TypeError):
            raise CourseError(f"{path} is damaged. Restore it from a backup.") from None
