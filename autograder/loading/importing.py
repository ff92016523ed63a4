"""Let `solutions` and a lesson's helpers be imported while one assignment is read."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from autograder.course.sealed_key import ensure_sealed_key
from autograder.course.settings import Course
from autograder.exercises.data_files import BEING_LOADED, DataFiles
from autograder.sandbox.helper_modules import helpers_run_in


@contextmanager
def importing_from(course: Course, assignment: str) -> Iterator[None]:
    """Put the course and the lesson on the import path.

    `solutions` is imported afresh, since formgrader lives on while the author edits.
    """
    ensure_sealed_key(course, assignment)
    lesson = course.folder("source") / assignment
    ours = {"solutions", *(path.stem for path in lesson.glob(f"{assignment}_*.py"))}
    for module in [name for name in sys.modules if name.partition(".")[0] in ours]:
        del sys.modules[module]
    importlib.invalidate_caches()
    path, sys.path = sys.path, [str(course.root), *sys.path, str(lesson)]
    # Cached bytecode misses an edit that keeps a file's size within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    loading = BEING_LOADED.set(DataFiles(course.root, lesson, course.handout_files(assignment)))
    try:
        with helpers_run_in(str(lesson)):
            yield
    finally:
        BEING_LOADED.reset(loading)
        sys.path, sys.dont_write_bytecode = path, before
