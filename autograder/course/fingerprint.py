"""A digest of all that marks depend on, apart from the submission. While it holds, so do they."""

import hashlib
import os
import sys
from pathlib import Path

from .settings import KIT, Course

LIBRARIES = ("numpy", "scipy", "scikit_learn", "ipython", "nbgrader", "z3_solver")


def course_fingerprint(course: Course, assignment: str) -> str:
    digest = hashlib.sha256()
    config = {name: dict(course.config.get(name, {})) for name in ("Autograde", "ClearSolutions")}
    settings = [
        course.limits,
        config["Autograde"].get("exclude_overwriting"),
        config["ClearSolutions"],
    ]
    versions = [sys.version_info[:2], *map(_version, LIBRARIES)]
    digest.update(repr([settings, versions, os.environ.get("AUTOGRADER_WITHOUT")]).encode())
    source = course.folder("source")
    shared = [path for path in source.iterdir() if path.is_file()]  # such as a header notebook
    for folder, paths in [
        (source, [*shared, *_files(source / assignment)]),
        (course.root, [*_files(course.root / "solutions"), *course.root.glob("autotests.yml")]),
        (
            KIT.parent,
            [p for p in _files(KIT.parent) if not p.is_relative_to(KIT.parent / "starter")],
        ),
    ]:
        for path in sorted(paths):
            digest.update(os.fsencode(path.relative_to(folder)))
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _files(folder: Path) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if name not in ("__pycache__", ".ipynb_checkpoints")]
        found += [Path(parent, name) for name in names]
    return [path for path in found if path.is_file()]


def _version(library: str) -> str | None:
    """From the folder's name, since parsing each package's metadata is slow."""
    for entry in sys.path:
        for found in Path(entry).glob(f"{library}-*.dist-info"):
            return found.name
    return None
