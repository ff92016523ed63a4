"""Choose the cases that feedback never shows, so that a table of the others cannot pass."""

from collections.abc import Mapping, Sequence
from itertools import chain, combinations
from typing import Any

from autograder.sandbox.outcomes import Called
from autograder.student.values import Rules, is_same, uncomparable

from .behaviour import behaviour
from .known import Case

MOST_CANDIDATES = 20
EXACTLY = Rules(tolerance=0, ordered=True)


def cases_to_keep_back(right_results: Mapping[Case, Called]) -> frozenset[Case]:
    """Return the private cases, and the largest other one that is enough to stop a table.

    It is enough if a table cannot pass by giving a shown result for each input that it lacks.
    Where there are few results, such as True and False, that takes two cases. A private case does
    not count towards this, because a question may state its input.
    """
    private = frozenset(case for case in right_results if case.private)
    cases = [case for case in right_results if not case.private]
    digests = {case: behaviour([right_results[case]]) for case in cases}

    def merit(kept: frozenset[Case]) -> tuple[bool, bool, bool]:
        shown = [case for case in cases if case not in kept]
        results = {digests[case] for case in kept}
        is_enough = len(results) > 1 or results.isdisjoint(digests[case] for case in shown)
        explained = {case.group for case in shown}
        return bool(shown), is_enough, all(case.group in explained for case in kept)

    if len(cases) == 1 and not cases[0].arguments:
        return private  # there is no input to keep secret
    candidates = _candidates(cases)
    picks = [*combinations(candidates, 1), *combinations(candidates, 2)]
    choices = [frozenset(chain(*picked)) for picked in picks]
    return private | max(choices, key=merit, default=private)  # the first, among equals


def _candidates(cases: Sequence[Case]) -> list[list[Case]]:
    """List the largest cases first, each with any others that have the same input."""
    # A table that failed only an edge case would keep part of the marks.
    hidden = [case for case in reversed(cases) if not (case.is_example or case.edge_case)]
    twins = (
        [other for other in cases if are_same_inputs(inputs_of(case), inputs_of(other))]
        for case in hidden[:MOST_CANDIDATES]
    )
    return [each for each in twins if not any(case.is_example for case in each)]


def inputs_of(case: Case) -> Sequence[Any]:
    """Return the arguments or, for a call that has none, what is then done with its result."""
    return case.arguments or [case.use, *vars(case.probe).values()]


def are_same_inputs(first: Sequence[Any], second: Sequence[Any]) -> bool:
    return len(first) == len(second) and all(map(_is_same_input, first, second))


def _is_same_input(first: Any, second: Any) -> bool:
    if first is second:
        return True
    return not (uncomparable(first) or uncomparable(second)) and is_same(first, second, EXACTLY)
