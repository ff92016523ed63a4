"""`autograder export`: the grade file, and the feedback in the form that the LMS takes back."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.plan import stale_results
from autograder.lms_state.identities import LmsStudent, lms_students
from autograder.records.attempts import Attempts
from autograder.records.facts import MarkStore
from autograder.records.roster import roster
from autograder.reports.feedback import feedback_page
from autograder.result import Result, Status
from autograder.rules.standing import Standing

from . import blackboard, brightspace, canvas, moodle
from .gradefile import NOT_GRADED, Export, GradeFile
from .plain_csv import plain_csv

log = logging.getLogger("autograder")
WRITERS = {
    "canvas": canvas.grade_file,
    "moodle": moodle.grade_file,
    "blackboard": blackboard.grade_file,
    "brightspace": brightspace.grade_file,
}


@dataclass
class Exported:
    file: GradeFile
    students: int
    is_early: bool  # some work has been handed in, but not graded yet
    left_out: list[tuple[str, str]] = field(default_factory=list)
    feedback: dict[str, bytes] = field(default_factory=dict)  # by path, beside the grade file

    def write(self, path: Path) -> None:
        write_whole(path, self.file.content)
        for name, content in self.feedback.items():
            write_whole(path.parent / name, content)


def export_marks(
    course: Course,
    assignment: str,
    to: str,
    template: Path | None,
    column: str | None,
    only: Collection[str] | None = None,
    lms_course: str | None = None,
) -> Exported:
    """`only` limits it to these students, such as those of one LMS course."""
    course.notebooks(assignment)  # raises if there is no such assignment
    store, from_lti = MarkStore(course, assignment), lms_students(course)
    if lms_course is not None:
        only = _of_one_course(from_lti, lms_course)
    found = list(store.standings(only))
    store.back_up()
    if not found:
        raise CourseError(f"There are no results yet. Run `autograder grade {assignment}` first.")
    stale = stale_results(course, assignment, (s for s in found if not s.result.held))
    if count := len(stale.by_choice | stale.by_course):
        log.warning(
            "%d result(s) are from before the last change to the course or its policy. "
            "Run `autograder grade %s` to bring them up to date.",
            count,
            assignment,
        )
    if unseen := [standing.result.student for standing in found if standing.not_looked_at]:
        log.warning(
            "%d have 0 for a blank written answer, but added cells that no marker has seen: %s",
            len(unseen),
            ", ".join(unseen[:10]),
        )
    listed = {id: s for id, s in roster(course).items() if only is None or id in only}
    early = [
        s
        for s in _not_graded(course, assignment, found)
        if only is None or s.result.student in only
    ]
    graded, found = found, found + early
    if early:
        who = ", ".join(standing.result.student for standing in early[:10])
        if len(early) > 10:
            who += ", ..."
        log.warning(
            "%d not graded yet: %s. Run `autograder grade %s`.", len(early), who, assignment
        )
    from_lti = {id: from_lti[id] for s in found if (id := s.result.student) in from_lti}
    if to == "csv":
        if template:
            raise CourseError("A template is an LMS's own export. Name that LMS with --to.")
        file = GradeFile(plain_csv(course, assignment, found, listed, from_lti).encode())
        return Exported(file, len(graded), bool(early))
    export = Export(
        to,
        assignment,
        found,
        listed,
        template,
        column,
        course.assignments,
        stale.by_choice,
        from_lti,
    )
    file = WRITERS[to](export)
    if not export.written:
        file.advice = "No student's mark is ready, so there is nothing to upload yet."
    pages = {standing.result.student: feedback_page(standing) for standing in graded}
    if to == "moodle":
        feedback = {f"{assignment}-moodle-feedback.zip": moodle.feedback_zip(export, pages)}
    else:
        feedback = {f"{assignment}-feedback/{id}.html": page.encode() for id, page in pages.items()}
    return Exported(file, export.written, bool(early), export.left_out, feedback)


def _of_one_course(students: Mapping[str, LmsStudent], title: str) -> list[str]:
    found = [id for id, s in students.items() if s.course.casefold() == title.strip().casefold()]
    if not found:
        known = "; ".join(sorted({student.course for student in students.values()})) or "none"
        raise CourseError(f"The LTI service knows no course {title!r}. Its courses are: {known}.")
    return found


def _not_graded(course: Course, assignment: str, found: list[Standing]) -> list[Standing]:
    """Those with an attempt but no result, as after a run that was killed."""
    attempts, standings = Attempts(course, assignment), []
    for student in sorted(set(attempts.students()) - {each.result.student for each in found}):
        result = Result(
            student, assignment, Status.HELD, NOT_GRADED, None, found[0].result.max_score
        )
        result.identity = next((a.identity for a in attempts.of(student)[::-1] if a.identity), {})
        standings.append(Standing(result))
    return standings
