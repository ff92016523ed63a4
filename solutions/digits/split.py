"""A stratified 60/20/20 split, judged by the properties in `split_rules`."""

from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold, train_test_split

from autograder.checks import Wrong, as_array, as_sequence, exercise
from solutions.digits.data import Floats, Labels
from solutions.digits.data import X as all_images
from solutions.digits.data import y as all_labels
from solutions.digits.split_rules import use, verify

HINTS = [
    "`train_test_split` makes one cut, and three parts take two cuts.",
    "Take the test set off first, then cut what is left. What share of the remaining 80% "
    "is 20% of the whole?",
    "Give both calls `random_state=seed`, and let each `stratify` by the labels that it is "
    "cutting. Each call returns both parts of X, then both parts of y.",
]


@exercise("Split three ways", points=6, hints=HINTS, keeps_arguments=True, verify=verify)
def split_digits(X: Floats, y: Labels, seed: int) -> tuple[Any, ...]:
    """A stratified 60/20/20 split: X_train, X_val, X_test, y_train, y_val, y_test."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    # A quarter of the remaining 80% is 20% of the whole.
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


@split_digits.self_check
def splits_made_up_images(split_digits: Any) -> None:
    y = np.repeat([3, -1, 8, 6], [900, 500, 300, 97])
    first, other, again = (_rows_of_split(split_digits, y, seed) for seed in (0, 5, 0))
    if sorted(sum(first, [])) != list(range(len(y))):
        raise Wrong("Every image should be in exactly one of the three parts.")
    for rows, share, part in zip(first, (0.6, 0.2, 0.2), ("train", "val", "test"), strict=True):
        if abs(len(rows) / len(y) - share) > 0.01:
            raise Wrong(f"`X_{part}` has {len(rows) / len(y):.0%} of the images, not {share:.0%}.")
        for label in set(y):
            held, due = np.sum(y[rows] == label), share * np.sum(y == label)
            if abs(held - due) > 3:
                raise Wrong(
                    f"On made-up data, `y_{part}` has {held} images of class {label} where about "
                    f"{due:.0f} are due. Is every cut stratified?"
                )
    if first != again:
        raise Wrong("The same seed gave two different splits. Is every shuffle seeded?")
    if first == other:
        raise Wrong("Two different seeds gave the same split. Do you use the argument `seed`?")
    if any(set(one) == set(two) for one, two in zip(first, other, strict=True)):
        raise Wrong("One part is the same under two seeds. Does every cut use `seed`?")


def _rows_of_split(split_digits: Any, y: np.ndarray, seed: int) -> list[list[int]]:
    """Split made-up images whose pixels hold their row number, and read the numbers back."""
    X = np.repeat(np.arange(len(y), dtype=float)[:, None], 64, axis=1)
    given = X.copy(), y.copy()
    result = as_sequence(split_digits(*given, seed), "the result", 6)
    if not (np.array_equal(given[0], X) and np.array_equal(given[1], y)):
        raise Wrong(
            "It changed `X` or `y`. Shuffle the row numbers, and leave the arguments alone."
        )
    parts = []
    for name, images, labels in zip(("train", "val", "test"), result[:3], result[3:], strict=True):
        images = as_array(images, f"X_{name}", ndim=2)
        if images.shape[1] != 64 or not np.isin(images, X[:, 0]).all():
            raise Wrong(f"`X_{name}` should hold rows of the argument `X`, unchanged.")
        rows = images[:, 0].astype(int)
        if not np.array_equal(as_array(labels, f"y_{name}", ndim=1), y[rows]):
            raise Wrong(f"`y_{name}` should hold the labels of `X_{name}`, in the same order.")
        parts.append(sorted(rows.tolist()))
    return parts


# No two rows are alike, so a row shows where it came from. Both cases have the digits' shape,
# which makes test_size=360 as right as 0.2, and one byte a pixel keeps them quick to send.
UNEVEN_LABELS = np.repeat(
    [7, 2, 11, -5, 30, 4, 0, -1, 9, 300, 12], [603, 351, 252, 149, 61, 31, 88, 57, 74, 66, 65]
)
UNEVEN_IMAGES = np.random.default_rng(0).integers(17, size=all_images.shape, dtype=np.uint8)
split_digits.case(all_images.astype(np.uint8), all_labels, 0, label="the digits", use=use)
split_digits.case(
    UNEVEN_IMAGES, UNEVEN_LABELS, 41, label="made-up images in 11 classes of unequal size", use=use
)
# `use` works on copies, so only a plain call can show that an argument was changed.
split_digits.case(UNEVEN_IMAGES, UNEVEN_LABELS, 1041, label="made-up images with seed 1041")


@split_digits.mistake
def unstratified(X: Floats, y: Labels, seed: int) -> Any:
    """Chance decides how much of each class a part gets. Stratify every cut, so that each class is
    itself divided 60/20/20."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(X, y, test_size=0.2, random_state=seed)
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


@split_digits.mistake
def overlapping_parts(X: Floats, y: Labels, seed: int) -> Any:
    """Some images are used twice, so a model could be examined on what it has studied. Make the
    second cut in what the first one left."""
    X, y = np.asarray(X), np.asarray(y)
    _, X_test, _, y_test = train_test_split(X, y, test_size=0.2, stratify=y, random_state=seed)
    X_train, X_val, y_train, y_val = train_test_split(
        X, y, test_size=0.25, stratify=y, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


@split_digits.mistake
def images_left_out(X: Floats, y: Labels, seed: int) -> Any:
    """Some images end up in no part. If you round the sizes, let one part take all that remains."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train[:-1], X_val, X_test, y_train[:-1], y_val, y_test


split_digits.mistake(
    "wrong-part-sizes",
    "The parts should hold 60%, 20% and 20% of all the images. Remember that a second cut takes "
    "its share of what the first one left.",
    {"0.25": "0.2"},
)


@split_digits.mistake
def seed_ignored(X: Floats, y: Labels, seed: int) -> Any:
    """The seed has no effect on your split. Let the argument drive every shuffle."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=0
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=0
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


split_digits.mistake(
    "split-not-repeatable",
    "One of your shuffles has no seed, so nobody could repeat your experiment. Seed them all.",
    {"y_rest, random_state=seed": "y_rest"},
)


@split_digits.mistake
def labels_come_loose(X: Floats, y: Labels, seed: int) -> Any:
    """Images and labels no longer line up. Pick both with the same rows, and return them in the
    same order: training, validation, test."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_test, y_val


@split_digits.mistake
def parts_out_of_order(X: Floats, y: Labels, seed: int) -> Any:
    """Return X_train, X_val, X_test, then y_train, y_val, y_test."""
    X, y = np.asarray(X), np.asarray(y)
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, y_train, X_val, y_val, X_test, y_test


@split_digits.mistake
def splits_notebook_images(X: Floats, y: Labels, seed: int) -> Any:
    """You split the notebook's digits whatever you are given. Use the arguments X and y."""
    X, y = all_images, all_labels
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


split_digits.mistake(
    "one-cut-ignores-seed",
    "One part holds the same images whatever the seed is, so one of your cuts has a fixed seed "
    "of its own. Hand `seed` to both.",
    {"y, random_state=seed": "y, random_state=0"},
)


@split_digits.mistake
def changes_its_argument(X: Floats, y: Labels, seed: int) -> Any:
    """You shuffle the caller's arrays, so running the cell twice would give two different splits.
    Shuffle the row numbers, and use them to pick from X and y."""
    X[:], y[:] = X[::-1].copy(), y[::-1].copy()
    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.2, stratify=y, random_state=seed
    )
    X_train, X_val, y_train, y_val = train_test_split(
        X_rest, y_rest, test_size=0.25, stratify=y_rest, random_state=seed
    )
    return X_train, X_val, X_test, y_train, y_val, y_test


split_digits.equivalent(
    "split_digits: train_test_split without test_size=0.25", "A quarter is scikit-learn's default."
)


def cut(X: Floats, y: Labels, train: Any, val: Any, test: Any) -> tuple[Any, ...]:
    return X[train], X[val], X[test], y[train], y[val], y[test]


def take_off(rows: Any, y: Labels, size: float, seed: int | None) -> Any:
    return train_test_split(rows, test_size=size, stratify=y[rows], random_state=seed)


@split_digits.right
def by_360_images(X: Floats, y: Labels, seed: int) -> Any:
    rest, test = take_off(np.arange(len(y)), y, 360, seed)
    train, val = take_off(rest, y, 360, seed)
    return cut(X, y, train, val, test)


@split_digits.right
def training_set_first(X: Floats, y: Labels, seed: int) -> Any:
    train, held_out = take_off(np.arange(len(y)), y, 0.4, seed)
    val, test = take_off(held_out, y, 0.5, seed)
    return cut(X, y, train, val, test)


@split_digits.right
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


@split_digits.right
def by_hand_rounding_up(X: Floats, y: Labels, seed: int) -> Any:
    rng = np.random.RandomState(seed)
    part = np.zeros(len(y))
    for label in np.unique(y):
        rows = rng.permutation(np.flatnonzero(y == label))
        fifth = int(np.ceil(len(rows) / 5))
        part[rows[:fifth]], part[rows[-fifth:]] = 1, 2
    return cut(X, y, part == 0, part == 1, part == 2)


@split_digits.right
def from_five_folds(X: Floats, y: Labels, seed: int) -> Any:
    folds = [rows for _, rows in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y)]
    return cut(X, y, np.concatenate(folds[:3]), folds[3], folds[4])
