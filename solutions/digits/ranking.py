"""Two models, P and Q, that accuracy and balanced accuracy put in opposite orders."""

from functools import partial
from typing import Any

import digits_numbers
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


@balanced_accuracy.mistake
def always_halves(recalls: Floats) -> Any:
    """You always divide by 2, which only fits two classes. There can be any number."""
    return sum(recalls) / 2


@balanced_accuracy.mistake
def first_two_recalls(recalls: Floats) -> Any:
    """You average the first two recalls only. Every class takes part."""
    return (recalls[0] + recalls[1]) / 2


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


BY_SIZE = "Accuracy weights each recall by its class's share of the items."
EQUALLY = "Balanced accuracy gives both classes the same weight, whatever their sizes."
ABOUT_PREFERS = "The model that each score prefers, as a letter in quotes."
ABOUT_TIE = "The share of class A, from 0 to 1, at which the two accuracies tie."
ACCURACY = "(numbers.sound * numbers.{0}_on_a + numbers.cracked * numbers.{0}_on_b) / 1000"
BALANCED = "(numbers.{0}_on_a + numbers.{0}_on_b) / 2"
PREFERS = """on_a, on_b = numbers.p_on_a - numbers.q_on_a, numbers.p_on_b - numbers.q_on_b
accuracy_prefers = "P" if numbers.sound * on_a + numbers.cracked * on_b > 0 else "Q\""""


@ranking.own_numbers(digits_numbers.ranking)
def questions(ask: Any, numbers: Any) -> None:
    counts = np.array([numbers.sound, numbers.cracked])
    p, q = np.array([[numbers.p_on_a, numbers.p_on_b], [numbers.q_on_a, numbers.q_on_b]])
    accuracy = {"p": weighted_accuracy(counts, p), "q": weighted_accuracy(counts, q)}
    balanced = {"p": balanced_accuracy(p), "q": balanced_accuracy(q)}
    by_accuracy, by_balanced = (max("pq", key=s.__getitem__).upper() for s in (accuracy, balanced))
    ask.insist(by_accuracy != by_balanced, "the two scores rank the models in opposite orders")
    ask.insist(abs(accuracy["p"] - accuracy["q"]) > 0.01, "the accuracies clearly differ")

    share = partial(ask.number, between=(0, 1), weight=2)
    for m, about in ("p", "The two scores of each model."), ("q", ""):
        score = share(f"accuracy_{m}", accuracy[m], about=about, working=ACCURACY.format(m))
        score.mistake(balanced[m], f"{m}-accuracy-unweighted", BY_SIZE)
    if abs(round(accuracy["q"], 2) - accuracy["q"]) > 1e-4:
        score.mistake(round(accuracy["q"], 2), "q-accuracy-rounded", "Keep four decimals.")
    for m in "pq":
        score = share(f"balanced_{m}", balanced[m], working=BALANCED.format(m))
        score.mistake(accuracy[m], f"{m}-balanced-weighted", EQUALLY)

    ask.choice(
        "accuracy_prefers", by_accuracy, ["P", "Q"], about=ABOUT_PREFERS, working=PREFERS
    ).mistake(
        by_balanced,
        "accuracy-preference",
        "Accuracy counts right items, and does not care which class they come from.",
    )
    ask.choice(
        "balanced_prefers", by_balanced, ["P", "Q"], working='"P" if on_a + on_b > 0 else "Q"'
    ).mistake(by_accuracy, "balanced-preference", EQUALLY)

    # The accuracies tie when P's leads, weighted by the shares of A and B, cancel.
    on_a, on_b = p - q
    tie = on_b / (on_b - on_a)
    break_even = share("break_even_share", tie, about=ABOUT_TIE, working="on_b / (on_b - on_a)")
    break_even.mistake(
        0.5,
        "break-even-at-half",
        "Equal classes do not make equal scores. Write both accuracies in terms of A's share, and "
        "set them equal.",
    )
    break_even.mistake(
        (accuracy["q"] - p[1]) / (p[0] - p[1]),
        "break-even-with-q-fixed",
        "Both accuracies move when the share moves, Q's as well as P's.",
    )
