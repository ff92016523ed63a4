"""Writes release/<assignment>/ and the zip to hand out."""

from pathlib import Path

import nbformat

from autograder.course.files import write_whole
from autograder.course.settings import KIT, Course
from autograder.course.zips import zipped
from autograder.exercises.assignment import Assignment
from autograder.judge.grader import Grader

from .soundness import refuse_free_marks

KIT_PACKAGE = b'"""The self-checks that this notebook uses. Keep this folder beside it."""\n'


def write_release(course: Course, grader: Grader) -> Path:
    """Write the folder and the zip, and return the zip's path."""
    refuse_free_marks(grader)
    name = grader.assignment.name
    files = released_files(grader.assignment)
    folder = course.folder("release") / name
    for path, content in files.items():
        write_whole(folder / path, content)
    for stale in [p for p in folder.rglob("*") if p.relative_to(folder).as_posix() not in files]:
        if stale.is_file():
            stale.unlink()
    archive = course.folder("release") / f"{name}.zip"
    write_whole(archive, release_zip(grader.assignment))
    return archive


def release_zip(assignment: Assignment) -> bytes:
    return zipped({f"{assignment.name}/{p}": c for p, c in released_files(assignment).items()})


def kit_files(assignment: Assignment) -> dict[str, bytes]:
    if assignment.is_plain:
        return {}
    kit = {p.relative_to(KIT.parents[1]).as_posix(): p.read_bytes() for p in KIT.rglob("*.py")}
    return {"autograder/__init__.py": KIT_PACKAGE} | kit


def released_files(assignment: Assignment) -> dict[str, bytes]:
    files = {name: path.read_bytes() for name, path in assignment.files.items()}
    for handout in assignment.handouts:
        text = nbformat.v4.writes_json(nbformat.from_dict(handout.notebook({})))
        files[f"{handout.name}.ipynb"] = f"{text}\n".encode()
    return files | kit_files(assignment)
