"""Pick the one value that counts for a part that could be guessed, whether it is right or not.

It is the value at the end of the answer cell. If that cell gives none in a readable form, it comes
from the student's first cell below that does, or else from their last one above.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Part, Verdict
from autograder.intake.align import Step
from autograder.notebook.handout import Role
from autograder.notebook.statements import answered_by, statements
from autograder.result import Outcome
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.student.values import Wrong, show

from .judging import BestVerdict
from .notebook_run import Executed, NotebookRun

PLACES = ("the answer cell", "the first cell below it", "the last cell above it", "a given cell")
IN_ANSWER, BELOW, ABOVE, GIVEN = range(len(PLACES))


@dataclass(frozen=True)
class Reading:
    """This is what one cell made of the answer."""

    value: Any  # `...` if the cell gave none in a readable form
    verdict: Verdict
    at: int  # how many cells had run


class OneAnswer:
    def __init__(self, part: Part, exercise: Exercise, run: NotebookRun) -> None:
        self.part, self.run = part, run
        steps = run.notebook.steps
        self._position = {id(step): position for position, step in enumerate(steps)}
        check = next(at for at, step in enumerate(steps) if step.slot is exercise.check)
        asking = [s.slot for s in steps[:check] if s.slot and part.label in s.slot.names]
        self._slot = asking[-1] if asking else exercise.answer
        pieces = [at for at, step in enumerate(steps) if step.slot and step.slot is self._slot]
        self._answer_at = pieces[-1] if pieces else check
        self._readings: dict[tuple[int, int], Reading] = {}  # by their cells' precedence
        self._last_value: Any = ...

    def may_be_given_by(self, done: Executed) -> bool:
        """Tell whether the answer is worth reading after this cell, which has just run."""
        step, since = done.step, len(self.run.executed) - 1
        if id(step) not in self._position:
            return False
        is_touched = self.run.dependencies.touched(self.part.names, since)
        return is_touched or self._is_named_in(step) or (step.own and step.slot is self._slot)

    def read(self, done: Executed, verdict: Verdict) -> None:
        """Note what the cell left under the answer's name. `verdict` is the one on that."""
        before, value = self._last_value, self._readable_value()
        self._last_value, step = value, done.step
        if step.slot and step.slot is not self._slot and self._is_asked_again_in(step):
            return
        is_new = value is not ... and (
            before is ... or self.part.is_another_guess(value, [before]) or self._sets_it(done)
        )
        is_answer = step.own and step.slot is self._slot and step.slot is not None
        if not (is_new or (value is ... and (is_answer or self._is_named_in(step)))):
            return
        precedence = self._precedence(step)
        # A cell that is run again gets no second value.
        if precedence not in self._readings or self._readings[precedence].value is ...:
            self._readings[precedence] = Reading(value, verdict, len(self.run.executed))

    @property
    def is_settled(self) -> bool:
        """Tell whether the cell that comes first by the rule has given a value."""
        return bool(self._readings) and self._readings[min(self._readings)].value is not ...

    def counted(self) -> BestVerdict:
        readings = sorted(self._readings.items())
        given = [(order, each) for order, each in readings if each.value is not ...]
        # Without a value, a cell that tried to give one has the most useful message.
        tried = [pair for pair in readings if pair[1].verdict.outcome != Outcome.UNANSWERED]
        nothing = Reading(..., self.part.unanswered(), len(self.run.executed))
        (place, _), reading = next(iter(given or tried), ((GIVEN, 0), nothing))
        verdict = reading.verdict
        if any(
            where != GIVEN
            and (where == BELOW or other.at > reading.at)
            and self.part.is_another_guess(other.value, [reading.value])
            for (where, _), other in given[1:]
        ):
            note = (
                f"A later cell gives `{self.part.label}` another value. "
                f"One answer counts: {show(reading.value)}, from {PLACES[place]}."
            )
            verdict = replace(verdict, notes=(*verdict.notes, note))
        return BestVerdict(verdict, reading.at, reading.at, reading.at, reading.value)

    def _precedence(self, step: Step) -> tuple[int, int]:
        position = self._position[id(step)]
        if not step.own:
            return GIVEN, abs(position - self._answer_at)
        if step.slot and step.slot is self._slot:
            return IN_ANSWER, -position
        return (BELOW, position) if position > self._answer_at else (ABOVE, -position)

    def _is_named_in(self, step: Step) -> bool:
        return step.own and bool(answered_by(step.text) & set(self.part.names))

    def _is_asked_again_in(self, step: Step) -> bool:
        """Tell whether this is the answer cell of another exercise that uses the same name."""
        slot = step.slot
        return slot is not None and slot.role == Role.ANSWER and self.part.label in slot.names

    def _sets_it(self, done: Executed) -> bool:
        """Tell whether the cell set the name itself, and did not just leave an earlier value."""
        quoted = (line for e in done.ran.errors if isinstance(e, Raised) for line in e.lines)
        failed = {line.number - 1 for line in quoted if line.cell == done.code.label}
        return not done.ran.stopped and any(
            self.part.label in each.binds and failed.isdisjoint(each.lines)
            for each in statements(done.code.source) or ()
        )

    def _readable_value(self) -> Any:
        session = self.run.session
        with suppress(Wrong, Raised, Stopped):
            value = session.step(partial(session.get, self.part.label))
            if value is not ... and self.part.is_readable(value):
                return value
        return ...
