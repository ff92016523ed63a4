"""The one step that brings every copy of a mark up to date.

It works out standings afresh, compares each copy with them by value, and writes what differs. It
need not know what has happened, so running it again mends whatever a kill or a restore has left.
"""

import time
from collections.abc import Collection

from autograder.course.settings import Course
from autograder.gradebook import formgrader
from autograder.gradebook.connection import writing
from autograder.gradebook.journal import GRADER
from autograder.lms_state.state import LmsState
from autograder.records.facts import Records
from autograder.records.roster import best_roster
from autograder.rules.standing import Standing

from . import lms
from .output_files import write_files
from .scores import write_cells, write_scores

AT_A_TIME = 50  # students, between which a marker's save or an upload gets its turn
TURN_SECONDS = 0.02


def update_copies(
    course: Course, assignment: str, students: Collection[str] | None = None, who: str = GRADER
) -> list[Standing]:
    """Update the copies of these students, or of everyone, and return their standings."""
    records = Records(course, assignment)
    students = records.students() if students is None else sorted(students)
    standings = []
    for start in range(0, len(students), AT_A_TIME):
        if start:
            time.sleep(TURN_SECONDS)
        some = students[start : start + AT_A_TIME]
        standings += _update(Records(course, assignment), some, who)
        if records.policy.slip_days:  # what is spent here is no longer left for the others
            for other in set(course.assignments_in_use) - {assignment}:
                _update(Records(course, other), some, GRADER)
    return standings


def _update(records: Records, students: Collection[str], who: str) -> list[Standing]:
    if records.publication is None:
        return records.standings(students)
    course, assignment = records.course, records.assignment
    state = LmsState.if_exists(course.folder("service"))
    # Under the lock, no standing that was read earlier can be written after this one.
    with records.locked():
        with writing(course) as book:
            formgrader.enter_in_journal(book, assignment, records.in_formgrader(book, students))
        if state:
            lms.enter_due_dates(state, course, assignment, students)
        records = Records(course, assignment)
        standings = records.standings(students)
        graded = [standing for standing in standings if standing.is_graded]
        roster = best_roster(course).students
        write_cells(records)
        with writing(course) as book:
            write_scores(book, records, graded, roster, who)
        for standing in graded:
            write_files(records, standing)
        if state:
            lms.write_marks(state, assignment, graded, records.policy)
    return standings
