"""What makes a split right. No split is compared with ours, since methods shuffle differently."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks import Wrong, as_array, as_sequence
from solutions.digits import data
from solutions.digits.data import Floats, Labels

SHARES = {"train": 0.6, "val": 0.2, "test": 0.2}
# Images by which a class may miss its share of a part. Two cuts that each round stay inside
# this, while a shuffle that ignores the classes is about five off in a typical class.
ROUNDING = 3

Rows = dict[str, list[int]]


def use(split_digits: Callable[..., Any], X: Floats, y: Labels, seed: int) -> tuple[Any, ...]:
    """Split with the seed, with another, and with the first again."""
    return tuple(split_digits(X.copy(), y.copy(), each) for each in (seed, seed + 1, seed))


def verify(got: Any, expected: Any, X: Floats, y: Labels, seed: int) -> None:
    places = _places(X)
    if len(expected) == 6:  # the six parts of one plain call, without `use`
        _read(got, places, y)
        return
    first, other, again = (_read(result, places, y) for result in got)
    for rows in (first, other):
        _each_row_once(rows, len(y))
        _shares_kept(rows, y)
    if first != again:
        raise Wrong(f"Two calls with seed {seed} gave different splits.", "split-not-repeatable")
    if first == other:
        raise Wrong(f"Seeds {seed} and {seed + 1} gave the same split.", "seed-ignored")
    for part in SHARES:
        if first[part] == other[part]:
            raise Wrong(
                f"Seeds {seed} and {seed + 1} put the same images in `X_{part}`.",
                "one-cut-ignores-seed",
            )


def _fingerprints(images: Floats) -> list[bytes]:
    rows = np.ascontiguousarray(images, float)
    if not rows.size:
        return [b""] * len(rows)
    return list(rows.view(f"V{rows[0].nbytes}").ravel().tolist())


def _places(images: Floats) -> dict[bytes, int]:
    return {image: row for row, image in enumerate(_fingerprints(images))}


def _read(result: Any, places: dict[bytes, int], y: Labels) -> Rows:
    """Which rows of X each part holds, in ascending order."""
    arrays = [as_array(item, "each part") for item in as_sequence(result, "the result", 6)]
    dimensions = [array.ndim for array in arrays]
    if dimensions != [2, 2, 2, 1, 1, 1]:
        shapes = ", ".join(str(array.shape) for array in arrays)
        raise Wrong(
            f"Three tables of images should come before three flat lists of labels, but the "
            f"shapes are {shapes}.",
            "parts-out-of-order" if sorted(dimensions) == [1, 1, 1, 2, 2, 2] else None,
        )
    rows = {}
    for part, images, labels in zip(SHARES, arrays[:3], arrays[3:], strict=True):
        found = _find(images, places, part)
        if not np.array_equal(labels, y[found]):
            raise Wrong(f"`y_{part}` is not the labels of `X_{part}`.", "labels-come-loose")
        rows[part] = sorted(found)
    return rows


def _find(images: Floats, places: dict[bytes, int], part: str) -> list[int]:
    fingerprints = set(in_order := _fingerprints(images))
    if fingerprints <= places.keys():
        return [places[image] for image in in_order]
    from_notebook = fingerprints <= _places(data.X).keys()
    raise Wrong(
        f"`X_{part}` holds rows that are not in `X`. A split leaves every image as it is.",
        "splits-notebook-images" if from_notebook else None,
    )


def _each_row_once(rows: Rows, total: int) -> None:
    uses = np.bincount([row for part in rows.values() for row in part], minlength=total)
    if repeated := int(np.sum(uses > 1)):
        raise Wrong(f"Images used more than once: {repeated}.", "overlapping-parts")
    if missing := int(np.sum(uses == 0)):
        raise Wrong(f"Images in no part: {missing}.", "images-left-out")


def _shares_kept(rows: Rows, y: Labels) -> None:
    classes, counts = np.unique(y, return_counts=True)
    for part, share in SHARES.items():
        if abs(len(rows[part]) - share * len(y)) > ROUNDING * len(classes):
            sizes = " / ".join(f"{len(held) / len(y):.0%}" for held in rows.values())
            raise Wrong(f"The parts hold {sizes} of the images.", "wrong-part-sizes")
    for part, share in SHARES.items():
        labels = y[rows[part]]
        for label, count in zip(classes, counts, strict=True):
            held = np.count_nonzero(labels == label)
            if abs(held - share * count) > ROUNDING:
                raise Wrong(
                    f"`y_{part}` has {held} of the {count} images of class {label}, but should "
                    f"have about {share * count:.0f}.",
                    "unstratified",
                )
