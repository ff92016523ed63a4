"""Writes release/<assignment>/ and the zip to hand out."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat

from autograder.course.files import write_whole
from autograder.course.settings import KIT, Course
from autograder.course.zips import zipped
from autograder.exercises.assignment import Assignment
from autograder.grading.startup import open_grader
from autograder.judge.grader import Grader

from .soundness import unsound_checks
from .sync import plan_sync

KIT_PACKAGE = b'"""The self-checks that this notebook uses. Keep this folder beside it."""\n'


@contextmanager
def sound_grader(course: Course, name: str) -> Iterator[Grader]:
    """It raises one CourseError that lists everything in the way of a release."""
    synced = plan_sync(course, name)
    problems = synced.problems
    if synced.files and not problems:
        problems.append(
            f"{name}: its cells are older than solutions/{name}. Run `autograder sync`."
        )
    with open_grader(course, name, problems) as grader:
        for where, slip in unsound_checks(grader):
            if not any(f"{name}/{where}:" in problem for problem in problems):
                problems.append(f"{name}/{where}: {slip}")
        problems.refuse()
        yield grader


def write_release(course: Course, grader: Grader) -> Path:
    """Write the folder and the zip, and return the zip's path."""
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
