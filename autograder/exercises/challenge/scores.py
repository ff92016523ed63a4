"""Work out, from what an author gives as `score`, what a model must predict."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.student.predictions import Scoring

METHODS = ("predict", "predict_proba")
SPELLINGS = {"roc auc": "AUC", "r2": "R²", "f1": "F1", "<lambda>": "score"}


def scoring_for(score: Any, better: str | None, method: str | None) -> Scoring:
    """Check the author's options. The labels are added later, since they depend on the rows."""
    from sklearn.metrics import get_scorer, get_scorer_names

    scorers = {name: get_scorer(name) for name in get_scorer_names()}
    if isinstance(score, str):
        if score not in scorers:
            raise ValueError(f"scikit-learn has no scorer {score!r}. See `get_scorer_names()`")
        if better not in (None, "higher"):
            raise ValueError(f'a scorer such as {score!r} always has `better="higher"`')
        better, name, alike = "higher", score, [scorers[score]]
    elif inspect.isroutine(score):
        name = score.__name__
        alike = [scorer for scorer in scorers.values() if scorer._score_func is score]
    else:
        raise TypeError("`score` is a scorer's name, or a function `(y_true, predictions)`")
    if better not in ("higher", "lower"):
        raise ValueError('say which scores are better, with `better="higher"` or `better="lower"`')
    if method is None:
        method = "predict_proba" if alike and alike[0]._response_method != "predict" else "predict"
    if method not in METHODS:
        raise ValueError('`method` is "predict" or "predict_proba"')
    words = name.removesuffix("_score").replace("neg_", "negative_").replace("_", " ")
    return Scoring(SPELLINGS.get(words, words), score, better == "higher", method)


def labels_for(
    scoring: Scoring, y: np.ndarray, ours: Callable[[], Iterable[Any]]
) -> tuple[Any, ...]:
    """Return the classes, or none for a regression. `ours` gives our own models' predictions."""
    from sklearn.metrics import get_scorer

    labels = tuple(np.unique(y).tolist())
    if scoring.method == "predict_proba" or y.dtype.kind not in "iuf":
        return labels
    if (y % 1).any():
        return ()
    score = scoring.score
    module = (get_scorer(score)._score_func if isinstance(score, str) else score).__module__
    if module.startswith("sklearn.metrics._regression"):
        return ()
    if module.startswith("sklearn.metrics._classification"):
        return labels
    # Whole numbers may be classes or counts, and only a classifier keeps to those that it saw.
    return labels if all(np.isin(predictions, labels).all() for predictions in ours()) else ()
