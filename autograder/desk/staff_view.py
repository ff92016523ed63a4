"""Every page of the desk starts from one assignment, as one member of staff may see it."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from flask import current_app

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.records.facts import Records
from autograder.records.roster import best_roster
from autograder.rules.standing import Standing

GROUP = re.compile(r"~([0-9a-f]{8})$")


class Marker(NamedTuple):
    id: str
    name: str


@dataclass
class Memory:
    """The desk remembers this between requests. A restart loses nothing that matters with it."""

    messages: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by marker
    claims: dict[Any, dict[str, tuple[str, float]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    comparisons: dict[Any, tuple[Any, Future[Any]]] = field(default_factory=dict)
    # No one else may save between a look at an answer's mark and the change of it.
    saving: threading.Lock = field(default_factory=threading.Lock)


def group_in(student: str) -> str | None:
    """Return the tag of an LMS course, which ends the ids of work that its staff dropped in."""
    return match[1] if (match := GROUP.search(student)) else None


@dataclass
class StaffView:
    background: Background
    records: Records
    marker: Marker
    address: dict[str, Any]  # what the URL of each page holds
    # The rest is for one LMS course. Without an LMS, the view holds everyone.
    group: str = ""
    enrolled: Mapping[str, str] = field(default_factory=dict)  # names, by id
    lms_marks: Mapping[str, LmsMark] = field(default_factory=dict)
    held_uploads: Callable[[], list[Upload]] = list
    about_the_lms: Callable[[], dict[str, Any]] = dict

    @property
    def course(self) -> Course:
        return self.records.course

    @property
    def assignment(self) -> str:
        return self.records.assignment

    @cached_property
    def handed_in(self) -> list[str]:
        return [student for student in self.records.students() if self.holds(student)]

    @cached_property
    def names(self) -> dict[str, str]:
        """Return the name of everyone in the view, by id, whether they have handed in or not."""
        names = {id: id for id in self.handed_in}
        for student in best_roster(self.course).students.values():
            name = " ".join(filter(None, (student.first_name, student.last_name)))
            names[student.id] = name or student.id
        names |= {id: name or id for id, name in self.enrolled.items()}
        return {id: name for id, name in names.items() if self.holds(id)}

    def holds(self, student: str) -> bool:
        return not self.group or student in self.enrolled or group_in(student) == self.group

    def own_id(self, student: str) -> str:
        """Return the id under which to store work that staff drop in.

        An id from outside this LMS course gets the course's tag, so that a file's name cannot put
        work under a student of another course.
        """
        return student if self.holds(student) else f"{GROUP.sub('', student)[:110]}~{self.group}"

    def student(self, id: str | None) -> str:
        if id is None or id not in self.names:
            raise Refused("There is no such student in this course.", 404)
        return id

    def standings(self) -> list[Standing]:
        return self.records.standings(self.handed_in)

    def refresh(self, students: Iterable[str]) -> None:
        """Bring the students' copies up to date after this marker has changed a fact."""
        self.background.refresh(self.assignment, students, self.marker.name)

    def tell(self, *messages: str) -> None:
        self.memory.messages[self.marker.id] += messages

    def messages(self) -> list[str]:
        return self.memory.messages.pop(self.marker.id, [])

    @property
    def memory(self) -> Memory:
        return current_app.extensions.setdefault("desk", Memory())
