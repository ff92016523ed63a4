"""How often, and by how much, the two regressions beat the mean over many splits."""

from typing import Any

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.patients.data import (
    Floats,
    Rows,
    X_diabetes,
    X_faint,
    synthetic_diabetes,
    y_diabetes,
    y_faint,
)
from solutions.patients.diabetes import regression_errors
from solutions.patients.mse import error_reduction

Summary = tuple[int, int, float, float]


def summarise(errors: list[Any]) -> Summary:
    mean, bmi, full = np.transpose(errors)
    return (
        int(np.sum(bmi < mean)),
        int(np.sum(full < mean)),
        float(error_reduction(mean.mean(), bmi.mean())),
        float(error_reduction(mean.mean(), full.mean())),
    )


def over_splits(X: Floats, y: Floats, seeds: Rows) -> Summary:
    return summarise([regression_errors(X, y, seed) for seed in seeds])


# Seed 2 tests 64 of these patients, among them the only one whose score is not 0. Every solver
# then predicts exactly 0 and every spelling of the error gives exactly 64, so a tie is a tie.
X_TIED, _ = synthetic_diabetes(seed=1, slope=0, patients=213)
Y_TIED = np.where(np.arange(213) == 2, 64.0, 0.0)

CASES = [
    case(
        X_diabetes,
        y_diabetes.astype(int),
        np.array([1, 4]),
        label="the diabetes scores as integers, seeds 1, 4",
    ),
    # Only BMI wins on seeds 21 and 0, only the full model on 68, and both on 18 and 20.
    case(
        X_faint,
        y_faint,
        np.array([21, 68, 0, 18, 20]),
        label="60 synthetic patients, seeds 21, 68, 0, 18, 20",
    ),
    # Neither wins, so both reductions are negative.
    case(X_faint, y_faint, np.array([14]), label="60 synthetic patients, seed 14"),
    case(X_TIED, Y_TIED, np.array([2]), label="synthetic patients on whom all three errors tie"),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "mean-of-ratios",
    "You work out a reduction for each split and average those. Average each predictor's errors "
    "first, and then take one reduction: the two orders give different numbers.",
)
def averages_the_reductions(X: Floats, y: Floats, seeds: Rows) -> Any:
    mean, bmi, full = np.transpose([regression_errors(X, y, seed) for seed in seeds])
    return (
        np.sum(bmi < mean),
        np.sum(full < mean),
        np.mean(1 - bmi / mean),
        np.mean(1 - full / mean),
    )


@KNOWN.mistake(
    "higher-error-wins",
    "You count the splits on which a model's error is above the mean's. With errors, lower wins.",
)
def counts_losses(X: Floats, y: Floats, seeds: Rows) -> Any:
    errors = [regression_errors(X, y, seed) for seed in seeds]
    mean, bmi, full = np.transpose(errors)
    return np.sum(bmi > mean), np.sum(full > mean), *summarise(errors)[2:]


@KNOWN.mistake(
    "ties-counted-as-wins",
    "You count a split on which a model's error equals the mean's. A win has to be strictly lower.",
)
def counts_ties(X: Floats, y: Floats, seeds: Rows) -> Any:
    errors = [regression_errors(X, y, seed) for seed in seeds]
    mean, bmi, full = np.transpose(errors)
    return np.sum(bmi <= mean), np.sum(full <= mean), *summarise(errors)[2:]


@KNOWN.mistake(
    "share-for-count",
    "You return the share of the splits that each model wins. Return the number of splits.",
)
def wins_as_shares(X: Floats, y: Floats, seeds: Rows) -> Any:
    bmi_wins, full_wins, *reductions = summarise([regression_errors(X, y, seed) for seed in seeds])
    return bmi_wins / len(seeds), full_wins / len(seeds), *reductions


@KNOWN.mistake(
    "full-compared-with-bmi",
    "You count how often the full model beats the BMI line. Both are compared with the mean.",
)
def races_the_models(X: Floats, y: Floats, seeds: Rows) -> Any:
    errors = [regression_errors(X, y, seed) for seed in seeds]
    bmi_wins, _, *reductions = summarise(errors)
    return bmi_wins, sum(full < bmi for _, bmi, full in errors), *reductions


@KNOWN.mistake(
    "one-seed-for-every-split",
    "You score the split of seed 1 again and again. Each round needs its own seed from `seeds`.",
)
def repeats_seed_one(X: Floats, y: Floats, seeds: Rows) -> Any:
    return summarise([regression_errors(X, y, 1) for _ in seeds])


@KNOWN.mistake(
    "position-for-seed",
    "You use seeds 0, 1, 2 and so on whatever `seeds` holds. Loop over its values.",
)
def counts_from_zero(X: Floats, y: Floats, seeds: Rows) -> Any:
    return summarise([regression_errors(X, y, seed) for seed in range(len(seeds))])


@KNOWN.right
def with_running_totals(X: Floats, y: Floats, seeds: Rows) -> Any:
    wins, totals = np.zeros(2), np.zeros(3)
    for seed in seeds:
        errors = np.array(regression_errors(X, y, int(seed)))
        wins += errors[1:] < errors[0]
        totals += errors
    return np.concatenate([wins, 1 - totals[1:] / totals[0]])


@KNOWN.right
def from_the_gains(X: Floats, y: Floats, seeds: Rows) -> Any:
    errors = [regression_errors(X, y, seed) for seed in seeds]
    gains = [[row[0] - row[model] for row in errors] for model in (1, 2)]
    wins = [len([gain for gain in model if gain > 0]) for model in gains]
    return wins + [sum(model) / sum(row[0] for row in errors) for model in gains]
