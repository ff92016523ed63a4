"""In this kind of part, a function or a class is compared with the reference on cases."""

import copy
import functools
import inspect
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from autograder.result import Outcome
from autograder.sandbox import to_child
from autograder.sandbox.outcomes import Called, Raised, Returned, Stopped
from autograder.student.inputs import tried_on
from autograder.student.probes import describe_use
from autograder.student.values import Rules, Wrong, kind_of, uncomparable
from autograder.student.values.frames import has_table, without_tables

from .behaviour import behaviour
from .data_files import BEING_LOADED
from .function_leaks import FunctionLeaks
from .kept_back import cases_to_keep_back
from .known import Case, KnownAnswers, Mistake
from .leaks.experiment import ADVICE, LEAK
from .leaks.held_out import HeldOut
from .listed_mistakes import ListedMistakes
from .method_rules import MethodRules
from .part_marks import group_weights, share_of_cases
from .parts import RIGHT, Part, Unexplained, Verdict, stopped_verdict
from .pictures import is_picture, pictures_html
from .tried_on_cases import Fault, TriedOnCases
from .workspace import Workspace

Results = dict[Case, Called | Stopped]
CANNOT_COMPARE = (
    "the result of `{}` holds {}, which cannot be compared. Declare a model with `.model` and a "
    "plot with `.plot`, or say what to compare with `use=` or `verify=`"
)


class Function(TriedOnCases):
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
        ordered: bool = False,
        ignore_index: bool = False,
        groups: Mapping[str, float] | None = None,
        held_out: HeldOut = (),
        method: MethodRules | None = None,
    ) -> None:
        if not cases:
            raise ValueError(f"{name} has no cases, so nothing could fail")
        super().__init__([name], known, weight)
        self.reference, self.data = reference, BEING_LOADED.get()
        # The first failure is then the smallest one that may be shown in full.
        self.cases = sorted(cases, key=lambda case: (case.private, case.size))
        self.rules = Rules(tolerance, ordered, ignore_index, dtypes=bool(method and method.dtypes))
        self.use, self.verify, self.method = use, verify, method
        self.keeps_arguments = keeps_arguments
        self.groups = group_weights(name, cases, groups or {})
        self.held_out = held_out
        self.listed = ListedMistakes(self)
        self._views: dict[tuple[Mistake | None, bool], Function] = {}
        if method and (method.without or method.changes):
            method.require_obeyed(self.cases, self._reference_results.values())

    def prepare(self) -> None:
        """Compute the reference's results, once a run, and refuse a check that they fail."""
        for case, result in self._reference_results.items():
            if isinstance(result, Raised):
                raise RuntimeError(f"the reference fails on {self.describe(case)}: {result}")
            self.require_comparable(result.value)
            if fault := self.fault(result, case):
                raise RuntimeError(f"the reference fails on {self.describe(case)}: {fault}")
            if not (case.use or self.use):
                to_child.pack([case.arguments, case.probe], lambda _: None)
        if self.leaks:
            self.leaks.in_ours(self.reference)

    def require_comparable(self, result: Any) -> None:
        if self.verify:
            return
        if thing := uncomparable(result):
            raise TypeError(CANNOT_COMPARE.format(self.label, thing))

    @cached_property
    def kept_back(self) -> frozenset[Case]:
        return cases_to_keep_back(self._reference_results)

    @cached_property
    def leaks(self) -> FunctionLeaks | None:
        if not self.held_out:
            return None
        return FunctionLeaks(
            self, self.held_out, [c for c in self.cases if c not in self.kept_back]
        )

    @property
    def keeps_cases_back(self) -> bool:
        return bool(self.kept_back)

    @property
    def shows_a_case(self) -> bool:
        return len(self.kept_back) < len(self.cases)

    def for_feedback(self, marked: Verdict) -> "Function":
        """Leave out the kept-back cases, and each known mistake but the one that `marked` names."""
        key = self.known_mistake_in(marked), marked.is_right
        if key not in self._views:
            self._views[key] = self._view(*key)
        return self._views[key]

    def _view(self, mistake: Mistake | None, is_right: bool) -> "Function":
        view = copy.copy(self)
        view.cases = [case for case in self.cases if case not in self.kept_back]
        if is_right:  # there is nothing to explain, so what takes long is not repeated
            view.cases = [case for case in view.cases if not case.probe.is_slow]
            view.leaks = None
        view.kept_back, view._views = frozenset(), {}
        view._reference_results = {case: self._reference_results[case] for case in view.cases}
        view.expected = {case: self.expected[case] for case in view.cases}
        view.groups = {case.group: self.groups[case.group] for case in view.cases}
        view.known = KnownAnswers()
        view.known.mistakes = [mistake] if mistake else []
        vars(view).pop("_helped", None)  # which has every case
        return view

    def judge(self, workspace: Workspace) -> Verdict:
        """Judge the answer on every case. `told` later picks what the student may read."""
        answer = workspace.get(self.label)
        if answer is ...:
            return self.unanswered()
        if not callable(answer):
            wanted = "a class" if isinstance(self.reference, type) else "a function"
            problem = f"`{self.label}` should be {wanted}, but it is {kind_of(answer)}."
            return Verdict(Outcome.WRONG, problem)
        results = self._results(workspace)
        faults = {c: fault for c in self.cases if (fault := self.fault(results[c], c))}
        shown = next(iter(faults), None)
        verdict = self._explain(faults, results) if shown else RIGHT
        if verdict.outcome == Outcome.UNANSWERED:
            return verdict
        if self.leaks and not any(isinstance(fault, Stopped) for fault in faults.values()):
            verdict = self._with_leak(self.leaks, workspace, verdict, faults, results)
        ours = (getattr(result, "form", "") for result in self._reference_results.values())
        pairs = zip((getattr(results[case], "form", "") for case in self.cases), ours, strict=True)
        other_form = any(form not in ("", usual) for form, usual in pairs)
        picture = self._picture(workspace, shown) if self.cases else ""
        return replace(verdict, figure=picture, other_form=other_form)

    def accepts(self, function: Callable[..., Any]) -> bool:
        """Tell whether the function passes. Unlike `judge`, this stops at the first fault."""
        if any(self.fault(self.try_ours(function, case), case) for case in self.cases):
            return False
        return not (self.leaks and self.leaks.in_ours(function))

    def stand_in(self) -> Callable[..., Any]:
        if isinstance(self.reference, type):
            return self.reference
        corrected = self.reference
        if self.method and self.method.changes:
            corrected = self.method.reporting_updates()
        if has_table([case.arguments for case in self.cases]):
            return corrected
        parameters, arrays = inspect.signature(self.reference).parameters, self._array_parameters

        def as_tried(name: str | None, value: Any) -> Any:
            """It was only ever tried on arrays, so a Series or a list counts by its values."""
            value = without_tables(value)
            if name in arrays and type(value) in (list, tuple):
                return np.asarray(value, arrays[name])
            return value

        @functools.wraps(self.reference)
        def on_arrays(*arguments: Any, **keywords: Any) -> Any:
            names = chain(parameters, repeat(None))
            given = [as_tried(name, value) for name, value in zip(names, arguments, strict=False)]
            named = {name: as_tried(name, value) for name, value in keywords.items()}
            with self.data.at_hand(self.reference, [arguments, keywords]):
                return corrected(*given, **named)

        return on_arrays

    @cached_property
    def _array_parameters(self) -> dict[str | None, type | None]:
        """Map each parameter that the cases give only arrays to `float`, if those all hold that."""
        given = defaultdict(list)
        for case in self.cases:
            if not (case.use or self.use):
                for name, value in case.by_name(self.reference).items():
                    given[name].append(value)
        return {
            name: float if all(value.dtype == float for value in values) else None
            for name, values in given.items()
            if all(isinstance(value, np.ndarray) for value in values)
        }

    def after_corrected_fit(self) -> Part | None:
        return self._helped

    @cached_property
    def _helped(self) -> Part | None:
        probes = [
            case.probe.after_corrected_fit(self.reference, case.arguments) for case in self.cases
        ]
        if not any(probes):
            return None
        helped = copy.copy(self)
        pairs = zip(self.cases, probes, strict=True)
        helped.cases = [replace(case, probe=probe) if probe else case for case, probe in pairs]
        helped.expected = dict(zip(helped.cases, self.expected.values(), strict=True))
        helped.listed = ListedMistakes(helped)
        return helped

    def describe(self, case: Case) -> str:
        if case.label:
            return f"`{self.label}` on {case.label}"
        if case.use or self.use:
            return describe_use(self.label, case.arguments)
        return case.probe.describe(self.label, case.arguments)

    def _results(self, workspace: Workspace) -> Results:
        kinds = dict.fromkeys((case.group, case.edge_case) for case in self.cases)
        if len(kinds) == 1 and not self.cases[0].probe.is_slow:
            return dict(zip(self.cases, self.try_answer(workspace, self.cases), strict=True))
        # In steps of their own, so that a loop that never ends costs only its own group or edge.
        results: Results = {}
        for group, edge in sorted(kinds, key=lambda kind: bool(kind[1])):
            cases = [c for c in self.cases if (c.group, c.edge_case) == (group, edge)]
            if cases[0] in results:
                continue
            batches = [[case] for case in cases] if cases[0].probe.is_slow else [cases]
            try:
                for batch in batches:
                    found = workspace.step(partial(self.try_answer, workspace, batch))
                    results.update(zip(batch, found, strict=True))
            except Stopped as stopped:
                lost = cases if edge else [case for case in self.cases if case.group == group]
                results = dict.fromkeys(lost, stopped) | results
        return {case: results[case] for case in self.cases}

    def _explain(self, faults: dict[Case, Fault], results: Results) -> Verdict:
        unwritten = [
            c for c, f in faults.items() if getattr(f, "kind", "") == "NotImplementedError"
        ]
        if self.shows_a_case and faults.keys() <= self.kept_back:
            unwritten = []  # it works on all the others, so it is an answer
        case = next((case for case in faults if case not in unwritten), next(iter(faults)))
        fault = faults[case]
        tried = "Tried a private case."
        if not case.private:
            tried = tried_on(self.describe(case), case.probe.inputs(case.arguments))
        if case in unwritten:
            verdict = self.unanswered()
        elif isinstance(fault, Stopped):
            verdict = replace(stopped_verdict(fault), explanation=f"{tried}\n{fault}")
        else:
            called = {c: r for c, r in results.items() if not isinstance(r, Stopped)}
            named = self.named(fault) if isinstance(fault, Wrong) else None
            listed = named or self.listed.find(case, called, self.known.mistakes)
            if isinstance(fault, Raised):
                if case.private:  # the variables would give its input away
                    fault = Raised(fault.kind, fault.message, fault.lines, fault.cause)
                verdict = _error_verdict(fault, listed, tried)
            else:
                problem = "The result is not right." if case.private else str(fault)
                verdict = self.diagnosed(listed, f"{tried}\n{problem}")
            verdict = replace(verdict, behaviour=behaviour(called.values()))
            # "Twice the right result" would give a private result away.
            if not (listed or case.private) and called.keys() == results.keys():
                verdict = replace(verdict, unexplained=Unexplained(self, called))
        return self._with_part_marks(verdict, faults)

    def _with_leak(
        self,
        leaks: FunctionLeaks,
        workspace: Workspace,
        verdict: Verdict,
        failed: Collection[Case],
        results: Results,
    ) -> Verdict:
        """Put a leak first. It takes the place of any cause that could only be inferred."""
        found = leaks.in_answer(workspace, failed)
        if not found:
            return verdict
        case, leak = found
        if verdict.is_right:
            called = {c: r for c, r in results.items() if not isinstance(r, Stopped)}
            alike = [m for m in self.known.mistakes if leaks.in_ours(m.answer) == leak]
            evidence = f"Tried {self.describe(case)}. The result is right in spite of the leak."
            verdict = self.diagnosed(self.listed.find(case, called, alike), evidence)
        leaked = Verdict(
            Outcome.WRONG,
            f"{leak} {ADVICE}\n{verdict.explanation}",
            verdict.mistake or LEAK,
            behaviour=verdict.behaviour,
        )
        return self._with_part_marks(leaked, {*failed, case})

    def _with_part_marks(self, verdict: Verdict, failed: Collection[Case]) -> Verdict:
        share, progress = share_of_cases(self.groups, self.cases, failed)
        if not share:
            return verdict
        if verdict.outcome == Outcome.UNANSWERED:
            verdict = replace(verdict, explanation="")  # some of it is answered after all
        return replace(verdict, outcome=Outcome.PARTIAL, share=share, progress=progress)

    def _picture(self, workspace: Workspace, failed: Case | None) -> str:
        case = failed or self.cases[-1]
        if probe := case.probe.for_picture():
            with suppress(Stopped, Raised):
                calls = [(case.arguments, probe)]
                (result,) = workspace.step(partial(workspace.call_each, self.label, calls))
                if isinstance(result, Returned) and is_picture(result.value):
                    # A verdict that keeps cases back is never read, so nothing is drawn for it.
                    is_told = failed and not self.keeps_cases_back
                    wanted = case.probe.picture_of(self.expected[case]) if is_told else ""
                    return pictures_html(result.value, wanted)
        return ""


def _error_verdict(error: Raised, listed: Mistake | None, tried: str) -> Verdict:
    """Put the error first. The author's words for a mistake take the place of our cause."""
    is_a_slip = error.cause and error.kind in ("NameError", "AttributeError", "TypeError")
    has_tables = "\n" in tried
    if is_a_slip and has_tables and "this input" not in error.cause:
        tried = ""  # no entry of a table bears on it
    if listed:
        error = Raised(error.kind, error.message, error.lines, listed.teaching.strip())
    explanation = f"{stopped_verdict(error).explanation}\n{tried}".rstrip()
    return Verdict(Outcome.ERROR, explanation, listed.id if listed else None)
