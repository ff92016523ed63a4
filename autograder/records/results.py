"""results/<assignment>/judged/<student>/ is a cache of what the judge made of each attempt.

One zip holds a result with its graded notebooks, and is named after the attempt and the edition of
the checks. A zip that is lost or damaged is only judged again.
"""

import json
import logging
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from autograder.course.files import names_in, signature, write_whole
from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.result import Result
from autograder.validation import checker_of

from .old_results import as_format_3

log = logging.getLogger("autograder")
FORMAT = 3
RESULT = "result.json"
MOST_REMEMBERED = 20_000
DAMAGE = (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


class Judgement(NamedTuple):
    result: Result
    notebooks: Mapping[str, bytes]  # by name, as formgrader shows them


class Cached(NamedTuple):
    result: Result
    path: str
    has_notebooks: bool

    def notebooks(self) -> dict[str, bytes]:
        with zipfile.ZipFile(self.path) as archive:
            names = [name for name in archive.namelist() if name != RESULT]
            return {name.removesuffix(".ipynb"): archive.read(name) for name in names}


def as_record(result: Result) -> dict[str, Any]:
    return checker_of(Result).dump_python(result) | {"format": FORMAT}


def from_record(record: dict[str, Any]) -> Result:
    if record["format"] > FORMAT:
        raise CourseError("These results were written by a newer autograder. Upgrade it.")
    if record["format"] < FORMAT:
        record = as_format_3(record)
    return checker_of(Result).validate_python(record)


class Results:
    """These are the cached results of one assignment.

    Whoever writes must hold the assignment's lock.
    """

    def __init__(self, course: Course, assignment: str) -> None:
        self.folder = course.folder("results") / assignment / "judged"

    def get(self, student: str, attempt: str, edition: str) -> Cached | None:
        path = self._path(student, attempt, edition)
        try:
            return _remembered(path, signature(path))
        except FileNotFoundError:
            return None

    def newest(self, student: str, attempt: str, editions: Sequence[str]) -> Cached | None:
        """Return the attempt's result under the first of the editions that has one."""
        return next(filter(None, (self.get(student, attempt, each) for each in editions)), None)

    def keep(
        self, attempt: str, edition: str, judgement: Judgement, published: Sequence[str]
    ) -> None:
        """Store a result, and drop the attempt's others but for the newest `published` two."""
        student = judgement.result.student
        known = self.get(student, attempt, edition)
        if known and known.has_notebooks and not judgement.result.settled:
            return  # a failure of ours does not replace a result that these checks have given
        files = {f"{name}.ipynb": content for name, content in judgement.notebooks.items()}
        files[RESULT] = json.dumps(as_record(judgement.result)).encode()
        folder = self.folder / student
        write_whole(folder / _name(attempt, edition), zipped(files))
        stored = {name for name in names_in(folder) if name.startswith(attempt[:20])}
        spared = [name for each in published if (name := _name(attempt, each)) in stored][:2]
        for name in stored - {_name(attempt, edition), *spared}:
            (folder / name).unlink()

    def copy(self, student: str, to: str) -> None:
        """Give another student the results that they lack, so that no mark waits after a merge."""
        for name in set(names_in(self.folder / student)) - set(names_in(self.folder / to)):
            with suppress(*DAMAGE), zipfile.ZipFile(self.folder / student / name) as archive:
                files = {each: archive.read(each) for each in archive.namelist()}
                files[RESULT] = json.dumps(json.loads(files[RESULT]) | {"student": to}).encode()
                write_whole(self.folder / to / name, zipped(files))

    def _path(self, student: str, attempt: str, edition: str) -> str:
        return f"{self.folder}/{student}/{_name(attempt, edition)}"  # a Path would be slower


def _name(attempt: str, edition: str) -> str:
    return f"{attempt[:20]}-{edition}.zip"


@lru_cache(maxsize=MOST_REMEMBERED)
def _remembered(path: str, _signature: object) -> Cached | None:
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():
                raise zipfile.BadZipFile
            result = from_record(json.loads(archive.read(RESULT)))
            return Cached(result, path, has_notebooks=len(archive.namelist()) > 1)
    except DAMAGE:
        log.warning("%s is damaged, and counts as not graded yet.", path)
        return None
