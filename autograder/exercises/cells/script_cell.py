"""In this kind of part, the answer is top-level code, judged by the variables that it leaves."""

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from autograder.exercises.behaviour import behaviour
from autograder.exercises.known import KnownAnswers
from autograder.exercises.leaks.experiment import ADVICE
from autograder.exercises.leaks.held_out import HeldOut
from autograder.exercises.method_rules import MethodRules
from autograder.exercises.parts import RIGHT, Part, Slips, Unexplained, Verdict
from autograder.exercises.workspace import Workspace, try_here
from autograder.result import Outcome
from autograder.sandbox.outcomes import Returned
from autograder.sandbox.session import Session
from autograder.student.cell_rules import expect_without
from autograder.student.probes import Probe
from autograder.student.values import Rules, Wrong
from autograder.student.values.table import require_dtypes
from autograder.student.variables import expect_form, expect_model, form_of_variable
from autograder.student.without import MISTAKES
from autograder.words import listed

from .blame import with_blame
from .explaining import (
    MUST_BE_COMPUTED,
    no_value,
    problems_with,
    with_leak,
)
from .folds import LEAK_BETWEEN_FOLDS, FoldLeaks
from .leaks import CellLeaks
from .likeness import are_wrong_alike, listed_mistake
from .omissions import Omissions
from .our_cells import OurCells
from .own_chain import left_by_own_chain
from .own_variables import on_own_variables, slips_above, wrong_among
from .results import Results, left_by, parameters_of, reading_for, require_equal
from .students_cell import Position, StudentsCell
from .typed_in import TypedIn
from .unprepared import left_unprepared
from .worlds import World

TYPED_IN = "typed-in"


class ScriptCell(Part):
    reference: Callable[..., Any]
    position: Position
    method: MethodRules
    title: str  # of its exercise

    def __init__(
        self,
        names: Sequence[str],
        reference: Callable[..., Any],
        known: KnownAnswers,
        rules: Rules,
        weight: float,
    ) -> None:
        super().__init__(names, known, weight)
        self.reference, self.rules = reference, rules
        self.start: Callable[..., Any] | None = None  # the code that students are handed
        self.held_out: HeldOut = ()
        self.leaks: CellLeaks | None = None
        self.ours = OurCells(self.names, reference, rules)
        self._fold_leaks = FoldLeaks(self.ours)
        self._typed_in = TypedIn(self.ours)
        self._omissions = Omissions(self.ours)
        self._marked: Verdict | None = None  # set in the version that only explains

    def settle(self, position: Position, worlds: Sequence[World]) -> list[dict[str, Any] | None]:
        """Take the cell's place and the worlds above it. Return what the reference leaves there."""
        self.position, ours = position, self.ours
        left = ours.settle(worlds)
        if without := self.method.without:
            run = partial(left_by, self.reference, self.names, ours.own)
            self.method.require_obeyed([], [try_here(run, [], Probe(without=without))])
        if self.held_out:
            self.leaks = CellLeaks(self.held_out, ours)
        return left

    def prepare(self) -> None:
        if self.leaks:
            self.leaks.experiment.prepare()

    def judge(self, workspace: Workspace) -> Verdict:
        if not isinstance(workspace, Session):
            return self._judge_in_a_kernel(workspace)
        cell = StudentsCell(workspace, list(self.ours.readings.values()), self.position)
        left = cell.as_left()
        if self._marked and self._marked.mistake in MISTAKES:
            broken = cell.broken_rule(self.method.without)
            return replace(self._marked, explanation=broken.message) if broken else self._marked
        if self._marked:
            return self._explain(left, self._marked)
        if not any(map(cell.makes, self.names)):
            return self.unanswered()
        if broken := cell.broken_rule(self.method.without):
            # This child has seen secrets, so only the one that explains is quoted.
            rules = " ".join(["Your code breaks a rule.", *self.method.in_words()])
            return Verdict(Outcome.WRONG, rules, broken.kind.removeprefix("Wrong:"))
        right, is_corrected = self._right_values(cell, left)
        typed = [name for name, value in right.items() if self._typed_in.shows(cell, name, value)]
        mistake, spoiled = listed_mistake(self.ours, self.known.mistakes, cell, right)
        leak = self._leak_in(cell)
        lost = [n for n in self.names if leak or n not in right or n in (*typed, *spoiled)]
        verdict = self._verdict(left, lost)
        if lost and not (mistake or typed or leak):
            mistake = self._omissions.made_by(cell, lost)
        if mistake:
            words = mistake.teaching
            if spoiled and (others := [n for n in self.names if n not in (*right, *spoiled)]):
                words += f"\nCheck {listed(others)} too."
            verdict = replace(verdict, mistake=mistake.id, explanation=words)
        elif typed:
            words = MUST_BE_COMPUTED.format(listed(typed))
            if others := [name for name in self.names if name not in right]:
                words += f"\nCheck {listed(others)} too."
            verdict = replace(verdict, mistake=TYPED_IN, explanation=words)
        if leak:
            verdict = with_leak(verdict, leak)
        is_unexplained = bool(lost) and not (mistake or typed or leak)
        if (is_corrected or is_unexplained) and (slips := slips_above(self.ours, cell)):
            return replace(verdict, slips=Slips(tuple(slips), not is_unexplained))
        if is_unexplained and not verdict.share and all(v is ... for v in left.values()):
            return self.unanswered()  # which the error of its cell then replaces
        return verdict

    def _right_values(self, cell: StudentsCell, left: Results) -> tuple[Results, bool]:
        """Return the variables that are right, and whether any is so only past an earlier slip."""
        ours, own = self.ours, self.ours.own
        expected = ours.expected(own)
        right = {n: left[n] for n in self.names if ours.is_equal(n, left[n], expected[n])}
        as_left = len(right)
        for name in self.names:
            for afresh in (False, True):
                if name not in right and cell.makes(name):
                    value = cell.run_in(own, name, afresh).results[name]
                    if ours.is_equal(name, value, expected[name]):
                        right[name] = value
        if len(right) < len(self.names) and (slips := slips_above(ours, cell)):
            theirs = on_own_variables(ours, cell)
            right = {n: left[n] for n in theirs if ours.is_equal(n, left[n], theirs[n])} | right
            reruns = self._reruns_past(slips, cell)
            while len(right) < len(self.names) and (rerun := next(reruns, None)) is not None:
                right = {n: v for n, v in rerun.items() if ours.is_equal(n, v, expected[n])} | right
        return {name: right[name] for name in self.names if name in right}, len(right) > as_left

    def _reruns_past(self, slips: Sequence[str], cell: StudentsCell) -> Iterator[Results]:
        """Run the cell on our values again, in ways that suit code written for the student's."""
        yield left_unprepared(cell, slips, self.ours.own)
        wrong = wrong_among(self.position.makers, self.ours, cell)
        yield from left_by_own_chain(cell, wrong, self.ours.own)

    def with_blame(self, verdict: Verdict, lost: Collection[str]) -> Verdict:
        if verdict.correction:
            return replace(verdict, slips=None)  # a corrected function explains them
        return with_blame(verdict, self.position, lost)

    def _leak_in(self, cell: StudentsCell) -> str | None:
        if self.leaks and (leak := self.leaks.in_answer(cell)):
            return f"{leak} {ADVICE}"
        if self._fold_leaks.in_answer(cell):
            return LEAK_BETWEEN_FOLDS
        return None

    def may_be_typed_in(self) -> list[str]:
        """Name the variables that no other data moves, so that a typed value would pass."""
        return [n for n in self.names if not self._typed_in.can_show(n, self.position.data)]

    def _verdict(self, left: Results, lost: Sequence[str]) -> Verdict:
        if not lost:
            return RIGHT
        # What the starting code already gets right earns nothing by itself.
        to_do = (self.start and self.ours.spoiled_by(self.start, [self.ours.own])) or self.names
        share = max(1 - len(lost) / len(to_do), 0)
        return Verdict(
            Outcome.PARTIAL if share else Outcome.WRONG,
            f"Check {listed(lost)}.",
            share=share,
            behaviour=behaviour(Returned(left[name]) for name in lost),
            lost=tuple(lost),
        )

    @property
    def keeps_cases_back(self) -> bool:
        return True  # a world holds the right answers to the cells above

    def for_feedback(self, marked: Verdict) -> "ScriptCell":
        view = copy.copy(self)
        view._marked = marked
        return view

    def _explain(self, left: Results, marked: Verdict) -> Verdict:
        """Say what is wrong with the variables as they stand. This child is given no world."""
        if marked.is_right or marked.mistake:
            return marked  # whose words are all ours
        lost = marked.lost or self.names
        if all(left[name] is ... for name in lost):
            if marked.correction:
                return marked  # its error may be the earlier cell's doing
            return replace(self.unanswered(), explanation=no_value(lost))
        return replace(
            marked,
            explanation=problems_with(self.ours, left, lost),
            unexplained=Unexplained(self, {name: left[name] for name in lost}),
        )

    def _judge_in_a_kernel(self, workspace: Workspace) -> Verdict:
        """A kernel has no worlds, so the reference is run on the variables that it holds."""
        left = {name: workspace.get(name) for name in self.names}
        if any(value is ... for value in left.values()):
            return self.unanswered()
        parameters = parameters_of(self.reference)
        if set(parameters) & set(self.names):
            return RIGHT  # the cell has overwritten what the reference would need
        world = World.now({name: workspace.get(name) for name in parameters})
        for name, value in left_by(self.reference, self.names, world).items():
            reading = reading_for(name, value, parameters, world)
            got, expected = (reading.of(each, world.values) for each in (left[name], value))
            try:
                require_equal(reading, got, expected, self.rules)
            except Wrong as wrong:
                return Verdict(Outcome.WRONG, str(wrong))
        return RIGHT

    def accepts(self, answer: Any) -> bool:
        """Tell whether a cell of ours would earn the marks, as `judge` decides for a student's."""
        ours = self.ours
        if ours.results_of(answer, ours.own) is None or ours.spoiled_by(answer, [ours.own]):
            return False
        if any(are_wrong_alike(ours, answer, each.answer) for each in self.known.mistakes):
            return False
        if self._fold_leaks.in_ours(answer):
            return False
        return not (self.leaks and self.leaks.in_ours(answer))

    def differs_anywhere(self, answer: Callable[..., Any]) -> bool:
        """Tell whether some world tells a cell of ours from the reference."""
        return bool(self.ours.spoiled_by(answer, self.ours.worlds))

    def unanswered(self) -> Verdict:
        words = f"There is no answer for {listed(self.names)} yet."
        return Verdict(Outcome.UNANSWERED, words)

    def stand_in(self) -> None:
        return None

    def form_check(self, write: Callable[[Any], str]) -> str:
        lines = []
        for name, reading in self.ours.readings.items():
            if reading.method:
                lines.append(f"{write(expect_model)}({name}, {name!r}, {reading.method!r})")
            elif form := form_of_variable(self.ours.expected(self.ours.own)[name]):
                lines.append(f"{write(expect_form)}({name}, {name!r}, {form!r})")
                if self.rules.dtypes and isinstance(form, tuple):
                    empty = write(self.ours.expected(self.ours.own)[name][:0])
                    lines.append(f"{write(require_dtypes)}({name}, {empty}, {name!r})")
        if without := self.method.without:
            given = f"{write(without)}, {list(self.names)}, {sorted(self.position.given_at)}"
            lines.append(f"{write(expect_without)}({given})")
        return "\n".join(lines)
