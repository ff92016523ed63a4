"""Try code on a function's cases, and compare each result with the reference's.

Marking, the diagnosis and the search for a mending edit all build on this.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from autograder.sandbox.handles import Handle
from autograder.sandbox.outcomes import Called, Raised, Returned, Stopped, name_of_error
from autograder.student.probes import CHANGED, Used, require_right, run_on_copies
from autograder.student.values import Rules, Wrong
from autograder.student.without import Without

from .data_files import DataFiles
from .known import Case
from .method_rules import MethodRules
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
    method: MethodRules | None
    data: DataFiles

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
        return [next(found) if c in direct else self._try_with_use(workspace, c) for c in cases]

    def try_ours(self, function: Callable[..., Any], case: Case) -> Called:
        use = case.use or self.use
        tried = Used(use, function) if use else function
        with self.data.at_hand(self.reference, case.arguments):
            return try_here(tried, case.arguments, case.probe, self.keeps_arguments)

    def fault(self, result: Called | Stopped, case: Case) -> Fault | None:
        if not isinstance(result, Returned):
            if isinstance(result, Raised) and result.kind.partition(":")[0] == "Wrong":
                return Wrong(result.message, result.kind.partition(":")[2] or None)
            return result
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

    def _try_with_use(self, workspace: Workspace, case: Case) -> Called:
        function = workspace.get(self.label)
        is_class = isinstance(self.reference, type) and isinstance(function, Handle)
        if is_class and "torch" in sys.modules:
            from autograder.sandbox.torch_bridge import lending_class

            function = lending_class(function)
        if self.method and self.method.changes:
            function = self.method.updating(workspace, self.label)
        if not case.probe.without:
            return self._use(function, case)
        workspace.forbid(case.probe.without)
        result = self._use(function, case)
        workspace.forbid(Without())  # after Stopped there is a new child, which has no rule
        return result

    def _use(self, function: Callable[..., Any], case: Case) -> Called:
        use: Any = case.use or self.use
        try:
            return Returned(run_on_copies(case.probe, Used(use, function), case.arguments)[0])
        except Raised as raised:
            return raised
        except Wrong as wrong:
            return Raised(name_of_error(wrong), str(wrong))
        except (AttributeError, TypeError, ValueError, LookupError) as error:
            # `use` works with the reference, so what came back is the wrong kind of thing.
            return Raised(type(error).__name__, str(error))
