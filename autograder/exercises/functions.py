"""A part whose answer is a function: compared with the reference, then with each known mistake."""

import copy
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from autograder.result import Outcome
from autograder.sandbox.outcomes import Called, Raised, Returned
from autograder.student.values import Wrong, expect
from autograder.student.words import kind_of, show, show_call, tip_for

from .behaviour import behaviour, same_result
from .known import Case, KnownAnswers, Mistake
from .parts import RIGHT, Part, Verdict
from .workspace import Workspace, try_here

CHANGED = "It changed the array that it was given. Build a new one, and leave the argument alone."


class Function(Part):
    reference: Callable[..., Any]

    def __init__(
        self,
        name: str,
        reference: Callable[..., Any],
        cases: Sequence[Case],
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
        tolerance: float | None = None,
        use: Callable[..., Any] | None = None,
        verify: Callable[..., None] | None = None,
        keeps_arguments: bool = False,
    ) -> None:
        if not cases:
            raise ValueError(f"{name} has no cases, so nothing could fail")
        super().__init__([name], known, weight)
        self.reference = reference
        # The first failure is then the smallest one that may be shown in full.
        self.cases = sorted(cases, key=lambda case: (case.private, case.size))
        self.tolerance, self.use, self.verify = tolerance, use, verify
        self.keeps_arguments = keeps_arguments
        self._calls = [case.arguments for case in self.cases]
        self._mistaken: dict[tuple[Mistake, Case], Called] = {}

    def prepare(self) -> None:
        """Compute the reference's results, once a run, and refuse a check that they fail."""
        for case, expected in self.expected.items():
            if fault := self._fault(self._reference_outcomes[case], expected, case):
                raise RuntimeError(f"the reference fails on {self._describe(case)}: {fault}")

    @cached_property
    def _reference_outcomes(self) -> dict[Case, Called]:
        return {case: self._try_ours(self.reference, case) for case in self.cases}

    @cached_property
    def expected(self) -> dict[Case, Any]:
        results = {}
        for case, outcome in self._reference_outcomes.items():
            if isinstance(outcome, Raised):
                raise RuntimeError(f"the reference fails on {self._describe(case)}: {outcome}")
            results[case] = outcome.value
        return results

    def judge(self, workspace: Workspace) -> Verdict:
        function = workspace.get(self.label)
        if function is ...:
            return self.unanswered()
        if not callable(function):
            problem = f"`{self.label}` should be a function, but it is {kind_of(function)}."
            return Verdict(Outcome.WRONG, problem)
        if self.use is None:
            results = workspace.call_each(self.label, self._calls)
        else:
            results = [self._use(self.use, function, case) for case in self.cases]
        outcomes = dict(zip(self.cases, results, strict=True))
        for case, expected in self.expected.items():
            if fault := self._fault(outcomes[case], expected, case):
                verdict = self._explain(case, fault, outcomes)
                return replace(verdict, behaviour=behaviour(outcomes.values()))
        return RIGHT

    def accepts(self, function: Callable[..., Any]) -> bool:
        """Quicker than `judge`, since it stops at the first fault and explains nothing."""
        return not any(
            self._fault(self._try_ours(function, case), expected, case)
            for case, expected in self.expected.items()
        )

    def _use(self, use: Callable[..., Any], function: Callable[..., Any], case: Case) -> Called:
        try:
            return Returned(use(function, *copy.deepcopy(case.arguments)))
        except Raised as raised:
            return raised
        except Wrong as wrong:
            return Raised("Wrong", str(wrong))
        except (AttributeError, TypeError, ValueError, LookupError) as error:
            # `use` works with the reference, so what came back is the wrong kind of thing.
            return Raised(type(error).__name__, str(error))

    def _try_ours(self, function: Callable[..., Any], case: Case) -> Called:
        if use := self.use:
            return try_here(lambda *arguments: use(function, *arguments), case.arguments)
        return try_here(function, case.arguments)

    def _fault(self, outcome: Called, expected: Any, case: Case) -> Raised | Wrong | None:
        if isinstance(outcome, Raised):
            return Wrong(outcome.message) if outcome.kind == "Wrong" else outcome
        try:
            if self.verify:
                self.verify(outcome.value, expected, *case.arguments)
            else:
                expect(outcome.value, expected, tolerance=self.tolerance)
        except Wrong as wrong:
            return wrong
        return Wrong(CHANGED) if self.keeps_arguments and outcome.changed_arguments else None

    def _explain(self, case: Case, fault: Raised | Wrong, outcomes: dict[Case, Called]) -> Verdict:
        tried = f"Tried {self._describe(case)}."
        if isinstance(fault, Raised):
            if fault.kind == "NotImplementedError":
                return self.unanswered()
            mistake = self._match(case, outcomes)
            return self.diagnosed(
                mistake, f"{tried}\nIt stopped with {fault}{tip_for(str(fault))}", Outcome.ERROR
            )
        mistake = self.named(fault) or self._match(case, outcomes)
        outcome = outcomes[case]
        problem = str(fault)
        if case.private and isinstance(outcome, Returned):
            problem = f"The result is {show(outcome.value)}, which is not right."
        if mistake is None and self._constant(outcomes):
            problem += "\nIt gives the same result for every input. Does it use its arguments?"
        return self.diagnosed(mistake, f"{tried}\n{problem}")

    def _match(self, failed: Case, outcomes: dict[Case, Called]) -> Mistake | None:
        """The known mistake that behaves as this answer does on every case."""
        # The failed case goes first: most mistakes part ways there, and need run no further.
        cases = [failed, *(case for case in self.cases if case is not failed)]
        for exactly in (True, False):
            for mistake in self.known.mistakes:
                if all(self._alike(outcomes[c], mistake, c, exactly, c is failed) for c in cases):
                    return mistake
        return None

    def _alike(
        self, outcome: Called, mistake: Mistake, case: Case, exactly: bool, failed: bool
    ) -> bool:
        if (mistake, case) not in self._mistaken:
            self._mistaken[mistake, case] = self._try_ours(mistake.answer, case)
        theirs = self._mistaken[mistake, case]
        if isinstance(theirs, Raised):
            if isinstance(outcome, Raised) and outcome.kind == theirs.kind:
                return True
            # Two spellings of one mistake seldom break alike on an input that neither foresaw.
            return not exactly and not failed
        if isinstance(outcome, Raised):
            return False
        if self.keeps_arguments and outcome.changed_arguments != theirs.changed_arguments:
            return False
        return same_result(outcome.value, theirs.value, None if exactly else self.tolerance)

    def _constant(self, outcomes: dict[Case, Called]) -> bool:
        values = [o.value for o in outcomes.values() if isinstance(o, Returned)]
        if len(values) < max(2, len(outcomes)) or values[0] is None:
            return False
        return all(same_result(value, values[0]) for value in values[1:])

    def _describe(self, case: Case) -> str:
        if case.label:
            return f"`{self.label}` on {case.label}"
        # With `use`, a case may hold more than the function's own arguments.
        count = len(inspect.signature(self.reference).parameters)
        return f"`{show_call(self.label, case.arguments[:count])}`"
