"""The rule that always answers the commonest training label."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Labels, y_train, y_val


def majority_class(y_train: Labels) -> Any:
    labels, counts = np.unique(y_train, return_counts=True)
    return labels[np.argmax(counts)].item()


def majority_accuracy(y_train: Labels, y_val: Labels) -> float:
    return float(np.mean(np.asarray(y_val) == majority_class(y_train)))


# The smallest tied label is neither first nor last here, nor first in a Python set.
THREE_WAY_TIE = np.array([5, 5, 3, 3, 8, 8, 1])
# Here it is the third to appear, and not the first when the labels are sorted as text.
FOUR_WAY_TIE = np.array([10, 30, 9, 20, 10, 30, 9, 20])
NEGATIVE_TIE = np.array([-1, 2, -3, 2, -3, -1, -7])
ZERO_WINS = np.array([5, 0, 0, -1, 0, 5])
LONG_WORD_WINS = np.array(["ox", "cattle", "cat", "cattle", "ox"])

CLASS_CASES = [
    case(np.array([0, 1, 1, 1, 2])),
    case(np.array([4, 9, 9, 7, 9])),
    case(THREE_WAY_TIE),
    case(np.array(["owl", "dog", "cat", "dog", "owl"])),
    case(FOUR_WAY_TIE),
    case(np.array([9, 10, 10, 9, 2])),
    case(NEGATIVE_TIE),
    case(ZERO_WINS),
    case(LONG_WORD_WINS),
    case(np.array([4, 4, 4, 4, 4])),
    case(y_train, label="the training digits"),
]
CLASS_KNOWN = KnownAnswers()

ACCURACY_CASES = [
    # Validation has another majority, which the digits cannot show.
    case(np.array([0, 1, 1]), np.array([0, 0, 0, 1])),
    case(np.array([4, 4, 4, 9]), np.array([9, 9, 4])),
    case(np.array([4, 9, 9]), np.array([4, 7, 7, 4])),
    case(THREE_WAY_TIE, np.array([3, 3, 5, 8, 8, 8, 1])),
    case(np.array(["owl", "cat", "owl"]), np.array(["owl", "owl", "cat", "owl", "owl"])),
    case(FOUR_WAY_TIE, np.array([9, 10, 9, 20, 9, 30, 20])),
    case(NEGATIVE_TIE, np.array([-3, -1, -3, 3, 2])),
    case(ZERO_WINS, np.array([0, 0, 0])),
    # The fitted label would become "cat" if it were stored in an array like the second.
    case(LONG_WORD_WINS, np.array(["cat", "ox", "cat"])),
    case(np.array([4, 4, 4, 4, 4]), np.array([2, 4, 4])),
    # The fitted label is the second class in training, but the first in validation.
    case(np.array([4, 6, 6]), np.array([6, 7, 6, 6, 6])),
    case(y_train, y_val, label="the training and validation digits"),
]
ACCURACY_KNOWN = KnownAnswers()


@CLASS_KNOWN.right
def class_with_a_counter(y_train: Labels) -> Any:
    counts = Counter(y_train)
    return min(counts, key=lambda label: (-counts[label], label))


@CLASS_KNOWN.right
def class_with_a_dummy(y_train: Labels) -> Any:
    blank = np.zeros((len(y_train), 1))
    return DummyClassifier(strategy="most_frequent").fit(blank, y_train).predict(blank)[0]


@CLASS_KNOWN.mistake(
    "tie-to-first-seen",
    "On a tie you answer the label that appears first, so shuffling the data would change "
    "your rule. The smallest tied label wins.",
)
def first_seen(y_train: Labels) -> Any:
    return Counter(y_train).most_common(1)[0][0]


@CLASS_KNOWN.mistake(
    "tie-to-largest", "On a tie you answer the largest label. The smallest tied label wins."
)
def largest(y_train: Labels) -> Any:
    return max((count, label) for label, count in Counter(y_train).items())[1]


@CLASS_KNOWN.mistake(
    "count-for-label", "You return how often the commonest label occurs. Return the label itself."
)
def its_count(y_train: Labels) -> Any:
    return max(Counter(y_train).values())


@CLASS_KNOWN.mistake(
    "position-for-label",
    "You return the position of the largest count, which equals the label only when the labels "
    "are 0, 1, 2 and so on. Look up the label at that position.",
)
def its_position(y_train: Labels) -> Any:
    return np.argmax(np.unique(y_train, return_counts=True)[1])


@CLASS_KNOWN.mistake(
    "majority-of-the-digits",
    "You give the digits' answer whatever the labels are. Work it out from the argument y_train.",
)
def class_typed_in(y_train: Labels) -> Any:
    return 1


@CLASS_KNOWN.mistake(
    "tie-between-two-only",
    "You settle a tie between the first two labels, but more than two can tie. Take the smallest "
    "of all the labels that have the top count.",
)
def smaller_of_two(y_train: Labels) -> Any:
    leaders = Counter(y_train).most_common(2)
    return min(label for label, count in leaders if count == leaders[0][1])


@ACCURACY_KNOWN.right
def accuracy_with_a_dummy(y_train: Labels, y_val: Labels) -> Any:
    rule = DummyClassifier(strategy="most_frequent").fit(np.zeros((len(y_train), 1)), y_train)
    return rule.score(np.zeros((len(y_val), 1)), y_val)


@ACCURACY_KNOWN.right
def accuracy_as_a_fraction(y_train: Labels, y_val: Labels) -> Any:
    return Fraction(list(y_val).count(majority_class(y_train)), len(y_val))


@ACCURACY_KNOWN.mistake(
    "majority-fitted-on-validation",
    "You choose the majority from the validation labels, so the rule has seen the answers. "
    "Choose it from the training labels, and only score it on validation.",
)
def fitted_on_validation(y_train: Labels, y_val: Labels) -> Any:
    return np.mean(y_val == majority_class(y_val))


@ACCURACY_KNOWN.mistake(
    "majority-fitted-on-both",
    "The validation labels have a say in your choice of majority. Only training labels may.",
)
def fitted_on_both(y_train: Labels, y_val: Labels) -> Any:
    return np.mean(y_val == majority_class(np.concatenate([y_train, y_val])))


@ACCURACY_KNOWN.mistake(
    "one-over-classes",
    "One over the number of classes is what blind guessing scores on average. Measure how "
    "often the majority label is right on the validation labels.",
)
def one_over_classes(y_train: Labels, y_val: Labels) -> Any:
    return 1 / len(np.unique(y_train))


@ACCURACY_KNOWN.mistake(
    "training-share",
    "This is the majority's share of the training labels. Score the rule on validation.",
)
def training_share(y_train: Labels, y_val: Labels) -> Any:
    return np.mean(y_train == majority_class(y_train))


@ACCURACY_KNOWN.mistake(
    "majority-hits-for-share",
    "You return how many validation labels the rule gets right. Accuracy is their share.",
)
def hits(y_train: Labels, y_val: Labels) -> Any:
    return np.sum(y_val == majority_class(y_train))


@ACCURACY_KNOWN.mistake(
    "majority-score-of-the-digits",
    "You return the digits' score whatever the labels are. Work it out from the two arguments.",
)
def accuracy_typed_in(y_train: Labels, y_val: Labels) -> Any:
    return 37 / 360
