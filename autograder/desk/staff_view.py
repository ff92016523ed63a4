"""The pages of one assignment start from this view of it, within a member of staff's term."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.gradebook.connection import format_of, outside_version, transaction
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.records.facts import Records
from autograder.rules.standing import Standing

from .memory import memory
from .term import Marker, Term


@dataclass
class StaffView:
    term: Term
    records: Records
    # The rest is for one link of an LMS.
    lms_marks: Mapping[str, LmsMark] = field(default_factory=dict)
    held_uploads: Callable[[], list[Upload]] = list
    about_the_lms: Callable[[], dict[str, Any]] = dict

    @property
    def course(self) -> Course:
        return self.records.course

    @property
    def assignment(self) -> str:
        return self.records.assignment

    @property
    def title(self) -> str:
        return self.term.titles[self.assignment]

    @property
    def background(self) -> Background:
        return self.term.background

    @property
    def marker(self) -> Marker:
        return self.term.marker

    @property
    def group(self) -> str:
        return self.term.group

    @property
    def names(self) -> dict[str, str]:
        return self.term.names

    @cached_property
    def handed_in(self) -> list[str]:
        return [student for student in self.records.students() if self.term.holds(student)]

    def student(self, id: str | None) -> str:
        if id is None or id not in self.names:
            raise Refused("There is no such student in this course.", 404)
        return id

    def standings(self) -> list[Standing]:
        version = outside_version(self.course)
        if memory().taken_in.get(self.assignment) != version:
            self.take_in_formgraders_marks(None)
            memory().taken_in[self.assignment] = version
        recent = self.background.standings.of(self.records)
        return [standing for standing in recent if self.term.holds(standing.student)]

    def take_in_formgraders_marks(self, students: Collection[str] | None) -> None:
        """Enter them in the journal now, since the background may not have noticed them yet."""
        if self.records.publication is None:
            return
        with transaction(self.course) as book:
            changed = self.records.in_formgrader(book, students) if format_of(book) else []
        if changed:
            self.refresh({entry.student for row in changed for entry in row.entries})

    def refresh(self, students: Iterable[str]) -> None:
        """Bring the students' copies up to date after this marker has changed a fact."""
        self.background.refresh(self.assignment, students, self.marker.name)
