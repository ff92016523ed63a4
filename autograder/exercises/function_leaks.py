"""Run the leak experiment on a function's cases, for `held_out=`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from autograder.sandbox.outcomes import Called, Returned
from autograder.student.seeding import Seeded

from .known import Case
from .leaks.experiment import LeakExperiment, Results, results_in
from .leaks.held_out import FEWEST_ROWS, HeldOut, Inputs, find_rows
from .tried_on_cases import TriedOnCases
from .workspace import Workspace


class FunctionLeaks:
    """It uses only cases that feedback may show, so the child that explains can repeat it all."""

    def __init__(self, part: TriedOnCases, held_out: HeldOut, shown: Sequence[Case]) -> None:
        if isinstance(part.reference, type) or not part.cases[0].probe.gives_values:
            raise TypeError(f"`held_out` suits a function, a model or a cell, not `{part.label}`")
        self.part = part
        usable = [case for case in shown if not (case.use or part.use)]
        self._found = {
            c: find_rows(held_out, given := c.by_name(part.reference), list(given)) for c in usable
        }
        sizes = {c: min((rows.count for rows in self._found[c]), default=0) for c in usable}
        self.cases = [case for case in usable if sizes[case] >= FEWEST_ROWS]
        self.cases.sort(key=lambda case: (bool(case.edge_case), -sizes[case]))
        if not self.cases:
            raise ValueError(
                f"to look for leaks, `{part.label}` needs a case with at least {FEWEST_ROWS} "
                "held-out rows, which has no `use=` and is not kept back. Add an example or a case"
            )
        self._experiments: dict[Case, LeakExperiment] = {}
        self._known: dict[Callable[..., Any], str] = {}

    def in_answer(self, workspace: Workspace, failed: Collection[Case]) -> tuple[Case, str] | None:
        """Look for a leak in the largest case, and then in the largest that the answer failed."""

        def call(case: Case) -> Called:
            return workspace.rerun(partial(self.part.try_answer, workspace, [case]))[0]

        wrong = [case for case in self.cases if case in failed]
        for case in dict.fromkeys([self.cases[0], *wrong[:1]]):
            if leak := self._leak(case, call):
                return case, leak
        return None

    def in_ours(self, function: Callable[..., Any]) -> str:
        if function not in self._known:
            self._known[function] = self._leak(self.cases[0], partial(self.part.try_ours, function))
        return self._known[function]

    def _leak(self, case: Case, call: Callable[[Case], Called]) -> str:
        if case not in self._experiments:
            inputs = case.by_name(self.part.reference)
            right = partial(self._results, case, partial(self.part.try_ours, self.part.reference))
            self._experiments[case] = LeakExperiment(
                inputs, self._found[case], right, self.part.rules.tolerance, list(inputs)
            )
        leaks = self._experiments[case].leaks_in(partial(self._results, case, call))
        return next((leak for _, leak in leaks), "")

    def _results(self, case: Case, call: Callable[[Case], Called], inputs: Inputs) -> Results:
        probe, right = case.probe, self.part.expected[case]
        got = call(replace(case, arguments=tuple(inputs.values()), probe=Seeded(probe=probe)))
        if not isinstance(got, Returned):
            return {}
        name = "the result" if probe.values_in(right) is right else "what the model gives"
        return results_in(probe.values_in(got.value), probe.values_in(right), name)
