"""A student is a person in one LMS course, so a person in two courses is two students."""

import re
from dataclasses import dataclass

from sqlalchemy import Select, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from autograder.course.fingerprint import digest_of

from .database import Database
from .links import Link, LmsCourse
from .tables import CONTENTS, LINKS, LMS_MARKS, STUDENTS, UPLOADS


@dataclass(frozen=True)
class Student:
    id: str  # ours, as in the gradebook
    sub: str  # the LMS's id of the person
    name: str
    email: str | None
    sis_id: str | None
    canvas_id: str | None


ENROLLED = (
    select(*STUDENTS.c["id", "sub", "name", "email", "sis_id", "canvas_id"])
    .join_from(STUDENTS, LMS_MARKS)
    .distinct()
)


class Students:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> dict[str, str]:
        """Return the names of the students of every LMS course, by id."""
        return {row.id: row.name for row in self._database.rows(select(STUDENTS))}

    def erase(self, id: str) -> bool:
        """Delete the student with their uploads and marks, and tell whether there was one."""
        uploads = select(UPLOADS.c.id).filter_by(student=id)
        with self._database.transaction() as connection:
            connection.execute(delete(CONTENTS).where(CONTENTS.c.upload.in_(uploads)))
            connection.execute(delete(UPLOADS).filter_by(student=id))
            connection.execute(delete(LMS_MARKS).filter_by(student=id))
            return bool(connection.execute(delete(STUDENTS).filter_by(id=id)).rowcount)

    def at_link(self, link: int) -> list[Student]:
        return self._found_by(ENROLLED.where(LMS_MARKS.c.link == link))

    def at_each_link(self) -> dict[int, list[Student]]:
        """Return the students of each link that has any."""
        found: dict[int, list[Student]] = {}
        for *details, link in self._database.rows(ENROLLED.add_columns(LMS_MARKS.c.link)):
            found.setdefault(link, []).append(Student(*details))
        return found

    def in_course(self, course: LmsCourse) -> list[Student]:
        return self._found_by(ENROLLED.join(LINKS).filter_by(**course._asdict()))

    def enrol(
        self,
        link: Link,
        sub: str,
        name: str | None,
        email: str | None = None,
        sis_id: str | None = None,
        canvas_id: str | None = None,
    ) -> str:
        """Give the person an LMS mark at the link, if they have none, and return our id of them.

        A detail that is left out keeps its last value, since not every launch gives them all.
        """
        key = digest_of(repr([*link.course, sub]))
        readable = "-".join(re.findall(r"[^\W_]+", (name or "").lower()))[:30] or "student"
        details = {"name": name, "email": email, "sis_id": sis_id, "canvas_id": canvas_id}
        given = {column: value for column, value in details.items() if value}
        is_this = STUDENTS.c.key == key
        with self._database.transaction() as connection:
            id = connection.scalar(select(STUDENTS.c.id).where(is_this))
            if id is None:
                id = f"{readable}-{key[:10]}"
                connection.execute(insert(STUDENTS).values(id=id, key=key, sub=sub, name=""))
            if given:
                connection.execute(update(STUDENTS).where(is_this).values(given))
            add_mark = insert(LMS_MARKS).values(link=link.id, student=id)
            connection.execute(add_mark.on_conflict_do_nothing(index_elements=["link", "student"]))
        return id

    def enrol_whole_course(self, link: Link) -> list[str]:
        """Give the course's other students an LMS mark at the link too, and return their ids."""
        here = {student.id for student in self.at_link(link.id)}
        others = [student.id for student in self.in_course(link.course) if student.id not in here]
        if others:
            add = insert(LMS_MARKS).on_conflict_do_nothing(index_elements=["link", "student"])
            with self._database.transaction() as connection:
                connection.execute(add, [{"link": link.id, "student": id} for id in others])
        return others

    def _found_by(self, query: Select) -> list[Student]:
        return [Student(*row) for row in self._database.rows(query)]
