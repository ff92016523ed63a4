"""Every page of the desk starts from the term, as one member of staff may see it."""

import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from flask import url_for

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.course.titles import titles_of
from autograder.grading.owners import Owners
from autograder.records.facts import Records
from autograder.records.roster import ROSTER, best_roster, current_ids
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing
from autograder.rules.student_ids import GROUP, Student, group_in, searchable


class Marker(NamedTuple):
    id: str
    name: str


@dataclass
class Term:
    background: Background
    course: Course
    marker: Marker
    title: str
    assignments: Mapping[str, dict[str, Any]]  # with what the URL of each one's pages holds
    # The rest is for one LMS course. Without an LMS, the term holds everyone.
    address: dict[str, Any] = field(default_factory=dict)  # what the URL of the term's pages holds
    group: str = ""
    enrolled: Mapping[str, str] = field(default_factory=dict)  # names, by id
    # Given an assignment, it says what waits there, each with the action that ends it.
    waiting_in_the_lms: Callable[[str], list[tuple[str, str]]] = lambda assignment: []

    @cached_property
    def titles(self) -> dict[str, str]:
        return titles_of(self.course, self.assignments)

    @cached_property
    def records(self) -> dict[str, Records]:
        return {name: Records(self.course, name) for name in self.assignments}

    @cached_property
    def students(self) -> dict[str, Student]:
        """Return everyone, by id, whether they have handed in or not."""
        students = dict(best_roster(self.course).students)
        students |= {id: Student(id, name or None) for id, name in self.enrolled.items()}
        for records in self.records.values():
            students |= {id: Student(id) for id in records.students(other_than=students)}
        return {id: students[id] for id in sorted(students) if self.holds(id)}

    @cached_property
    def names(self) -> dict[str, str]:
        """Return everyone's name, by id. A name that two share has the id after it."""
        uses = Counter(searchable(each.name) for each in self.students.values())
        return {
            id: f"{each.name} ({id})"
            if uses[searchable(each.name)] > 1 and each.name != id
            else each.name
            for id, each in self.students.items()
        }

    @cached_property
    def owners(self) -> Owners:
        """Return those whom a dropped file may name. An LMS's list of students is a roster too."""
        has_roster = bool(self.enrolled) if self.group else (self.course.root / ROSTER).exists()
        return Owners(self.students, has_roster, current_ids(self.course))

    def search(self, text: str) -> list[str]:
        """Return the ids of those whose name, id or email holds every word of the text."""
        words = searchable(text).replace(",", " ").split()
        return [
            id
            for id, each in self.students.items()
            if all(word in searchable(f"{each.name} ({id}) {each.email or ''}") for word in words)
        ]

    def sort_key(self, student: str) -> tuple[str, str]:
        return searchable(self.names.get(student, student)), student

    def neighbours(self, student: str) -> tuple[str | None, str | None]:
        """Return the students before and after this one, by name."""
        order = [None, *sorted(self.names, key=self.sort_key), None]
        place = order.index(student)
        return order[place - 1], order[place + 1]

    def holds(self, student: str) -> bool:
        return not self.group or student in self.enrolled or group_in(student) == self.group

    def own_id(self, student: str) -> str:
        """Return the id under which to store work that staff drop in.

        An id from outside this LMS course gets the course's tag, so that a file's name cannot put
        work under a student of another course.
        """
        return student if self.holds(student) else f"{GROUP.sub('', student)[:110]}~{self.group}"

    def standings(self) -> dict[str, list[Standing]]:
        """Return each assignment's recent standings, which are for showing and nothing else."""
        recent = {name: self.background.standings.of(each) for name, each in self.records.items()}
        if not self.group:
            return recent
        return {name: [s for s in found if self.holds(s.student)] for name, found in recent.items()}

    def usual_deadline(self, policy: Policy) -> datetime | None:
        """Return the due date that the LMS gave most of these students, or else the course's."""
        in_the_lms = [due.time for id, due in policy.in_the_lms.items() if id in self.students]
        return statistics.mode(in_the_lms) if in_the_lms else policy.deadline

    def url(self, endpoint: str, assignment: str, **query: Any) -> str:
        """Return the address of one of an assignment's pages."""
        return url_for(endpoint, **self.assignments[assignment], **query)
