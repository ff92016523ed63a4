"""In this kind of part, the answer is top-level code, judged by the variables that it leaves."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from autograder.exercises.behaviour import behaviour
from autograder.exercises.known import KnownAnswers, Mistake
from autograder.exercises.leaks.experiment import ADVICE, LEAK
from autograder.exercises.leaks.held_out import HeldOut
from autograder.exercises.method_rules import MethodRules
from autograder.exercises.parts import RIGHT, Part, Verdict
from autograder.exercises.workspace import Workspace, try_here
from autograder.result import Outcome
from autograder.sandbox.outcomes import Returned
from autograder.sandbox.scripts import Reading, error_text
from autograder.sandbox.session import Session
from autograder.student.cell_rules import expect_without
from autograder.student.probes import Probe
from autograder.student.values import Rules, Wrong
from autograder.student.values.table import require_dtypes
from autograder.student.variables import expect_form, expect_model, form_of_variable
from autograder.student.without import MISTAKES
from autograder.words import listed

from .folds import LEAK_BETWEEN_FOLDS, prepared_before_the_folds
from .leaks import CellLeaks
from .own_variables import first_slips, on_own_variables, slips_above
from .results import (
    Results,
    are_equal,
    left_by,
    other_rows,
    parameters_of,
    reading_for,
    require_equal,
)
from .students_cell import Position, StudentsCell
from .typed_in import TypedIn
from .worlds import World

TYPED_IN = "typed-in"
MUST_BE_COMPUTED = (
    "{} must be computed from the data. Your code gives the same result when the data changes, "
    "as a value that was typed in does."
)
FORGIVEN = (
    "{}. This cell was judged apart from that, so that the earlier mistake costs you only once."
)
WRONG_BESIDES = (
    "{}, but that is not the only cause: this cell is not right with the right values either."
)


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
        self._fold_leak = prepared_before_the_folds(reference)
        self.worlds: list[World] = []  # the first is the notebook's own data
        self.readings: dict[str, Reading] = {}
        self._results: dict[tuple[Callable[..., Any], World], Results | None] = {}
        self._errors: dict[tuple[Callable[..., Any], World], str] = {}
        self._marked: Verdict | None = None  # set in the version that only explains

    def settle(self, position: Position, worlds: Sequence[World]) -> list[dict[str, Any] | None]:
        """Take the worlds above the cell, and return what the reference leaves in each.

        It must work in the first. Another in which it fails is dropped, and gets None.
        """
        own, parameters = worlds[0], parameters_of(self.reference)
        left: list[dict[str, Any] | None] = [first := left_by(self.reference, self.names, own)]
        self.readings = {n: reading_for(n, first[n], parameters, own) for n in self.names}
        if without := self.method.without:
            run = partial(left_by, self.reference, self.names, own)
            self.method.require_obeyed([], [try_here(run, [], Probe(without=without))])
        for world in worlds[1:]:
            try:
                left.append(left_by(self.reference, self.names, world))
            except Exception:
                left.append(None)
        self.position, self.worlds = position, []
        for world, values in zip(worlds, left, strict=True):
            if values is not None:
                self.worlds.append(world)
                self._results[self.reference, world] = self._read(values, world)
        if self.held_out:
            reference, readings = partial(self._try, self.reference), self.readings.values()
            right = self.expected(own)
            self.leaks = CellLeaks(
                self.held_out, own, readings, reference, right, parameters, self.rules.tolerance
            )
        return left

    def prepare(self) -> None:
        if self.leaks:
            self.leaks.experiment.prepare()

    def results_of(self, code: Callable[..., Any], world: World) -> Results | None:
        """Return what a cell of ours leaves in the world, or None if it fails there."""
        if (code, world) not in self._results:
            self._results[code, world] = self._try(code, world)
        return self._results[code, world]

    def expected(self, world: World) -> Results:
        return self.results_of(self.reference, world) or {}

    def is_equal(self, name: str, got: Any, expected: Any) -> bool:
        return got is not ... and are_equal(self.readings[name], got, expected, self.rules)

    def worlds_that_move(self, name: str) -> list[World]:
        own, *others = self.worlds
        usual = self.expected(own)[name]
        return [w for w in others if not self.is_equal(name, self.expected(w)[name], usual)]

    def judge(self, workspace: Workspace) -> Verdict:
        if not isinstance(workspace, Session):
            return self._judge_in_a_kernel(workspace)
        cell = StudentsCell(workspace, list(self.readings.values()), self.position)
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
        typed = [name for name, value in right.items() if self._is_typed_in(cell, name, value)]
        mistake, spoiled = self._listed_mistake(cell, right)
        leak = self._leak_in(cell)
        lost = [n for n in self.names if leak or n not in right or n in (*typed, *spoiled)]
        verdict = self._verdict(left, lost)
        if mistake:
            verdict = replace(verdict, mistake=mistake.id, explanation=mistake.teaching)
        elif typed:
            words = MUST_BE_COMPUTED.format(listed(typed))
            if others := [name for name in self.names if name not in right]:
                words += f"\nCheck {listed(others)} too."
            verdict = replace(verdict, mistake=TYPED_IN, explanation=words)
        if leak:
            verdict = _with_leak(verdict, leak)
        is_unexplained = bool(lost) and not (mistake or typed or leak)
        if is_corrected or is_unexplained:
            slips = slips_above(self.reference, cell, self.worlds[0], self.rules)
            if slips:
                note = FORGIVEN if is_corrected else WRONG_BESIDES
                return replace(verdict, correction=note.format(self._blame(cell, slips)))
        if is_unexplained and not verdict.share and all(v is ... for v in left.values()):
            return self.unanswered()  # which the error of its cell then replaces
        return verdict

    def _blame(self, cell: StudentsCell, slips: Sequence[str]) -> str:
        """Name the cell in which these variables first went wrong."""
        names = first_slips(slips, cell, self.worlds[0], self.rules)
        maker = self.position.makers.get(names[0])
        names = [name for name in names if self.position.makers.get(name) is maker]
        who = f'Your cell for "{maker.title}"' if maker else "An earlier cell"
        return f"{who} did not leave the right {listed(names)}"

    def _right_values(self, cell: StudentsCell, left: Results) -> tuple[Results, bool]:
        """Return the variables that are right, and whether any is so only past an earlier slip."""
        own = self.worlds[0]
        expected = self.expected(own)
        right = {n: left[n] for n in self.names if self.is_equal(n, left[n], expected[n])}
        as_left = len(right)
        for name in self.names:
            for afresh in (False, True):
                if name not in right and cell.makes(name):
                    value = cell.run_in(own, name, afresh).results[name]
                    if self.is_equal(name, value, expected[name]):
                        right[name] = value
        if len(right) < len(self.names) and slips_above(self.reference, cell, own, self.rules):
            theirs = on_own_variables(self.reference, cell, own)
            right = {n: left[n] for n in theirs if self.is_equal(n, left[n], theirs[n])} | right
        return {name: right[name] for name in self.names if name in right}, len(right) > as_left

    def _is_typed_in(self, cell: StudentsCell, name: str, value: Any) -> bool:
        expected = {
            w: self.expected(w)[name] for w in [self.worlds[0], *self.worlds_that_move(name)]
        }
        is_equal, reference = partial(self.is_equal, name), partial(self._try, self.reference)
        return TypedIn(name, expected, is_equal, reference).shows_in(cell, value)

    def _leak_in(self, cell: StudentsCell) -> str | None:
        if self.leaks and (leak := self.leaks.in_answer(cell)):
            return f"{leak} {ADVICE}"
        wrong = self._fold_leak
        if wrong is None or not (spoiled := self._spoiled_by(wrong, self.worlds)):
            return None
        is_alike = all(self._acts_like(cell, wrong, world, spoiled) for world in self.worlds)
        return LEAK_BETWEEN_FOLDS if is_alike else None

    def hides_a_fold_leak(self) -> bool:
        """Tell whether the cell could leak between its folds, and no variable would show it."""
        if not self._fold_leak or not self.results_of(self._fold_leak, self.worlds[0]):
            return False
        return not self.differs_anywhere(self._fold_leak)

    def _listed_mistake(
        self, cell: StudentsCell, right: Results
    ) -> tuple[Mistake | None, list[str]]:
        """Find the known mistake that the cell acts like, and the variables that it spoils.

        A mistake may give the right value on the notebook's own data, by luck. The cell must then
        act like it in every world.
        """
        for mistake in self.known.mistakes:
            if self._crashes_like(cell, mistake, [n for n in self.names if n not in right]):
                return mistake, []
            worlds = self.worlds[:1]
            spoiled = self._spoiled_by(mistake.answer, worlds)
            if right.keys() & spoiled:
                continue
            if not spoiled:
                worlds, spoiled = self.worlds, self._spoiled_by(mistake.answer, self.worlds)
            if spoiled and all(self._acts_like(cell, mistake.answer, w, spoiled) for w in worlds):
                return mistake, spoiled
        return None, []

    def _crashes_like(self, cell: StudentsCell, mistake: Mistake, names: Sequence[str]) -> bool:
        """Tell whether the code behind one of these variables stops with the mistake's error."""
        own = self.worlds[0]
        if self.results_of(mistake.answer, own) is not None:
            return False
        return any(cell.run_in(own, n).failed == self._errors[mistake.answer, own] for n in names)

    def _spoiled_by(self, code: Callable[..., Any], worlds: Sequence[World]) -> list[str]:
        found = [(self.results_of(code, world), self.expected(world)) for world in worlds]
        return [
            name
            for name in self.names
            if any(got and not self.is_equal(name, got[name], right[name]) for got, right in found)
        ]

    def _acts_like(
        self, cell: StudentsCell, code: Callable[..., Any], world: World, names: Sequence[str]
    ) -> bool:
        theirs = self.results_of(code, world)
        if theirs is None:
            return False
        for name in names:
            got = cell.run_in(world, name).results[name]
            is_same_fault = isinstance(got, str) and got == theirs[name]
            if not (is_same_fault or self.is_equal(name, got, theirs[name])):
                return False
        return True

    def _verdict(self, left: Results, lost: Sequence[str]) -> Verdict:
        if not lost:
            return RIGHT
        # What the starting code already gets right earns nothing by itself.
        to_do = (self.start and self._spoiled_by(self.start, self.worlds[:1])) or self.names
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
            return replace(self.unanswered(), explanation=_no_value(lost))
        expected = self.expected(self.worlds[0])
        rows = {n: words for n in lost if (words := other_rows(n, left[n], expected[n]))}
        if self.rules.ignore_index:
            rows = {n: words for n, words in rows.items() if len(left[n]) != len(expected[n])}
        problems = list(rows.values())[:1]
        if others := list(rows)[1:]:
            problems.append(f"Check the rows of {listed(others)} too.")
        problems += [self._problem(name, left[name], expected) for name in lost if name not in rows]
        return replace(marked, explanation="\n".join(problems))

    def _problem(self, name: str, value: Any, expected: Results) -> str:
        if value is ...:
            return _no_value([name])
        try:
            require_equal(self.readings[name], value, expected[name], self.rules)
        except Wrong as wrong:
            return str(wrong)
        return f"`{name}` was not right when it was marked. Does it depend on chance?"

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
        own = self.worlds[0]
        if self.results_of(answer, own) is None or self._spoiled_by(answer, [own]):
            return False
        for wrong in filter(None, [*(m.answer for m in self.known.mistakes), self._fold_leak]):
            spoiled = self._spoiled_by(wrong, self.worlds)
            pairs = ((self.results_of(answer, w), self.results_of(wrong, w)) for w in self.worlds)
            if spoiled and all(
                ours and theirs and all(self.is_equal(n, ours[n], theirs[n]) for n in spoiled)
                for ours, theirs in pairs
            ):
                return False
        leave = partial(self._try, answer)
        return not (self.leaks and self.leaks.in_ours(leave, parameters_of(answer)))

    def differs_anywhere(self, answer: Callable[..., Any]) -> bool:
        """Tell whether some world tells a cell of ours from the reference."""
        return bool(self._spoiled_by(answer, self.worlds))

    def unanswered(self) -> Verdict:
        words = f"There is no answer for {listed(self.names)} yet."
        return Verdict(Outcome.UNANSWERED, words)

    def stand_in(self) -> None:
        return None

    def form_check(self, write: Callable[[Any], str]) -> str:
        lines = []
        for name, reading in self.readings.items():
            if reading.method:
                lines.append(f"{write(expect_model)}({name}, {name!r}, {reading.method!r})")
            elif form := form_of_variable(self.expected(self.worlds[0])[name]):
                lines.append(f"{write(expect_form)}({name}, {name!r}, {form!r})")
                if self.rules.dtypes and isinstance(form, tuple):
                    empty = write(self.expected(self.worlds[0])[name][:0])
                    lines.append(f"{write(require_dtypes)}({name}, {empty}, {name!r})")
        if without := self.method.without:
            given = f"{write(without)}, {list(self.names)}, {sorted(self.position.given_at)}"
            lines.append(f"{write(expect_without)}({given})")
        return "\n".join(lines)

    def _try(self, code: Callable[..., Any], world: World) -> Results | None:
        try:
            return self._read(left_by(code, self.names, world), world)
        except Exception as error:
            self._errors[code, world] = error_text(error)
            return None

    def _read(self, left: dict[str, Any], world: World) -> Results:
        return {name: self.readings[name].of(left[name], world.values) for name in self.names}


def _with_leak(verdict: Verdict, leak: str) -> Verdict:
    """Put the leak first. Its words are all ours, so feedback may repeat them."""
    lines = [f"{leak} A leak costs the whole cell."]
    if verdict.mistake:
        lines.append(verdict.explanation)
    return replace(verdict, mistake=verdict.mistake or LEAK, explanation="\n".join(lines))


def _no_value(names: Sequence[str]) -> str:
    return f"Your code leaves no value in {listed(names)}."
