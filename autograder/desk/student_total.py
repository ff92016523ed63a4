"""Staff excuse a student from an assignment here, or count held or missing work as zero."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, g, request

from autograder.errors import Refused
from autograder.gradebook.decisions import WHOLE_COURSE, Decision
from autograder.gradebook.journal import Kind
from autograder.records.policy import policy_of
from autograder.records.term import totals_of
from autograder.rules.totals import EXCUSAL, Total, can_count_as_zero, excused_in, zero_for

from .changes import change
from .messages import ask_first
from .student_forms import digest_of_attempts
from .student_page import asked_student, page_of
from .term_totals import assignments_of

pages = Blueprint("student_total", __name__, url_prefix="/student")


@pages.post("/total")
def settle() -> Any:
    student = asked_student()
    name, title = g.view.names[student], g.view.title
    standing = next(iter(g.records.standings([student])), None)
    choices = {
        "excuse": (EXCUSAL, "Excuse", f"Excuse {name} from “{title}”?", f"{name} is excused."),
        "zero": (
            zero_for(standing),
            "Count as zero",
            f"Count “{title}” as zero for {name}, until new work comes in?",
            "It counts as zero in the term's total.",
        ),
        "withdraw": (
            None,
            "Take it back",
            f"Count “{title}” by the usual rules for {name}?",
            "It counts by the usual rules again.",
        ),
    }
    if (what := request.form.get("do", "")) not in choices:
        raise Refused("Choose how the assignment counts.", 400)
    if what == "zero":
        if request.form.get("attempts") != digest_of_attempts(standing):
            raise Refused("New work has just come in. Look at it first.", 409)
        if not (can_count_as_zero(standing) and g.records.publication):
            raise Refused(
                "Only held or missing work can count as zero, once grading has begun.", 409
            )
    value, button, question, said = choices[what]
    made = Decision(g.view.assignment, Kind.SETTLED, student, value)
    effects = f"{_what_the_total_would_do(made)} {_what_the_lms_would_get(made)}"
    ask_first(f"{question} {effects}", button, page_of(student))
    return change([made], said, button, page_of(student))


def _what_the_total_would_do(made: Decision) -> str:
    now = assignments_of(g.term, made.student)
    policy = policy_of(g.term.course, made.assignment, [made])
    then = [replace(each, policy=policy) if each.name == made.assignment else each for each in now]
    rules = policy_of(g.term.course, WHOLE_COURSE)
    before, after = (_said(*totals_of([made.student], term, rules)) for term in (now, then))
    if before == after:
        return f"Their total for the term would still be {before}."
    return f"Their total for the term is {before}, and would be {after}."


def _what_the_lms_would_get(made: Decision) -> str:
    if made.after == EXCUSAL:
        return (
            "Their mark would no longer go to an LMS, by a grade file or otherwise. "
            "The LMS keeps any mark that it has, so excuse them there too."
        )
    if made.student in excused_in(g.policy):
        return "Their mark would go to an LMS again, like anyone else's."
    return "Grade files and the LMS are unchanged."


def _said(total: Total) -> str:
    if total.percent is None:
        return "waiting" if total.waiting else "empty"
    return f"{total.percent:.2f}%"
