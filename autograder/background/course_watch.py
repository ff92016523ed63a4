"""Notice cheaply whether anything in a course has changed, so that an idle service can rest."""

import logging
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from autograder.course.files import signature
from autograder.course.settings import CONFIG, Course
from autograder.errors import CourseError
from autograder.records.policy import check_policy
from autograder.records.roster import ROSTER

log = logging.getLogger("autograder")


class LiveCourse:
    """Call this to get the course. An edited config is read again, and a faulty one set aside."""

    def __init__(self, course: Course) -> None:
        check_policy(course)
        self._course = course
        self._read_at: object = None
        self.fault: str | None = None

    def __call__(self) -> Course:
        root = self._course.root
        now = signatures([*root.glob("*.py"), self._course.folder("source")])
        if now != self._read_at or self.fault:
            try:
                course = Course.at(root)
                check_policy(course)
                self._course, self.fault = course, None
            except CourseError as error:
                if self.fault != str(error):
                    log.warning("The last good settings stay in force: %s", error)
                self.fault = str(error)
            self._read_at = now
        return self._course


def state_of_drafts(course: Course) -> object:
    """Return a value that changes with the instructor's files, and with what is published."""
    paths = [course.root / CONFIG, course.root / "autotests.yml"]
    paths += course.folder("published").glob("*")
    for folder in (course.folder("source"), course.root / "solutions"):
        for parent, _, names in os.walk(folder, followlinks=True):
            paths += [Path(parent, name) for name in names]
    return signatures(paths)


def state_of_facts(course: Course) -> object:
    """Return a value that changes with any fact that a standing rests on."""
    if course.db_file is None:
        return object()  # a database server shows no sign of a change
    folders = [course.folder(name) for name in ("attempts", "results", "published")]
    paths = [path for folder in folders for path in folder.glob("*")]
    return signatures([course.db_file, course.root / CONFIG, course.root / ROSTER, *paths])


def signatures(paths: Iterable[Path]) -> dict[Path, object]:
    found: dict[Path, object] = {}
    for path in paths:
        with suppress(OSError):
            found[path] = signature(path)
    return found
