"""The rule that always answers the commonest training label."""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier

from autograder.checks import exercise
from solutions.digits.data import Labels, y_train, y_val

HINTS = [
    "`np.unique(y_train, return_counts=True)` gives the sorted labels and their counts.",
    "`np.argmax` gives the position of the first largest count. You want the label there.",
    "For the score, get the label from `y_train`, then find the share of `y_val` equal to it.",
]
majority = exercise("The majority rule", points=6, hints=HINTS, keeps_arguments=True)

# The smallest tied label is neither first nor last here, nor first in a Python set.
THREE_WAY_TIE = [5, 5, 3, 3, 8, 8, 1]
# Here it is the third to appear, and not the first when the labels are sorted as text.
FOUR_WAY_TIE = [10, 30, 9, 20, 10, 30, 9, 20]
NEGATIVE_TIE = [-1, 2, -3, 2, -3, -1, -7]
ZERO_WINS = [5, 0, 0, -1, 0, 5]
LONG_WORD_WINS = ["ox", "cattle", "cat", "cattle", "ox"]


@majority.function
def majority_class(y_train: Labels) -> Any:
    """The commonest label. A tie goes to the smallest."""
    labels, counts = np.unique(y_train, return_counts=True)
    # The labels are sorted, and argmax takes the first of equal counts.
    return labels[np.argmax(counts)]


TIES = "ties"
ODD_LABELS = "text or negative labels"
majority_class.example([6, 4, 6, 6], advice="Return the label itself.")
majority_class.example(
    [9, 9, 2, 2, 16, 16], advice="A tie goes to the smallest label.", edge_case=TIES
)
majority_class.example(["pear", "fig", "pear"], edge_case=ODD_LABELS)
majority_class.example([7, 6, 2, 7, 6, 2], advice="More than two labels can tie.", edge_case=TIES)
majority_class.example(
    ["plum", "fig", "pear"], advice="A tie goes to the first in sorted order.", edge_case=TIES
)
majority_class.example([3, -2, -11, -2, 0], advice="Labels can be negative.", edge_case=ODD_LABELS)
majority_class.example([5, 5, 5, 5, 5], advice="There may be only one class.")
majority_class.case([0, 1, 1, 1, 2])
majority_class.case([4, 9, 9, 7, 9])
majority_class.case([7, 2, 9, 2, 5, 8, 2, 6])
majority_class.case(THREE_WAY_TIE, edge_case=TIES)
majority_class.case(["owl", "dog", "cat", "dog", "owl"], edge_case=TIES)
majority_class.case(FOUR_WAY_TIE, edge_case=TIES)
majority_class.case([9, 10, 10, 9, 2], edge_case=TIES)
majority_class.case(NEGATIVE_TIE, edge_case=TIES)
majority_class.case(ZERO_WINS, edge_case=TIES)
majority_class.case(LONG_WORD_WINS, edge_case=TIES)
majority_class.case([4, 4, 4, 4, 4])
majority_class.case(y_train, label="the training digits", edge_case=TIES)


@majority_class.mistake
def tie_to_first_seen(y_train: Labels) -> Any:
    """On a tie you answer the label that appears first, so shuffling the data would change your
    rule. The smallest tied label wins."""
    return Counter(y_train).most_common(1)[0][0]


@majority_class.mistake
def tie_to_largest(y_train: Labels) -> Any:
    """On a tie you answer the largest label. The smallest tied label wins."""
    labels, counts = np.unique(y_train, return_counts=True)
    return labels[counts == counts.max()][-1]


majority_class.mistake(
    "count-for-label",
    "You return how often the commonest label occurs. Return the label itself.",
    {"labels[": "counts["},
)
majority_class.mistake(
    "position-for-label",
    "You return the position of the largest count, which equals the label only when the labels "
    "are 0, 1, 2 and so on. Look up the label at that position.",
    {"labels[np.argmax(counts)]": "np.argmax(counts)"},
)


@majority_class.mistake
def majority_of_the_digits(y_train: Labels) -> Any:
    """You give the digits' answer whatever the labels are. Work it out from the argument
    y_train."""
    return 1


@majority_class.mistake
def changes_its_argument(y_train: Labels) -> Any:
    """Sorting the labels in place parts them from their images. `np.sort` gives a sorted copy."""
    y_train.sort()
    return max(y_train, key=list(y_train).count)


@majority_class.mistake
def tie_between_two_only(y_train: Labels) -> Any:
    """You settle a tie between the first two labels, but more than two can tie. Take the smallest
    of all the labels that have the top count."""
    leaders = Counter(y_train).most_common(2)
    return min(label for label, count in leaders if count == leaders[0][1])


@majority_class.right
def class_with_a_counter(y_train: Labels) -> Any:
    counts = Counter(y_train)
    return min(counts, key=lambda label: (-counts[label], label))


@majority_class.right
def class_with_a_dummy(y_train: Labels) -> Any:
    blank = np.zeros((len(y_train), 1))
    return DummyClassifier(strategy="most_frequent").fit(blank, y_train).predict(blank)[0]


@majority.function(held_out=["y_val"])
def majority_accuracy(y_train: Labels, y_val: Labels) -> np.floating:
    """The accuracy on y_val of always answering the majority class of y_train."""
    return np.mean(np.asarray(y_val) == majority_class(y_train))


ADVICE = "Choose the label on `y_train`, and score it on `y_val`."
majority_accuracy.example([6, 4, 6], [6, 6, 6, 4], advice=ADVICE)
majority_accuracy.example(
    ["pear", "fig"], ["pear", "fig", "pear", "pear", "pear"], advice=ADVICE, edge_case=TIES
)
majority_accuracy.example(
    [6, 4, 6, 6], [4, 5, 4, 9], advice="The fitted label may be missing from `y_val`."
)
majority_accuracy.example(
    [8, 2, 8, 2], [2, 2, 8, 3], advice="A tie goes to the smallest label.", edge_case=TIES
)
majority_accuracy.example(
    [3, -2, -11, -2], [-2, 3, 0, 3], advice="Labels can be negative.", edge_case=ODD_LABELS
)
majority_accuracy.example([5, 5, 5, 5], [5, 5, 5, 5], advice="There may be only one class.")
# Validation has another majority, which the digits cannot show.
majority_accuracy.case([0, 1, 1], [0, 0, 0, 1])
majority_accuracy.case([4, 4, 4, 9], [9, 9, 4])
majority_accuracy.case([4, 9, 9], [4, 7, 7, 4])
majority_accuracy.case([7, 2, 9, 2, 5, 8, 2, 6], [2, 5, 7, 2, 2, 9, 9])
majority_accuracy.case(THREE_WAY_TIE, [3, 3, 5, 8, 8, 8, 1], edge_case=TIES)
majority_accuracy.case(
    ["owl", "cat", "owl"], ["owl", "owl", "cat", "owl", "owl"], edge_case=ODD_LABELS
)
majority_accuracy.case(FOUR_WAY_TIE, [9, 10, 9, 20, 9, 30, 20], edge_case=TIES)
majority_accuracy.case(NEGATIVE_TIE, [-3, -1, -3, 3, 2], edge_case=TIES)
majority_accuracy.case(ZERO_WINS, [0, 0, 0], edge_case=TIES)
# The fitted label would become "cat" if it were stored in an array like the second.
majority_accuracy.case(LONG_WORD_WINS, ["cat", "ox", "cat"], edge_case=TIES)
majority_accuracy.case([4, 4, 4, 4, 4], [2, 4, 4])
# The fitted label is the second class in training, but the first in validation.
majority_accuracy.case([4, 6, 6], [6, 7, 6, 6, 6])
majority_accuracy.case(y_train, y_val, label="the training and validation digits", edge_case=TIES)

majority_accuracy.mistake(
    "majority-fitted-on-validation",
    "You choose the majority from the validation labels, so the rule has seen the answers. "
    "Choose it from the training labels, and only score it on validation.",
    {"(y_train)": "(y_val)"},
)


@majority_accuracy.mistake
def majority_fitted_on_both(y_train: Labels, y_val: Labels) -> Any:
    """The validation labels have a say in your choice of majority. Only training labels may."""
    return np.mean(np.asarray(y_val) == majority_class(np.concatenate([y_train, y_val])))


@majority_accuracy.mistake
def one_over_classes(y_train: Labels, y_val: Labels) -> Any:
    """One over the number of classes is what blind guessing scores on average. Measure how often
    the majority label is right on the validation labels."""
    return 1 / len(np.unique(y_train))


majority_accuracy.mistake(
    "training-share",
    "This is the majority's share of the training labels. Score the rule on validation.",
    {"(y_val)": "(y_train)"},
)
majority_accuracy.mistake(
    "majority-hits-for-share",
    "You return how many validation labels the rule gets right. Accuracy is their share.",
    {"np.mean": "np.sum"},
)


@majority_accuracy.mistake
def majority_score_of_the_digits(y_train: Labels, y_val: Labels) -> Any:
    """You return the digits' score whatever the labels are. Work it out from the two arguments."""
    return 37 / 360


@majority_accuracy.right
def accuracy_with_a_dummy(y_train: Labels, y_val: Labels) -> Any:
    rule = DummyClassifier(strategy="most_frequent").fit(np.zeros((len(y_train), 1)), y_train)
    return rule.score(np.zeros((len(y_val), 1)), y_val)


@majority_accuracy.right
def accuracy_as_a_fraction(y_train: Labels, y_val: Labels) -> Any:
    return Fraction(list(y_val).count(majority_class(y_train)), len(y_val))
