"""`autograder add` copies one of the lessons that ship with this package into a course."""

import json
import os
from pathlib import Path

from autograder.course.contents import solutions_used
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.starter import starter_folder
from autograder.errors import CourseError
from autograder.exercises.challenge import SEALED_KEY
from autograder.loading.markers import regions


def add_lesson(course: Course, lesson: str) -> None:
    """Copy the lesson, or nothing if it would replace any file of the course's own."""
    ours = Course.at(starter_folder())
    if lesson not in ours.assignments:
        raise CourseError(
            f"There is no lesson {lesson!r}. The lessons are: {', '.join(ours.assignments)}."
        )
    if lesson in course.assignments:
        raise CourseError(f"This course already has an assignment {lesson}. Nothing was changed.")
    files = _files_of(ours, lesson, course)
    if (course.root / "solutions/__init__.py").exists():
        del files[course.root / "solutions/__init__.py"]  # any will do
    if in_the_way := _in_the_way(course, files):
        names = ", ".join(sorted(os.path.relpath(path, course.root) for path in in_the_way))
        raise CourseError(f"Nothing was changed. To add {lesson}, first move or rename {names}.")
    for path, content in files.items():
        if not path.exists():
            write_whole(path, content)


def _files_of(ours: Course, lesson: str, course: Course) -> dict[Path, bytes]:
    """Return the files by their places in the course.

    The notebook comes last, so that a copy which was cut short is no assignment, and can be redone.
    """
    solutions = [path for path in solutions_used(ours, lesson) if path.name != SEALED_KEY]
    files = {course.root / path.relative_to(ours.root): path.read_bytes() for path in solutions}
    source = course.folder("source") / lesson
    files |= {source / name: path.read_bytes() for name, path in ours.handout_files(lesson).items()}
    for path in ours.notebooks(lesson):
        files[source / path.name] = _with_markers_of(course, ours, path.read_bytes())
    return files


def _with_markers_of(course: Course, ours: Course, notebook: bytes) -> bytes:
    """Put the course's region markers in place of ours.

    A course with markers of its own would hand out whatever stands between ours.
    """
    theirs = regions(course.config)
    for kind, region in regions(ours.config).items():
        for old, new in ((region.begin, theirs[kind].begin), (region.end, theirs[kind].end)):
            notebook = notebook.replace(old.encode(), json.dumps(new)[1:-1].encode())
    return notebook


def _in_the_way(course: Course, files: dict[Path, bytes]) -> set[Path]:
    found = {
        path
        for path, content in files.items()
        if path.is_dir() or (path.exists() and path.read_bytes() != content)
    }
    folders = {folder for path in files for folder in path.parents}
    found |= {folder for folder in folders if folder.is_file()}
    # A new package would hide a module of the same name.
    packages = [folder for folder in folders if folder.is_relative_to(course.root / "solutions")]
    return found | set(filter(Path.exists, (folder.with_suffix(".py") for folder in packages)))
