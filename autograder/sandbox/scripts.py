"""Run some of a notebook's statements again on other values, and read the variables they leave."""

import copy
import math
import random
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.student.probes import copy_of
from autograder.student.values import Wrong, kind_of
from autograder.student.values.readers import unlabelled
from autograder.student.variables import expect_model

MOST_ROWS = 500  # that a model is asked about, of each table
PREPARED = ", once prepared"  # follows a table's name, among a Pipeline's answers


@dataclass(frozen=True)
class Line:
    """This is one top-level statement of a student's."""

    source: str
    binds: frozenset[str] = frozenset()
    undone: frozenset[str] = frozenset()  # the given variables that are put back after it


@dataclass(frozen=True)
class Reading:
    """This says how to turn a variable into plain data. A model is read by what it predicts."""

    name: str
    method: str = ""  # if it is a model
    rows: tuple[str, ...] = ()  # the variables that it is asked about
    raw_rows: tuple[str, ...] = ()  # those that a Pipeline may take instead, to prepare itself
    # For a list, a tuple or a dict that holds models: how to read the item at each place or key.
    items: tuple[tuple[Any, "Reading"], ...] = ()
    has_keys: bool = False
    columns: tuple[str, ...] = ()  # if the model takes only these columns of the tables in `rows`

    def of(self, value: Any, variables: Mapping[str, Any]) -> Any:
        """Return the value. For a model, return its answers by table, or else what is wrong."""
        if self.items and value is not ...:
            return self._of_items(value, variables)
        if not self.method or value is ...:
            return value
        try:
            expect_model(value, self.name, self.method)
        except Wrong as wrong:
            return str(wrong)
        if self.method == "forward":
            from autograder.student.pytorch.networks import outputs_by_name

            return outputs_by_name(value, {name: variables[name] for name in self.rows}, self.name)
        has_steps = hasattr(getattr(value, "best_estimator_", value), "steps")
        answers = {}
        for name in self.rows + (self.raw_rows if has_steps else ()):
            try:
                with warnings.catch_warnings(action="ignore"):
                    answers[name] = [self._ask(value, t) for t in _old_and_new(variables[name])]
                    if name in self.raw_rows:
                        answers[name + PREPARED] = self._ask_last_step(value, variables[name])
            except Exception:
                continue  # it cannot take these rows, so it has no answers for them
        return answers

    def _ask_last_step(self, model: Any, table: Any) -> list[Any]:
        """Blend the rows after a Pipeline has prepared them, as gaps and labels do not blend."""
        pipeline = getattr(model, "best_estimator_", model)
        prepared = pipeline[:-1].transform(table)
        return [self._ask(pipeline[-1], rows) for rows in _old_and_new(prepared)]

    def _ask(self, model: Any, table: Any) -> Any:
        """Give a model the columns that it was fitted on, in its own order if it knows them."""
        wanted = list(self.columns or getattr(table, "columns", ()))
        own = list(getattr(model, "feature_names_in_", ()))
        is_reordered = own != wanted and set(own) == set(wanted)
        if is_reordered or self.columns:
            table = table[own or wanted]
        answers = _dense(getattr(model, self.method)(table))
        if self.method == "predict":  # a target that was given as a table comes back as one
            return np.ravel(answers) if np.shape(answers)[1:] == (1,) else answers
        if is_reordered and list(model.get_feature_names_out()) == own:
            return answers[:, [own.index(name) for name in wanted]]
        return answers

    def _of_items(self, value: Any, variables: Mapping[str, Any]) -> list[Any] | str:
        if not isinstance(value, Mapping if self.has_keys else list | tuple):
            kind = "a dict" if self.has_keys else "a list or a tuple"
            return f"`{self.name}` should be {kind}, but it is {kind_of(value)}."
        theirs = dict(value) if isinstance(value, Mapping) else dict(enumerate(value))
        keys = [_key_like(key, theirs) for key, _ in self.items]
        if len(theirs) != len(keys) or set(keys) != set(theirs):
            what = "keys" if self.has_keys else "number of items"
            return f"`{self.name}` does not have the {what} that the exercise asks for."
        pairs = zip(keys, self.items, strict=True)
        return [reading.of(theirs[key], variables) for key, (_, reading) in pairs]


def _key_like(key: Any, theirs: Mapping[Any, Any]) -> Any:
    """A key that was computed, such as a penalty of 0.1, may differ in its last digits."""
    if key in theirs or not isinstance(key, float):
        return key
    return next((k for k in theirs if isinstance(k, float) and math.isclose(k, key)), key)


def _dense(answers: Any) -> Any:
    return answers.toarray() if hasattr(answers, "toarray") else unlabelled(answers)


def _old_and_new(table: Any) -> list[Any]:
    """Return some of the rows, and blends of them, since many models agree on rows they know."""
    old = table[:: len(table) // MOST_ROWS + 1] if hasattr(table, "__array__") else table
    new = copy.deepcopy(old)
    if hasattr(old, "select_dtypes"):
        for name in old.select_dtypes("floating"):
            new[name] = _blended(old[name].to_numpy())
    elif isinstance(old, np.ndarray) and old.dtype.kind == "f":
        new = _blended(old)
    return [old, new]


def _blended(values: np.ndarray) -> np.ndarray:
    # Not half and half, because that is just where a tree puts its thresholds.
    return 0.61803 * values + 0.38197 * values[::-1]


def chance_now() -> Any:
    """Return the state of the global generators: NumPy's, Python's and PyTorch's."""
    torch = sys.modules.get("torch")
    of_torch = torch.get_rng_state().numpy().tobytes() if torch else None
    return np.random.get_state(), random.getstate(), of_torch


@contextmanager
def with_chance(state: Any) -> Iterator[None]:
    """Start the global generators from this state, and put them back after."""
    before = chance_now()
    _set_chance(state)
    try:
        yield
    finally:
        _set_chance(before)


def _set_chance(state: Any) -> None:
    np.random.set_state(state[0])
    random.setstate(state[1])
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # as in a child, so that both round their sums alike
        if state[2] is None:
            torch.default_generator.manual_seed(0)
        else:
            torch.set_rng_state(torch.frombuffer(bytearray(state[2]), dtype=torch.uint8))


def error_text(error: Exception) -> str:
    return "".join(traceback.format_exception_only(error))[:1000]


def run_script(
    notebook: dict[str, Any],
    pinned: Mapping[str, Any],
    lines: Sequence[Line],
    given: Mapping[str, Any],
    chance: Any,
    readings: Sequence[Reading],
) -> tuple[list[Any], str]:
    """Return each reading, and the first error if any. The notebook's names are then put back.

    The lines run among the notebook's own names, since that is where its functions look.
    """
    before, failed = dict(notebook), ""
    for name in {r.name for r in readings}.union(*(line.binds for line in lines)):
        notebook.pop(name, None)
    notebook.update({**copy_of(given), **pinned})
    pyplot = sys.modules.get("matplotlib.pyplot")
    figures = set(pyplot.get_fignums()) if pyplot else set()
    try:
        with with_chance(chance), warnings.catch_warnings(action="ignore"):
            for line in lines:
                try:
                    exec(line.source, notebook)
                except Exception as error:
                    failed = failed or error_text(error)
                notebook.update({name: copy_of(given[name]) for name in line.undone})
                notebook.update(pinned)
            return [each.of(notebook.get(each.name, ...), given) for each in readings], failed
    finally:
        notebook.clear()
        notebook.update(before)
        if pyplot:
            for number in set(pyplot.get_fignums()) - figures:
                pyplot.close(number)
