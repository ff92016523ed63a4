"""backups/gradebook-<time>-<digest>.db is a copy of the gradebook after a change by a person.

Automatic marks can be made again from the attempts. What people have entered cannot.
"""

import logging
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func, select

from autograder.course.database_files import copy_database
from autograder.course.fingerprint import digest_of
from autograder.course.settings import Course

from .connection import backups_of, rows_of_each
from .journal import BY_THE_GRADER
from .tables import ASSIGNMENTS, COMMENTS, ENTRIES, GRADES, ITEMS, SUBMISSIONS, VERSION

log = logging.getLogger("autograder")
NEWEST, DAYS = 5, 14  # so many of the newest are kept, and the last of each of so many days
ENTERED_BY_PEOPLE = [
    select(VERSION),
    select(*GRADES.c["id", "manual_score", "extra_credit", "needs_manual_grade"]).where(
        GRADES.c.manual_score.is_not(None) | GRADES.c.extra_credit.is_not(None)
    ),
    select(*COMMENTS.c["id", "manual_comment"]).where(COMMENTS.c.manual_comment.is_not(None)),
    select(*SUBMISSIONS.c["id", "extension"]).where(SUBMISSIONS.c.extension.is_not(None)),
    select(*ASSIGNMENTS.c["id", "duedate"]),
    select(func.count(), func.max(ENTRIES.c.time)).where(
        ENTRIES.c.kind.not_in([kind.value for kind in BY_THE_GRADER])
    ),
    select(ITEMS),
]


def back_up(course: Course) -> None:
    """Copy the gradebook, unless the newest backup already holds all that people have entered."""
    if course.db_file is None:
        return  # a database server keeps its own backups
    entered = [sorted(map(repr, rows)) for rows in rows_of_each(course, ENTERED_BY_PEOPLE)]
    digest = digest_of(repr(entered))[:8]
    earlier = backups_of(course)
    is_saved = earlier and earlier[-1].stem.endswith(digest) and _is_whole(earlier[-1])
    if is_saved or not any(entered):
        return
    path = course.folder("backups") / f"gradebook-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{digest}.db"
    try:
        copy_database(course.db_file, path)
    except (OSError, sqlite3.Error) as error:
        log.warning("The gradebook could not be backed up: %s", error)
        return
    found = backups_of(course)
    daily = {backup.name.split("-")[1]: backup for backup in found}
    for old in set(found[:-NEWEST]) - set(list(daily.values())[-DAYS:]):
        old.unlink(missing_ok=True)


def _is_whole(backup: Path) -> bool:
    """Tell whether SQLite opens the file, which it does not if the file was cut short."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(backup)) as copy:
        return bool(copy.execute("PRAGMA schema_version").fetchone()[0])
    return False
