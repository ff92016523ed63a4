"""What only the instructor knows about an LMS. It is asked once, and kept in the journal."""

import math
from dataclasses import dataclass

from autograder.course.settings import Course
from autograder.gradebook.decisions import EVERYONE, decide, decisions
from autograder.gradebook.journal import By, Kind
from autograder.intake.tables import plain_heading
from autograder.records.term_rules import set_rules

from .gradefile import Export, Unanswered

CHARGE_AGAIN = ("canvas", "moodle")  # their late policies deduct from an imported mark
WITHOUT_A_TEMPLATE = ("canvas", "brightspace")


@dataclass(frozen=True)
class Answers:
    """The answers that come with one request for a grade file."""

    who: str = "the command line"
    out_of: float | None = None
    late_penalty_by: str | None = None


def check_points(answers: Answers, to: str, has_template: bool) -> None:
    if answers.out_of is None:
        return
    if has_template or to not in WITHOUT_A_TEMPLATE:
        problem = "--out-of takes the place of a template, for Canvas or Brightspace. Leave it out."
        raise Unanswered("out_of", problem)
    if not 0.01 <= answers.out_of < math.inf:
        raise Unanswered("out_of", "--out-of must be a number above zero.")


def points_in_the_lms(course: Course, export: Export, answers: Answers) -> float | None:
    """Return the points that were given for this column, and keep them if they are new."""
    if answers.out_of is not None:
        _keep_points(course, export, answers.out_of, By(answers.who, ""))
    return _points(course, export.assignment).get(_column(export))


def correct_points(course: Course, export: Export, answers: Answers) -> None:
    """Replace an earlier answer with what a template has since shown."""
    if export.template and _column(export) in _points(course, export.assignment):
        _keep_points(course, export, export.out_of, By(answers.who, "From a template."))


def keep_who_charges(course: Course, answers: Answers) -> None:
    if answers.late_penalty_by is not None:
        set_rules(course, {"late_penalty_by": answers.late_penalty_by}, By(answers.who, ""))


def need_who_charges(export: Export) -> None:
    """Stop a file in which late work could be charged for twice."""
    policy, late = export.policy, sum(bool(standing.days_late) for standing in export.written)
    if export.lms not in CHARGE_AGAIN or not (late and policy.late_penalty_per_day):
        return
    if policy.late_penalty_by is None:
        lms = export.lms.capitalize()
        raise Unanswered(
            "late_penalty_by",
            f"Who charges for lateness? {late} of these marks are for late work, and {lms} can "
            f"deduct from an imported mark too. If {lms}'s late penalty is on, answer "
            "`--late-penalty-by lms`, which turns ours off. If it is off, answer "
            "`--late-penalty-by autograder`. The answer is kept for the whole course, and "
            "`c.Policy.late_penalty_by` gives it too.",
        )


def _column(export: Export) -> str:
    """Name the column, since each LMS course that uses an assignment has points of its own."""
    return "/".join([export.lms, *export.courses, plain_heading(export.column or "")])


def _points(course: Course, assignment: str) -> dict[str, float]:
    entry = decisions(course, assignment)[Kind.OUT_OF].get(EVERYONE)
    return entry.after if entry else {}


def _keep_points(course: Course, export: Export, out_of: float | None, by: By) -> None:
    points = _points(course, export.assignment) | {_column(export): out_of}
    decide(course, export.assignment, Kind.OUT_OF, {EVERYONE: points}, by)
