"""`autograder totals`: the term's CSV, with a row for each student."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.decisions import WHOLE_COURSE
from autograder.lms_state.identities import lms_students
from autograder.records.facts import Records
from autograder.records.policy import policy_of
from autograder.records.roster import roster
from autograder.records.term import given_assignments, totals_of
from autograder.reports.wording import why_there_is_no_percent
from autograder.rules.totals import State, Total

from .sheets import csv_text

OWN_COLUMNS = ("student", "percent", "reason")
SETTLED = {State.EXCUSED: "Excused.", State.COUNTED_AS_ZERO: "Counted as zero by staff."}


def fresh_totals(
    course: Course,
    assignments: Collection[str],
    only: Collection[str] | None = None,
    group: str = "",
) -> list[Total]:
    """Return everyone's totals, or `only` an LMS course's. An undecided edit makes them wait."""
    records = {name: Records(course, name) for name in assignments}
    handed_in = {student for each in records.values() for student in each.students()}
    students = {*handed_in, *roster(course), *lms_students(course)} if only is None else set(only)
    standings = {
        name: each.standings_for_a_grade_file(students & set(each.students()))
        for name, each in records.items()
    }
    term = given_assignments(
        course, records.values(), standings, students, students.__contains__, group
    )
    if not (term and students):
        raise CourseError("There are no marks yet. Run `autograder grade` first.")
    term = [replace(each, is_edited=records[each.name].is_edited()) for each in term]
    return totals_of(sorted(students), term, policy_of(course, WHOLE_COURSE))


def totals_csv(totals: list[Total]) -> bytes:
    names = [f"{name} points" if name in OWN_COLUMNS else name for name in totals[0].entries]
    rows: list[list[Any]] = [["student", *names, "percent", "reason"]]
    for total in totals:
        points = [entry.points for entry in total.entries.values()]
        settled = [
            f"{n}: {SETTLED[e.state]}" for n, e in total.entries.items() if e.state in SETTLED
        ]
        reason = " ".join([why_there_is_no_percent(total), *settled]).strip()
        rows.append([total.student, *points, total.percent, reason])
    return csv_text(rows).encode()
