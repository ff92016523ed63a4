"""Each file that a student hands in through an LMS is kept, along with the result of grading it."""

import time
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, func, insert, not_, select, update

from autograder.errors import Refused

from .database import Database
from .links import Link
from .tables import CONTENTS, LMS_MARKS, STUDENTS, UPLOADS

DOUBLE_CLICK = 60  # seconds within which the same file again is the same upload


@dataclass(frozen=True)
class Upload:
    id: int
    student: str
    assignment: str
    time: float  # when it arrived, in seconds since the epoch
    name: str  # the name of the file
    status: str  # waiting, graded or held
    score: float | None
    reason: str | None  # why it is held
    attempt: int | None  # the number of the attempt that it became


@dataclass(frozen=True)
class UploadWithFile(Upload):
    content: bytes
    student_name: str


def _in_result(key: str) -> ColumnElement[Any]:
    return func.json_extract(UPLOADS.c.result, f"$.{key}")


SUMMARIES = select(
    *UPLOADS.c["id", "student", "assignment", "time", "name", "status", "score", "reason"],
    _in_result("attempt"),
).order_by(UPLOADS.c.id)
WITH_FILES = (
    SUMMARIES.add_columns(CONTENTS.c.bytes, STUDENTS.c.name)
    .join_from(UPLOADS, CONTENTS)
    .join_from(UPLOADS, STUDENTS)
)
COUNT = select(func.count()).select_from(UPLOADS)
IS_WAITING = UPLOADS.c.status == "waiting"
IS_HELD = UPLOADS.c.status == "held"
# A result in format 1 has no `settled`. There, only a settled result has a fingerprint.
IS_SETTLED = func.coalesce(_in_result("settled"), _in_result("fingerprint").is_not(None)) != 0


class Uploads:
    """These are the stored uploads. Every list of uploads is in the order of their arrival."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self,
        student: str,
        assignment: str,
        name: str,
        content: bytes,
        *,
        max_attempts: int | None,
        per_minute: int,
    ) -> int:
        """Put the upload on disk and return its id, or refuse it if it is over a limit.

        The limits are checked in the same transaction, so uploads sent together cannot pass them.
        """
        now = time.time()
        with self._database.transaction() as connection:
            if same := _just_sent(connection, student, assignment, content, now):
                return same
            used = COUNT.where(_is_of(student, assignment), not_(IS_HELD))
            if max_attempts is not None and connection.execute(used).scalar_one() >= max_attempts:
                raise Refused(f"You have used all {max_attempts} of your attempts.")
            recent = COUNT.where(UPLOADS.c.student == student, UPLOADS.c.time > now - 60)
            if connection.execute(recent).scalar_one() >= per_minute:
                raise Refused("That is too many uploads in a minute. Wait, and send it again.", 429)
            new = {"student": student, "assignment": assignment, "time": now, "name": name}
            id = connection.execute(insert(UPLOADS), new).lastrowid
            connection.execute(insert(CONTENTS), {"upload": id, "bytes": content})
        return id

    def finish(
        self, id: int, status: str, score: float | None, reason: str | None, result: dict[str, Any]
    ) -> None:
        """Store the outcome of grading the upload. `result` is the result as JSON data."""
        outcome = {"status": status, "score": score, "reason": reason, "result": result}
        self._database.change(update(UPLOADS).where(UPLOADS.c.id == id).values(outcome))

    def retry(self, id: int) -> None:
        """Make the upload wait to be graded again, if it is held."""
        held = update(UPLOADS).where(UPLOADS.c.id == id, IS_HELD)
        self._database.change(held.values(status="waiting"))

    def get_at_link(self, id: int, link: Link) -> Upload | None:
        """Return the upload only if a student of the link made it for the link's assignment."""
        return next(iter(self._where(UPLOADS.c.id == id, _is_at(link))), None)

    def get_with_file(self, id: int) -> UploadWithFile | None:
        return next(iter(self._with_files_where(UPLOADS.c.id == id)), None)

    def result_of(self, id: int) -> Any:
        """Return the JSON data that `finish` last stored, or None if there is none yet."""
        return self._database.value(select(UPLOADS.c.result).where(UPLOADS.c.id == id))

    def of_student(self, student: str, assignment: str) -> list[Upload]:
        return self._where(_is_of(student, assignment))

    def of_student_with_files(self, student: str, assignment: str) -> list[UploadWithFile]:
        return self._with_files_where(_is_of(student, assignment))

    def waiting(self) -> list[Upload]:
        return self._where(IS_WAITING)

    def count_waiting(self, ahead_of: int | None = None) -> int:
        query = COUNT.where(IS_WAITING)
        if ahead_of is not None:
            query = query.where(UPLOADS.c.id < ahead_of)
        return self._database.value(query)

    def held_unsettled(self) -> list[Upload]:
        """Return those that a limit or a fault of ours holds, so that another try may help."""
        return self._where(IS_HELD, not_(IS_SETTLED))

    def held_at_link(self, link: Link) -> list[Upload]:
        """Return the held uploads that still matter: the unsettled, and each student's last."""
        every = UPLOADS.alias()
        last = select(func.max(every.c.id)).group_by(every.c.student, every.c.assignment)
        return self._where(_is_at(link), IS_HELD, not_(IS_SETTLED) | UPLOADS.c.id.in_(last))

    def _where(self, *conditions: ColumnElement[bool]) -> list[Upload]:
        return [Upload(*row) for row in self._database.rows(SUMMARIES.where(*conditions))]

    def _with_files_where(self, condition: ColumnElement[bool]) -> list[UploadWithFile]:
        rows = self._database.rows(WITH_FILES.where(condition))
        return [UploadWithFile(*row) for row in rows]


def _is_of(student: str, assignment: str) -> ColumnElement[bool]:
    return and_(UPLOADS.c.student == student, UPLOADS.c.assignment == assignment)


def _is_at(link: Link) -> ColumnElement[bool]:
    students = select(LMS_MARKS.c.student).where(LMS_MARKS.c.link == link.id)
    return and_(UPLOADS.c.student.in_(students), UPLOADS.c.assignment == link.assignment)


def _just_sent(
    connection: Connection, student: str, assignment: str, content: bytes, now: float
) -> int | None:
    """Return the id of the student's last upload, if it is this same file a moment ago."""
    last = connection.scalar(select(func.max(UPLOADS.c.id)).where(_is_of(student, assignment)))
    is_repeat = and_(UPLOADS.c.time > now - DOUBLE_CLICK, CONTENTS.c.bytes == content)
    query = select(UPLOADS.c.id).join(CONTENTS).where(UPLOADS.c.id == last, is_repeat)
    return connection.scalar(query)
