"""Try code on a function's cases, and compare each result with the reference's.

Marking, the diagnosis and the search for a mending edit all build on this.
"""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from autograder.sandbox.outcomes import Called, Raised, Returned, Stopped, name_of_error
from autograder.student.probes import CHANGED, require_right
from autograder.student.values import Rules, Wrong

from .known import Case
from .parts import Part
from .workspace import Workspace, try_here

Fault = Raised | Wrong | Stopped


class TriedOnCases(Part):
    """This is the side of a `Function` that runs code and finds faults, without explaining them."""

    reference: Callable[..., Any]
    cases: list[Case]
    rules: Rules
    use: Callable[..., Any] | None
    verify: Callable[..., None] | None
    keeps_arguments: bool

    @cached_property
    def _reference_results(self) -> dict[Case, Called]:
        return {case: self.right_result(case) for case in self.cases}

    @property
    def is_called_directly(self) -> bool:
        """Tell whether each result comes from the answer itself, and not from an author's `use`."""
        return not (self.use or any(case.use for case in self.cases))

    def right_result(self, case: Case) -> Called:
        return self.try_ours(self.reference, replace(case, probe=case.probe.for_reference()))

    @cached_property
    def expected(self) -> dict[Case, Any]:
        return {c: r.value for c, r in self._reference_results.items() if isinstance(r, Returned)}

    def try_answer(self, workspace: Workspace, cases: Sequence[Case]) -> list[Called]:
        direct = [case for case in cases if not (case.use or self.use)]
        calls = [(case.arguments, case.probe) for case in direct]
        found = iter(workspace.call_each(self.label, calls, self.keeps_arguments) if calls else [])
        return [
            next(found) if c in direct else self._try_with_use(workspace.get(self.label), c)
            for c in cases
        ]

    def try_ours(self, function: Callable[..., Any], case: Case) -> Called:
        use = case.use or self.use
        tried = partial(use, function) if use else function
        return try_here(tried, case.arguments, case.probe, self.keeps_arguments)

    def fault(self, result: Called | Stopped, case: Case, expected: Any = ...) -> Fault | None:
        if not isinstance(result, Returned):
            if isinstance(result, Raised) and result.kind.partition(":")[0] == "Wrong":
                return Wrong(result.message, result.kind.partition(":")[2] or None)
            return result
        if expected is ...:
            expected = self.expected[case]
        try:
            require_right(
                result.value, expected, case.arguments, case.probe, self.rules, self.verify
            )
        except Wrong as wrong:
            return wrong
        if self.keeps_arguments and result.changed_arguments:
            return Wrong(CHANGED, "changes-its-argument")
        return None

    def _try_with_use(self, function: Callable[..., Any], case: Case) -> Called:
        use: Any = case.use or self.use
        try:
            return Returned(case.probe.run(partial(use, function), *copy.deepcopy(case.arguments)))
        except Raised as raised:
            return raised
        except Wrong as wrong:
            return Raised(name_of_error(wrong), str(wrong))
        except (AttributeError, TypeError, ValueError, LookupError) as error:
            # `use` works with the reference, so what came back is the wrong kind of thing.
            return Raised(type(error).__name__, str(error))
