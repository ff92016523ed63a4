"""Removes all of one student's data. A removal that was cut short can be made again."""

from collections.abc import Collection
from dataclasses import dataclass

from autograder.course.database_files import rewrite_database
from autograder.course.files import names_in
from autograder.course.settings import Course
from autograder.gradebook import students as in_gradebook
from autograder.gradebook.connection import writing
from autograder.gradebook.decisions import KINDS
from autograder.gradebook.journal import BY_A_MARKER, Kind
from autograder.lms_state.state import FILE, LmsState

from .attempts import Attempts
from .roster import listed_students
from .roster_changes import write_roster
from .student_files import (
    all_locked,
    assignments_stored,
    class_files,
    delete,
    merge_note,
    stored_files,
    submitted_folders,
)
from .unowned import Unowned
from .upgrade import open_gradebook


@dataclass(frozen=True)
class Holdings:
    """How much is stored of one student."""

    attempts: int
    submitted: int  # folders of work in submitted/
    marks: int  # and comments, by markers
    decisions: int
    requests: int


def holdings_of(course: Course, student: str) -> Holdings:
    def count(kinds: Collection[Kind]) -> int:
        return in_gradebook.count_entries(course, student, kinds)

    attempts = [Attempts(course, name, None).of(student) for name in assignments_stored(course)]
    submitted = [names_in(folder) for folder in submitted_folders(course, [student])]
    return Holdings(
        sum(map(len, attempts)),
        sum(map(len, submitted)),
        count(BY_A_MARKER),
        count(KINDS),
        count([Kind.REQUEST]),
    )


def remove_student(course: Course, student: str, group: str = "") -> None:
    """Remove the student. `group` is the tag of the LMS course whose staff ask for that."""
    open_gradebook(course)
    with all_locked(course):
        listed = listed_students(course)
        former = {each.id for each in in_gradebook.former_ids(course) if each.student == student}
        ids = {student, *(former - listed.keys())}
        for path in [
            *class_files(course, group),
            *submitted_folders(course, ids),
            *stored_files(course, student),
            merge_note(course, student),
        ]:
            delete(path)
        for assignment in assignments_stored(course):
            Unowned(course, assignment).forget_times(group)  # they may name the student
        state = LmsState.if_exists(course.folder("service"))
        if state and state.students.erase(student):
            rewrite_database(course.folder("service") / FILE)
        with writing(course) as book:
            in_gradebook.erase(book, student)
        if course.db_file:
            rewrite_database(course.db_file)
        if listed.pop(student, None):
            write_roster(course, listed)
