"""How often, and by how much, the two regressions beat the mean over many splits."""

from typing import Any

import numpy as np

from autograder.checks import exercise
from autograder.student import expect_call
from solutions.patients import data
from solutions.patients.data import Floats, Rows, X_diabetes, X_faint, y_diabetes, y_faint
from solutions.patients.diabetes import regression_errors
from solutions.patients.mse import error_reduction


@exercise(
    "Beat it on every split?",
    points=6,
    keeps_arguments=True,
    hints=[
        "Collect the three errors of every seed first, and summarise afterwards.",
        "As an array, the results have a row for each seed and a column for each predictor. Wins "
        "compare two columns, row by row.",
        "Each reduction is one call to `error_reduction`, on the averages of two columns.",
    ],
)
def over_splits(X: Floats, y: Floats, seeds: Rows) -> tuple[int, int, float, float]:
    """Return bmi_wins, full_wins, bmi_reduction, full_reduction over the given seeds."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.sum(bmi < mean), np.sum(full < mean), bmi_reduction, full_reduction


@over_splits.self_check
def summaries_of_a_few_splits(over_splits: Any) -> None:
    from patients_lesson import diabetes

    one, two = [*diabetes(), np.array([1])], [*diabetes(), np.array([1, 2])]
    expect_call(over_splits, one, (1, 1, 0.193028, 0.443012), "This is the lab's split.", 1e-5)
    expect_call(over_splits, two, (2, 2, 0.297202, 0.474779), "Average the errors first.", 1e-5)
    X, y = diabetes()
    tiny, advice = (
        [X, y / 1e7, np.array([2, 1])],
        "These errors are tiny. Compare without a margin.",
    )
    expect_call(over_splits, tiny, (2, 2, 0.297202, 0.474779), advice, 1e-5, keeps_arguments=True)


X_FEW = np.random.RandomState(3).randint(10, size=(25, 10)).astype(float)
TIES = "ties"
over_splits.example(
    X_FEW, np.arange(25) % 7, [9, 3], advice="A model that loses has a negative reduction."
)
# Seed 3 tests eight patients, among them the only one whose score is not 0, so the tie is exact.
Y_FEW = np.where(np.arange(25) == np.random.RandomState(3).permutation(25)[0], 8.0, 0.0)
over_splits.example(
    X_FEW, Y_FEW, [3], advice="All three errors are equal, and a tie is no win.", edge_case=TIES
)


over_splits.case(
    X_diabetes, y_diabetes.astype(int), [1, 4], label="the diabetes scores as integers, seeds 1, 4"
)
# Only BMI wins on seeds 21 and 0, only the full model on 68, and both on 18 and 20.
over_splits.case(
    X_faint, y_faint, [21, 68, 0, 18, 20], label="60 synthetic patients, seeds 21, 68, 0, 18, 20"
)
# Every win is by less than 1e-9.
over_splits.case(
    X_faint,
    y_faint / 1e7,
    [21, 68, 18],
    label="60 synthetic patients with tiny targets, seeds 21, 68, 18",
)
# Neither wins, so both reductions are negative.
over_splits.case(X_faint, y_faint, [14], label="60 synthetic patients, seed 14")
# Seed 2 tests 64 of these patients, among them the only one whose score is not 0. Every solver
# then predicts exactly 0 and every spelling of the error gives exactly 64, so a tie is a tie.
X_TIED, _ = data.synthetic_diabetes(seed=1, slope=0, patients=213)
Y_TIED = np.where(np.arange(213) == 2, 64.0, 0.0)
over_splits.case(
    X_TIED, Y_TIED, [2], label="synthetic patients on whom all three errors tie", edge_case=TIES
)


@over_splits.mistake
def mean_of_ratios(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You work out a reduction for each split and average those. Average each predictor's errors
    first, and then take one reduction: the two orders give different numbers."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    return (
        np.sum(bmi < mean),
        np.sum(full < mean),
        np.mean(1 - bmi / mean),
        np.mean(1 - full / mean),
    )


@over_splits.mistake
def higher_error_wins(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You count the splits on which a model's error is above the mean's. With errors, lower
    wins."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.sum(bmi > mean), np.sum(full > mean), bmi_reduction, full_reduction


@over_splits.mistake
def ties_counted_as_wins(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You count a split on which a model's error equals the mean's. A win has to be strictly
    lower."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.sum(bmi <= mean), np.sum(full <= mean), bmi_reduction, full_reduction


@over_splits.mistake
def margin_hides_small_wins(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You ask for a win by some margin. That suits accuracies, but errors shrink with the targets,
    and a real win can be smaller than any fixed margin. Compare the errors with a plain `<`."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.sum(bmi < mean - 1e-9), np.sum(full < mean - 1e-9), bmi_reduction, full_reduction


@over_splits.mistake
def share_for_count(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You return the share of the splits that each model wins. Return the number of splits."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.mean(bmi < mean), np.mean(full < mean), bmi_reduction, full_reduction


over_splits.mistake(
    "full-compared-with-bmi",
    "You count how often the full model beats the BMI line. Both are compared with the mean.",
    {"full < mean": "full < bmi"},
)
over_splits.mistake(
    "one-seed-for-every-split",
    "You score the split of seed 1 again and again. Each round needs its own seed from `seeds`.",
    {"y, seed)": "y, 1)"},
)


@over_splits.mistake
def position_for_seed(X: Floats, y: Floats, seeds: Rows) -> Any:
    """You use seeds 0, 1, 2 and so on whatever `seeds` holds. Loop over its values."""
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in range(len(seeds))])
    bmi_reduction = error_reduction(mean.mean(), bmi.mean())
    full_reduction = error_reduction(mean.mean(), full.mean())
    return np.sum(bmi < mean), np.sum(full < mean), bmi_reduction, full_reduction


@over_splits.right
def with_running_totals(X: Floats, y: Floats, seeds: Rows) -> Any:
    wins, totals = np.zeros(2), np.zeros(3)
    for seed in seeds:
        errors = np.array(regression_errors(X, y, int(seed)))
        wins += errors[1:] < errors[0]
        totals += errors
    return np.concatenate([wins, 1 - totals[1:] / totals[0]])


def summarise(errors: list[Any]) -> list[Any]:
    gains = [[row[0] - row[model] for row in errors] for model in (1, 2)]
    wins = [len([gain for gain in model if gain > 0]) for model in gains]
    return wins + [sum(model) / sum(row[0] for row in errors) for model in gains]


@over_splits.right
def from_the_gains(X: Floats, y: Floats, seeds: Rows) -> Any:
    return summarise([regression_errors(X, y, seed) for seed in seeds])
