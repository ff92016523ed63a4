"""Two models, P and Q, that accuracy and balanced accuracy put in opposite orders."""

from functools import partial
from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.digits.data import Floats
from solutions.digits.weighted import weighted_accuracy

HINTS = [
    "Accuracy weights each recall by its class's share. Balanced accuracy weights them alike.",
    "For the break-even point, call A's share s. Then B's share is 1 - s.",
    "Each model's accuracy is s times its recall on A plus (1 - s) times its recall on B. "
    "Set P's equal to Q's, and solve for s.",
]
ranking = exercise("Two scores, two models", points=5, hints=HINTS)


@ranking.function(weight=8, keeps_arguments=True)
def balanced_accuracy(recalls: Floats) -> np.floating:
    """The score that gives every class an equal say."""
    return np.mean(recalls)


# Feedback shows a case's result, so none may equal a score of P or Q below.
balanced_accuracy.example([1.0, 0.5])
balanced_accuracy.example([0.1, 0.2, 0.9], advice="There can be any number of classes.")
balanced_accuracy.example([0.7], advice="There can be any number of classes.")
balanced_accuracy.case([0.5, 0.75])
balanced_accuracy.case([1.0, 0.75, 0.0])
balanced_accuracy.case([0.5, 0.5, 0.125, 1.0, 0.9])
balanced_accuracy.case([0.0, 0.0, 0.0])
balanced_accuracy.case([0.0, 0.01, 0.0])
balanced_accuracy.case([0.3])

balanced_accuracy.mistake(
    "always-halves",
    "You always divide by 2, which only fits two classes. There can be any number.",
    {"np.mean(recalls)": "sum(recalls) / 2"},
)
balanced_accuracy.mistake(
    "first-two-recalls",
    "You average the first two recalls only. Every class takes part.",
    {"np.mean(recalls)": "(recalls[0] + recalls[1]) / 2"},
)
balanced_accuracy.mistake(
    "recalls-summed", "You add the recalls up. Balanced accuracy is their mean.", {"mean": "sum"}
)
balanced_accuracy.mistake(
    "median-recall",
    "This is the median, which can overlook a failing class. Take the mean.",
    {"mean": "median"},
)


@balanced_accuracy.right
def with_sum(recalls: Floats) -> Any:
    return sum(recalls) / len(recalls)


@balanced_accuracy.right
def with_equal_weights(recalls: Floats) -> Any:
    return recalls @ np.full(len(recalls), 1 / len(recalls))


COUNTS, P, Q = np.array([990, 10]), np.array([1.0, 0.0]), np.array([0.95, 0.9])
ACCURACY_P, ACCURACY_Q = weighted_accuracy(COUNTS, P), weighted_accuracy(COUNTS, Q)
BALANCED_P, BALANCED_Q = balanced_accuracy(P), balanced_accuracy(Q)
ACCURACY_PREFERS = "P" if ACCURACY_P > ACCURACY_Q else "Q"
BALANCED_PREFERS = "P" if BALANCED_P > BALANCED_Q else "Q"
# The accuracies tie when share * (P's lead on A) = (1 - share) * (Q's lead on B).
LEAD_ON_A, LEAD_ON_B = float(P[0] - Q[0]), float(Q[1] - P[1])
BREAK_EVEN_SHARE = LEAD_ON_B / (LEAD_ON_A + LEAD_ON_B)

BY_SIZE = "Accuracy weights each recall by its class's share of the items."
EQUALLY = "Balanced accuracy gives both classes the same weight, whatever their sizes."
share = partial(ranking.number, between=(0, 1), weight=2)

accuracy_p = share("accuracy_p", ACCURACY_P, about="The two scores of each model.")
accuracy_p.mistake(BALANCED_P, "p-accuracy-unweighted", BY_SIZE)
accuracy_q = share("accuracy_q", ACCURACY_Q)
accuracy_q.mistake(BALANCED_Q, "q-accuracy-unweighted", BY_SIZE)
accuracy_q.mistake(
    round(ACCURACY_Q, 2), "q-accuracy-rounded", "Class B has a term too. Keep four decimals."
)
share("balanced_p", BALANCED_P).mistake(ACCURACY_P, "p-balanced-weighted", EQUALLY)
share("balanced_q", BALANCED_Q).mistake(ACCURACY_Q, "q-balanced-weighted", EQUALLY)

ABOUT_PREFERS = "The model that each score prefers, as a letter in quotes."
by_accuracy = ranking.choice("accuracy_prefers", ACCURACY_PREFERS, ["P", "Q"], about=ABOUT_PREFERS)
by_accuracy.mistake(
    BALANCED_PREFERS,
    "accuracy-preference",
    "Accuracy counts right items, and does not care which class they come from.",
)
by_balanced = ranking.choice("balanced_prefers", BALANCED_PREFERS, ["P", "Q"])
by_balanced.mistake(ACCURACY_PREFERS, "balanced-preference", EQUALLY)

ABOUT_TIE = "The share of class A, from 0 to 1, at which the two accuracies tie."
break_even = share("break_even_share", BREAK_EVEN_SHARE, about=ABOUT_TIE, working="18 / 19")
break_even.mistake(
    0.5,
    "break-even-at-half",
    "Equal classes do not make equal scores. Write both accuracies in terms of A's share, and "
    "set them equal.",
)
break_even.mistake(
    ACCURACY_Q,
    "break-even-with-q-fixed",
    "Both accuracies move when the share moves, Q's as well as P's.",
)
