"""The plain CSV export: a row for each student, with a column for each exercise."""

from collections.abc import Collection, Mapping
from typing import Any

from autograder.course.settings import Course
from autograder.lms_state.identities import LmsStudent
from autograder.reports.wording import in_words, why_it_waits
from autograder.rules.standing import Standing
from autograder.rules.student_ids import Student
from autograder.rules.totals import State

from .sheets import csv_text

COLUMNS = ["student", "last_name", "first_name", "email", "status", "score", "max_score"]
COLUMNS += ["written_unmarked", "days_late", "late_penalty", "total", "max_total"]
REMARKS = ["submitted_at", "reason", "last_good_score", "flags"]


def plain_csv(
    course: Course,
    assignment: str,
    several: bool,
    standings: list[Standing],
    students: dict[str, Student],
    from_lti: Mapping[str, LmsStudent],
    excused: Collection[str],
) -> str:
    """Make the table. With `several` notebooks, a question's column is named after its notebook."""
    listed = {student.lms_user_id: id for id, student in students.items() if student.lms_user_id}
    graded = {standing.student for standing in standings}
    for standing in (each for each in standings if each.identity.get("lms") != "moodle"):
        # A student who was graded before roster.csv existed has another id there. Merge the two, so
        # that they get one row.
        id = listed.pop(standing.identity.get("id", ""), None)
        if id and id not in graded:
            students[standing.student] = students.pop(id)
    rows: dict[str, dict[str, Any]] = {}
    marks: dict[str, None] = {}  # the exercises' columns, as an ordered set
    for standing in standings:
        row = rows[standing.student] = _summary(standing)
        if not standing.is_graded:
            continue
        for question in standing.questions:
            is_taken = several or question.id in COLUMNS + REMARKS
            column = f"{question.notebook}/{question.id}" if is_taken else question.id
            marks[column] = None
            row[column] = standing.score_of(question)
    rows |= {id: {"status": State.EXCUSED.value} for id in excused}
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


def _summary(standing: Standing) -> dict[str, Any]:
    result = standing.result
    if not standing.is_graded:
        reason = why_it_waits(standing)
        return {"status": "not graded", "max_score": result.max_score, "reason": reason}
    row = {
        "status": result.status,
        "max_score": result.max_score,
        "submitted_at": standing.submitted_at,
        "reason": result.reason or why_it_waits(standing),
        "last_good_score": standing.last_good.score if standing.last_good else None,
        "flags": " ".join(map(in_words, standing.flags)),
    }
    if result.held:
        return row
    row |= {"written_unmarked": standing.unmarked, "total": standing.total}
    row["max_total"] = standing.maximum
    if not standing.waiting_exercises:
        row["score"] = round(sum(standing.exercises), 4)
    if not standing.lateness_is_unknown:
        row |= {"days_late": standing.days_late, "late_penalty": standing.penalty}
    return row
