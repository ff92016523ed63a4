"""Decides whether a hand-in's name is enough to say whose it is."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Self

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.finding import HandIn
from autograder.records.facts import Records
from autograder.records.roster import ROSTER, current_ids, roster, usable_id
from autograder.rules.student_ids import Student, plain_id, searchable


class Owners:
    """The students to whom work may belong. If they are a roster, a file's name adds no other."""

    def __init__(
        self, students: Mapping[str, Student], is_a_roster: bool, current: Mapping[str, str]
    ) -> None:
        """`current` says who has the work of each former id."""
        self.is_a_roster = is_a_roster
        self._by_id, self._by_earlier_id = defaultdict(set), defaultdict(set)
        self._by_name = defaultdict(set)
        for id, student in students.items():
            self._by_id[plain_id(id)].add(id)
            for name in filter(None, (student.name, student.email)):
                if name != id:  # the ids `li_wei` and `wei_li` are two students
                    self._by_name[_words(name)].add(id)
            if "~" in id:  # an LMS course's tag was added to the name of a dropped file
                self._by_earlier_id[plain_id(id.rpartition("~")[0])].add(id)
        for former, id in current.items():
            if id in students:
                self._by_earlier_id[former.rpartition("~")[0] or former].add(id)

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        students = {id: Student(id) for id in Records(course, assignment).students()}
        return cls(students | roster(course), (course.root / ROSTER).exists(), current_ids(course))

    def has_id(self, name: str) -> bool:
        return plain_id(usable_id(name)) in self._by_id

    def called(self, name: str) -> set[str]:
        """Return the students who have this id, or else this email or whole name."""
        with_the_id = self._by_id.get(plain_id(usable_id(name)), set())
        if name in with_the_id:
            return {name}
        by_name = self._by_earlier_id.get(plain_id(name)) or self._by_name.get(_words(name), set())
        return with_the_id or by_name

    def meant_by(self, name: str) -> str:
        """Return the id of the student whom a person has named, who may be a new one."""
        found = self.called(name)
        if len(found) > 1:
            ids = ", ".join(sorted(found)[:5])
            raise CourseError(f"Several students have that name. Give an id: {ids}.")
        return next(iter(found), usable_id(name))

    def judge(self, hand_in: HandIn) -> None:
        """Give the hand-in to the student whom it names, or say in `doubt` why it cannot be."""
        is_vouched_for = hand_in.identity or hand_in.origin == "submitted"
        if is_vouched_for or hand_in.doubt:
            return
        if not self.is_a_roster or self.has_id(hand_in.student):
            return
        found = self.called(hand_in.student)
        if len(found) == 1:
            (hand_in.student,) = found
        elif found:
            hand_in.doubt = "Several students have that name."
        else:
            hand_in.doubt = "No one on the roster has that name."


def _words(name: str) -> tuple[str, ...]:
    """Spell a name so that `Lee, Ann` and `ann_lee` are the same."""
    return tuple(sorted(searchable(name).replace(",", " ").replace("_", " ").split()))
