"""The handwritten digits (Alpaydin and Kaynak, 1998), and the split that the whole class shares.

`digits_split.json` lists the rows of the training and validation sets, and the answers that
logistic regression gives on validation. The test set is every other row; nothing here selects it.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

_IMAGES, _LABELS = load_digits(return_X_y=True)
_SPLIT = json.loads(Path(__file__).with_name("digits_split.json").read_text(encoding="utf-8"))


def all_digits() -> tuple[np.ndarray, np.ndarray]:
    """Every image, one to a row, and the labels."""
    return _IMAGES.copy(), _LABELS.copy()


def shared_split() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """X_train, X_val, y_train, y_val."""
    train, val = _SPLIT["train_rows"], _SPLIT["val_rows"]
    return _IMAGES[train], _IMAGES[val], _LABELS[train], _LABELS[val]


def recorded_predictions() -> np.ndarray:
    """What logistic regression answered for each validation image when the lesson was written."""
    return np.array(_SPLIT["logistic_predictions"])


def warm_up_for_grading() -> None:
    """The grader calls this once for a whole class, since the first fit is the slow one."""
    LogisticRegression().fit([[0], [1], [2]], [0, 1, 2]).predict([[0]])
