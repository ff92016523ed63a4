"""Recognise a mistake that the author of a function has listed."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.sandbox.outcomes import Called, Raised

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
                if shown and not got.kind.startswith("Wrong"):
                    return _is_the_same_error(got, theirs)
                return (
                    not got.kind.startswith("Wrong") or got.message == theirs.message or not exactly
                )
            # Two spellings of one mistake seldom break alike on an input that neither foresaw.
            return not exactly and not shown
        if isinstance(got, Raised) or got.changed_arguments != theirs.changed_arguments:
            return False
        rules = replace(self.part.rules, tolerance=None) if exactly else self.part.rules
        return case.probe.alike(got.value, theirs.value, rules)


def _is_the_same_error(got: Raised, listed: Raised) -> bool:
    """Most slips are a TypeError or a ValueError, so the kind alone would prove nothing."""
    if got.cause:
        return got.message == listed.message[:1000]
    return DETAILS.sub("", got.message)[:40] == DETAILS.sub("", listed.message)[:40]
