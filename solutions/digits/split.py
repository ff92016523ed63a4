"""A stratified 60/20/20 split, judged by the properties in `split_rules`."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from autograder.checks import KnownAnswers, case
from solutions.digits.data import Floats, Labels
from solutions.digits.data import X as all_images
from solutions.digits.data import y as all_labels


def split_digits(X: Floats, y: Labels, seed: int) -> tuple[Any, ...]:
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


# No two rows are alike, so a row shows where it came from. Both cases have the digits' shape,
# which makes test_size=360 as right as 0.2, and one byte a pixel keeps them quick to send.
UNEVEN_LABELS = np.repeat(
    [7, 2, 11, -5, 30, 4, 0, -1, 9, 300, 12], [603, 351, 252, 149, 61, 31, 88, 57, 74, 66, 65]
)
UNEVEN_IMAGES = np.random.default_rng(0).integers(17, size=all_images.shape, dtype=np.uint8)
CASES = [
    case(all_images.astype(np.uint8), all_labels, 0, label="the digits"),
    case(UNEVEN_IMAGES, UNEVEN_LABELS, 41, label="made-up images in 11 classes of unequal size"),
]
KNOWN = KnownAnswers()


def cut(X: Floats, y: Labels, train: Any, val: Any, test: Any) -> tuple[Any, ...]:
    return X[train], X[val], X[test], y[train], y[val], y[test]


def take_off(rows: Any, y: Labels, size: float, seed: int | None) -> Any:
    return train_test_split(rows, test_size=size, stratify=y[rows], random_state=seed)


@KNOWN.right
def by_360_images(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 360, seed)
    train, val = take_off(rest, y, 360, seed)
    return cut(X, y, train, val, test)


@KNOWN.right
def training_set_first(X: Floats, y: Labels, seed: int) -> Any:
    train, held_out = take_off(np.arange(len(y)), y, 0.4, seed)
    val, test = take_off(held_out, y, 0.5, seed)
    return cut(X, y, train, val, test)


@KNOWN.right
def by_hand_rounding_down(X: Floats, y: Labels, seed: int) -> Any:
    rng = np.random.default_rng(seed)
    train, val, test = [], [], []
    for label in set(y):
        rows = list(rng.permutation(np.flatnonzero(y == label)))
        first, second = int(0.6 * len(rows)), int(0.2 * len(rows))
        train += rows[:first]
        val += rows[first : first + second]
        test += rows[first + second :]
    return [part.tolist() for part in cut(X, y, train, val, test)]


@KNOWN.right
def by_hand_rounding_up(X: Floats, y: Labels, seed: int) -> Any:
    rng = np.random.RandomState(seed)
    part = np.zeros(len(y))
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        fifth = int(np.ceil(len(rows) / 5))
        part[rows[:fifth]], part[rows[-fifth:]] = 1, 2
    return cut(X, y, part == 0, part == 1, part == 2)


@KNOWN.right
def from_five_folds(X: Floats, y: Labels, seed: int) -> Any:
    folds = [rows for _, rows in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y)]
    return cut(X, y, np.concatenate(folds[:3]), folds[3], folds[4])


@KNOWN.mistake(
    "unstratified",
    "Chance decides how much of each class a part gets. Stratify every cut, so that each class "
    "is itself divided 60/20/20.",
)
def plain_shuffle(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = train_test_split(np.arange(len(y)), test_size=0.2, random_state=seed)
    train, val = train_test_split(rest, test_size=0.25, random_state=seed)
    return cut(X, y, train, val, test)


@KNOWN.mistake(
    "overlapping-parts",
    "Some images are used twice, so a model could be examined on what it has studied. Make the "
    "second cut in what the first one left.",
)
def cuts_the_whole_twice(X: Floats, y: Labels, seed: int) -> Any:
    _, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(np.arange(len(y)), y, 0.25, seed)
    return cut(X, y, train, val, test)


@KNOWN.mistake(
    "images-left-out",
    "Some images end up in no part. If you round the sizes, let one part take all that remains.",
)
def drops_the_remainder(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(rest, y, 0.25, seed)
    return cut(X, y, train[: 3 * (len(y) // 5) - 1], val, test)


@KNOWN.mistake(
    "wrong-part-sizes",
    "The parts should hold 60%, 20% and 20% of all the images. Remember that a second cut takes "
    "its share of what the first one left.",
)
def a_fifth_of_the_rest(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(rest, y, 0.2, seed)
    return cut(X, y, train, val, test)


@KNOWN.mistake(
    "seed-ignored", "The seed has no effect on your split. Let the argument drive every shuffle."
)
def always_seed_zero(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, 0)
    train, val = take_off(rest, y, 0.25, 0)
    return cut(X, y, train, val, test)


@KNOWN.mistake(
    "split-not-repeatable",
    "One of your shuffles has no seed, so nobody could repeat your experiment. Seed them all.",
)
def second_cut_unseeded(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(rest, y, 0.25, None)
    return cut(X, y, train, val, test)


@KNOWN.mistake(
    "labels-come-loose",
    "Images and labels no longer line up. Pick both with the same rows, and return them in the "
    "same order: training, validation, test.",
)
def labels_swapped(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(rest, y, 0.25, seed)
    return X[train], X[val], X[test], y[train], y[test], y[val]


@KNOWN.mistake("parts-out-of-order", "Return X_train, X_val, X_test, then y_train, y_val, y_test.")
def in_pairs(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, seed)
    train, val = take_off(rest, y, 0.25, seed)
    return X[train], y[train], X[val], y[val], X[test], y[test]


@KNOWN.mistake(
    "splits-notebook-images",
    "You split the notebook's digits whatever you are given. Use the arguments X and y.",
)
def of_the_notebook(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(all_labels)), all_labels, 0.2, seed)
    train, val = take_off(rest, all_labels, 0.25, seed)
    return cut(all_images, all_labels, train, val, test)


@KNOWN.mistake(
    "one-cut-ignores-seed",
    "One part holds the same images whatever the seed is, so one of your cuts has a fixed seed "
    "of its own. Hand `seed` to both.",
)
def first_cut_fixed(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 0.2, 0)
    train, val = take_off(rest, y, 0.25, seed)
    return cut(X, y, train, val, test)


KNOWN.equivalent(
    "split_digits: train_test_split without test_size=0.25", "A quarter is scikit-learn's default."
)
