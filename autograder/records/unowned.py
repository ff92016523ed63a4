"""Files that do not say whose they are wait here, until a person gives them away or discards them.

They lie in attempts/<assignment>/.unowned/<key>/, so that whatever keeps the attempts keeps them.
"""

import json
import shutil
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from autograder.course.files import names_in, write_whole
from autograder.course.fingerprint import digest_of
from autograder.course.settings import Course

from .attempt_files import AttemptFiles
from .attempts import Attempts
from .term_rules import timezone_of

RECORD = "unowned.json"
TABLES = ".times"
State = Literal["waiting", "given", "discarded"]


@dataclass(frozen=True)
class UnownedFile:
    key: str
    name: str = ""  # of the file or folder, as it was handed in
    why: str = ""
    hint: str = ""  # a few words from inside it
    group: str = ""  # the tag of the LMS course whose staff dropped it in
    state: State = "waiting"
    tables: list[str] = field(default_factory=list)  # of times that may date it, the oldest first


def key_of(name: str, digest: str, group: str) -> str:
    return digest_of(json.dumps([name, digest, group]))[:10]


def unowned_files(course: Course, assignment: str, group: str = "") -> list[UnownedFile]:
    """List the files that wait. With a `group`, list only those of that LMS course."""
    unowned = Unowned(course, assignment)
    found = filter(None, (unowned.get(key, group) for key in unowned.keys))
    return sorted((each for each in found if each.state == "waiting"), key=lambda each: each.name)


class Unowned:
    """These are one assignment's files with no owner.

    Whoever writes must hold the assignment's lock.
    """

    def __init__(self, course: Course, assignment: str) -> None:
        self._attempts = Attempts(course, f"{assignment}/.unowned", timezone_of(course))
        self._folder = self._attempts.folder
        self.keys = set(names_in(self._folder))

    def get(self, key: str, group: str = "") -> UnownedFile | None:
        if key not in self.keys:
            return None
        try:
            file = UnownedFile(**json.loads((self._folder / key / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):
            if not self._attempts.of(key):
                return None
            file = UnownedFile(key, key, "Our note about it is damaged.")
        return file if group in ("", file.group) else None

    def files(self, file: UnownedFile) -> AttemptFiles:
        return self._attempts.files(file.key, self._attempts.of(file.key)[0])

    def keep(self, file: UnownedFile, handed: AttemptFiles) -> None:
        self._attempts.keep(file.key, replace(handed, attempt=replace(handed.attempt, number=1)))
        self._write(file)

    def keep_times(self, files: list[UnownedFile], rows: list[dict[str, Any]]) -> None:
        """Keep a table of times, since its rows cannot date these files until they have owners."""
        text = json.dumps(rows)
        name = digest_of(text)[:10]
        write_whole(self._folder / TABLES / f"{name}.json", text)
        for file in files:
            self._write(replace(file, tables=[*(t for t in file.tables if t != name), name]))

    def times(self, table: str) -> list[dict[str, Any]]:
        return json.loads((self._folder / TABLES / f"{table}.json").read_bytes())

    def forget_times(self, group: str = "") -> None:
        """Drop the kept tables, so that their files wait for a time once they have owners."""
        for file in filter(None, (self.get(key, group) for key in self.keys)):
            if file.tables:
                self._write(replace(file, tables=[]))
        self._delete_unused_tables()

    def _delete_unused_tables(self) -> None:
        used = {table for file in filter(None, map(self.get, self.keys)) for table in file.tables}
        for path in (self._folder / TABLES).glob("*.json"):
            if path.stem not in used:
                path.unlink()

    def set_state(self, file: UnownedFile, state: State) -> None:
        """A discarded file stays on disk, so that it can be brought back.

        Of a file that is now a student's attempt, only the key stays, so that it is not asked about
        again when the same folder is graded again.
        """
        if state == "given":
            self._write(UnownedFile(file.key, group=file.group, state=state))
            shutil.rmtree(self._folder / file.key / "1", ignore_errors=True)
            self._delete_unused_tables()
        else:
            self._write(replace(file, state=state))

    def _write(self, file: UnownedFile) -> None:
        write_whole(self._folder / file.key / RECORD, json.dumps(asdict(file), indent=1))
