"""A link is one place in an LMS course from which an assignment is launched."""

from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple, Self

from sqlalchemy import Row, Select, select, update
from sqlalchemy.dialects.sqlite import insert

from autograder.course.fingerprint import digest_of

from .database import Database
from .tables import LINKS, LMS_MARKS, NO_SCORE

# This is what an LMS may hold without showing it to us. "marks" covers excusals too.
Unseen = Literal["marks", "excusals"]


class LmsCourse(NamedTuple):
    """These four values together identify a course in an LMS."""

    issuer: str
    client_id: str
    deployment: str
    context: str

    @property
    def tag(self) -> str:
        """This ends the ids of those whose work the course's staff have dropped in."""
        return digest_of(repr(list(self)))[:8]


@dataclass(frozen=True)
class Link:
    id: int
    course: LmsCourse
    resource: str  # the LMS's id of the link
    title: str
    assignment: str | None
    named: str | None  # the assignment that the LMS last named, which an instructor may overrule
    endpoint: dict[str, Any]  # the addresses and scopes of the LMS's gradebook service
    family: str | None  # the kind of LMS, such as canvas or moodle
    course_title: str | None
    roster: str | None  # the address of the course's roster
    column_maximum: float | None  # the points of its column, when that was last read
    column_due: str | None  # the whole class's due date then: "" for none, and None if never read
    most_attempts: int | None  # the LMS's own limit, as the last launch gave it
    may_overwrite: dict[Unseen, bool]  # the instructor's answers, which hold for the whole course

    @classmethod
    def from_row(cls, row: Row) -> Self:
        values = {f.name: getattr(row, f.name) for f in fields(cls) if f.name != "course"}
        values |= {"endpoint": row.endpoint or {}, "may_overwrite": row.may_overwrite or {}}
        course = LmsCourse(row.issuer, row.client_id, row.deployment, row.context)
        return cls(course=course, **values)


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: int) -> Link | None:
        rows = self._database.rows(select(LINKS).where(LINKS.c.id == id))
        return Link.from_row(rows[0]) if rows else None

    def all(self) -> list[Link]:
        """Return every link, oldest first."""
        rows = self._database.rows(select(LINKS).order_by(LINKS.c.id))
        return [Link.from_row(row) for row in rows]

    def enter(
        self,
        course: LmsCourse,
        resource: str,
        title: str,
        *,
        endpoint: dict[str, Any] | None = None,
        family: str | None = None,
        course_title: str | None = None,
        roster: str | None = None,
        most_attempts: int | None = None,
    ) -> Link:
        """Add the link or update it. A detail that this launch leaves out keeps its last value.

        The limit on attempts is the exception, since a launch leaves out one that has been lifted.
        """
        key = course._asdict() | {"resource": resource}
        details = {
            "title": title,
            "endpoint": endpoint,
            "family": family,
            "course_title": course_title,
            "roster": roster,
        }
        given: dict[str, Any] = {
            name: value for name, value in details.items() if value is not None
        }
        given["most_attempts"] = most_attempts
        with self._database.transaction() as connection:
            answers = connection.scalar(_answers_in(course))
            add = insert(LINKS).values(key | given | {"may_overwrite": answers})
            connection.execute(add.on_conflict_do_update(index_elements=list(key), set_=given))
            return Link.from_row(connection.execute(select(LINKS).filter_by(**key)).one())

    def answer(self, course: LmsCourse, unseen: Unseen, may_overwrite: bool) -> None:
        """Store the instructor's answer, and give the marks that waited for one another turn."""
        links = select(LINKS.c.id).filter_by(**course._asdict())
        waiting = update(LMS_MARKS).where(
            LMS_MARKS.c.link.in_(links), LMS_MARKS.c.delivery == "unseen"
        )
        with self._database.transaction() as connection:
            answers = (connection.scalar(_answers_in(course)) or {}) | {unseen: may_overwrite}
            connection.execute(
                update(LINKS).filter_by(**course._asdict()).values(may_overwrite=answers)
            )
            if may_overwrite:
                connection.execute(waiting.values(delivery="due", tries=0, next_try=0))

    def tie(self, id: int, assignment: str, *, named_by_lms: bool = False) -> None:
        """Set the link's assignment. If that is a change, drop the scores of the old one."""
        link = update(LINKS).where(LINKS.c.id == id)
        retie = link.where(LINKS.c.assignment.is_distinct_from(assignment))
        drop_scores = update(LMS_MARKS).where(LMS_MARKS.c.link == id).values(NO_SCORE)
        with self._database.transaction() as connection:
            if connection.execute(retie.values(assignment=assignment)).rowcount:
                connection.execute(drop_scores)
            if named_by_lms:
                connection.execute(link.values(named=assignment))


def _answers_in(course: LmsCourse) -> Select:
    """Select the instructor's answers. Every link of a course holds the same answers."""
    return select(LINKS.c.may_overwrite).filter_by(**course._asdict()).limit(1)
