"""The expected accuracy of guessing in the training proportions."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from autograder.checks import exercise
from solutions.patients import data
from solutions.patients.data import Labels


@exercise(
    "The accuracy of guessing",
    points=5,
    keeps_arguments=True,
    hints=[
        "No random numbers are needed. Each class adds one term to a sum.",
        "`np.unique` lists the labels. The mean of an array of True and False is the share of "
        "Trues.",
        "For each training label, multiply its share of `y_train` by its share of `y_test`. A "
        "label that the test set lacks has share 0 there, so it needs no special care.",
    ],
    held_out=["y_test"],
)
def guessing_accuracy(y_train: Labels, y_test: Labels) -> float:
    """Return the expected test accuracy of guessing in the training proportions."""
    y_train = np.asarray(y_train)
    y_test = np.asarray(y_test)
    return sum(np.mean(y_train == k) * np.mean(y_test == k) for k in np.unique(y_train))


MISSING = "a class that one set lacks"
ODD_LABELS = "labels that do not count up from 0"
guessing_accuracy.example([1, 1, 1, 0], [1, 1, 1, 0, 0], advice="This is the worked example above.")
guessing_accuracy.example(
    list("abbc"), list("bccc"), advice="Pair the shares by label.", edge_case=MISSING
)
guessing_accuracy.example(
    [5, -2, 5, 5, -2],
    [9, 5, -2, 5, 5],
    advice="A class that training lacks is never guessed.",
    edge_case=MISSING,
)
guessing_accuracy.example(
    [6] * 5, [6] * 5, advice="There may be only one class.", edge_case=ODD_LABELS
)
guessing_accuracy.case([0, 1, 1, 1], [0, 1, 1, 1, 1])
guessing_accuracy.case([1, 1, 1, 0, 1], [0, 0, 0, 1, 0, 1, 0])
guessing_accuracy.case([9, 2, 5, 9, 9, 5, 9], [5, 2, 2, 9, 2, 2], edge_case=ODD_LABELS)
# Each side lacks one of the other's classes, so pairing shares by position goes wrong.
guessing_accuracy.case([0, 1, 1, 2, 2, 2, 2], [1, 1, 1, 2, 2, 3], edge_case=MISSING)
guessing_accuracy.case(
    ["flu", "well", "well", "cold", "well"], ["well", "flu", "well"] * 3, edge_case=MISSING
)
# One class only, and no class in common.
guessing_accuracy.case([4, 4, 4, 4, 4], [4, 4, 4, 4, 4], edge_case=ODD_LABELS)
guessing_accuracy.case([1, 2, 2, 1, 1], [0, 3, 3, 3, 3], edge_case=MISSING)
# Two classes have the same share.
guessing_accuracy.case(
    [-1, 1, -1, 1, 0, -2, -2, -2], [-1, 0, 1, -1, 1, 1, -2], edge_case=ODD_LABELS
)
guessing_accuracy.case(
    ["flu", "ok", "ok", "flu", "ok"], ["flush", "ok", "flu", "ok", "ok"], edge_case=MISSING
)
guessing_accuracy.case(data.y_train, data.y_test, label="the lesson's training and test biopsies")

guessing_accuracy.mistake(
    "training-shares-squared",
    "You use the training shares twice. They say how often each label is guessed, but how often "
    "that guess is right depends on the test set's shares.",
    {"y_test == k": "y_train == k"},
)


@guessing_accuracy.mistake
def test_shares_squared(y_train: Labels, y_test: Labels) -> Any:
    """You use the test shares twice. The guesser has never seen the test labels: its guesses follow
    the training shares."""
    y_test = np.asarray(y_test)
    return sum(np.mean(y_test == k) ** 2 for k in np.unique(y_test))


@guessing_accuracy.mistake
def one_simulated_guess(y_train: Labels, y_test: Labels) -> Any:
    """That is the score of one round of guessing, lucky or unlucky. The average over all rounds
    follows from the shares, without any random numbers."""
    guesser = DummyClassifier(strategy="stratified", random_state=0)
    guesser.fit(np.zeros((len(y_train), 1)), y_train)
    return guesser.score(np.zeros((len(y_test), 1)), y_test)


@guessing_accuracy.mistake
def uniform_guessing(y_train: Labels, y_test: Labels) -> Any:
    """That is the score of guessing every label equally often. This guesser names a label as often
    as it occurs in training."""
    return 1 / len(np.unique(y_train))


@guessing_accuracy.mistake
def majority_for_guessing(y_train: Labels, y_test: Labels) -> Any:
    """That is the score of always giving the commonest training label. The guesser sometimes gives
    the other labels too."""
    labels, counts = np.unique(y_train, return_counts=True)
    return np.mean(y_test == labels[np.argmax(counts)])


@guessing_accuracy.mistake
def shares_paired_by_position(y_train: Labels, y_test: Labels) -> Any:
    """When a class is missing on one side, your two lists of shares no longer line up. Pair them by
    label, not by position."""
    p, q = (np.unique(y, return_counts=True)[1] / len(y) for y in (y_train, y_test))
    return np.sum(p * q)


@guessing_accuracy.mistake
def only_labels_0_and_1(y_train: Labels, y_test: Labels) -> Any:
    """Your sum covers labels 0 and 1 only. Take the classes from the data, whatever they are called
    and however many there are."""
    y_train = np.asarray(y_train)
    y_test = np.asarray(y_test)
    return sum(np.mean(y_train == k) * np.mean(y_test == k) for k in (0, 1))


@guessing_accuracy.right
def with_exact_fractions(y_train: Labels, y_test: Labels) -> Any:
    seen = Counter(y_train.tolist())
    return Fraction(sum(seen[label] for label in y_test.tolist()), len(y_train) * len(y_test))


@guessing_accuracy.right
def over_all_pairs(y_train: Labels, y_test: Labels) -> Any:
    return (y_train[:, None] == y_test[None, :]).mean()


guessing_accuracy.equivalent(
    "guessing_accuracy: np.unique(y_train) -> np.unique(y_test)",
    "A class that either side lacks adds 0 to the sum.",
)
