"""backups/gradebook-<time>-<digest>.db: a copy of the gradebook after each change by a person.

Automatic marks can be made again from the attempts. Manual marks and comments cannot.
"""

import hashlib
import logging
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func, select
from traitlets.config import Config

from autograder.course.files import draft_of
from autograder.course.settings import Course
from autograder.errors import CourseError

from . import journal
from .connection import ASSIGNMENTS, COMMENTS, GRADES, SUBMISSIONS, backups_of, rows
from .journal import Kind

log = logging.getLogger("autograder")
NEWEST, DAYS = 5, 14  # so many of the newest are kept, and the last of each of so many days
BY_HAND = [
    select(*GRADES.c["id", "manual_score", "extra_credit", "needs_manual_grade"]).where(
        GRADES.c.manual_score.is_not(None) | GRADES.c.extra_credit.is_not(None)
    ),
    select(*COMMENTS.c["id", "manual_comment"]).where(COMMENTS.c.manual_comment.is_not(None)),
    select(*SUBMISSIONS.c["id", "extension"]).where(SUBMISSIONS.c.extension.is_not(None)),
    select(*ASSIGNMENTS.c["id", "duedate"]),
    select(SUBMISSIONS.c.assignment_id).distinct(),
]
BY_THE_GRADER = [Kind.GRADED, Kind.AUTOMATIC, Kind.COUNTED, Kind.PENALTY]
AT_THE_DESK = [
    select(func.max(journal.ENTRIES.c.id))
    .where(journal.ENTRIES.c.kind.not_in([kind.value for kind in BY_THE_GRADER]))
    .group_by(journal.ENTRIES.c.assignment),
    select(journal.ITEMS),
]


def with_gradebook(course: Course, backup: Path) -> Course:
    config = Config(course.config.copy())
    config.CourseDirectory = Config(
        {**course.config.CourseDirectory, "db_url": f"sqlite:///{backup}"}
    )
    return replace(course, config=config)


def unsaved_changes(course: Course) -> str | None:
    """A digest of all that people have entered, unless the newest backup already holds that."""
    found = [sorted(map(repr, rows(course, query))) for query in BY_HAND if course.db_file]
    if not found or not found[-1]:
        return None  # nothing is graded yet, or a database server keeps its own backups
    found += [[repr(row) for query in AT_THE_DESK for row in journal.rows(course, query)]]
    digest = hashlib.sha256(repr(found).encode()).hexdigest()[:8]
    for newest in backups_of(course)[-1:]:
        with suppress(CourseError):
            if newest.stem.endswith(digest) and rows(with_gradebook(course, newest), BY_HAND[-1]):
                return None
    return digest


def back_up(course: Course, digest: str) -> None:
    path = course.folder("backups") / f"gradebook-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{digest}.db"
    draft = draft_of(path)
    try:
        path.parent.mkdir(exist_ok=True)
        with (
            closing(sqlite3.connect(str(course.db_file))) as book,
            closing(sqlite3.connect(draft)) as copy,
        ):
            book.backup(copy)
        draft.replace(path)
    except (OSError, sqlite3.Error) as error:
        draft.unlink(missing_ok=True)
        log.warning("The gradebook could not be backed up: %s", error)
        return
    found = backups_of(course)
    daily = {backup.name.split("-")[1]: backup for backup in found}
    for old in set(found[:-NEWEST]) - set(list(daily.values())[-DAYS:]):
        old.unlink(missing_ok=True)
