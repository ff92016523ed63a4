"""Logistic regression, fitted on training images and scored on validation images."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.checks import Wrong, as_array, as_number, as_sequence, exercise, expect
from autograder.student import expect_call
from solutions.digits import data
from solutions.digits.accuracy import accuracy
from solutions.digits.data import Floats, Labels
from solutions.digits.data import X_val as notebook_images
from solutions.digits.data import y_val as notebook_labels
from solutions.digits.recalls import class_recalls

HINTS = [
    "There are three steps: fit, predict, score. Which images belong to each step?",
    "Call `fit` with the training images and labels, and `predict` with the validation images.",
    "Pass `y_val` and the predictions to your `accuracy` and `class_recalls`, and return both "
    "results. Do not name a variable `accuracy`: it would hide your function.",
]
DRIFT = 3  # images either way, since solvers and versions stop at slightly different weights
# How far a share may lie from a whole number of images. This is twice what `accuracy` and
# `class_recalls` are allowed, so one that passed its own exercise passes here.
UNROUNDED = 2e-5


def verify(
    got: Any, expected: Any, X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels
) -> None:
    first, second = as_sequence(got, "the result", 2)
    score = as_number(first, "the accuracy, which comes first,")
    recalls = as_array(second, "the recalls", ndim=1)
    classes, counts = np.unique(y_val, return_counts=True)
    if len(recalls) != len(classes):
        raise Wrong(f"There are {len(classes)} classes in `y_val`, but {len(recalls)} recalls.")
    _within_drift(score, expected[0], len(y_val), "The accuracy")
    for label, count, recall, wanted in zip(classes, counts, recalls, expected[1], strict=True):
        _within_drift(recall, wanted, count, f"The recall of class {label}")
    _whole_images(score, len(y_val), "The accuracy")
    for label, count, recall in zip(classes, counts, recalls, strict=True):
        _whole_images(recall, count, f"The recall of class {label}")


def _within_drift(share: float, wanted: float, images: int, what: str) -> None:
    # Written so that NaN fails. The 0.01 absorbs floating-point error at exactly three images.
    if not (0 <= share <= 1 + 1e-6 and abs(share - wanted) * images <= DRIFT + 0.01):
        raise Wrong(f"{what} is {share:.4g}, but it should be about {wanted:.3f}.")


def _whole_images(share: float, images: int, what: str) -> None:
    if abs(share - round(share * images) / images) > UNROUNDED:
        raise Wrong(
            f"{what} is {share:.6g}, which is not a whole number of images out of {images}. "
            "Is it rounded?"
        )


@exercise(
    "The logistic baseline",
    points=6,
    hints=HINTS,
    keeps_arguments=True,
    verify=verify,
    held_out=["X_val", "y_val"],
)
def logistic_baseline(
    X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels
) -> tuple[float, Floats]:
    """Logistic regression's validation accuracy, and its validation recall for each class."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_val)
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


@logistic_baseline.self_check
def scores_five_images(logistic_baseline: Any) -> None:
    first, second = np.eye(64)[:2]
    X_train, y_train = np.repeat([first, second], [30, 15], axis=0), np.repeat([3, 8], [30, 15])
    X_val, y_val = np.array([first, first, second, first, second]), np.array([3, 3, 8, 8, 8])
    result = logistic_baseline(X_train, y_train, X_val, y_val)
    try:
        expect(result, (0.8, [1.0, 2 / 3]))
    except Wrong as wrong:
        raise Wrong(
            "Tried five made-up validation images: two 3s, two 8s, and an 8 that looks like a 3.\n"
            f"{wrong} Fit on training, score on validation, and use the pixels as they arrive."
        ) from None


@logistic_baseline.self_check
def keeps_the_pixels_and_the_settings(logistic_baseline: Any) -> None:
    three, eight, smudge, mark = np.eye(64)[:4] / 2
    kinds = np.array([eight, three + mark / 50, smudge, three, smudge])
    sizes = [30, 10, 12, 90, 18]
    training = np.repeat(kinds, sizes, axis=0), np.repeat([8, 8, 8, 3, 3], sizes)
    validation = np.vstack([kinds, eight / 16]), np.array([8, 8, 8, 3, 3, 8])
    advice = "Use the pixels as they arrive, keep the default settings, and sort the labels."
    arguments = [*training, *validation]
    expect_call(logistic_baseline, arguments, (0.5, [1.0, 0.25]), advice, keeps_arguments=True)


def drawn(*groups: tuple[int, int, dict[int, float]]) -> tuple[Floats, Labels]:
    """Images and labels from groups of (how many, their label, {pixel: its ink})."""
    images = np.zeros((len(groups), 64))
    for image, (_, _, ink) in zip(images, groups, strict=True):
        image[list(ink)] = list(ink.values())
    sizes = [size for size, _, _ in groups]
    return np.repeat(images, sizes, axis=0), np.repeat([label for _, label, _ in groups], sizes)


# On the digits several mistakes land within a few images of the right answer. Here each class
# has a pixel of its own, so that every solver agrees, and each mistake moves a whole group.
TWO, FIVE, SEVEN = {0: 1.0}, {1: 1.0}, {2: 1.0}
FAINT_MARK = TWO | {3: 0.02}  # too faint to learn from, unless the pixels are scaled up
NEW_STROKE = TWO | {4: 1.0}  # can only be learned by fitting on validation
SMUDGE = {5: 1.0}  # usually a 2, but taken for a 5 if the smaller classes are given more weight
TRAP_TRAIN = drawn(
    (120, 2, TWO),
    (40, 5, FIVE),
    (30, 7, SEVEN),
    (20, 7, FAINT_MARK),
    (20, 2, SMUDGE),
    (12, 5, SMUDGE),
)
TRAP_VAL = drawn(
    (12, 7, SEVEN),
    (10, 7, FAINT_MARK),
    (20, 5, FIVE),
    (40, 5, NEW_STROKE),
    (45, 2, TWO),
    (20, 2, SEVEN),
    (10, 2, SMUDGE),
)

# No ink is above a half, so any rescaling shows. Validation is far from balanced, but it has every
# class: with one missing, a plain `recall_score(average=None)` would lose all the marks.
PALE_TRAIN = drawn((80, 0, {0: 0.5}), (30, -1, {1: 0.5}), (40, 10, {2: 0.5}), (40, 3, {3: 0.5}))
PALE_VAL = drawn(
    (90, 3, {3: 0.5}),
    (5, 0, {0: 0.5}),
    (40, 10, {3: 0.5}),
    (6, -1, {1: 0.052}),  # recognised only if the pixels are scaled up
    (8, -1, {1: 0.068}),  # just too pale to recognise, with the default settings
    (5, -1, {1: 0.105}),  # just dark enough
)

logistic_baseline.case(*TRAP_TRAIN, *TRAP_VAL, label="made-up images of the classes 2, 5 and 7")
logistic_baseline.case(
    *PALE_TRAIN, *PALE_VAL, label="pale made-up images, in classes of very different sizes"
)
logistic_baseline.case(
    data.X_train / 16, data.y_train, data.X_val / 16, data.y_val, label="the scaled digits"
)


@logistic_baseline.mistake
def scored_on_training(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """You score the model on the images that it learned from, which flatters it. Score it on the
    validation images."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_train)
    return accuracy(y_train, y_pred), class_recalls(y_train, y_pred)


@logistic_baseline.mistake
def fitted_on_validation_too(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """The validation images take part in the fit, so the model has seen its exam. Fit on the
    training images alone."""
    model = LogisticRegression(max_iter=1000)
    model.fit(np.vstack([X_train, X_val]), np.concatenate([y_train, y_val]))
    y_pred = model.predict(X_val)
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


@logistic_baseline.mistake
def fitted_on_validation(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """You fit and score on the same validation images. Fit on the training images."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_val, y_val)
    y_pred = model.predict(X_val)
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


@logistic_baseline.mistake
def scaled_twice(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """The images arrive scaled. Dividing them again leaves values so small that the model can
    hardly use them."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train / 16, y_train)
    y_pred = model.predict(X_val / 16)
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


@logistic_baseline.mistake
def standardised_before_fitting(
    X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels
) -> Any:
    """You rescale the pixels, which magnifies faint marks and gives a different model. Use the
    images as they arrive."""
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
    y_pred = model.fit(X_train, y_train).predict(X_val)
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


logistic_baseline.mistake(
    "classes-reweighted",
    "Giving the classes equal weight makes a different model. Keep the default settings.",
    {"max_iter=1000": "max_iter=1000, class_weight='balanced'"},
)


@logistic_baseline.mistake
def precisions_for_recalls(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """These are precisions, which is what you get when truth and prediction swap places. The true
    labels come first."""
    y_pred = LogisticRegression(max_iter=1000).fit(X_train, y_train).predict(X_val)
    return accuracy(y_val, y_pred), precision_score(y_val, y_pred, average=None)


@logistic_baseline.mistake
def recalls_before_accuracy(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """Return the accuracy first and the recalls second."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_val)
    return class_recalls(y_val, y_pred), accuracy(y_val, y_pred)


@logistic_baseline.mistake
def scored_on_notebook_images(
    X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels
) -> Any:
    """You score on the notebook's validation set whatever you are given. Use the four arguments."""
    y_pred = LogisticRegression(max_iter=1000).fit(X_train, y_train).predict(notebook_images / 16)
    return accuracy(notebook_labels, y_pred), class_recalls(notebook_labels, y_pred)


@logistic_baseline.mistake
def scores_of_the_digits(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """You return the digits' scores whatever the images are. Fit a model to the arguments."""
    right = np.array([33, 37, 35, 35, 35, 34, 36, 35, 33, 35])
    return 348 / 360, right / np.array([35, 37, 36, 37, 36, 36, 36, 36, 35, 36])


@logistic_baseline.mistake
def balanced_for_plain(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """Your first result is the plain mean of the recalls, the balanced accuracy. It is close on the
    digits only because their classes are equally large. Return the share of right answers."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_val)
    return np.mean(class_recalls(y_val, y_pred)), class_recalls(y_val, y_pred)


@logistic_baseline.mistake
def divided_by_observed_maximum(
    X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels
) -> Any:
    """The images arrive scaled. Dividing them by their largest value darkens pale images and gives
    a different model."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train / X_train.max(), y_train)
    y_pred = model.predict(X_val / X_val.max())
    return accuracy(y_val, y_pred), class_recalls(y_val, y_pred)


@logistic_baseline.mistake
def rounded_early(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """You round the scores, which can hide the gap between two models. Return them in full, and
    round only when you print."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_val)
    return round(accuracy(y_val, y_pred), 2), np.round(class_recalls(y_val, y_pred), 2)


@logistic_baseline.mistake
def recall_arguments_swapped(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    """These are precisions, which `class_recalls` gives if the predictions come first. The true
    labels come first."""
    model = LogisticRegression(max_iter=1000)
    model.fit(X_train, y_train)
    y_pred = model.predict(X_val)
    return accuracy(y_val, y_pred), class_recalls(y_pred, y_val)


FINISHES_EARLY = "On scaled images the search settles on the same model without the extra steps."
for slip in (
    "LogisticRegression without max_iter=1000",
    "max_iter=1000 -> max_iter=1001",
    "max_iter=1000 -> max_iter=999",
):
    logistic_baseline.equivalent(f"logistic_baseline: {slip}", FINISHES_EARLY)
logistic_baseline.equivalent(
    "logistic_baseline: accuracy(y_val, y_pred) -> accuracy(y_pred, y_val)",
    "Two labels are equal in either order.",
)


@logistic_baseline.right
def with_another_solver(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    model = LogisticRegression(solver="newton-cg", max_iter=1000).fit(X_train, y_train)
    return model.score(X_val, y_val), recall_score(y_val, model.predict(X_val), average=None)


@logistic_baseline.right
def from_probabilities(X_train: Floats, y_train: Labels, X_val: Floats, y_val: Labels) -> Any:
    model = LogisticRegression(max_iter=1000).fit(X_train[::-1], y_train[::-1])
    right = model.classes_[model.predict_proba(X_val).argmax(axis=1)] == y_val
    return [right.mean(), [right[y_val == label].mean() for label in sorted(set(y_val))]]
