"""Marks a plain nbgrader test cell, which runs in the child because it needs the real objects."""

import re

from autograder.errors import Held
from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import RIGHT, Verdict, stopped_verdict
from autograder.intake.align import lines_of
from autograder.sandbox.outcomes import Stopped
from autograder.sandbox.session import Ran

LABEL = "the test"
WARNING = re.compile(r"\w*Warning: ")
WRITES_TO_STDERR = re.compile(r"\b(file *= *(sys\.)?stderr|stderr\.write|print_exc)\b")
QUOTED = re.compile(rf"In {LABEL}, line \d+: `(.*)`")


def plain_verdict(exercise: Exercise, ran: Ran) -> Verdict:
    if ran.errors:
        error = ran.errors[0]
        if isinstance(error, Stopped):
            return stopped_verdict(error)
        if error.kind == "NotImplementedError":
            return Verdict("unanswered", "There is no answer here yet.")
        visible = lines_of(exercise.check.text)
        tests = [match for line in error.lines if (match := QUOTED.fullmatch(line))]
        own = [line for line in error.lines if not QUOTED.fullmatch(line)]
        shown = bool(tests) and tests[-1][1] in visible
        headline = f"This test failed: `{tests[-1][1]}`" if shown else "A hidden test failed."
        problem = f"{error.kind}: {error.message}".removesuffix(": ")
        outcome = "wrong" if error.kind == "AssertionError" else "error"
        return Verdict(outcome, "\n".join([headline, problem, *own]))
    # Under nbgrader, a test may fail by writing to stderr. A warning or a progress bar must not.
    said = [line for kind, text in ran.outputs if kind == "stderr" for line in text.splitlines()]
    complaints = [line for line in said if line.strip() and not WARNING.match(line)]
    if complaints and WRITES_TO_STDERR.search(exercise.check.model):
        return Verdict("wrong", "A test reported a failure.")
    # nbgrader's rule for partial credit: the cell's last value, if it reads as a number.
    points = exercise.check.points
    try:
        mark = float(next(text for kind, text in ran.outputs if kind == "result"))
    except (StopIteration, ValueError):
        return RIGHT
    if mark > points:
        raise Held(f"The test `{exercise.id}` gave {mark:g} of {points:g}. Tell your instructor.")
    if not 0 <= mark < points:
        return RIGHT
    message = f"The test gave {mark:g} of {points:g} points."
    return Verdict("partial" if mark else "wrong", message, share=mark / points)
