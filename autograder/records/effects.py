"""Works out what decisions would do to the marks, before they are made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autograder.course.settings import Course
from autograder.gradebook.decisions import EVERYONE, WHOLE_COURSE, Decision
from autograder.rules.changes import Change

from .facts import Records


@dataclass(frozen=True)
class Effect:
    moved: list[Change]

    @property
    def falls(self) -> list[Change]:
        return [moved for moved in self.moved if moved.rise < 0]

    @property
    def rises(self) -> list[Change]:
        return [moved for moved in self.moved if moved.rise > 0]

    @property
    def waits(self) -> list[Change]:
        """The marks that are known now, and would then wait for a time or for grading."""
        return [moved for moved in self.moved if moved.after is None]


def effect_of(
    course: Course, supposed: Sequence[Decision], holds: Callable[[str], bool] = bool
) -> Effect:
    """Compare the marks of the students whom `holds` admits, with and without these decisions."""
    moved = []
    for name in assignments_touched(course, supposed):
        now, then = Records(course, name), Records(course, name, supposed)
        students = list(filter(holds, students_touched(now, supposed)))
        facts = now.facts(students)
        before = {each.student: each for each in now.apply_rules(facts.values())}
        if then.timezone != now.timezone:  # an LMS's stamps are read in the course's zone
            facts = then.facts(students)
        for after in then.apply_rules(facts.values()):
            marks = before[after.student].announced, after.announced
            if marks[0] != marks[1]:
                moved.append(Change(name, after.student, *marks))
    return Effect(moved)


def assignments_touched(course: Course, decisions: Sequence[Decision]) -> list[str]:
    """List the assignments whose marks may move. Slip days spent on one are lost to the others."""
    named = {decision.assignment for decision in decisions}
    if WHOLE_COURSE in named or any(Records(course, name).policy.slip_days for name in named):
        return course.assignments_in_use
    return sorted(named)


def students_touched(records: Records, decisions: Sequence[Decision]) -> list[str]:
    if any(d.assignment == WHOLE_COURSE or d.student == EVERYONE for d in decisions):
        return records.students()
    return sorted({decision.student for decision in decisions})
