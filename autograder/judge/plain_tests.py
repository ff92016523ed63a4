"""Marks a plain nbgrader test cell, which runs in the child because it needs the real objects."""

import re

from autograder.errors import Held
from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import RIGHT, Verdict, stopped_verdict
from autograder.intake.align import Step, lines_of
from autograder.notebook.statements import read_by
from autograder.result import Outcome
from autograder.sandbox.outcomes import Stopped
from autograder.sandbox.session import Code, Ran

from .dependencies import Dependencies
from .judging import Judging

LABEL = "the test"
WARNING = re.compile(r"\w*Warning: ")
WRITES_TO_STDERR = re.compile(r"\b(file *= *(sys\.)?stderr|stderr\.write|print_exc)\b")
QUOTED = re.compile(rf"In {LABEL}, line \d+: `(.*)`")


class PlainTest(Judging):
    def judge(self) -> None:
        check, judged = self.exercise.check, self.judged.get(self.exercise)
        if judged is None or (not judged.verdict.is_right and self._is_mended(judged.last_at)):
            ran = self.run.run(Step(check, "code", "", own=False), Code(check.model, LABEL))
            self.keep(self.exercise, plain_verdict(self.exercise, ran))

    def _is_mended(self, since: int) -> bool:
        """A test sees whatever later answers left behind, so only added cells earn another try."""
        added = Dependencies()
        for done in self.run.executed[since:]:
            if done.step.slot is None:
                added.add(done.code.source)
        return added.touched(self.run.dependencies.of(read_by(self.exercise.check.model)), since=0)


def plain_verdict(exercise: Exercise, ran: Ran) -> Verdict:
    if ran.errors:
        error = ran.errors[0]
        if isinstance(error, Stopped):
            return stopped_verdict(error)
        if error.kind == "NotImplementedError":
            return Verdict(Outcome.UNANSWERED, "There is no answer here yet.")
        visible = lines_of(exercise.check.text)
        tests = [match for line in error.lines if (match := QUOTED.fullmatch(line))]
        own = [line for line in error.lines if not QUOTED.fullmatch(line)]
        shown = bool(tests) and tests[-1][1] in visible
        headline = f"This test failed: `{tests[-1][1]}`" if shown else "A hidden test failed."
        problem = f"{error.kind}: {error.message}".removesuffix(": ")
        outcome = Outcome.WRONG if error.kind == "AssertionError" else Outcome.ERROR
        return Verdict(outcome, "\n".join([headline, problem, *own]))
    # Under nbgrader, a test may fail by writing to stderr. A warning or a progress bar must not.
    said = [line for kind, text in ran.outputs if kind == "stderr" for line in text.splitlines()]
    complaints = [line for line in said if line.strip() and not WARNING.match(line)]
    if complaints and WRITES_TO_STDERR.search(exercise.check.model):
        return Verdict(Outcome.WRONG, "A test reported a failure.")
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
    return Verdict(Outcome.PARTIAL if mark else Outcome.WRONG, message, share=mark / points)
