"""Find a leak between folds, by watching the rows that a cell gives its models to predict.

The rows of a fold are training rows, so changing the held-out ones would show nothing. Nor need the
cell's results show it, since a chosen k is mostly the same with the leak as without.
"""

import ast
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial, partialmethod
from typing import Any

import numpy as np

from autograder.exercises.code import definition_of
from autograder.sandbox.scripts import Line, Reading

from .following import following, reloads
from .our_cells import Code, OurCells
from .students_cell import Script, StudentsCell
from .worlds import World

CUTS_FOLDS = re.compile(r"cross_val|SearchCV|_curve|KFold|TimeSeriesSplit|LeaveOneOut|\.split\(\w")
SPLITTERS = ("KFold", "StratifiedKFold", "GroupKFold", "TimeSeriesSplit", "LeaveOneOut")
LEAK_BETWEEN_FOLDS = (
    "There is a leak between the folds: the rows are prepared before they are cut into folds, "
    "so the fold that is scored has already been learnt from. Fit every step inside each fold."
)
Seen = list[tuple[int, int, int]]  # a count of rows, their digest, and that of their predictions


@dataclass(frozen=True)
class Folds:
    """This holds what the reference's models are given in one world, with and without the leak."""

    sizes: set[int]  # of the folds that are scored
    usual: set[int]  # the digests of the tables as the reference prepares them
    leaked: set[int]  # those of the tables when it prepares each fold with all the rows
    predictions: set[int]  # those of the reference's predictions

    def are_all_leaked(self, seen: Seen) -> bool:
        """Code that also scores a fold in another way may use the leak only for comparison."""
        tables = {rows for size, rows, _ in seen if size in self.sizes or rows in self.usual}
        return tables <= self.leaked and not tables <= self.usual


class FoldLeaks:
    def __init__(self, ours: OurCells) -> None:
        self._ours = ours
        self._cuts_folds = bool(CUTS_FOLDS.search(ast.unparse(definition_of(ours.reference).tree)))
        self._folds: dict[World, Folds] = {}

    def in_answer(self, cell: StudentsCell) -> bool:
        # An earlier cell may have overwritten its inputs with leaky ones. That costs only there.
        script, loads = cell.script(cell.names, afresh=True), reloads(cell, cell.names)

        def watch(world: World) -> Seen:
            if loads and world is not self._ours.own:
                return _seen_in_answer(cell, *following(cell, script, self._ours.own, world))
            return _seen_in_answer(cell, script, world)

        # It may load the data in a form that no other world reaches, so one must be enough.
        return self._leaks(watch, fewest_worlds=1 if loads else 2)

    def in_ours(self, code: Code) -> bool:
        return self._leaks(partial(self._seen_in_ours, code), fewest_worlds=2)

    def _leaks(self, watch: Callable[[World], Seen], fewest_worlds: int) -> bool:
        """Tell whether some code scores the leaky folds alone, and that changes a prediction.

        A typed constant may prepare the rows as the leak does in one world, but not in two. Where
        no prediction changes, as when rows are scaled for least squares, no harm is done.
        """
        count, does_harm = 0, False
        for world in self._ours.worlds if self._cuts_folds else []:
            folds = self._folds_in(world)
            if folds.leaked <= folds.usual:
                continue  # the leak changes no fold here
            if not folds.are_all_leaked(seen := watch(world)):
                return False
            predictions = {predicted for size, _, predicted in seen if size in folds.sizes}
            count, does_harm = count + 1, does_harm or not predictions <= folds.predictions
            if does_harm and count >= fewest_worlds:
                return True
        return False

    def _folds_in(self, world: World) -> Folds:
        if world not in self._folds:
            usual = self._seen_in_ours(self._ours.reference, world)
            with _training_on_all_rows() as sizes:
                leaked = self._seen_in_ours(self._ours.reference, world)
            self._folds[world] = Folds(
                sizes,
                {rows for _, rows, _ in usual},
                {rows for _, rows, _ in leaked},
                {predicted for _, _, predicted in usual},
            )
        return self._folds[world]

    def _seen_in_ours(self, code: Code, world: World) -> Seen:
        with watching_models() as seen:
            return seen if self._ours.run_once(code, world) else []


def _seen_in_answer(cell: StudentsCell, script: Script, world: World) -> Seen:
    start = Line("_watch = _watching(); _seen = _watch.__enter__()")
    stop = Line("_watch.__exit__(None, None, None)")
    watched = Script((start, *script.lines, stop), script.reads | {"_watching"})
    world = replace(world, values={**world.values, "_watching": watching_models})
    match cell.run(watched, world, [Reading("_seen")]).results["_seen"]:
        case list(seen) if all(type(s) is tuple and [*map(type, s)] == [int] * 3 for s in seen):
            return seen
    return []


@contextmanager
def watching_models() -> Iterator[Seen]:
    """Note each table that a fitted model of scikit-learn is given. This runs in the child too."""
    from joblib import parallel_config
    from sklearn.utils import validation

    seen: Seen = []
    usual = validation.check_array

    def check_array(rows: Any, *given: Any, **named: Any) -> Any:
        checked = usual(rows, *given, **named)
        validation.check_array = usual  # or `predict` would come back here
        with suppress(Exception):  # it is no model, or is not fitted yet
            predicted = np.ravel(named["estimator"].predict(rows)).tolist()
            words = repr([each if type(each) is str else f"{each:.5g}" for each in predicted])
            seen.append((checked.shape[0], _digest(checked), zlib.crc32(words.encode())))
        validation.check_array = check_array
        return checked

    validation.check_array = check_array
    try:
        with parallel_config(backend="sequential"):  # another process would not be watched
            yield seen
    finally:
        validation.check_array = usual


def _digest(rows: Any) -> int:
    """Ignore order, signs and a common factor, such as the one between two kinds of deviation.

    Zeros and ones are left out, since it is no leak to give each category a column beforehand.
    """
    sizes = np.abs(rows if isinstance(rows, np.ndarray) else rows.data).astype(float)
    sizes = np.sort(sizes[(sizes > 1e-9) & (sizes != 1)])
    return zlib.crc32((sizes / sizes.max(initial=0)).round(5).tobytes())


@contextmanager
def _training_on_all_rows() -> Iterator[set[int]]:
    """Make each fold train on every row, however it is prepared. Note the scored folds' sizes."""
    from unittest.mock import patch

    from sklearn import model_selection

    sizes: set[int] = set()

    def split(self: Any, usual: Any, X: Any, *given: Any, **named: Any) -> Iterator[Any]:
        for _, scored in usual(self, X, *given, **named):
            sizes.add(len(scored))
            yield np.arange(np.shape(X)[0]), scored

    with ExitStack() as patches:
        for splitter in (getattr(model_selection, name) for name in SPLITTERS):
            widened = partialmethod(split, splitter.split)
            patches.enter_context(patch.object(splitter, "split", widened))
        yield sizes
