"""Show a leak by experiment: change held-out rows, and see which results follow.

A leak is a dependence that the reference does not have. No code is read, so any library will do.
All the words come from the author's names and the reference's result, and none from the answer.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.sandbox.outcomes import Stopped
from autograder.student.values import plain
from autograder.student.values.readers import unlabelled

from .held_out import (
    HeldOutRows,
    Inputs,
    is_free_text,
    is_pandas,
    is_sparse,
    length_of,
    trained_on_held_out,
    training_inputs,
    whole_of,
    with_nothing_to_leak,
)

Results = dict[str, Any]  # each result, under the words that name it
Run = Callable[[Inputs], Results]  # it gives no results if the code fails
NOISE = 1e-4  # the share of a result's size that rounding errors could move it by
REPEATS = 16  # runs that must come out as before, so that chance is not taken for a leak
MIXES = 3
HIGH, LOW, HALF_HIGH = ("high", "high"), ("low", "low"), ("high", "")
CORNERS = [HALF_HIGH, ("", "high"), HIGH]
LEAK = "leak"  # its id among the mistakes
ADVICE = "Nothing may be fitted, scaled or chosen with held-out data."


@dataclass(frozen=True)
class Change:
    """This is one way to change the held-out rows of one input. It has a way for each half."""

    rows: HeldOutRows | None = None
    ways: tuple[str, str] = ("", "")
    seed: int = 0


UNCHANGED = Change()
Finding = tuple[str, list[Change]]  # what depends on what, and the runs that show it


class Runs:
    """This keeps what one piece of code gives under each change, and runs only what is asked."""

    def __init__(self, run: Run, inputs: Callable[[Change], Inputs]) -> None:
        self._run, self._inputs = run, inputs
        self._results: dict[Change, Results] = {}
        self._moved: dict[tuple[Change, str], np.ndarray] = {}
        # These results have other columns than the right ones, perhaps learnt from held-out rows.
        self.other_columns: set[str] = set()

    def under(self, change: Change) -> Results:
        if change not in self._results:
            self._results[change] = self._run(self._inputs(change))
        return self._results[change]

    def get(self, change: Change, name: str) -> np.ndarray | None:
        return self.under(change).get(name)

    def moved(self, change: Change, name: str) -> np.ndarray:
        """Tell, for each row of a result, whether the change moved it."""
        before, after = self.get(UNCHANGED, name), self.get(change, name)
        if before is None or after is None:
            return np.zeros(0, bool)
        if before.shape != after.shape:
            return np.full(before.shape[:1] or 1, name in self.other_columns)
        if (change, name) not in self._moved:
            self._moved[change, name] = _differences(before, after)
        return self._moved[change, name]

    def stacked(self, changes: Sequence[Change], name: str) -> np.ndarray | None:
        """Return a result under each of the changes, if it is always finite and of one shape."""
        found = [result for c in changes if (result := self.get(c, name)) is not None]
        if len(found) < len(changes) or not all(_are_numbers(each, found[0]) for each in found):
            return None
        return np.array(found) if np.isfinite(found).all() else None

    def repeats(self, changes: Sequence[Change], name: str) -> bool:
        for turn in range(max(REPEATS, len(changes))):
            change = changes[turn % len(changes)]
            if not _are_equal(self.get(change, name), self._run(self._inputs(change)).get(name)):
                return False
        return True


class LeakExperiment:
    """The reference's side is worked out once, and serves a whole class."""

    def __init__(
        self,
        inputs: Inputs,
        found: Sequence[HeldOutRows],
        reference: Run,
        tolerance: float | None,
        parameters: Sequence[str],
        kin: Sequence[HeldOutRows] = (),
    ) -> None:
        """Where the reference depends on `kin`, an answer may depend on the held-out rows."""
        self.found, self.kin, self.tolerance = found, kin, tolerance or 0.0
        self._pairs = training_inputs(found, inputs, parameters)
        self._made: dict[Change, Inputs] = {UNCHANGED: inputs}
        harmless = enumerate(with_nothing_to_leak(found, self._pairs, inputs), 1)
        self._harmless = {Change(seed=number): each for number, each in harmless}
        self._made |= self._harmless
        self._run_reference = reference
        self.reference = Runs(reference, self.inputs)
        self.right = self.reference.under(UNCHANGED)

    def inputs(self, change: Change) -> Inputs:
        if change.rows and change not in self._made:
            self._made[change] = change.rows.changed(
                self._made[UNCHANGED], change.ways, change.seed
            )
        return self._made[change]

    def prepare(self) -> None:
        """Make each run of the reference that a right answer will be compared with."""
        list(self._leaks(self.reference))

    def leaks_in(self, run: Run) -> Iterator[tuple[str, str]]:
        """Yield each result of this answer that has a leak, with the words for its student."""
        return self._leaks(Runs(run, self.inputs))

    def _leaks(self, answer: Runs) -> Iterator[tuple[str, str]]:
        with suppress(Stopped):  # a run that met a limit proves nothing
            for name in self.right:
                got = answer.get(UNCHANGED, name)
                if _has_other_columns(got, self.right[name]) and not self._is_score(name):
                    answer.other_columns.add(name)
                elif not self._stands_for(got, name):
                    continue
                search = self._in_score if self._is_score(name) else self._in_fitted
                finding = next(search(answer, name), None)
                if finding and answer.repeats([UNCHANGED, *finding[1]], name):
                    yield name, f"There is a leak: {finding[0]}."

    def _stands_for(self, got: np.ndarray | None, name: str) -> bool:
        """A swapped, reordered or misshapen result is wrong for a plainer reason."""
        right = self.right[name]
        if got is None or got.shape != right.shape:
            return False
        is_reordered = got.ndim and _are_equal(np.sort(got, axis=0), np.sort(right, axis=0))
        if is_reordered and not _are_equal(got, right):
            return False
        same = [other for other, each in self.right.items() if _are_equal(got, each)]
        return not same or name in same

    def _changes(self, rows: HeldOutRows) -> list[Change]:
        """List the strongest first. A coarse result, such as a chosen k, may need them all."""
        mixes = [Change(rows, ("mixed", "mixed"), seed) for seed in range(MIXES)]
        return [Change(rows, HALF_HIGH), Change(rows, HIGH), Change(rows, LOW), *mixes]

    def _own_rows(self, change: Change, name: str) -> np.ndarray:
        """Mark the rows of a result that stand for changed rows, if it has one for each."""
        assert change.rows
        length = len(np.atleast_1d(self.right[name]))
        own = np.zeros(length, bool)
        lengths = {length_of(self._made[UNCHANGED][n]): at for n, at in change.rows.places.items()}
        places = np.arange(length) if length == change.rows.count else lengths.get(length)
        for half, way in enumerate(change.ways):
            if way and places is not None:
                own[places[half::2]] = True
        return own

    def _moves_other_rows(self, runs: Runs, change: Change, name: str) -> bool:
        moved = runs.moved(change, name)
        return bool(moved.any() and (moved & ~self._own_rows(change, name)).any())

    def _is_score(self, name: str) -> bool:
        """Tell whether the result rightly depends on the held-out rows as a whole."""
        for change in (c for rows in (*self.found, *self.kin) for c in self._changes(rows)):
            changed = self.reference.get(change, name)
            if changed is not None and changed.shape != self.right[name].shape:
                return True
            if self._moves_other_rows(self.reference, change, name):
                return True
        return False

    def _in_fitted(self, answer: Runs, name: str) -> Iterator[Finding]:
        """In such a result, a held-out row may at most move the row that stands for it."""
        for rows in self.found:
            changes = [c for c in self._changes(rows) if self.reference.get(c, name) is not None]
            which = f"the held-out rows of `{rows.name}`"
            half = Change(rows, HALF_HIGH)
            if not self._is_by_row(rows, name):
                moving = next((c for c in changes if answer.moved(c, name).any()), None)
                if moving and not self._is_split_again(answer, rows, name):
                    yield f"{name} depends on {which}", [moving]
            elif half in changes and self._moves_other_rows(answer, half, name):
                yield f"{name} for one row depends on other held-out rows of `{rows.name}`", [half]

    def _is_by_row(self, rows: HeldOutRows, name: str) -> bool:
        """Tell whether the reference uses these rows, or others that may stand for them."""
        others = (
            each for each in (*self.found, *self.kin) if self._is_wide(each) == self._is_wide(rows)
        )
        changes = (change for each in others for change in self._changes(each))
        return any(self.reference.moved(change, name).any() for change in changes)

    def _is_wide(self, rows: HeldOutRows) -> bool:
        """Tell measurements and texts from a column of labels."""
        table = self._made[UNCHANGED][rows.name]
        return np.ndim(table) > 1 or is_free_text(table)

    def _is_split_again(self, answer: Runs, rows: HeldOutRows, name: str) -> bool:
        """A stratified split of the whole table follows the order of its labels, and is no leak.

        Code that fits on the whole table is still caught, by its measurements.
        """
        if self._is_wide(rows) or len(rows.places) == 1:
            return False
        alone = whole_of(rows.name, self._made[UNCHANGED][rows.name])
        if any(answer.moved(change, name).any() for change in self._changes(alone)):
            return False
        return any(answer.moved(change, name).any() for change in self._changes(rows)[-MIXES:])

    def _in_score(self, answer: Runs, name: str) -> Iterator[Finding]:
        """A score moves with or without a leak, so it takes more to show one."""
        changes = [Change(rows, ways) for rows in self.found for ways in (HIGH, LOW, HALF_HIGH)]
        changes = [c for c in changes if self.reference.get(c, name) is not None]
        names = " and ".join(f"`{name}`" for name in self._pairs)
        allowed = self.tolerance + NOISE
        for leaky in self._leaky_references:
            tried = [UNCHANGED, *(c for c in changes if leaky.get(c, name) is not None)]
            is_alike = all(_are_equal(leaky.get(c, name), answer.get(c, name)) for c in tried)
            if is_alike and not all(self._is_right(answer, c, name, allowed) for c in tried):
                yield f"{name} is what comes of learning from the held-out {names}", tried[1:]
        if not self._has_the_right_formula(answer, name):
            return  # another one, such as a root or a ratio, would not add up either
        # Labels are left alone, since a wrong formula may show only once a class has gone.
        for rows in filter(self._is_wide, self.found):
            corners = [Change(rows, ways) for ways in CORNERS]
            right = self.reference.stacked([UNCHANGED, *corners], name)
            if right is None or not _adds_up(right, 0):
                continue
            got = answer.stacked([UNCHANGED, *corners], name)
            if got is not None and not (_adds_up(got, self.tolerance) or _is_rounded(got, right)):
                words = f"in {name}, how one held-out row scores depends on the others"
                yield f"{words} in `{rows.name}`", corners

    def _has_the_right_formula(self, answer: Runs, name: str) -> bool:
        """It has if it gives the right score somewhere. Most formulas agree on 0 and 1, though."""
        for change in (UNCHANGED, *self._harmless):
            right = self.reference.get(change, name)
            is_telling = right is not None and not np.isin(right, (0, 1)).all()
            if is_telling and self._is_right(answer, change, name, 0):
                return True
        return False

    def _is_right(self, answer: Runs, change: Change, name: str, tolerance: float) -> bool:
        got, right = answer.get(change, name), self.reference.get(change, name)
        if got is None or right is None or not _are_numbers(got, right):
            return _are_equal(got, right)
        return np.allclose(got, right, 1e-6, tolerance, equal_nan=True)

    @cached_property
    def _leaky_references(self) -> list[Runs]:
        """Let the reference itself learn from the held-out rows: as well, and then alone."""

        def leaked(alone: bool, change: Change) -> Inputs:
            return trained_on_held_out(self._pairs, self.inputs(change), alone)

        ways = (False, True) if self._pairs else ()
        return [Runs(self._run_reference, partial(leaked, alone)) for alone in ways]


def results_in(got: Any, right: Any, name: str) -> Results:
    """Take a result apart as the right one comes apart, into arrays in the right one's order."""
    got, right = plain(got), plain(right)
    pieces: list[tuple[Any, Any, str]] = []
    if isinstance(right, dict):
        if isinstance(got, Mapping) or is_pandas(got):
            pieces = [(got[k], right[k], f"`{k}` in {name}") for k in right if k in got]
    elif isinstance(right, tuple):
        if isinstance(got, tuple | list | np.ndarray) and len(got) == len(right):
            pieces = [(got[i], each, f"item {i + 1} of {name}") for i, each in enumerate(right)]
    else:
        return {} if (array := _as_array(got, right)) is None else {name: array}
    return {words: array for piece in pieces for words, array in results_in(*piece).items()}


def _as_array(got: Any, right: Any) -> np.ndarray | None:
    if is_sparse(got):
        got = unlabelled(got)
    if not (is_pandas(got) or isinstance(got, int | float | str | list | tuple | np.ndarray)):
        return None
    has_labels = is_pandas(got) and is_pandas(right) and right.index.is_unique
    if has_labels and len(got) == len(right) and set(got.index) == set(right.index):
        got = got.loc[right.index]
    try:
        return np.asarray(got, float)
    except (TypeError, ValueError, OverflowError):
        pass
    try:
        return np.asarray(got, object).astype(str)
    except (TypeError, ValueError):
        return None


def _has_other_columns(got: np.ndarray | None, right: np.ndarray) -> bool:
    if got is None or not got.ndim == right.ndim == 2:
        return False
    return len(got) == len(right) and got.shape != right.shape


def _are_numbers(first: np.ndarray, second: np.ndarray) -> bool:
    return first.dtype == second.dtype == float and first.shape == second.shape


def _differences(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    before, after = np.atleast_1d(before, after)
    if not before.size:
        return np.zeros(len(before), bool)
    if _are_numbers(before, after):
        size = np.abs(np.nan_to_num(before, posinf=0, neginf=0)).max(axis=0)
        differs = ~np.isclose(after, before, 0, NOISE * size + 1e-7, equal_nan=True)
    else:
        differs = before.astype(str) != after.astype(str)
    return np.asarray(differs.reshape(len(before), -1).any(axis=1))


def _are_equal(first: np.ndarray | None, second: np.ndarray | None) -> bool:
    if first is None or second is None or first.shape != second.shape:
        return False
    return not _differences(first, second).any()


def _adds_up(scores: np.ndarray, tolerance: float) -> bool:
    """Tell whether changing both halves has the effects of changing each, added together.

    It has in a mean over rows, unless one half has a say in the other's predictions.
    """
    neither, first, second, both = scores
    allowed = 4 * tolerance + 1e-5 * np.abs(scores).max(axis=0) + 1e-7
    return bool(np.all(np.abs(both - first - second + neither) <= allowed))


def _is_rounded(got: np.ndarray, right: np.ndarray) -> bool:
    return any(
        np.allclose(got, got.round(decimals), 0, 1e-12)
        and np.all(np.abs(got - right) < 0.99 * 10.0**-decimals)
        for decimals in range(8)
    )
