"""Name what is wrong with a function: a mistake that its author knows, or a general one."""

import inspect
import re
import zlib
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np

from autograder.sandbox.outcomes import Called, Raised, Returned, Stopped
from autograder.student.probes import UnusedParameters
from autograder.student.values import Wrong, as_array, is_same

from .experiments import EXPERIMENTS, Experiment
from .known import Case, Mistake
from .patterns import Trial, pattern_in
from .slips import Slip, slips_of
from .tried_on_cases import TriedOnCases
from .workspace import Workspace, try_here

MOST_READINGS = 3  # if more slips than this fit an answer, then none of them says much
# An error's id, a pattern in its text, and what it means.
COMMON_ERRORS = [
    (
        "divides-by-zero",
        "^ZeroDivisionError",
        "Wherever it fails, it divides by zero. "
        "Reread what should happen when there is nothing to divide by.",
    ),
    (
        "undefined-name",
        "^(Name|UnboundLocal)Error",
        "It uses a name that has no value yet. Check the spelling, and the imports.",
    ),
    (
        "array-in-an-if",
        "truth value of .* is ambiguous",
        "A whole array stands where one True or False is needed. "
        "Use `&` and `|` in place of `and` and `or`, or else `.any()` or `.all()`.",
    ),
    (
        "uses-none",
        "'NoneType'",
        "It goes on to use the result of a call that returns nothing, "
        "such as `.sort()` or one with `inplace=True`.",
    ),
    (
        "shapes-differ",
        "could not be broadcast|mismatch in its core",
        "It combines two arrays whose shapes do not fit. Print both shapes.",
    ),
    (
        "changed-in-a-loop",
        "changed size during iteration",
        "It adds to or deletes from a dict or a set while it loops over that. Build a new one.",
    ),
    (
        "text-as-number",
        "could not convert string to float|invalid literal for int",
        "It turns text into a number, but not all of the text is one. "
        "Reread what should happen to the rest.",
    ),
    (
        "missing-reaches-model",
        "Input X contains NaN",
        "A missing value reaches a model that cannot take one. "
        "Is the step that fills them in part of the model, so that new rows go through it too?",
    ),
    (
        "class-for-object",
        "got estimator class instead",
        "A class stands where an object is needed. Add `()` after its name.",
    ),
]


class Diagnosis:
    """A diagnosis names the mistakes in answers to one function.

    It keeps the results of our own code, since those are the same for each student.
    """

    def __init__(self, part: TriedOnCases) -> None:
        self.part = part
        self._mistaken: dict[tuple[Mistake, Case], Called] = {}
        self._altered: dict[tuple[Experiment, Case], tuple[Case, Any] | None] = {}
        self._slipped: dict[tuple[Slip, Case, bool], Called | None] = {}
        self._swapped: dict[tuple[int, int, Case], Called] = {}

    def of(
        self,
        shown: Case,
        results: Mapping[Case, Called],
        failed: Set[Case],
        workspace: Workspace,
        mistakes: Sequence[Mistake],
    ) -> Mistake | None:
        if known := self._known(shown, results, mistakes):
            return known
        if shown.private or not failed <= results.keys():
            return None  # "twice the right result" would give a private result away
        # Asking the student's code again can end in a limit, which must not change its mark.
        with suppress(Stopped, Raised):
            return workspace.step(partial(self._general, results, failed, workspace))
        return None

    def _known(
        self, shown: Case, results: Mapping[Case, Called], mistakes: Sequence[Mistake]
    ) -> Mistake | None:
        """Find the known mistake that behaves as this answer does on every case."""
        # The failed case goes first: most mistakes part ways there, and need run no further.
        cases = [shown, *(case for case in results if case is not shown)]
        for exactly in (True, False):
            for mistake in mistakes:
                if all(self._alike(results[c], mistake, c, exactly, c is shown) for c in cases):
                    return mistake
        return None

    def _alike(self, got: Called, mistake: Mistake, case: Case, exactly: bool, shown: bool) -> bool:
        if (mistake, case) not in self._mistaken:
            self._mistaken[mistake, case] = self.part.try_ours(mistake.answer, case)
        theirs = self._mistaken[mistake, case]
        if isinstance(theirs, Raised):
            if isinstance(got, Raised) and got.kind == theirs.kind:
                return (
                    not got.kind.startswith("Wrong") or got.message == theirs.message or not exactly
                )
            # Two spellings of one mistake seldom break alike on an input that neither foresaw.
            return not exactly and not shown
        if isinstance(got, Raised) or got.changed_arguments != theirs.changed_arguments:
            return False
        rules = replace(self.part.rules, tolerance=None) if exactly else self.part.rules
        return case.probe.alike(got.value, theirs.value, rules)

    def _general(
        self, results: Mapping[Case, Called], failed: Set[Case], workspace: Workspace
    ) -> Mistake | None:
        """Find a mistake that any exercise can name, and that holds on every case that failed."""
        failing = [case for case in results if case in failed]
        faults = [self.part.fault(results[case], case) for case in failing]
        ids = {getattr(fault, "mistake", None) for fault in faults}
        shared_id = ids.pop() if len(ids) == 1 else None
        if shared_id and not self.part.verify:
            return Mistake(shared_id, str(faults[0]), None)  # the message names the cause by itself
        has_values = all(isinstance(results[c], Returned) and c.probe.gives_values for c in failing)
        # With `verify`, the reference's result is only one of the right ones.
        pattern = self._pattern(results, failed) if has_values and not self.part.verify else None
        if pattern and pattern.id in ("no-return", "same-for-every-input"):
            return pattern
        experiments = (self._confirms(each, failing, workspace) for each in EXPERIMENTS)
        return (
            self._unused_argument(workspace)
            or pattern
            or (self._swapped_arguments(results) if has_values and len(failing) > 1 else None)
            or self._slip(failing, results)
            or next(filter(None, experiments), None)
            or _common_error(faults)
        )

    def _pattern(self, results: Mapping[Case, Called], failed: Set[Case]) -> Mistake | None:
        trials = []
        for case, result in results.items():
            if isinstance(result, Returned):
                got, expected = map(case.probe.values_in, (result.value, self.part.expected[case]))
                trials.append(Trial(case.arguments, got, expected, case in failed))
        return pattern_in(trials, self.part.rules)

    @cached_property
    def _slips(self) -> list[Slip]:
        return slips_of(self.part.reference)

    def _slip(self, failing: list[Case], results: Mapping[Case, Called]) -> Mistake | None:
        """Name the slip in the reference that gives just these results, or the few that do."""
        # One group is enough: after a slip in `fit`, no two spellings of `predict` break alike.
        ordered = [*failing, *(case for case in results if case not in failing)]
        cases = [case for case in ordered if case.group == failing[0].group]
        if len(cases) < 2:
            cases = ordered
        if _is_one_number([results[case] for case in cases]):
            return None  # all manner of slips end in nothing but zeros, or nothing but ones
        alike = (s for s in self._slips if all(self._acts_as(s, c, results[c]) for c in cases))
        words = list(dict.fromkeys(slip.words for slip in alike))
        if len(cases) < 2 or not 0 < len(words) <= MOST_READINGS:
            return None
        either = ", or when ".join(words)
        teaching = f"On every input tried, your code does what a right answer does when {either}."
        return Mistake(f"slip-{zlib.crc32(either.encode()) % 10_000:04}", teaching, None)

    def _acts_as(self, slip: Slip, case: Case, got: Called) -> bool:
        for probe in case.probe.quick_then_full():
            key = (slip, case, probe is case.probe)
            if key not in self._slipped:
                self._slipped[key] = self._try_slip(slip, replace(case, probe=probe))
            if (theirs := self._slipped[key]) is None:
                return False
            if isinstance(theirs, Raised) or isinstance(got, Raised):
                # Code can break in many ways, so only the very same error says anything.
                if not (isinstance(theirs, Raised) and isinstance(got, Raised)):
                    return False
                is_same_error = (got.kind, got.message) == (theirs.kind, theirs.message)
                if not is_same_error or got.kind in ("NameError", "TypeError"):
                    return False
            elif not case.probe.alike(got.value, theirs.value, self.part.rules):
                return False
        return True

    def _try_slip(self, slip: Slip, case: Case) -> Called | None:
        try:
            return self.part.try_ours(slip.build(), case)
        except Exception:  # it does not even compile
            return None

    def _unused_argument(self, workspace: Workspace) -> Mistake | None:
        reference = self.part.reference
        if not isinstance(reference, FunctionType):
            return None
        (found,) = workspace.call_each(self.part.label, [((), UnusedParameters())])
        spare = {place for place, _ in UnusedParameters().run(reference)}
        needed = set(range(reference.__code__.co_argcount)) - spare
        if not isinstance(found, Returned) or type(found.value) is not list:
            return None
        for entry in found.value:
            match entry:
                case (int(place), str(name)) if place in needed and name.isidentifier():
                    teaching = (
                        f"Your function never uses its argument `{name[:60]}`, though the right "
                        "result depends on it. Is a fixed value, or a name from the notebook, "
                        "standing in its place?"
                    )
                    return Mistake("argument-ignored", teaching, None)
        return None

    def _swapped_arguments(self, results: Mapping[Case, Called]) -> Mistake | None:
        part, cases = self.part, list(results)
        count = min(len(case.arguments) for case in cases)
        if len(cases) < 2 or part.use or not isinstance(part.reference, FunctionType):
            return None
        names = list(inspect.signature(part.reference).parameters)[: min(count, 4)]
        for first, second in ((a, b) for b in range(len(names)) for a in range(b)):
            if all(self._is_swap(first, second, case, results[case]) for case in cases):
                teaching = (
                    f"Your results are the right ones for `{names[first]}` and `{names[second]}` "
                    "the other way round. Check which of the two plays which role."
                )
                return Mistake("arguments-swapped", teaching, None)
        return None

    def _is_swap(self, first: int, second: int, case: Case, got: Called) -> bool:
        if (first, second, case) not in self._swapped:
            given = list(case.arguments)
            given[first], given[second] = given[second], given[first]
            self._swapped[first, second, case] = try_here(self.part.reference, given, case.probe)
        ours = self._swapped[first, second, case]
        if isinstance(ours, Raised) or isinstance(got, Raised):
            return False
        return is_same(got.value, ours.value, self.part.rules)

    def _confirms(
        self, experiment: Experiment, failing: list[Case], workspace: Workspace
    ) -> Mistake | None:
        """Return the experiment's mistake if the answer passes each failed case, once altered."""
        if any(case.probe.is_slow or case.use or self.part.use for case in failing):
            return None
        altered = []
        for case in failing:
            if (experiment, case) not in self._altered:
                self._altered[experiment, case] = self._alter(experiment, case)
            if (pair := self._altered[experiment, case]) is None:
                return None
            altered.append(pair)
        for case, expected in altered:
            if self.part.fault(self.part.try_answer(workspace, [case])[0], case, expected):
                return None
        return Mistake(experiment.id, experiment.teaching, None)

    def _alter(self, experiment: Experiment, case: Case) -> tuple[Case, Any] | None:
        with suppress(Exception):  # an alteration need not suit every kind of argument
            for arguments, keeps in experiment.alter(case.arguments, self.part.expected[case]):
                altered = replace(case, arguments=tuple(arguments))
                ours = self.part.try_ours(self.part.reference, altered)
                if isinstance(ours, Returned) and keeps(ours.value):
                    return altered, ours.value
        return None


def _is_one_number(results: list[Called]) -> bool:
    try:
        blocks = [as_array(getattr(result, "value", None), "it") for result in results]
    except Wrong:
        return False
    return len({number for block in blocks for number in np.unique(block)[:2].tolist()}) == 1


def _common_error(faults: list[Any]) -> Mistake | None:
    for id, pattern, teaching in COMMON_ERRORS:
        if all(isinstance(fault, Raised) and re.search(pattern, str(fault)) for fault in faults):
            return Mistake(id, teaching, None)
    return None
