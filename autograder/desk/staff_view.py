"""One assignment, as one member of staff may see it. Every page of the desk starts from this."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.records.attempts import Attempts
from autograder.records.facts import MarkStore
from autograder.records.roster import roster
from autograder.rules.standing import Standing

GROUP = re.compile(r"~([0-9a-f]{8})$")


class Marker(NamedTuple):
    id: str
    name: str


def group_in(student: str) -> str | None:
    """Work that staff drop in behind an LMS is kept under ids that end in their course's tag."""
    return match[1] if (match := GROUP.search(student)) else None


@dataclass
class StaffView:
    background: Background
    course: Course
    assignment: str
    marker: Marker
    address: dict[str, Any]  # what the URL of each page holds
    # The rest is for one LMS course. Without an LMS, the view holds everyone.
    group: str = ""
    enrolled: Mapping[str, str] = field(default_factory=dict)  # names, by id
    lms_marks: Mapping[str, LmsMark] = field(default_factory=dict)
    held_uploads: Callable[[], list[Upload]] = list
    about_the_lms: Callable[[], dict[str, Any]] = dict

    @cached_property
    def store(self) -> MarkStore:
        return MarkStore(self.course, self.assignment, remember=True)

    @cached_property
    def attempts(self) -> Attempts:
        return Attempts(self.course, self.assignment)

    @cached_property
    def graded(self) -> list[str]:
        return [student for student in self.store.students() if self.holds(student)]

    @cached_property
    def names(self) -> dict[str, str]:
        """Of everyone in the view, by id, whether they have handed in or not."""
        names = {id: id for id in (*self.attempts.folders(), *self.graded)}
        for student in roster(self.course).values():
            name = " ".join(filter(None, (student.first_name, student.last_name)))
            names[student.id] = name or student.id
        names |= {id: name or id for id, name in self.enrolled.items()}
        return {id: name for id, name in names.items() if self.holds(id)}

    def holds(self, student: str) -> bool:
        return not self.group or student in self.enrolled or group_in(student) == self.group

    def own_id(self, student: str) -> str:
        """The id under which to store work that staff drop in.

        An id from outside this LMS course gets the course's tag, so that a file's name cannot put
        work under a student of another course.
        """
        return student if self.holds(student) else f"{GROUP.sub('', student)[:110]}~{self.group}"

    def student(self, id: str | None) -> str:
        if id is None or id not in self.names:
            raise Refused("There is no such student in this course.", 404)
        return id

    def standings(self, with_ticks: bool = False) -> list[Standing]:
        return list(self.store.standings(self.graded, with_ticks))

    def tell(self, *notices: str) -> None:
        self.background.notices[self.marker.id] += notices

    def notices(self) -> list[str]:
        return self.background.notices.pop(self.marker.id, [])
