"""Read a plain test's mark from what its cell did, and put it into words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from autograder.errors import Held
from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import RIGHT, Verdict, stopped_verdict
from autograder.intake.align import lines_of
from autograder.result import Outcome
from autograder.sandbox.outcomes import QuotedLine, Raised, Stopped
from autograder.sandbox.session import Ran

from .authors_words import words_said
from .twins import TwinRun

LABEL = "the test"
NUMPY_VALUE = re.compile(r"np\.(?:\w+\((.*)\)|(True|False)_)")
UNANSWERED = Verdict(Outcome.UNANSWERED, "There is no answer here yet.")
LONGEST_PRINT = 1000


@dataclass(frozen=True)
class Tried:
    """This is what came of one try of a whole test. None of its text may reach a student."""

    ran: Ran = field(default_factory=Ran)
    errors_above: Sequence[Raised | Stopped] = ()  # of the cells that ran before it
    twin: TwinRun = field(default_factory=TwinRun)


def open_verdict(exercise: Exercise, ran: Ran, models_value: str | None) -> Verdict:
    """Judge a run, and tell all that it said. It must be from a child that saw nothing hidden."""
    verdict = _mark(exercise, ran, models_value)
    if verdict.is_right or verdict is UNANSWERED:
        return verdict
    if ran.errors and isinstance(error := ran.errors[0], Raised):
        return replace(verdict, explanation=_failure(error))
    return _with_words(verdict, [_printed(ran)[-LONGEST_PRINT:].strip()])


def guarded_verdict(exercise: Exercise, ran: Ran, shown: Ran, models_value: str | None) -> Verdict:
    """Judge a run that has seen a hidden test. `shown` is the visible part, in another child."""
    verdict = _mark(exercise, ran, models_value)
    if verdict.is_right or verdict is UNANSWERED:
        return verdict
    line, shown_line = _failed_line(ran), _failed_line(shown)
    fails_in_the_open = line and shown_line and line.text == shown_line.text
    ends_alike = (ran.value, ran.complained) == (shown.value, shown.complained)
    is_all_visible = lines_of(exercise.check.model) == lines_of(exercise.check.text)
    if fails_in_the_open or (is_all_visible and ends_alike and not (ran.errors or shown.errors)):
        return replace(verdict, explanation=open_verdict(exercise, shown, models_value).message)
    if is_all_visible and line:
        verdict = replace(verdict, explanation="This test failed.")
    words = words_said(exercise.check.model, line.number if line else None, _printed(ran))
    return _with_words(verdict, words)


def _mark(exercise: Exercise, ran: Ran, models_value: str | None) -> Verdict:
    """Give the verdict in our own words only."""
    if ran.errors:
        error = ran.errors[0]
        if isinstance(error, Stopped):
            return stopped_verdict(error)
        if error.kind == "NotImplementedError":
            return UNANSWERED
        outcome = Outcome.WRONG if error.kind == "AssertionError" else Outcome.ERROR
        return Verdict(outcome, "A hidden test failed.")
    if ran.complained:
        return Verdict(Outcome.WRONG, "A test reported a failure.")
    points, value = exercise.check.points, ran.value or ""
    # nbgrader gives full marks for `False` and `np.float64(0.0)`. We go by what they are meant as:
    # if the model answer gave `True` or full marks in that way, then the value is the verdict.
    meant = _unwrapped(models_value or "")
    if meant == "True" and _unwrapped(value) == "False":
        return Verdict(Outcome.WRONG, "The test came out as False.")
    mark = _number(_unwrapped(value) if _number(meant) == points else value)
    if mark is not None and mark > points:
        raise Held(
            f"The test `{exercise.id}` gave more than its {points:g} points. Tell your instructor."
        )
    if mark is None or not 0 <= mark < points:
        return RIGHT
    message = f"The test gave {mark:g} of {points:g} points."
    return Verdict(Outcome.PARTIAL if mark else Outcome.WRONG, message, share=mark / points)


def _failure(error: Raised) -> str:
    of_the_test = [line.text for line in error.lines if line.cell == LABEL]
    own = [str(line) for line in error.lines if line.cell != LABEL]
    headline = f"This test failed: `{of_the_test[-1]}`" if of_the_test else "This test failed."
    problem = f"{error.kind}: {error.message}".removesuffix(": ")
    cause = error.cause or error.values
    if own and error.kind != "AssertionError":
        return "\n".join(filter(None, [f"Your code stopped with {problem}", *own, cause, headline]))
    return "\n".join(filter(None, [headline, problem, *own, cause]))


def _failed_line(ran: Ran) -> QuotedLine | None:
    lines = ran.errors[0].lines if ran.errors and isinstance(ran.errors[0], Raised) else []
    return next((line for line in reversed(lines) if line.cell == LABEL), None)


def _printed(ran: Ran) -> str:
    return "".join(text for kind, text in ran.outputs if kind in ("stdout", "stderr"))


def _with_words(verdict: Verdict, words: list[str]) -> Verdict:
    return replace(verdict, explanation="\n".join(filter(None, [verdict.explanation, *words])))


def _unwrapped(value: str) -> str:
    """Turn `np.float64(2.0)` into `2.0`, and `np.True_` into `True`."""
    if match := NUMPY_VALUE.fullmatch(value):
        return match[1] or match[2] or ""
    return value


def _number(value: str) -> float | None:
    try:
        return float(value)
    except ValueError:
        return None
