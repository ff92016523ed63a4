"""published/<assignment>/ keeps every version of the checks by which students have been marked.

Each publication is a numbered list of files, and the highest number is in force. Their contents lie
in files/ under their digests, so that data which has not changed is stored once.
"""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.course.files import names_in, signature, write_if_different, write_whole
from autograder.course.fingerprint import Edition
from autograder.course.generators import generator_file, keep_generator
from autograder.course.settings import Course
from autograder.course.snapshot import Snapshot, Surroundings, checks_digest
from autograder.errors import CourseError
from autograder.validation import checker_of

FORMAT = 1


@dataclass(frozen=True)
class Outline:
    """What has to be known of the checks without running them."""

    max_score: float  # of the checked exercises
    cells: dict[str, Any] | None  # for the gradebook; None where it has them already

    def maximum(self, counts_written: bool) -> float:
        """Return the assignment's points, with the written answers' if those count."""
        if not counts_written:
            return self.max_score
        assert self.cells is not None
        points = {
            (notebook, id): columns["max_score"]
            for notebook, found in self.cells.items()
            for _, id, columns in found["cells"]
            if "max_score" in columns
        }
        return sum(points.values())


@dataclass(frozen=True)
class Publication:
    time: str
    who: str
    engine: str
    digests: dict[str, str]
    outline: Outline

    @cached_property
    def edition(self) -> Edition:
        return Edition(checks_digest(self.digests), self.engine)

    @cached_property
    def notebooks(self) -> list[str]:
        paths = [PurePosixPath(name) for name in sorted(self.digests) if name.startswith("source/")]
        own = [path for path in paths if len(path.parts) == 3 and not path.name.startswith(".")]
        return [path.stem for path in own if path.suffix == ".ipynb"]


class Published:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self.folder = course.folder("published") / assignment

    def newest_first(self) -> list[Publication]:
        paths = [self.folder / f"{number}.json" for number in sorted(self._numbers(), reverse=True)]
        found = [_remembered(path, signature(path)) for path in paths]
        if found and found[0] is None:
            raise CourseError(
                f"published/{self._assignment}/{paths[0].name} is damaged. Restore it, or delete "
                f"it and run `autograder grade {self._assignment}`."
            )
        return [publication for publication in found if publication]

    def snapshot(self, publication: Publication) -> Snapshot:
        files = {name: self._file(digest) for name, digest in publication.digests.items()}
        return Snapshot(self._assignment, publication.digests, files, Surroundings.of(self._course))

    def publish(self, snapshot: Snapshot, outline: Outline, who: str, engine: str) -> None:
        """Put a snapshot in force. The caller must hold the assignment's lock."""
        self.keep_files(snapshot)
        self.keep_generator(snapshot)  # students download what is published
        now = datetime.now(UTC).isoformat(timespec="seconds")
        record = asdict(Publication(now, who, engine, dict(snapshot.digests), outline))
        number = max(self._numbers(), default=0) + 1
        write_whole(self.folder / f"{number}.json", json.dumps(record | {"format": FORMAT}))

    def keep_generator(self, snapshot: Snapshot) -> None:
        generator = f"source/{self._assignment}/{generator_file(self._assignment)}"
        if generator in snapshot.files:
            keep_generator(self._course, self._assignment, snapshot.read(generator))

    def keep_files(self, snapshot: Snapshot) -> None:
        """Store a snapshot's files. This also mends any that were damaged."""
        for name, digest in snapshot.digests.items():
            write_if_different(self._file(digest), snapshot.read(name))

    def _file(self, digest: str) -> Path:
        return self.folder / "files" / digest

    def _numbers(self) -> list[int]:
        stems = (name.removesuffix(".json") for name in names_in(self.folder))
        return [int(stem) for stem in stems if stem.isdecimal()]


@lru_cache(maxsize=1000)
def _remembered(path: Path, _signature: object) -> Publication | None:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise CourseError(f"{path} was written by a newer autograder. Upgrade it.")
        return checker_of(Publication).validate_python(record)
    except (ValueError, LookupError, TypeError):
        return None
