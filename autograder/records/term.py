"""Gathers what the term's totals need to know of each assignment."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, datetime

from autograder.course.files import names_in
from autograder.course.settings import Course
from autograder.lms_state.state import LmsState
from autograder.rules.policy import Policy
from autograder.rules.slip_days import NEVER
from autograder.rules.standing import Standing
from autograder.rules.student_ids import group_in, plain_id
from autograder.rules.totals import TermAssignment, Total, total_of

from .facts import Records
from .unowned import unowned_files


def maximum_of(records: Records) -> float | None:
    """Return the published points, with the written answers' if those count."""
    if records.publication is None:
        return None
    outline, counts_written = records.publication.outline, records.policy.written_answers
    if counts_written and outline.cells is None:  # an upgrade published it, so only results tell
        standings = filter(None, map(records.standing, records.students()))
        graded = (each for each in standings if each.is_graded and not each.result.held)
        return next((each.maximum for each in graded), None)
    return outline.maximum(counts_written)


def given_assignments(
    course: Course,
    records: Iterable[Records],
    standings: Mapping[str, list[Standing]],
    students: Collection[str],
    is_in_class: Callable[[str], bool],
    group: str,
) -> list[TermAssignment]:
    """Return the assignments that the class has been given, in the order of their deadlines.

    `standings`, by assignment, need hold only those of `students`, whose totals are wanted.
    `group` is the tag of the class's LMS course, if it is one.
    """
    state = LmsState.if_exists(course.folder("service"))
    uploads = state.uploads.waiting() if state else []
    linked = _linked_assignments(state, students) if state else {}
    folders = {plain_id(name): name for name in names_in(course.folder("submitted"))}
    submitted = {
        id: names_in(f"{course.folder('submitted')}/{folders[plain]}")
        for id in students
        if folders and (plain := plain_id(id)) in folders
    }
    term = []
    for each in records:
        name, found = each.assignment, standings[each.assignment]
        arriving = {id for id, names in submitted.items() if name in names}
        arriving |= {u.student for u in uploads if u.assignment == name and is_in_class(u.student)}
        assignment = TermAssignment(
            name,
            each.policy,
            maximum_of(each),
            has_work=bool(found) or any(map(is_in_class, names_in(each.attempts.folder))),
            standings={standing.student: standing for standing in found},
            arriving=arriving,
            not_given_to={id for id, names in linked.items() if name not in names},
            has_unowned_files=bool(unowned_files(course, name, group)),
        )
        if assignment.is_given:
            term.append(assignment)
    return sorted(term, key=lambda each: (each.policy.deadline or NEVER, each.name))


def totals_of(students: Iterable[str], given: list[TermAssignment], policy: Policy) -> list[Total]:
    now = datetime.now(UTC)
    return [total_of(student, given, policy, now) for student in students]


def _linked_assignments(state: LmsState, students: Collection[str]) -> dict[str, set[str | None]]:
    """Return the assignments of each student's LMS course, for those who came through one."""
    links = state.links.all()
    linked: dict[str, set[str | None]] = {}
    for lms_course in {link.course for link in links}:
        names = {link.assignment for link in links if link.course == lms_course}
        linked |= {student.id: names for student in state.students.in_course(lms_course)}
        tag = lms_course.tag
        linked |= {id: names for id in students if group_in(id) == tag}
    return linked
