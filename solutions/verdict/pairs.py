"""The images on which exactly one of two models is right."""

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.verdict.data import VALIDATION, Labels, made_up_answers


def disagreements(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    a, b = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum(a & ~b)), int(np.sum(b & ~a))


# `final` has these cases too, so that a `disagreements` which passes here cannot fail there.
CASES = [
    case(np.array([1, 0, 1]), np.array([1, 0, 1]), np.array([0, 1, 1])),
    # Both are wrong on the last image, in different ways.
    case(np.array([4, 9, 7]), np.array([4, 4, 9]), np.array([4, 9, 4])),
    case(np.array([2, 5, 5]), np.array([2, 5, 2]), np.array([2, 5, 2])),
    case(*np.array([["cat", "owl", "dog"], ["cat", "dog", "owl"], ["owl", "owl", "dog"]])),
    # Both models are always right, both are always wrong, and one is each.
    case(np.array([3, 8, 8]), np.array([3, 8, 8]), np.array([3, 8, 8])),
    case(np.array([3, 8, 8]), np.array([8, 3, 5]), np.array([8, 5, 3])),
    case(np.array([0, 0, 0]), np.array([1, 2, 1]), np.array([0, 0, 0])),
    case(np.array([-1, 0, 1, -2]), np.array([-1, 0, -1, -2]), np.array([1, -1, 1, 2])),
    case(np.array(["cat", "ox", "cat"]), np.array(["cattle", "ox", "cat"]), np.array(["cat"] * 3)),
    case(*made_up_answers(70, 9, 14, 7), label="100 made-up images"),
    case(*made_up_answers(1, 0, 22, 7), label="30 made-up images with a sweep of 22"),
    case(*made_up_answers(5, 35, 25, 2), label="67 made-up images with 60 disagreements"),
    case(*VALIDATION, label="the network and the baseline on validation"),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_a_loop(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    only_a = only_b = 0
    for label, a, b in zip(y_true, pred_a, pred_b, strict=True):
        if a == label and b != label:
            only_a += 1
        elif b == label and a != label:
            only_b += 1
    return only_a, only_b


@KNOWN.right
def with_sets(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    a, b = set(np.flatnonzero(pred_a == y_true)), set(np.flatnonzero(pred_b == y_true))
    return len(a - b), len(b - a)


@KNOWN.mistake(
    "all-right-answers",
    "These are all of each model's right answers. Leave out the images that both get right.",
)
def all_right_answers(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    return np.sum(pred_a == y_true), np.sum(pred_b == y_true)


@KNOWN.mistake(
    "counts-swapped", "The counts are swapped. The first is where A is right and B is wrong."
)
def counts_swapped(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    a, b = pred_a == y_true, pred_b == y_true
    return np.sum(b & ~a), np.sum(a & ~b)


@KNOWN.mistake(
    "both-wrong-counted",
    "Where the answers differ and one is wrong, the other may be wrong too. Such an image "
    "counts for neither model.",
)
def both_wrong_counted(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    differ = pred_a != pred_b
    return np.sum(differ & (pred_b != y_true)), np.sum(differ & (pred_a != y_true))


@KNOWN.mistake(
    "rest-given-to-b",
    "B does not win every dispute that A loses: both may be wrong. Compare B with the labels too.",
)
def rest_given_to_b(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    differ = pred_a != pred_b
    return np.sum(differ & (pred_a == y_true)), np.sum(differ & (pred_a != y_true))


@KNOWN.mistake("shares-for-counts", "These are shares. The test needs the numbers of images.")
def shares_for_counts(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    a, b = pred_a == y_true, pred_b == y_true
    return np.mean(a & ~b), np.mean(b & ~a)


@KNOWN.mistake(
    "net-lead-only",
    "That is only the net lead. Each model can win some images, so compare them image by image.",
)
def net_lead_only(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    lead = int(np.sum(pred_a == y_true) - np.sum(pred_b == y_true))
    return max(lead, 0), max(-lead, 0)
