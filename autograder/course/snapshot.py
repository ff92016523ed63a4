"""An assignment's checks at one moment. Students are marked by these, never by the folder."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.errors import CourseError

from .files import write_whole
from .fingerprint import Edition, digest_of, engine_fingerprint
from .portable import portable_course
from .settings import Course

# Reading a draft parses its imports, which Python before 3.11.8 cannot do in two threads at once.
_reading = threading.Lock()


@dataclass(frozen=True)
class Surroundings:
    """Where the live course is. The checks may read its other folders, and students none."""

    root: Path
    source: Path
    secrets: tuple[Path, ...]

    @classmethod
    def of(cls, course: Course) -> "Surroundings":
        return cls(course.root, course.folder("source"), tuple(course.secrets))


@dataclass(frozen=True)
class Snapshot:
    assignment: str
    digests: Mapping[str, str]  # of each file, by its place in a course folder
    files: Mapping[str, Path | bytes]
    surroundings: Surroundings | None = None  # there are none on another machine

    @property
    def edition(self) -> Edition:
        """These checks, with the engine that is running now."""
        return Edition(checks_digest(self.digests), engine_fingerprint())

    def read(self, name: str) -> bytes:
        file = self.files[name]
        if isinstance(file, bytes):
            return file
        if not file.is_file() or digest_of(content := file.read_bytes()) != self.digests[name]:
            raise CourseError(
                f"The published copy of {name} is damaged. "
                f"Run `autograder grade {self.assignment}`."
            )
        return content

    def for_another_machine(self) -> "Snapshot":
        return replace(
            self, files={name: self.read(name) for name in self.files}, surroundings=None
        )

    def unpacked(self, folder: Path) -> Course:
        """Make a course of it in an empty folder."""
        for name in self.files:
            write_whole(folder / name, self.read(name))
        live = self.surroundings
        if live is None:
            return Course.at(folder)
        # A check may read data from elsewhere in the course, or from another assignment.
        links = {folder / path.name: path for path in live.root.iterdir()}
        links |= {folder / "source" / path.name: path for path in live.source.glob("*/")}
        for link, target in links.items():
            if not link.exists():
                link.symlink_to(target)
        return replace(Course.at(folder), other_secrets=live.secrets)


def checks_digest(digests: Mapping[str, str]) -> str:
    return digest_of(repr(sorted(digests.items())))


def draft_of_checks(course: Course, assignment: str) -> Snapshot:
    """Take a snapshot of the assignment as the instructor's folder has it now."""
    with _reading:
        files = portable_course(course, assignment)
    digests = {name: digest_of(content) for name, content in files.items()}
    return Snapshot(assignment, digests, files, Surroundings.of(course))
