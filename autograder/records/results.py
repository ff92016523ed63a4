"""results/<assignment>/<student>.json: each student's current Result."""

import json
from collections.abc import Iterator
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.result import Result


class Results:
    def __init__(self, course: Course, assignment: str) -> None:
        self.folder = course.folder("results") / assignment

    def __iter__(self) -> Iterator[Result]:
        paths = sorted(self.folder.glob("*.json"), key=lambda path: path.stem)
        return (self._read(path) for path in paths)

    def get(self, student: str) -> Result | None:
        path = self.folder / f"{student}.json"
        return self._read(path) if path.exists() else None

    def put(self, result: Result) -> None:
        write_whole(self.folder / f"{result.student}.json", json.dumps(result.to_json()))

    def _read(self, path: Path) -> Result:
        try:
            return Result.from_json(json.loads(path.read_bytes()))
        except (ValueError, LookupError, TypeError):
            raise CourseError(f"{path} is damaged. Delete it, and grade again.") from None
