"""The expected accuracy of guessing in the training proportions."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from autograder.checks import KnownAnswers, case
from solutions.patients import data
from solutions.patients.data import Labels


def guessing_accuracy(y_train: Labels, y_test: Labels) -> float:
    y_train = np.asarray(y_train)
    y_test = np.asarray(y_test)
    return float(sum(np.mean(y_train == k) * np.mean(y_test == k) for k in np.unique(y_train)))


CASES = [
    case(np.array([0, 1, 1, 1]), np.array([0, 1, 1, 1, 1])),
    case(np.array([1, 1, 1, 0, 1]), np.array([0, 0, 0, 1, 0, 1, 0])),
    case(np.array([9, 2, 5, 9, 9, 5, 9]), np.array([5, 2, 2, 9, 2, 2])),
    # Each side lacks one of the other's classes, so pairing shares by position goes wrong.
    case(np.array([0, 1, 1, 2, 2, 2, 2]), np.array([1, 1, 1, 2, 2, 3])),
    case(np.array(["flu", "well", "well", "cold", "well"]), np.array(["well", "flu", "well"] * 3)),
    # One class only, and no class in common.
    case(np.array([4, 4, 4, 4, 4]), np.array([4, 4, 4, 4, 4])),
    case(np.array([1, 2, 2, 1, 1]), np.array([0, 3, 3, 3, 3])),
    # Two classes have the same share.
    case(np.array([-1, 1, -1, 1, 0, -2, -2, -2]), np.array([-1, 0, 1, -1, 1, 1, -2])),
    case(np.array(["flu", "ok", "ok", "flu", "ok"]), np.array(["flush", "ok", "flu", "ok", "ok"])),
    case(data.y_train, data.y_test, label="the lesson's training and test biopsies"),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "training-shares-squared",
    "You use the training shares twice. They say how often each label is guessed, but how often "
    "that guess is right depends on the test set's shares.",
)
def squares_training_shares(y_train: Labels, y_test: Labels) -> Any:
    return sum(np.mean(y_train == k) ** 2 for k in np.unique(y_train))


@KNOWN.mistake(
    "test-shares-squared",
    "You use the test shares twice. The guesser has never seen the test labels: its guesses "
    "follow the training shares.",
)
def squares_test_shares(y_train: Labels, y_test: Labels) -> Any:
    return sum(np.mean(y_test == k) ** 2 for k in np.unique(y_test))


@KNOWN.mistake(
    "one-simulated-guess",
    "That is the score of one round of guessing, lucky or unlucky. The average over all rounds "
    "follows from the shares, without any random numbers.",
)
def simulates_once(y_train: Labels, y_test: Labels) -> Any:
    guesser = DummyClassifier(strategy="stratified", random_state=0)
    return guesser.fit(np.zeros((len(y_train), 1)), y_train).score(
        np.zeros((len(y_test), 1)), y_test
    )


@KNOWN.mistake(
    "uniform-guessing",
    "That is the score of guessing every label equally often. This guesser names a label as "
    "often as it occurs in training.",
)
def one_over_k(y_train: Labels, y_test: Labels) -> Any:
    return 1 / len(np.unique(y_train))


@KNOWN.mistake(
    "majority-for-guessing",
    "That is the score of always giving the commonest training label. The guesser sometimes "
    "gives the other labels too.",
)
def scores_the_majority_rule(y_train: Labels, y_test: Labels) -> Any:
    labels, counts = np.unique(y_train, return_counts=True)
    return np.mean(y_test == labels[np.argmax(counts)])


@KNOWN.mistake(
    "shares-paired-by-position",
    "When a class is missing on one side, your two lists of shares no longer line up. Pair them "
    "by label, not by position.",
)
def pairs_by_position(y_train: Labels, y_test: Labels) -> Any:
    p = np.unique(y_train, return_counts=True)[1] / len(y_train)
    q = np.unique(y_test, return_counts=True)[1] / len(y_test)
    return np.sum(p * q)


@KNOWN.mistake(
    "only-labels-0-and-1",
    "Your sum covers labels 0 and 1 only. Take the classes from the data, whatever they are "
    "called and however many there are.",
)
def two_classes_only(y_train: Labels, y_test: Labels) -> Any:
    return sum(np.mean(y_train == k) * np.mean(y_test == k) for k in (0, 1))


@KNOWN.right
def with_exact_fractions(y_train: Labels, y_test: Labels) -> Any:
    seen = Counter(y_train.tolist())
    return Fraction(sum(seen[label] for label in y_test.tolist()), len(y_train) * len(y_test))


@KNOWN.right
def over_all_pairs(y_train: Labels, y_test: Labels) -> Any:
    return (y_train[:, None] == y_test[None, :]).mean()


KNOWN.equivalent(
    "guessing_accuracy: np.unique(y_train) -> np.unique(y_test)",
    "A class that either side lacks adds 0 to the sum.",
)
