"""Labels of the student's own on which the fitted majority rule loses to another constant."""

from typing import Any

import numpy as np

from autograder.checks import Wrong, as_array, exercise
from solutions.digits.data import Labels
from solutions.digits.majority import majority_class

HINTS = [
    "Two classes and three labels in each list are enough.",
    "Which list decides what the rule answers? Which list decides what would have been best?",
]
can_lose = exercise("Make the majority rule lose", points=2, hints=HINTS)


def verify(losing_train: Any, losing_val: Any) -> None:
    train, val = _labels(losing_train, "losing_train"), _labels(losing_val, "losing_val")
    fitted = majority_class(train).item()
    hits = val.tolist().count(fitted)
    best = int(np.unique(val, return_counts=True)[1].max())
    if best > hits:
        return
    rivals = [label for label in set(val.tolist()) if label != fitted]
    drawn = any(val.tolist().count(label) == hits for label in rivals)
    raise Wrong(
        f"The majority rule answers {fitted!r} and gets {hits} of {len(val)} right on "
        "validation. No constant rule gets more.",
        "only-a-draw" if drawn else "majority-still-wins",
    )


def _labels(value: Any, name: str) -> Labels:
    labels = as_array(value, name, ndim=1, numeric=False)
    if len(labels) == 0:
        raise Wrong(f"`{name}` needs at least one label.")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise Wrong(f"`{name}` should hold whole numbers or words.")
    # NumPy turns [0, "a"] into text, and "0" would then miss the 0 of the other list.
    if labels.dtype.kind == "U" and not all(isinstance(label, str) for label in value):
        raise Wrong(f"`{name}` mixes numbers and words. Use one kind of label.")
    return labels


@can_lose.self_check
def are_lists_of_labels(losing_train: Any, losing_val: Any) -> None:
    _labels(losing_train, "losing_train")
    _labels(losing_val, "losing_val")


lists = can_lose.own_example(
    ["losing_train", "losing_val"],
    ([0, 0, 1], [0, 1, 1]),
    verify,
    about="Two short lists of labels.",
)
lists.right((["cat", "cat", "owl"], ["owl", "owl", "cat"]))
lists.right(([7, 3], [7]))
lists.right(([5], [1, 2, 3]))
lists.mistake(
    ([0, 0, 1], [0, 0, 0, 1]),
    "majority-still-wins",
    "The label fitted on your training list is also the commonest in your validation list. "
    "Remember that a tie in training goes to the smallest label.",
)
lists.mistake(
    ([0, 0, 1], [0, 1]),
    "only-a-draw",
    "Another constant rule draws level with the majority rule, but it has to do strictly better.",
)
