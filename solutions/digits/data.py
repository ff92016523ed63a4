"""The lesson's data, rebuilt without its helpers so that a test can compare the two."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

Labels = NDArray[Any]
Counts = NDArray[np.intp]
Floats = NDArray[np.float64]

ANY_LABELS = "Labels can skip numbers or be words, and results go in sorted label order."

X, y = load_digits(return_X_y=True)
X_rest, _, y_rest, _ = train_test_split(X, y, test_size=360, stratify=y, random_state=0)
X_train, X_val, y_train, y_val = train_test_split(
    X_rest, y_rest, test_size=360, stratify=y_rest, random_state=0
)


def noisy_predictions(y_true: Labels, seed: int) -> Labels:
    """What a mediocre model might answer: about a third of the labels are drawn at random."""
    rng = np.random.default_rng(seed)
    guesses = rng.choice(np.unique(y_true), size=len(y_true))
    return np.where(rng.random(len(y_true)) < 0.3, guesses, y_true)
