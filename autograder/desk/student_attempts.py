"""Staff decide here which of a student's attempts counts, when it came, and when it was due."""

from typing import Any

from flask import Blueprint, g, request

from autograder.errors import Refused
from autograder.gradebook.decisions import Decision
from autograder.gradebook.journal import Kind
from autograder.web.forms import Invalid, shown_again_on

from .changes import change
from .deadlines import NO_DATE, ExtensionForm, grant_extension, withdraw_extension
from .student_forms import TimeForm
from .student_page import asked_attempt, asked_student, attempt_choices, page_of, student_page

pages = Blueprint("student_attempts", __name__, url_prefix="/student")


@pages.post("/attempt")
def decide_on_attempt() -> Any:
    student = asked_student()
    number = asked_attempt(student).number
    back = set(g.policy.given_back.get(student, ()))
    choices = {
        "count": (Kind.CHOSEN, number, f"Attempt {number} counts, whatever is handed in later."),
        "rule": (Kind.CHOSEN, None, "The course's rule picks the attempt again."),
        "give back": (Kind.GIVEN_BACK, sorted(back | {number}), f"Attempt {number} is given back."),
        "restore": (Kind.GIVEN_BACK, sorted(back - {number}), f"Attempt {number} is restored."),
    }
    if (what := request.form.get("do", "")) not in choices:
        raise Refused("Choose what to do with the attempt.", 400)
    if what == "count" and number in back:
        raise Refused(f"Attempt {number} was given back. Restore it first.", 409)
    kind, value, said = choices[what]
    made = Decision(g.view.assignment, kind, student, value or None)
    return change([made], said, "Change the attempt that counts", page_of(student))


@pages.post("/time")
@shown_again_on(student_page)
def set_time() -> Any:
    student = asked_student()
    times = dict(g.policy.times.get(student, {}))
    if "withdraw" in request.form:
        times.pop(str(number := asked_attempt(student).number), None)
        said, why = f"The time that was given for attempt {number} is withdrawn.", ""
    else:
        form = TimeForm.posted(attempt=attempt_choices(g.records.attempts.of(student)))
        if form.time.value is None:
            raise Invalid("time", NO_DATE)
        times[str(form.attempt.data)] = form.time.value.isoformat()
        said, why = f"The time of attempt {form.attempt.data} is set.", form.why.data
    made = Decision(g.view.assignment, Kind.TIME, student, times or None)
    return change([made], said, "Change the time", page_of(student), why)


@pages.post("/without-time")
def count_without_a_time() -> Any:
    student = asked_student()
    number = asked_attempt(student).number
    numbers = sorted({*g.policy.without_times.get(student, ()), number})
    made = Decision(g.view.assignment, Kind.WITHOUT_TIME, student, numbers)
    return change([made], f"Attempt {number} counts without a time.", "Count it", page_of(student))


@pages.post("/extension")
@shown_again_on(student_page)
def extension() -> Any:
    student = asked_student()
    if "withdraw" in request.form:
        return withdraw_extension(student, page_of(student))
    return grant_extension(student, ExtensionForm.posted(), page_of(student))
