"""After a message is reworded, only the students who were shown it are graded again.

results/<assignment>/wordings/ keeps the messages of each version under which anyone was graded.
"""

import json
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property

from autograder.course.files import write_whole
from autograder.course.fingerprint import fingerprint_of
from autograder.course.settings import Course
from autograder.course.wording import Wording
from autograder.result import Fingerprint, Result

FORMAT = 1


class Rewordings:
    def __init__(self, course: Course, assignment: str, now: Fingerprint) -> None:
        self._course, self._assignment, self._now = course, assignment, now
        self._folder = course.folder("results") / assignment / "wordings"
        self._since: dict[str, set[str] | None] = {}

    def keep(self) -> None:
        if not (path := self._folder / f"{self._now.course}.json").exists() and self._wording:
            write_whole(path, json.dumps({"format": FORMAT, "wording": asdict(self._wording)}))

    def still_holds(self, result: Result) -> bool:
        """Whether grading the same attempt with today's checks would give this very result."""
        if result.basis is None or result.basis.engine != self._now.engine:
            return False
        if (then := result.basis.course) == self._now.course:
            return True
        if then not in self._since:
            self._since[then] = self._reworded_since(then)
        if (reworded := self._since[then]) is None or result.held:
            return False
        return all(part.mistake not in reworded for e in result.exercises for part in e.parts)

    @cached_property
    def _wording(self) -> Wording | None:
        """None if the files have been edited since this run began."""
        wording = Wording.of(self._course, self._assignment)
        return wording if fingerprint_of(self._course, self._assignment) == self._now else None

    def _reworded_since(self, version: str) -> set[str] | None:
        with suppress(OSError, ValueError, LookupError, TypeError):  # then all are graded again
            kept = json.loads((self._folder / f"{version}.json").read_bytes())
            if kept["format"] == FORMAT and self._wording:
                return self._wording.reworded_since(Wording(**kept["wording"]))
        return None
