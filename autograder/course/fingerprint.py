"""Digests of all that marks depend on, apart from the submission. While they hold, so do marks."""

import hashlib
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from .settings import KIT, Course

LIBRARIES = ("numpy", "scipy", "scikit_learn", "ipython", "nbgrader", "z3_solver")
SECTIONS = ("ClearSolutions", "ClearHiddenTests", "IncludeHeaderFooter")


def course_fingerprint(course: Course, assignment: str) -> str:
    settings = [dict(course.config.get(name, {})) for name in SECTIONS]
    editable = course.config.get("Autograde", {}).get("exclude_overwriting")
    basis = [course.limits, editable, settings, os.environ.get("AUTOGRADER_WITHOUT") or None]
    return _digest([*basis, engine_fingerprint()], course_files(course, assignment))


def engine_fingerprint() -> str:
    versions = [sys.version_info[:2], *map(_version, LIBRARIES)]
    return _digest(versions, engine_files())


def course_files(course: Course, assignment: str) -> dict[str, Path]:
    """What it takes to grade the assignment, by where each file stands in a course folder."""
    source = course.folder("source")
    shared = [p for p in source.iterdir() if p.is_file() and not p.name.startswith(".")]
    files = {f"source/{p.relative_to(source)}": p for p in shared + _files(source / assignment)}
    others = [*_files(course.root / "solutions"), *course.root.glob("autotests.yml")]
    return files | {str(path.relative_to(course.root)): path for path in others}


def engine_files() -> dict[str, Path]:
    package = KIT.parent
    ours = [path for path in _files(package) if not path.is_relative_to(package / "starter")]
    return {str(path.relative_to(package.parent)): path for path in ours}


def _digest(settings: object, files: Mapping[str, Path]) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for name, path in sorted(files.items()):
        digest.update(os.fsencode(name))
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".ipynb_checkpoints")]
        found += [Path(parent, name) for name in names if name != ".DS_Store"]
    return [path for path in found if path.is_file()]


def _version(library: str) -> str | None:
    """From the folder's name, since parsing each package's metadata is slow."""
    for entry in sys.path:
        for found in Path(entry).glob(f"{library}-*.dist-info"):
            return found.name
    return None
