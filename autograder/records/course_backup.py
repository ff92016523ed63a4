"""Copies a whole course so that the copy is consistent, even while work is arriving."""

import shutil
from pathlib import Path

from autograder.course.database_files import copy_database
from autograder.course.files import TEMPORARY
from autograder.course.settings import Course
from autograder.course.starter import require_empty
from autograder.errors import CourseError

from .student_files import all_locked

LEFT_OUT = (f"{TEMPORARY}*", ".lock", "__pycache__")


def back_up_course(course: Course, folder: Path) -> None:
    """Copy the course to a new folder. Uploads are accepted meanwhile, and graded afterwards."""
    folder = folder.resolve()
    if folder.is_relative_to(course.root):
        raise CourseError("A backup cannot lie inside the course. Choose a folder elsewhere.")
    require_empty(folder)
    if len(course.secrets) > 1 or course.db_file is None:
        raise CourseError(
            "The config keeps the gradebook or a folder outside the course, so one copy would miss "
            "it. Stop the service and the desk, and copy each by itself."
        )
    databases = [course.folder("service") / "state.db", course.db_file]
    theirs = [f"{path.name}{end}" for path in databases for end in ("", "-wal", "-shm", "-journal")]
    # With the locks held, no attempt, result or publication can come between the three copies.
    with all_locked(course):
        by_name = shutil.ignore_patterns(*LEFT_OUT)

        def left_out(parent: str, names: list[str]) -> set[str]:
            holds_a_database = any(path.parent == Path(parent) for path in databases)
            return by_name(parent, names) | (set(theirs) if holds_a_database else set())

        folder.mkdir(parents=True, exist_ok=True)
        for database in filter(Path.exists, databases):
            copy_database(database, folder / database.relative_to(course.root))
        shutil.copytree(course.root, folder, symlinks=True, ignore=left_out, dirs_exist_ok=True)
