"""The plain CSV export: a row for each student, with a column for each exercise."""

from collections.abc import Mapping
from typing import Any

from autograder.course.settings import Course
from autograder.lms_state.identities import LmsStudent
from autograder.records.roster import Student
from autograder.rules.standing import Standing

from .gradefile import NOT_GRADED
from .sheets import csv_text

COLUMNS = ["student", "last_name", "first_name", "email", "status", "score", "max_score"]
COLUMNS += ["written_unmarked", "days_late", "late_penalty", "total", "max_total"]
REMARKS = ["submitted_at", "reason", "last_good_score", "flags"]


def plain_csv(
    course: Course,
    assignment: str,
    standings: list[Standing],
    students: dict[str, Student],
    from_lti: Mapping[str, LmsStudent],
) -> str:
    several = len(course.notebooks(assignment)) > 1
    listed = {student.lms_user_id: id for id, student in students.items() if student.lms_user_id}
    graded = {standing.result.student for standing in standings}
    for result in (s.result for s in standings if s.result.identity.get("lms") != "moodle"):
        # A student who was graded before roster.csv existed has another id there. Merge the two, so
        # that they get one row.
        id = listed.pop(result.identity.get("id", ""), None)
        if id and id not in graded:
            students[result.student] = students.pop(id)
    rows: dict[str, dict[str, Any]] = {}
    marks: dict[str, None] = {}  # the exercises' columns, as an ordered set
    for standing in standings:
        result = standing.result
        row = rows[result.student] = {
            "status": "not graded" if result.reason == NOT_GRADED else result.status,
            "score": result.score,
            "max_score": result.max_score,
            "submitted_at": result.submitted_at,
            "reason": result.reason,
            "last_good_score": result.last_good and result.last_good.score,
            "flags": " ".join(standing.flags),
        }
        if not result.held:
            row |= {
                "score": round(sum(standing.exercises), 4),
                "written_unmarked": standing.unmarked,
            }
            if standing.waiting:
                row["score"] = None
            row |= {"days_late": standing.days_late, "late_penalty": standing.penalty}
            row |= {"total": standing.total, "max_total": standing.maximum}
        entries: list[Any] = [*result.exercises, *standing.written_answers]
        for entry, score in zip(entries, [*standing.exercises, *standing.written], strict=True):
            taken = several or entry.id in COLUMNS + REMARKS
            column = f"{entry.notebook}/{entry.id}" if taken else entry.id
            marks[column] = None
            row[column] = None if entry.id in standing.waiting else score
    columns = [*COLUMNS, *marks, *REMARKS]
    if len({student.course for student in from_lti.values()}) > 1:
        columns.append("lms_course")  # last, so that a script finds the others in their usual place
    table: list[list[Any]] = [columns]
    for id in sorted(students.keys() | rows.keys()):
        handed_in = (course.folder("submitted") / id / assignment).exists()
        row = rows.get(id, {"status": "not graded" if handed_in else "not submitted"})
        row |= vars(students.get(id, Student(id))) | {"student": id}
        if known := from_lti.get(id):
            row |= {"lms_course": known.course, "email": row["email"] or known.email}
        table.append([row.get(column) for column in columns])
    return csv_text(table)
