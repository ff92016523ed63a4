"""The images on which exactly one of two models is right."""

from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.verdict.data import VALIDATION, Labels, made_up_answers

HINTS = [
    "`pred_a == y_true` is a mask that is True wherever model A is right.",
    "For masks, `&` means *and* and `~` means *not*. Put brackets round each comparison.",
    "Sum the mask for *A right and B not right*. Then swap the roles.",
]


@exercise("Count the disagreements", points=5, hints=HINTS, keeps_arguments=True)
def disagreements(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    """How many images only A gets right, and how many only B gets right."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum(a_right & ~b_right)), int(np.sum(b_right & ~a_right))


RULE = "An image that both models get wrong counts for neither."
disagreements.example([3, 5, 8, 8, 1, 7], [3, 5, 8, 2, 4, 7], [3, 6, 9, 8, 7, 7], advice=RULE)
disagreements.example(["fig", "pear"], ["pear", "pear"], ["fig", "pear"])
# Examples of `final` too: each model gets all or none right.
ALL_OR_NONE = [
    ([6, -4, 6], [6, -4, 6], [-4, 6, 0]),
    (["fig", "pear", "fig"], ["pear", "fig", "pear"], ["fig", "pear", "fig"]),
    ([6, 6, 6], [6, 6, 6], [6, 6, 6]),
    ([6, -4, 0], [0, 6, 6], [-4, 6, -4]),
]
EXTREMES = "Either model, or both, may get every image right, or none."
for labels_and_answers in ALL_OR_NONE:
    disagreements.example(*labels_and_answers, advice=EXTREMES)
# `final` has these cases too, so that a `disagreements` which passes here cannot fail there.
CASES = [
    ([1, 0, 1], [1, 0, 1], [0, 1, 1]),
    ([4, 9, 7], [4, 4, 9], [4, 9, 4]),  # both are wrong on the last image, in different ways
    ([2, 5, 5], [2, 5, 2], [2, 5, 2]),
    (["cat", "owl", "dog"], ["cat", "dog", "owl"], ["owl", "owl", "dog"]),
    ([3, 8, 8], [3, 8, 8], [3, 8, 8]),  # both are always right
    ([3, 8, 8], [8, 3, 5], [8, 5, 3]),  # both are always wrong
    ([0, 0, 0], [1, 2, 1], [0, 0, 0]),  # one is always wrong, the other always right
    ([-1, 0, 1, -2], [-1, 0, -1, -2], [1, -1, 1, 2]),
    (["cat", "ox", "cat"], ["cattle", "ox", "cat"], ["cat", "cat", "cat"]),
]
LARGE_CASES = {
    "100 made-up images": made_up_answers(70, 9, 14, 7),
    "30 made-up images with a sweep of 22": made_up_answers(1, 0, 22, 7),
    "67 made-up images with 60 disagreements": made_up_answers(5, 35, 25, 2),
    "the network and the baseline on validation": VALIDATION,
}
# The examples of `final`, which are graded there too.
MODEL_WINS = [1, 2, 3, 4, 5], [1, 2, 3, 4, 0], [1, 0, 0, 0, 9]
MODEL_LOSES = [1, 2, 3, 4, 5], [1, 0, 0, 0, 0], [0, 2, 3, 4, 5]
SIXTY_DISPUTES = [1] * 60, [1] * 34 + [0] * 26, [0] * 34 + [1] * 26
for answers in [*CASES, MODEL_WINS, MODEL_LOSES, SIXTY_DISPUTES]:
    disagreements.case(*answers)
for label, arrays in LARGE_CASES.items():
    disagreements.case(*arrays, label=label)


@disagreements.right
def with_a_loop(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    only_a = only_b = 0
    for label, a, b in zip(y_true, pred_a, pred_b, strict=True):
        if a == label and b != label:
            only_a += 1
        elif b == label and a != label:
            only_b += 1
    return only_a, only_b


@disagreements.right
def with_sets(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    a, b = set(np.flatnonzero(pred_a == y_true)), set(np.flatnonzero(pred_b == y_true))
    return len(a - b), len(b - a)


@disagreements.mistake
def all_right_answers(y_true: Labels, pred_a: Labels, pred_b: Labels) -> Any:
    """These are all of each model's right answers. Leave out the images that both get right."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum(a_right)), int(np.sum(b_right))


@disagreements.mistake
def counts_swapped(y_true: Labels, pred_a: Labels, pred_b: Labels) -> Any:
    """The counts are swapped. The first is where A is right and B is wrong."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum(b_right & ~a_right)), int(np.sum(a_right & ~b_right))


@disagreements.mistake
def both_wrong_counted(y_true: Labels, pred_a: Labels, pred_b: Labels) -> Any:
    """Where the answers differ and one is wrong, the other may be wrong too. Such an image counts
    for neither model."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum((pred_a != pred_b) & ~b_right)), int(np.sum((pred_a != pred_b) & ~a_right))


@disagreements.mistake
def rest_given_to_b(y_true: Labels, pred_a: Labels, pred_b: Labels) -> Any:
    """B does not win every dispute that A loses: both may be wrong. Compare B with the labels
    too."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return int(np.sum(a_right & ~b_right)), int(np.sum((pred_a != pred_b) & ~a_right))


@disagreements.mistake
def shares_for_counts(y_true: Labels, pred_a: Labels, pred_b: Labels) -> Any:
    """These are shares. The test needs the numbers of images."""
    a_right, b_right = np.asarray(pred_a) == y_true, np.asarray(pred_b) == y_true
    return float(np.mean(a_right & ~b_right)), float(np.mean(b_right & ~a_right))


@disagreements.mistake
def net_lead_only(y_true: Labels, pred_a: Labels, pred_b: Labels) -> tuple[int, int]:
    """That is only the net lead. Each model can win some images, so compare them image by image."""
    lead = int(np.sum(pred_a == y_true) - np.sum(pred_b == y_true))
    return max(lead, 0), max(-lead, 0)
