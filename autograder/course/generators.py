"""Keeps each generator of own numbers that was handed out, so that an edit cannot change a mark.

They stand in published/<assignment>/numbers/, each under its digest. `first.py` is the earliest,
and belongs to the notebooks of 0.2.0, which name no generator.
"""

import hashlib
from pathlib import Path

from .files import write_whole
from .settings import Course

FIRST = "first.py"


def generator_file(assignment: str) -> str:
    return f"{assignment}_numbers.py"


def generator_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def keep_generator(course: Course, assignment: str, content: bytes) -> None:
    """Keep a generator. Call this before any student can get a notebook that was made with it."""
    adopt_released_generator(course, assignment)
    _keep(course, assignment, content)


def adopt_released_generator(course: Course, assignment: str) -> None:
    """Keep the generator of a release that 0.2.0 made, before a new release overwrites it."""
    if released := _unadopted(course, assignment):
        _keep(course, assignment, released.read_bytes())


def adopt_served_generator(course: Course, assignment: str) -> None:
    """Keep the source's generator as the first, since 0.2.0 made its LTI downloads from that."""
    source = course.folder("source") / assignment / generator_file(assignment)
    if source.is_file():
        _keep(course, assignment, source.read_bytes())


def earlier_generators(course: Course, assignment: str) -> dict[str, Path]:
    """Return the generators that differ from the source's, by where each stands in a course.

    Each appears once, and under the same name before and after it is adopted. So a release of an
    unchanged source leaves the assignment's fingerprint as it is.
    """
    folder = _folder(course, assignment)
    kept = {FIRST: _unadopted(course, assignment) or folder / FIRST}
    kept |= {path.name: path for path in sorted(folder.glob("*.py"))}
    source = course.folder("source") / assignment / generator_file(assignment)
    seen = {source.read_bytes()} if source.is_file() else set()
    earlier = {}
    for name, path in kept.items():
        if path.is_file() and (content := path.read_bytes()) not in seen:
            seen.add(content)
            earlier[(folder / name).relative_to(course.root).as_posix()] = path
    return earlier


def _keep(course: Course, assignment: str, content: bytes) -> None:
    folder = _folder(course, assignment)
    if not (folder / FIRST).exists():
        write_whole(folder / FIRST, content)
    write_whole(folder / f"{generator_digest(content)}.py", content)


def _unadopted(course: Course, assignment: str) -> Path | None:
    released = course.folder("release") / assignment / generator_file(assignment)
    if released.is_file() and not (_folder(course, assignment) / FIRST).exists():
        return released
    return None


def _folder(course: Course, assignment: str) -> Path:
    return course.root / "published" / assignment / "numbers"
