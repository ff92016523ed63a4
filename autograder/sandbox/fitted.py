"""In the child, fit a challenge's model once, and ask it about one set of rows after another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.student.predictions import fitted_model, predictions_of
from autograder.student.probes import Probe

_latest: list[Any] = []  # the model, which stays in this process


@dataclass(kw_only=True)
class Predict(Probe):
    """The arguments are the training rows, their labels, and the rows to predict."""

    method: str
    same_model: bool = False  # as in the call before, unless this child has replaced a killed one

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        X, y, new = arguments
        if not (self.same_model and _latest):
            _latest[:] = [fitted_model(function, X, y, self.method)]
        return predictions_of(_latest[0], new, self.method)
