"""Recognise a mistake that the author of a function has listed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np

from autograder.sandbox.outcomes import Called, Raised
from autograder.student.values import Rules

from .known import Case, Mistake
from .tried_on_cases import TriedOnCases

DETAILS = re.compile(r"'[^']*'|\d+")


class ListedMistakes:
    """This keeps what each listed mistake gives, since that is the same for each student."""

    def __init__(self, part: TriedOnCases) -> None:
        self.part = part
        self._mistaken: dict[tuple[Mistake, Case], Called] = {}

    def find(
        self, shown: Case, results: Mapping[Case, Called], mistakes: Sequence[Mistake]
    ) -> Mistake | None:
        """Find the one known mistake that behaves as this answer does on every case."""
        # The failed case goes first: most mistakes part ways there, and need run no further.
        cases = [shown, *(case for case in results if case is not shown)]
        for mistake in mistakes:
            if all(self._is_same(results[case], mistake, case) for case in cases):
                return mistake
        near = [mistake for mistake in mistakes if self._is_near(results, mistake, cases)]
        return near[0] if len({mistake.id for mistake in near}) == 1 else None

    def _is_same(self, got: Called, mistake: Mistake, case: Case) -> bool:
        theirs = self._result(mistake, case)
        if isinstance(got, Raised) and isinstance(theirs, Raised):
            return got.kind == theirs.kind and _is_the_same_error(got, theirs)
        return _alike(got, theirs, case, replace(self.part.rules, tolerance=None))

    def _is_near(self, results: Mapping[Case, Called], mistake: Mistake, cases: list[Case]) -> bool:
        """Allow for another spelling of the mistake, which may differ on an awkward input."""
        fails_alike = False
        for case in cases:
            got, theirs = results[case], self._result(mistake, case)
            if self._is_same(got, mistake, case) or _alike(got, theirs, case, self.part.rules):
                fails_alike = fails_alike or bool(self.part.fault(got, case))
            elif isinstance(theirs, Raised):
                if isinstance(got, Raised) and got.kind == theirs.kind and "Wrong" in got.kind:
                    fails_alike = True  # the same check stopped both
                elif case is cases[0]:
                    return False
            elif not _alike(_nan_as_zero(got), _nan_as_zero(theirs), case, self.part.rules):
                return False
        return fails_alike

    def _result(self, mistake: Mistake, case: Case) -> Called:
        if (mistake, case) not in self._mistaken:
            self._mistaken[mistake, case] = self.part.try_ours(mistake.answer, case)
        return self._mistaken[mistake, case]


def _alike(got: Called, theirs: Called, case: Case, rules: Rules) -> bool:
    if isinstance(got, Raised) or isinstance(theirs, Raised):
        return False
    changes_alike = got.changed_arguments == theirs.changed_arguments
    return changes_alike and case.probe.alike(got.value, theirs.value, rules)


def _is_the_same_error(got: Raised, listed: Raised) -> bool:
    """Tell whether two errors have the same message.

    Most slips are a TypeError or a ValueError, so the kind alone would prove nothing.
    """
    if got.cause or got.kind.startswith("Wrong"):
        return got.message == listed.message[:1000]
    return DETAILS.sub("", got.message)[:40] == DETAILS.sub("", listed.message)[:40]


def _nan_as_zero(result: Called) -> Called:
    """Return the result with 0 in place of NaN.

    One spelling of a mistake guards against 0 / 0, and another gives NaN there.
    """
    if isinstance(result, Raised):
        return result
    value = result.value
    is_flat = isinstance(value, list | tuple) and all(isinstance(each, Real) for each in value)
    if is_flat or isinstance(value, float | np.ndarray):
        return replace(result, value=np.nan_to_num(value))
    return result
