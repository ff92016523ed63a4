"""A link is one place in an LMS course from which an assignment is launched."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from sqlalchemy import Row, select, update
from sqlalchemy.dialects.sqlite import insert

from .database import Database
from .tables import LINKS, LMS_MARKS


class LmsCourse(NamedTuple):
    """These four values together identify a course in an LMS."""

    issuer: str
    client_id: str
    deployment: str
    context: str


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

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(
            id=row.id,
            course=LmsCourse(row.issuer, row.client_id, row.deployment, row.context),
            resource=row.resource,
            title=row.title,
            assignment=row.assignment,
            named=row.named,
            endpoint=row.endpoint or {},
            family=row.family,
            course_title=row.course_title,
            roster=row.roster,
        )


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
    ) -> Link:
        """Add the link or update it. A detail that this launch leaves out keeps its last value."""
        key = course._asdict() | {"resource": resource}
        details = {
            "title": title,
            "endpoint": endpoint,
            "family": family,
            "course_title": course_title,
            "roster": roster,
        }
        given = {name: value for name, value in details.items() if value is not None}
        add = insert(LINKS).values(key | given)
        with self._database.transaction() as connection:
            connection.execute(add.on_conflict_do_update(index_elements=list(key), set_=given))
            return Link.from_row(connection.execute(select(LINKS).filter_by(**key)).one())

    def tie(self, id: int, assignment: str, *, named_by_lms: bool = False) -> None:
        """Set the link's assignment. If that is a change, drop the scores of the old one."""
        link = update(LINKS).where(LINKS.c.id == id)
        retie = link.where(LINKS.c.assignment.is_distinct_from(assignment))
        drop_scores = (
            update(LMS_MARKS)
            .where(LMS_MARKS.c.link == id)
            .values(score=None, delivery="none", problem=None, version=LMS_MARKS.c.version + 1)
        )
        with self._database.transaction() as connection:
            if connection.execute(retie.values(assignment=assignment)).rowcount:
                connection.execute(drop_scores)
            if named_by_lms:
                connection.execute(link.values(named=assignment))
