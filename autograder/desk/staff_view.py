"""The pages of one assignment start from this view of it, within a member of staff's term."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.lms_state.lms_marks import LmsMark
from autograder.lms_state.uploads import Upload
from autograder.records.facts import Records
from autograder.rules.standing import Standing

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
        return self.records.standings(self.handed_in)

    def refresh(self, students: Iterable[str]) -> None:
        """Bring the students' copies up to date after this marker has changed a fact."""
        self.background.refresh(self.assignment, students, self.marker.name)
