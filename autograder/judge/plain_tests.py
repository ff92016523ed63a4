"""Mark a plain nbgrader test cell, which runs in the child because it needs the real objects."""

import re
from collections.abc import Mapping

from autograder.errors import Held
from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import RIGHT, Verdict, stopped_verdict
from autograder.intake.align import Step, lines_of
from autograder.notebook.statements import read_by
from autograder.result import Outcome
from autograder.sandbox.outcomes import Code, Raised, Stopped
from autograder.sandbox.session import Ran

from .dependencies import Dependencies
from .judging import Judging
from .notebook_run import NotebookRun

LABEL = "the test"
NUMPY_VALUE = re.compile(r"np\.(?:\w+\((.*)\)|(True|False)_)")
PLACEHOLDER = re.compile(
    r"#.*|pass|\.\.\.|return( None)?|raise NotImplementedError.*|\w+ = (None|\.\.\.)"
)
WAITS = "This test fails on the model answer too, so it has no mark yet. That is not a zero."


class ModelRuns:
    """This records what each plain test did with the instructor's own answers."""

    def __init__(self, ran: Mapping[Exercise, Ran]) -> None:
        self.values = {exercise: each.value for exercise, each in ran.items()}
        verdicts = {
            exercise: _verdict(exercise, each, each.value) for exercise, each in ran.items()
        }
        # A course may leave out its model answers. Then a failed assertion says nothing.
        has_answers = any(verdict.share for verdict in verdicts.values())
        self.stale = {
            exercise: verdict.message
            for exercise, verdict in verdicts.items()
            if verdict.outcome in (Outcome.ERROR, Outcome.TIMEOUT)
            or (verdict.outcome == Outcome.WRONG and has_answers and _has_model(exercise))
        }


class PlainTest(Judging):
    def __init__(self, exercise: Exercise, run: NotebookRun, model: ModelRuns) -> None:
        super().__init__(exercise, run)
        self._model = model
        self.ran = Ran()

    def judge(self) -> None:
        exercise, best = self.exercise, self.best_verdicts.get(self.exercise)
        if best and (best.verdict.is_right or not self._is_mended(best.last_at)):
            return
        step = Step(exercise.check, "code", "", own=False)
        self.ran = self.run.run(step, Code(exercise.check.model, LABEL))
        verdict = _verdict(exercise, self.ran, self._model.values.get(exercise))
        is_in_doubt = not verdict.is_right and verdict.outcome != Outcome.UNANSWERED
        if exercise in self._model.stale and is_in_doubt:
            verdict = Verdict(Outcome.WAITING, WAITS)
        self.keep(exercise, verdict)

    def flags(self) -> list[str]:
        if self.best_verdicts[self.exercise].verdict.outcome == Outcome.WAITING:
            return [f"The total waits for the test `{self.exercise.id}`, which is broken."]
        return []

    def _is_mended(self, since: int) -> bool:
        """Tell whether an added cell after the first `since` changed what the test reads.

        A test sees whatever later answers left behind, so only added cells earn another try.
        """
        added = Dependencies()
        for done in self.run.executed[since:]:
            if done.step.slot is None:
                added.add(done.code.source)
        return added.touched(self.run.dependencies.of(read_by(self.exercise.check.model)), since=0)


def _has_model(exercise: Exercise) -> bool:
    if exercise.answer is None:
        return False
    hidden = set(lines_of(exercise.answer.model)) - set(lines_of(exercise.answer.text))
    return not all(map(PLACEHOLDER.fullmatch, hidden))


def _verdict(exercise: Exercise, ran: Ran, models_value: str | None) -> Verdict:
    if ran.errors:
        error = ran.errors[0]
        return stopped_verdict(error) if isinstance(error, Stopped) else _failure(exercise, error)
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
        raise Held(f"The test `{exercise.id}` gave {mark:g} of {points:g}. Tell your instructor.")
    if mark is None or not 0 <= mark < points:
        return RIGHT
    message = f"The test gave {mark:g} of {points:g} points."
    return Verdict(Outcome.PARTIAL if mark else Outcome.WRONG, message, share=mark / points)


def _failure(exercise: Exercise, error: Raised) -> Verdict:
    if error.kind == "NotImplementedError":
        return Verdict(Outcome.UNANSWERED, "There is no answer here yet.")
    of_the_test = [line.text for line in error.lines if line.cell == LABEL]
    own = [str(line) for line in error.lines if line.cell != LABEL]
    if of_the_test and of_the_test[-1] in lines_of(exercise.check.text):
        headline = f"This test failed: `{of_the_test[-1]}`"
    else:
        headline = "A hidden test failed."
    problem = f"{error.kind}: {error.message}".removesuffix(": ")
    outcome = Outcome.WRONG if error.kind == "AssertionError" else Outcome.ERROR
    return Verdict(outcome, "\n".join([headline, problem, *own]))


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
