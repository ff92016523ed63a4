"""Fit a challenge's model, read its predictions and score them, in the judge and the self-check."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.ladder import Score

from .probes import copy_of
from .seeding import seeded
from .values import Wrong, as_array, kind_of, show
from .values.readers import unlabelled

RESAMPLES = 200
ROUNDING = 1e-3  # by which probabilities may miss their range and their sum


def fitted_model(function: Callable[..., Any], X: Any, y: Any, method: str, seed: int = 0) -> Any:
    with seeded(seed):
        model = function(copy_of(X), copy_of(y))
    if isinstance(model, type) or not hasattr(model, method):
        wanted = f"a fitted model that has `{method}`"
        raise Wrong(f"Your function should return {wanted}, but it returns {kind_of(model)}.")
    return model


def predictions_of(model: Any, X: Any, method: str) -> Any:
    try:
        with seeded():
            return unlabelled(getattr(model, method)(copy_of(X)))
    except Exception as error:
        if type(error).__name__ != "NotFittedError":
            raise
    raise Wrong("The model has not been fitted. Call `fit` before you return it.", "not-fitted")


@dataclass(frozen=True)
class Scoring:
    """This says what a model must predict, and how its predictions are scored."""

    name: str
    score: str | Callable[..., Any]  # a scorer's name, or a function `(y_true, predictions)`
    higher_is_better: bool
    method: str = "predict"
    labels: tuple[Any, ...] = ()  # the classes, in order; a regression has none

    def read(self, given: Any, rows: int) -> np.ndarray:
        """Return the predictions for so many rows, or raise Wrong with what is amiss."""
        what = f"what `{self.method}` returns"
        given = unlabelled(given)
        if missing := _count_missing(given):
            raise Wrong(
                f"The predictions have missing or infinite values, {missing:,} in all. Does a "
                "column have gaps, or was something divided by zero?",
                "missing-predictions",
            )
        array = as_array(given, what, numeric=False)
        if len(array) != rows:
            raise Wrong(
                f"`{self.method}` was given {rows:,} rows, but returned {len(array):,} "
                "predictions. It should return one for each row that it is given, in their order.",
                "prediction-count",
            )
        if array.shape == (rows, 1):
            array = array[:, 0]
        if self.method == "predict_proba":
            return self._probabilities(as_array(array, what).astype(float))
        if array.ndim != 1:
            raise Wrong(
                f"`predict` should return one value for each row, but its shape is {array.shape}."
            )
        return self._labels(array) if self.labels else as_array(array, what).astype(float)

    def of(self, y: np.ndarray, predictions: np.ndarray) -> float:
        with warnings.catch_warnings(action="ignore"):
            if not isinstance(self.score, str):
                return float(self.score(y, predictions))
            from sklearn.metrics import get_scorer

            # A scorer's public call takes a model, and the judge has only predictions.
            scorer = get_scorer(self.score)
            return float(scorer._sign * scorer._score_func(y, predictions, **scorer._kwargs))

    def resampled(
        self, y: np.ndarray, predictions: np.ndarray, count: int = RESAMPLES
    ) -> np.ndarray:
        """Score each bootstrap sample of the rows. Every model gets the same samples."""

        def scores() -> Iterator[float]:
            rng = np.random.default_rng(0)
            for _ in range(count):
                rows = rng.integers(len(y), size=len(y))
                try:
                    yield self.of(y[rows], predictions[rows])
                except (ValueError, ZeroDivisionError):  # the sample lacks a rare class
                    yield np.nan

        return np.array(list(scores()))

    def with_interval(
        self, y: np.ndarray, predictions: np.ndarray, resampled: np.ndarray | None = None
    ) -> Score:
        """Score predictions that were read. Raise Wrong if the score cannot take them."""
        try:
            value = self.of(y, predictions)
        except (ValueError, ArithmeticError) as error:
            raise Wrong(f"The {self.name} of these predictions has no value: {error}") from None
        if not np.isfinite(value):
            raise Wrong(f"The {self.name} of these predictions has no value: it is {value}.")
        scores = self.resampled(y, predictions) if resampled is None else resampled
        low, high = np.percentile([value, *scores[np.isfinite(scores)]], [2.5, 97.5])
        return Score(value, float(low), float(high))

    def is_ahead(self, score: float, bar: float) -> bool:
        """A bar's score may be rounded, so that a copy of its baseline seems to have a lead."""
        return self.lead(score, bar) > 1e-4 * abs(bar)

    def lead(self, score: Any, other: Any) -> Any:
        """Return by how much a score is better than another."""
        return score - other if self.higher_is_better else other - score

    def _labels(self, array: np.ndarray) -> np.ndarray:
        places = {label: place for place, label in enumerate(self.labels)}
        values = array.tolist()
        strange = next((value for value in values if value not in places), None)
        if strange is None:
            return np.array(self.labels)[[places[value] for value in values]]
        problem = (
            f"`predict` should return the labels of `y`, which are {show(list(self.labels))}, "
            f"but it returned {show(strange)}."
        )
        if isinstance(strange, float):
            problem += " Is that a probability, or the output of a regression?"
        raise Wrong(problem)

    def _probabilities(self, array: np.ndarray) -> np.ndarray:
        """Read probabilities. Of two classes, a score takes only those of the second."""
        classes = len(self.labels)
        if array.shape[1:] != (classes,) and not (classes == 2 and array.ndim == 1):
            raise Wrong(
                f"`predict_proba` should return a column for each of the {classes} classes, "
                f"{show(list(self.labels))}, but its shape is {array.shape}."
            )
        if array.min() < -ROUNDING or array.max() > 1 + ROUNDING:
            raise Wrong(
                "Probabilities should lie from 0 to 1, but these run from "
                f"{array.min():.3g} to {array.max():.3g}."
            )
        array = array.clip(0, 1)
        if array.ndim == 1:
            return array
        sums = array.sum(axis=1, keepdims=True)
        if (off := sums[abs(sums - 1) > ROUNDING]).size:
            raise Wrong(f"Each row's probabilities should add up to 1, but one has {off[0]:.4g}.")
        return (array / sums)[:, 1] if classes == 2 else array / sums


def _count_missing(given: Any) -> int:
    if isinstance(given, np.ndarray) and given.dtype.kind != "O":
        return int((~np.isfinite(given)).sum()) if given.dtype.kind == "f" else 0
    if not isinstance(given, np.ndarray | list | tuple):
        return 0
    return sum(map(_missing_in, given))


def _missing_in(item: Any) -> int:
    if isinstance(item, float | np.floating):
        return int(not np.isfinite(item))
    return int(item is None or type(item).__name__ == "NAType") or _count_missing(item)
