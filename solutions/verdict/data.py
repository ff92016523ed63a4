"""The lesson's recorded runs, read from its own files so that no case has to fit a model."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import verdict_lesson
from numpy.typing import NDArray

Labels = NDArray[Any]
Counts = NDArray[np.intp]
Floats = NDArray[np.float64]
Pair = tuple[float | np.floating[Any], float | np.floating[Any]]

_FOLDER = Path(verdict_lesson.__file__).parent
_RUNS = json.loads((_FOLDER / "verdict_runs.json").read_text(encoding="utf-8"))
_COLUMNS = ("labels", "network", "baseline")

RIGHT_BY_SPLIT = np.array(_RUNS["right_by_split"])
VALIDATION = tuple(np.array(_RUNS[column]) for column in _COLUMNS)
y_val = VALIDATION[0]


def made_up_answers(both: int, only_a: int, only_b: int, neither: int) -> tuple[Labels, ...]:
    """Labels and two models' predictions. Where both are wrong, their answers differ."""
    rng = np.random.default_rng(0)
    kinds = rng.permutation(np.repeat(range(4), [both, only_a, only_b, neither]))
    labels = rng.integers(10, size=len(kinds))
    a = np.where(np.isin(kinds, [0, 1]), labels, (labels + 1) % 10)
    b = np.where(np.isin(kinds, [0, 2]), labels, (labels + 2) % 10)
    return labels, a, b
