"""Self-checks and hints for the verdict notebook. They use small public examples only."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.student import SelfChecks, Wrong, as_number, as_sequence, expect_call

Answer = Callable[..., Any]

check = SelfChecks()


@check.exercise(
    "spread",
    "Measure the wobble",
    hints=[
        "Turn the counts into accuracies first. Dividing an array by `n` divides every entry.",
        "`np.std` divides by the number of scores unless you pass `ddof=1`.",
    ],
)
def spread(score_spread: Answer) -> None:
    expect_call(score_spread, [np.array([7, 9, 8]), 10], (0.8, 0.1))
    expect_call(score_spread, [np.array([2, 2, 10, 2]), 20], (0.2, 0.2))


@check.exercise(
    "pairs",
    "Count the disagreements",
    hints=[
        "`pred_a == y_true` is a mask that is True wherever model A is right.",
        "For masks, `&` means *and* and `~` means *not*. Put brackets round each comparison.",
        "Sum the mask for *A right and B not right*. Then swap the roles.",
    ],
)
def pairs(disagreements: Answer) -> None:
    rule = "An image that both models get wrong counts for neither."
    labels, a, b = np.array([[3, 5, 8, 8, 1, 7], [3, 5, 8, 2, 4, 7], [3, 6, 9, 8, 7, 7]])
    expect_call(disagreements, [labels, a, b], (2, 1), rule)
    labels, a, b = np.array([["fig", "pear"], ["pear", "pear"], ["fig", "pear"]])
    expect_call(disagreements, [labels, a, b], (0, 1))


@check.exercise(
    "coins",
    "Toss the coins by hand",
    hints=[
        "Each toss doubles the number of sequences. In how many does one side win every toss? "
        "In how many does it lose exactly one? Remember the other side too.",
        "Only two sequences are clean sweeps, however many tosses there are. Add one toss at a "
        "time until their share drops below 0.05.",
    ],
    form_only=["p_seven_one", "shortest_sweep"],
)
def coins(p_seven_one: Any, shortest_sweep: Any) -> None:
    if not 0 <= as_number(p_seven_one, "p_seven_one") <= 1:
        raise Wrong("`p_seven_one` should be a share from 0 to 1.")
    wins = as_number(shortest_sweep, "shortest_sweep")
    if wins < 1 or wins % 1:
        raise Wrong("`shortest_sweep` should be a whole number of wins, 1 or more.")


@check.exercise(
    "exact",
    "The exact test",
    hints=[
        "The number of tosses is the sum of the two counts. `comb(tosses, k)` counts the "
        "sequences in which one side wins exactly `k` of them.",
        "Add these up from 0 to the smaller count, including it: `range` stops one short.",
        "Double the total, divide by `2 ** tosses`, and use `min` to keep the result at most 1.",
    ],
)
def exact(mcnemar_p: Answer) -> None:
    expect_call(mcnemar_p, [3, 0], 0.25, "A lopsided result in either direction counts.")
    expect_call(mcnemar_p, [1, 4], 0.375, "Either model may be the one that leads.")
    expect_call(mcnemar_p, [2, 2], 1.0, "A p-value is never more than 1.")
    expect_call(mcnemar_p, [0, 0], 1.0, "With no disagreements, the p-value is 1.")


@check.exercise(
    "wilson",
    "Put a range on a score",
    hints=[
        "Give names to the pieces: the accuracy, the divisor, the centre and the margin.",
        "In Python a square is `z ** 2`. Dividing by 2n needs brackets: `/ (2 * n)`.",
        "The centre and the margin have the same divisor. For 8 of 10 it is about 1.384.",
    ],
)
def wilson(wilson_interval: Answer) -> None:
    for right, n, ends in [(8, 10, (0.49016, 0.94332)), (4, 4, (0.51010, 1.0))]:
        call = f"wilson_interval({right}, {n})"
        result = as_sequence(wilson_interval(right, n), call, 2)
        got = [as_number(end, call) for end in result]
        # Loose enough for both 1.96 and the unrounded z.
        if not np.allclose(got, ends, rtol=0, atol=3e-5):
            shown = ", ".join(f"{end:.5f}" for end in got)
            raise Wrong(f"`{call}` gave ({shown}), but should give about {ends}.")


@check.exercise(
    "winner",
    "Follow the winner",
    hints=[
        "Start with one row. `np.argmax` gives the position of its first highest score.",
        "Find that position in the validation row, and read both rows at that same position.",
        "Loop over `zip(val_scores, fresh_scores)`, collect two lists, and take the mean of each.",
    ],
)
def winner(winner_scores: Answer) -> None:
    validation = np.array([[0.6, 0.9, 0.7], [0.8, 0.5, 0.8]])
    fresh = np.array([[0.8, 0.7, 0.6], [0.6, 0.7, 0.9]])
    rule = "Validation alone picks each row's winner, and a tie goes to the first column."
    expect_call(winner_scores, [validation, fresh], (0.85, 0.65), rule)


@check.exercise(
    "final",
    "The final report",
    hints=[
        "An accuracy is the mean of a mask that is True wherever a model is right.",
        "Your `disagreements` gives the two counts that your `mcnemar_p` needs.",
    ],
)
def final(final_report: Answer) -> None:
    labels, model, baseline = np.array([[1, 2, 3, 4, 5], [1, 2, 3, 4, 0], [1, 0, 0, 0, 9]])
    expect_call(final_report, [labels, model, baseline], (0.8, 0.2, 0.25))
    labels, model, baseline = np.array([[1, 2, 3, 4, 5], [1, 0, 0, 0, 0], [0, 2, 3, 4, 5]])
    rule = "Report the model first, even when it loses."
    expect_call(final_report, [labels, model, baseline], (0.2, 0.8, 0.375), rule)
