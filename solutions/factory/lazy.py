from collections.abc import Callable

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, recall_score

from autograder.checks import exercise

HINTS = [
    "`np.zeros(len(y))` calls every part sound, and `np.ones(len(y))` calls every part cracked.",
    "Call `score` once for each inspector, with the true labels first. Keep the larger result.",
]


@exercise("Try to fool the score", points=3, hints=HINTS, keeps_arguments=True)
def lazy_score(score: Callable, y: np.ndarray) -> float:
    """The higher `score(y, guesses)` of two inspectors: one always says 0, and one always 1."""
    return max(score(y, np.full(len(y), answer)) for answer in [0, 1])


lazy_score.example(accuracy_score, [0, 0, 0, 1])
lazy_score.example(
    recall_score,
    [0, 1, 0],
    advice="Call the `score` that you are given, for both inspectors, with the true labels first.",
)
lazy_score.case(accuracy_score, [0, 1, 0])
lazy_score.case(recall_score, [0, 0, 1, 0])
lazy_score.case(balanced_accuracy_score, [1, 0, 0, 0, 0])
lazy_score.case(accuracy_score, [1, 1, 0, 1, 1])
lazy_score.case(f1_score, [0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0])
lazy_score.case(accuracy_score, [0] * 37 + [1] * 3, label="40 parts, of which 3 are cracked")


@lazy_score.mistake
def only_all_sound(score: Callable, y: np.ndarray) -> float:
    """That is the score for calling every part sound. Calling them all cracked may score more."""
    return score(y, np.zeros_like(y))


@lazy_score.mistake
def always_accuracy(score: Callable, y: np.ndarray) -> float:
    """That is the better inspector's accuracy, whichever `score` is given. Call `score` itself."""
    return max(np.mean(y == 0), np.mean(y == 1))


@lazy_score.mistake
def guesses_first(score: Callable, y: np.ndarray) -> float:
    """That scores the guesses as if they were the truth. The true labels go first."""
    return max(score(np.zeros_like(y), y), score(np.ones_like(y), y))


lazy_score.mistake("the-lower", "That is the lower of the two scores.", {"max(": "min("})
lazy_score.equivalent("lazy_score: [0, 1] -> [1, 0]", "Either inspector may go first.")


@lazy_score.right
def one_by_one(score: Callable, y: np.ndarray) -> float:
    all_sound = score(y, np.zeros(len(y)))
    all_cracked = score(y, [1] * len(y))
    return max(all_sound, all_cracked)


@lazy_score.right
def with_dummies(score: Callable, y: np.ndarray) -> float:
    rows = np.zeros((len(y), 1))
    inspectors = [DummyClassifier(strategy="constant", constant=label) for label in (0, 1)]
    return np.max([score(y, inspector.fit(rows, y).predict(rows)) for inspector in inspectors])
