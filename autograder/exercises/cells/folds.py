"""Make the version of a cell that leaks between its folds, so that answers can be held against it.

The rows of a fold are training rows, so changing the held-out ones would show nothing.
"""

import ast
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partialmethod, wraps
from typing import Any

from autograder.exercises.code import definition_of

CUTS_FOLDS = re.compile(r"cross_val|SearchCV|KFold|TimeSeriesSplit|LeaveOneOut|_curve")
SPLITTERS = ("KFold", "StratifiedKFold", "GroupKFold", "TimeSeriesSplit", "LeaveOneOut")
LEAK_BETWEEN_FOLDS = (
    "There is a leak between the folds: the rows are prepared before they are cut into folds, "
    "so the fold that is scored has already been learnt from. Fit every step inside each fold."
)


def prepared_before_the_folds(reference: Callable[..., Any]) -> Callable[..., Any] | None:
    """Return the cell with the first steps of each Pipeline fitted on all the folds together.

    That version fails if the cell turns out to fit no Pipeline in a fold.
    """
    if not CUTS_FOLDS.search(ast.unparse(definition_of(reference).tree)):
        return None

    @wraps(reference)
    def leaky(**given: Any) -> Any:
        from unittest.mock import patch

        from sklearn import model_selection
        from sklearn.pipeline import Pipeline

        all_folds: list[Any] = []
        has_leaked, usual_fit = False, Pipeline.fit

        def split(self: Any, usual: Any, X: Any, y: Any = None, groups: Any = None) -> Any:
            all_folds[:] = X, y
            return usual(self, X, y, groups)

        def fit(self: Any, X: Any, y: Any = None) -> Any:
            nonlocal has_leaked
            if not all_folds or len(self) == 1:
                return usual_fit(self, X, y)
            has_leaked = True
            self[-1].fit(usual_fit(self[:-1], *all_folds).transform(X), y)
            return self

        with ExitStack() as patches:
            patches.enter_context(patch.object(Pipeline, "fit", fit))
            for splitter in (getattr(model_selection, name) for name in SPLITTERS):
                watched = partialmethod(split, splitter.split)
                patches.enter_context(patch.object(splitter, "split", watched))
            left = reference(**given)
        if not has_leaked:
            raise LookupError("no Pipeline is fitted in a fold")
        return left

    return leaky
