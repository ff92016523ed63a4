"""Recorded runs on the handwritten digits (Alpaydin and Kaynak, 1998), and a simulated contest.

A split takes the test set off and then the validation set, each with
`train_test_split(test_size=360, stratify=..., random_state=seed)`. The shared split has seed 0.
Pixels are divided by 16, and both models are fitted on the training set alone:

- the baseline is `LogisticRegression(max_iter=1000)`;
- a network is `MLPClassifier((32,), learning_rate_init=0.01, max_iter=600, random_state=seed)`.

The recorded predictions are those of the network with seed 0, which did best on validation.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

_RUNS = json.loads(Path(__file__).with_name("verdict_runs.json").read_text(encoding="utf-8"))
_IMAGES = load_digits().data
_COLUMNS = ("labels", "network", "baseline")


def validation_answers() -> tuple[np.ndarray, ...]:
    """The validation labels, the network's predictions and the baseline's."""
    return tuple(np.array(_RUNS[column]) for column in _COLUMNS)


def validation_images() -> np.ndarray:
    """The validation images, one to a row."""
    return _IMAGES[_RUNS["rows"]]


def right_by_split() -> np.ndarray:
    """How many validation images the baseline got right, for split seeds 0, 1, 2 and so on."""
    return np.array(_RUNS["right_by_split"])


def right_by_network() -> np.ndarray:
    """How many validation images each network got right on the shared split, in seed order."""
    return np.array(_RUNS["right_by_network"])


def contests(models: int, skill: float, images: int) -> tuple[np.ndarray, np.ndarray]:
    """Made-up validation and fresh scores of equally good models, one row for each contest."""
    right = np.random.default_rng(0).binomial(images, skill, size=(2, 2000, models))
    return right[0] / images, right[1] / images


def open_test_set() -> tuple[np.ndarray, ...]:
    """The test labels, the chosen network's predictions and the baseline's."""
    sealed = json.loads(Path(__file__).with_name("verdict_sealed.json").read_text(encoding="utf-8"))
    return tuple(np.array(sealed[column]) for column in _COLUMNS)
