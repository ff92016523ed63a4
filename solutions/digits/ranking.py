"""Two models, P and Q, that accuracy and balanced accuracy put in opposite orders."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Floats
from solutions.digits.weighted import weighted_accuracy


def balanced_accuracy(recalls: Floats) -> float:
    return float(np.mean(recalls))


# Feedback shows a case's result, so none may equal a score of P or Q below.
CASES = [
    case(np.array([0.5, 0.75])),
    case(np.array([1.0, 0.75, 0.0])),
    case(np.array([0.5, 0.5, 0.125, 1.0, 0.9])),
    case(np.array([0.0, 0.0, 0.0])),
    case(np.array([0.0, 0.01, 0.0])),
    case(np.array([0.3])),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_sum(recalls: Floats) -> Any:
    return sum(recalls) / len(recalls)


@KNOWN.right
def with_equal_weights(recalls: Floats) -> Any:
    return recalls @ np.full(len(recalls), 1 / len(recalls))


@KNOWN.mistake(
    "always-halves", "You always divide by 2, which only fits two classes. There can be any number."
)
def halves(recalls: Floats) -> Any:
    return sum(recalls) / 2


@KNOWN.mistake(
    "first-two-recalls", "You average the first two recalls only. Every class takes part."
)
def first_two(recalls: Floats) -> Any:
    return (recalls[0] + recalls[1]) / 2


@KNOWN.mistake("recalls-summed", "You add the recalls up. Balanced accuracy is their mean.")
def summed(recalls: Floats) -> Any:
    return sum(recalls)


@KNOWN.mistake(
    "median-recall", "This is the median, which can overlook a failing class. Take the mean."
)
def median(recalls: Floats) -> Any:
    return np.median(recalls)


COUNTS = np.array([990, 10])
P = np.array([1.0, 0.0])
Q = np.array([0.95, 0.9])
MODELS = ["P", "Q"]

ACCURACY_P, ACCURACY_Q = weighted_accuracy(COUNTS, P), weighted_accuracy(COUNTS, Q)
BALANCED_P, BALANCED_Q = balanced_accuracy(P), balanced_accuracy(Q)
ACCURACY_PREFERS = "P" if ACCURACY_P > ACCURACY_Q else "Q"
BALANCED_PREFERS = "P" if BALANCED_P > BALANCED_Q else "Q"

# The accuracies tie when share * (P's lead on A) = (1 - share) * (Q's lead on B).
LEAD_ON_A, LEAD_ON_B = float(P[0] - Q[0]), float(Q[1] - P[1])
BREAK_EVEN_SHARE = LEAD_ON_B / (LEAD_ON_A + LEAD_ON_B)

BY_SIZE = "Accuracy weights each recall by its class's share of the items."
EQUALLY = "Balanced accuracy gives both classes the same weight, whatever their sizes."

ACCURACY_P_KNOWN = KnownAnswers()
ACCURACY_P_KNOWN.typed_mistake(BALANCED_P, "p-accuracy-unweighted", BY_SIZE)
ACCURACY_Q_KNOWN = KnownAnswers()
ACCURACY_Q_KNOWN.typed_mistake(BALANCED_Q, "q-accuracy-unweighted", BY_SIZE)
ACCURACY_Q_KNOWN.typed_mistake(
    round(ACCURACY_Q, 2), "q-accuracy-rounded", "Class B has a term too. Keep four decimals."
)
BALANCED_P_KNOWN = KnownAnswers()
BALANCED_P_KNOWN.typed_mistake(ACCURACY_P, "p-balanced-weighted", EQUALLY)
BALANCED_Q_KNOWN = KnownAnswers()
BALANCED_Q_KNOWN.typed_mistake(ACCURACY_Q, "q-balanced-weighted", EQUALLY)

ACCURACY_PREFERS_KNOWN = KnownAnswers()
ACCURACY_PREFERS_KNOWN.typed_mistake(
    BALANCED_PREFERS,
    "accuracy-preference",
    "Accuracy counts right items, and does not care which class they come from.",
)
BALANCED_PREFERS_KNOWN = KnownAnswers()
BALANCED_PREFERS_KNOWN.typed_mistake(ACCURACY_PREFERS, "balanced-preference", EQUALLY)

BREAK_EVEN_KNOWN = KnownAnswers()
BREAK_EVEN_KNOWN.typed_mistake(
    0.5,
    "break-even-at-half",
    "Equal classes do not make equal scores. Write both accuracies in terms of A's share, and "
    "set them equal.",
)
BREAK_EVEN_KNOWN.typed_mistake(
    ACCURACY_Q,
    "break-even-with-q-fixed",
    "Both accuracies move when the share moves, Q's as well as P's.",
)
