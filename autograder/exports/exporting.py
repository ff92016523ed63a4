"""`autograder export`: the grade file, and the feedback in the form that the LMS takes back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.copies.update import update_copies
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.titles import title_of
from autograder.errors import CourseError
from autograder.gradebook.backups import back_up
from autograder.lms_state.identities import LmsStudent, lms_students
from autograder.records.facts import Records
from autograder.records.roster import roster
from autograder.reports.feedback import feedback_page
from autograder.reports.wording import why_it_waits
from autograder.rules.notices import Wait
from autograder.rules.standing import Standing
from autograder.rules.totals import State, excused_in

from . import blackboard, brightspace, canvas, moodle
from .answers import (
    Answers,
    check_points,
    correct_points,
    keep_who_charges,
    need_who_charges,
    points_in_the_lms,
)
from .gradefile import Export, GradeFile
from .plain_csv import plain_csv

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
    waiting: list[Standing]  # those whose totals are still to come
    left_out: list[tuple[str, str]] = field(default_factory=list)  # who has no total, and why
    feedback: dict[str, bytes] = field(default_factory=dict)  # by path, beside the grade file
    notes: list[str] = field(default_factory=list)  # on how the marks were entered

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
    answers: Answers | None = None,
) -> Exported:
    """Make the file, for `only` some students if they are given, such as one LMS course's."""
    course.require_in_use(assignment)
    answers = answers or Answers()
    check_points(answers, to, template is not None)
    from_lti, listed = lms_students(course), roster(course)
    if lms_course is not None:
        only = _of_one_course(from_lti, lms_course)
    if only is not None:
        listed = {id: student for id, student in listed.items() if id in only}
    if Records(course, assignment).publication:
        keep_who_charges(course, answers)
    update_copies(course, assignment, only)
    back_up(course)
    records = Records(course, assignment)
    found = records.standings_for_a_grade_file(only)
    graded = [standing for standing in found if standing.is_graded]
    if not (found and records.publication):
        raise CourseError(f"There are no results yet. Run `autograder grade {assignment}` first.")
    excused = [id for id in excused_in(records.policy) if only is None or id in only]
    waiting = [
        standing
        for standing in found
        if standing.waits and not standing.waits_for(Wait.HELD) and standing.student not in excused
    ]
    exported = [*(standing.student for standing in found), *excused]
    from_lti = {id: from_lti[id] for id in exported if id in from_lti}
    if to == "csv":
        if template:
            raise CourseError("A template is an LMS's own export. Name that LMS with --to.")
        several = len(records.publication.notebooks) > 1
        text = plain_csv(course, assignment, several, found, listed, from_lti, excused)
        without_total = [(standing.student, why_it_waits(standing)) for standing in waiting]
        without_total += [(id, State.EXCUSED.value) for id in excused]
        return Exported(GradeFile(text.encode()), len(graded), waiting, without_total)
    export = Export(to, assignment, found, listed, template, column, course.assignments, from_lti)
    export.excused = excused
    export.policy, export.out_of = records.policy, points_in_the_lms(course, export, answers)
    file = WRITERS[to](export)
    need_who_charges(export)
    correct_points(course, export, answers)
    if not export.written:
        file.advice = "No student's mark is ready, so there is nothing to upload yet."
    title = title_of(course, assignment)
    pages = {standing.result.student: feedback_page(standing, title) for standing in graded}
    if to == "moodle":
        feedback = {f"{assignment}-moodle-feedback.zip": moodle.feedback_zip(export, pages)}
    else:
        feedback = {f"{assignment}-feedback/{id}.html": page.encode() for id, page in pages.items()}
    return Exported(file, len(export.written), waiting, export.left_out, feedback, export.notes)


def _of_one_course(students: Mapping[str, LmsStudent], title: str) -> list[str]:
    found = [id for id, s in students.items() if s.course.casefold() == title.strip().casefold()]
    if not found:
        known = "; ".join(sorted({student.course for student in students.values()})) or "none"
        raise CourseError(f"The LTI service knows no course {title!r}. Its courses are: {known}.")
    return found
