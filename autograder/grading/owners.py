"""Decides whether a hand-in's name is enough to say whose it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Self

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.finding import COPY_MARKS, NAMES_NO_ONE, NUMBERED_COPY, HandIn
from autograder.records.facts import Records
from autograder.records.roster import ROSTER, current_ids, roster, usable_id
from autograder.rules.student_ids import Student, plain_id, searchable

NOT_LISTED = "No one on the roster has that name."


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
            ids = "; ".join(sorted(found)[:5])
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
            hand_in.doubt = NOT_LISTED

    def match_titled(self, hand_ins: Sequence[HandIn], titles: Sequence[str]) -> None:
        """Give `s04_wine.ipynb` to s04, unless other work here may be theirs too."""
        if not self.is_a_roster:
            return
        fitting = [
            (hand_in, self._named_beside(hand_in.student, titles))
            for hand_in in hand_ins
            if hand_in.doubt in (NOT_LISTED, NAMES_NO_ONE)
            and f"{hand_in.student}.ipynb" in hand_in.files
        ]
        claims = Counter(id for _, found in fitting for id in found)
        claims.update(id for each in hand_ins if not each.doubt for id in self.called(each.student))
        for hand_in, found in fitting:
            if len(found) > 1:
                hand_in.doubt = "Several students have that name."
            elif any(claims[id] > 1 for id in found):
                hand_in.doubt = "Another file names the same student."
            elif found:
                (hand_in.student,), hand_in.doubt = found, None

    def _named_beside(self, stem: str, titles: Sequence[str]) -> set[str]:
        """Return the students whom a file's name gives before or after one of these titles."""
        stem, found = NUMBERED_COPY.sub("", stem), set[str]()
        for title in map(re.escape, titles):
            for pattern in (rf"{title}[ _.-]+(.+)", rf"(.+?)[ _.-]+{title}"):
                match = re.fullmatch(pattern, stem, re.IGNORECASE)
                # `wine_2` and `wine_final` are versions, even if a student has that id.
                if match and not re.fullmatch(r"\d{0,2}", COPY_MARKS.sub("", match[1])):
                    found |= self.called(match[1]) | self.called(match[1].replace("-", " "))
        return found


def _words(name: str) -> tuple[str, ...]:
    """Spell a name so that `Lee, Ann` and `ann_lee` are the same."""
    return tuple(sorted(searchable(name).replace(",", " ").replace("_", " ").split()))
