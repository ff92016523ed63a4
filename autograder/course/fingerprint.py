"""Digests of the engine and of one assignment, by which an out-of-date mark is noticed."""

import hashlib
import os
import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from autograder.result import Fingerprint

from .contents import assignment_files, engine_files
from .release_settings import Release
from .settings import Course

LIBRARIES = (
    "numpy",
    "scipy",
    "scikit-learn",
    "pandas",
    "matplotlib",
    "ipython",
    "nbgrader",
    "z3-solver",
)
SECTIONS = ("ClearSolutions", "ClearHiddenTests", "IncludeHeaderFooter")
# These parts of the engine only show marks or pass them on, so a change to them regrades no one.
NO_SAY_IN_MARKS = {"authoring", "copying", "exports", "reports", "cli.py", "terminal.py"}
NO_SAY_IN_MARKS |= {"background", "desk", "lms_state", "lti", "web"}


def fingerprint_of(course: Course, assignment: str) -> Fingerprint:
    files = assignment_files(course, assignment)
    return Fingerprint(engine_fingerprint(), course_digest(course, assignment, files))


def course_digest(course: Course, assignment: str, files: Mapping[str, Path]) -> str:
    settings = [dict(course.config.get(name, {})) for name in SECTIONS]
    editable = course.config.get("Autograde", {}).get("exclude_overwriting", {}).get(assignment)
    basis = [course.limits, editable, settings, os.environ.get("AUTOGRADER_WITHOUT") or None]
    basis.append(Release.of(course, assignment))
    return digest_of(files, basis)


@cache  # a running process keeps the code that it started with
def engine_fingerprint() -> str:
    files = {n: p for n, p in engine_files().items() if n.split("/")[1] not in NO_SAY_IN_MARKS}
    return digest_of(files, [sys.version_info[:2], *map(_version, LIBRARIES)])


def digest_of(files: Mapping[str, Path], settings: object = None) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for name, path in sorted(files.items()):
        digest.update(os.fsencode(name))
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _version(library: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=library)), None)
