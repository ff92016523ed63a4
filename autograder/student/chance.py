"""Judges a function that draws at random, by the distribution of its results.

The answer and the reference are each called many times, and each result is measured in several
ways. For each measure, the two samples are compared by the largest gap between their cumulative
distributions (the Kolmogorov-Smirnov statistic).
"""

import copy
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from .probes import Probe
from .seeding import seeded_globals
from .values import Rules, Wrong, as_array, is_same, kind_of, plain, show
from .values.readers import unlabelled
from .values.scalars import ABSOLUTE, RELATIVE

# With at most 25 cases of 40 measures, a right answer fails less than once in a million.
MOST_CASES, MOST_MEASURES, RISK_EACH = 25, 40, 1e-9
FIRST_ENTRIES = 4
QUANTILES = 20  # of each measure, kept for a self-check
QUICK_COUNT, ROUGH_GAP = 60, 0.3  # for sifting mistakes, where no mark is at stake
ABSENT = -1e300  # a measure that some of the results do not have
UNREPEATABLE = "Two calls with the same `{}` gave different results. Draw all chance from it."


@dataclass(kw_only=True)
class Draws(Probe):
    count: int = 2000
    chance: str = ""  # the parameter that gets a Generator or a seed, if there is one
    chance_at: int | None = None  # its position, unless it is passed by name
    measure: Callable[[Any], Any] | None = None
    ordered: bool = True
    first_seed: int = 0

    is_slow = True
    gives_values = False

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with seeded_globals(self.first_seed):
            seeds = range(self.first_seed, self.first_seed + self.count)
            rows = [self._draw(function, arguments, seed) for seed in seeds]
            if self.chance and any(
                not is_same(self._draw(function, arguments, seed), row)
                for seed, row in zip(seeds[:20], rows, strict=False)
            ):
                raise Wrong(UNREPEATABLE.format(self.chance), "not-repeatable")
        names = list(dict.fromkeys(name for row in rows for name in row))[:MOST_MEASURES]
        return {name: _sample([row.get(name) for row in rows]) for name in names}

    def _draw(self, function: Any, arguments: Sequence[Any], seed: int) -> dict[str, Any]:
        chance = np.random.default_rng(seed) if self.chance == "rng" else seed
        supplied = (self.chance, self.chance_at, chance) if self.chance else None
        result = self.call(function, copy.deepcopy(arguments), supplied)
        if self.measure:
            return _measures(self.measure(result), "the measure of the result", self.ordered)
        return _measures(result, "the result", self.ordered)

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        for name, wanted in expected.items():
            if type(got) is not dict or name not in got:
                raise Wrong(f"The results have another form than is asked for: {name} is missing.")
            wanted = np.asarray(wanted)
            sample = as_array(got[name], name, ndim=1, numeric=wanted.dtype.kind != "U")
            if len(sample) != self.count or sample.dtype.kind != wanted.dtype.kind:
                raise Wrong(f"{name.capitalize()} is not the kind of value that is asked for.")
            thinned = 1 / QUANTILES if len(wanted) == QUANTILES else 0
            gap, level = _largest_gap(np.sort(sample), wanted)
            is_rough = len(wanted) == QUICK_COUNT < self.count
            if gap >= (ROUGH_GAP if is_rough else allowed_gap(self.count) + thinned):
                raise Wrong(self._evidence(name, sample, wanted, level, rules))

    def _evidence(self, name: str, got: Any, wanted: Any, level: Any, rules: Rules) -> str:
        over = f"Over {self.count:,} calls, {name} was"
        if len(set(got)) == 1:
            if not rules.reveal:
                should = "should not be"
            elif len(set(wanted)) > 1:
                should = "should vary"
            else:
                should = f"should be {show(wanted[0])}"
            return f"{over} always {show(got[0])}. It {should}."
        if wanted.dtype.kind == "U":
            level = max(
                {*got, *wanted}, key=lambda v: abs(np.mean(got == v) - np.mean(wanted == v))
            )
            event, shares = show(level), [np.mean(sample == level) for sample in (got, wanted)]
        else:
            event = f"at most {level:.4g}"
            shares = [np.mean(sample <= level + _rounding_noise(level)) for sample in (got, wanted)]
        should = f"It should be in about {shares[1]:.0%}." if rules.reveal else "That is not right."
        return f"{over} {event} in {shares[0]:.0%} of them. {should}"

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        try:
            self.compare(first, second, rules)
        except Wrong:
            return False
        return True

    def quick_then_full(self) -> list[Probe]:
        return [replace(self, count=QUICK_COUNT), self]

    def for_reference(self) -> Probe:
        return replace(self, first_seed=self.count)  # the bound needs independent samples

    def for_self_check(self, expected: Any) -> Any:
        step = self.count // QUANTILES
        return {name: sample[step // 2 :: step].tolist() for name, sample in expected.items()}


@cache
def allowed_gap(count: int) -> float:
    """Find the gap that two samples of one distribution reach with a chance under RISK_EACH.

    By the reflection principle, the chance of a gap of k / n is at most 2 C(2n, n-k) / C(2n, n).
    Ties only make the gap smaller, so the bound holds for any distribution.
    """
    chance = 2.0
    for steps in range(1, count + 1):
        chance *= (count - steps + 1) / (count + steps)
        if chance < RISK_EACH:
            return (steps - 0.5) / count
    raise ValueError(f"{count} draws are too few to judge a distribution by")


def _largest_gap(first: np.ndarray, second: np.ndarray) -> tuple[float, Any]:
    """Find the largest gap between two sorted samples' distributions, and the value where it lies.

    Values that differ only by rounding noise count as equal.
    """
    gaps = []
    for one, other in ((first, second), (second, first)):
        reach = one if one.dtype.kind == "U" else one + _rounding_noise(one)
        ahead = np.searchsorted(one, one, "right") / len(one)
        ahead -= np.searchsorted(other, reach, "right") / len(other)
        gaps.append((float(ahead.max()), one[ahead.argmax()]))
    return max(gaps, key=lambda gap: gap[0])


def _rounding_noise(values: Any) -> Any:
    return ABSOLUTE + RELATIVE * np.abs(values)


def _sample(values: list[Any]) -> np.ndarray:
    if any(isinstance(value, str) for value in values):
        return np.sort([value[:100] if isinstance(value, str) else repr(value) for value in values])
    known = [ABSENT if value is None or math.isnan(value) else value for value in values]
    return np.sort(np.clip(np.array(known, float), ABSENT, -ABSENT))


def _measures(result: Any, what: str, ordered: bool) -> dict[str, Any]:
    result = unlabelled(result)
    if isinstance(result, int | float | str):
        return {what: result}
    if isinstance(result, dict):
        items = {f"the value for {show(key)} in {what}": item for key, item in result.items()}
        of_items: dict[str, Any] = {}
        for name in sorted(items):
            of_items |= _measures(items[name], name, ordered)
        return of_items
    if isinstance(result, set | frozenset):
        return _measures(sorted(result), what, False)
    if not isinstance(result, list | tuple | np.ndarray):
        raise Wrong(f"{what.capitalize()} is {kind_of(result)}.")
    found: dict[str, Any] = {f"the length of {what}": len(result)}
    is_flat = isinstance(result, np.ndarray) or all(
        isinstance(plain(item), int | float | str) for item in result
    )
    is_block = isinstance(result, np.ndarray) and result.ndim > 1
    has_rows_to_measure = ordered if is_block else not is_flat
    if has_rows_to_measure:
        for place, item in enumerate(result[:FIRST_ENTRIES]):
            found |= _measures(item, f"item {place + 1} of {what}", ordered)
    if not is_flat:
        return found
    return found | _measures_of_entries(np.asarray(result).ravel(), what, ordered and not is_block)


def _measures_of_entries(entries: np.ndarray, what: str, ordered: bool) -> dict[str, Any]:
    if not len(entries):
        return {}
    is_numeric = entries.dtype.kind in "biuf"
    entries = entries.astype(float if is_numeric else str)
    ranked = np.sort(entries)
    steps = np.diff(ranked) > 1e-9 if is_numeric else ranked[1:] != ranked[:-1]
    # The first measure that differs is the one reported, so the plainest come first.
    found: dict[str, Any] = {}
    if ordered:
        found[f"entry [0] of {what}"] = entries[0].item()
    found[f"the number of different entries of {what}"] = 1 + int(steps.sum())
    for place, words in ((0, "smallest"), (len(entries) // 2, "middle"), (-1, "largest")):
        found[f"the {words} entry of {what}"] = ranked[place].item()
    if is_numeric:
        found[f"the mean of {what}"] = entries.mean()
        found[f"the spread of {what}"] = entries.std()
    if ordered:
        for place in [*range(min(len(entries), FIRST_ENTRIES)), -1]:
            found[f"entry [{place}] of {what}"] = entries[place].item()
        moves = np.abs(np.diff(entries)) if is_numeric else entries[1:] != entries[:-1]
        found[f"the total change from entry to entry of {what}"] = float(moves.sum())
    return found
