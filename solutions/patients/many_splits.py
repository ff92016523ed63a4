"""On how many splits the baseline is strictly more accurate than the rule."""

from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from autograder.checks import KnownAnswers, case
from solutions.patients.compare import compare_rule, score_both
from solutions.patients.data import (
    Floats,
    Labels,
    Rows,
    X_biopsy,
    X_clinic,
    X_screening,
    y_biopsy,
    y_clinic,
    y_screening,
)
from solutions.patients.rule import fit_rule


def baseline_wins(X: Floats, y: Labels, m: int, seeds: Rows) -> int:
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    return sum(baseline > rule for baseline, _, rule, _ in scores)


# 107 / 112 and 107 * (1 / 112) are different floats, so no seed here is a tie on the biopsies.
# The ties are all on the 133 synthetic biopsies, whose 32 kept rows make every spelling exact.
CASES = [
    case(
        X_biopsy,
        y_biopsy,
        5,
        np.array([7, 8, 11, 12, 18]),
        label="the biopsies with m = 5 and seeds 7, 8, 11, 12, 18",
    ),
    case(X_biopsy, y_biopsy, 40, np.array([2]), label="the biopsies with m = 40 and seed 2"),
    case(
        X_clinic,
        y_clinic,
        4,
        np.array([13, 14, 15, 18, 19, 24]),
        label="133 synthetic biopsies with m = 4 and seeds 13, 14, 15, 18, 19, 24",
    ),
    # The baseline wins by one patient, and the two accuracies agree to three decimals.
    case(
        X_screening,
        y_screening,
        3,
        np.array([3]),
        label="4,000 synthetic biopsies with m = 3 and seed 3",
    ),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "ties-counted-as-wins",
    "You count a split on which the two accuracies are equal. A tie is a win for neither side.",
)
def counts_ties(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    return sum(baseline >= rule for baseline, _, rule, _ in scores)


@KNOWN.mistake(
    "rule-wins-counted", "You count the splits that the rule wins. Count the baseline's wins."
)
def counts_for_the_rule(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    return sum(rule > baseline for baseline, _, rule, _ in scores)


@KNOWN.mistake(
    "one-seed-for-every-split",
    "You score the split of seed 1 again and again. Each round needs its own seed from `seeds`.",
)
def repeats_seed_one(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    baseline, _, rule, _ = compare_rule(X, y, 1, m)
    return len(seeds) * (baseline > rule)


@KNOWN.mistake(
    "position-for-seed",
    "You use seeds 0, 1, 2 and so on whatever `seeds` holds. Loop over its values.",
)
def counts_from_zero(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, m) for seed in range(len(seeds))]
    return sum(baseline > rule for baseline, _, rule, _ in scores)


@KNOWN.mistake(
    "m-fixed-at-5", "You keep five malignant rows whatever `m` is. Hand `m` on with the seed."
)
def always_five(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, 5) for seed in seeds]
    return sum(baseline > rule for baseline, _, rule, _ in scores)


@KNOWN.mistake(
    "test-rows-not-in-file-order",
    "You thin the test rows in their shuffled order. Each split should be scored as in the last "
    "exercise, with its test rows in file order.",
)
def leaves_them_shuffled(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    wins = 0
    for seed in seeds:
        rows = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
        baseline, _, rule, _ = score_both(X, y, rows[0], rows[1], m)
        wins += baseline > rule
    return wins


@KNOWN.mistake(
    "share-for-count", "That is the share of the splits. Return how many splits there are in it."
)
def returns_a_share(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    return np.mean([baseline > rule for baseline, _, rule, _ in scores])


@KNOWN.mistake(
    "lesson-number-as-constant",
    "You return the count for the lesson's hundred splits whatever the arguments are. Work it "
    "out from them.",
)
def copies_the_count(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    return 82


@KNOWN.mistake(
    "narrow-win-taken-for-tie",
    "You round the accuracies, or ask for a wide margin, so a win by one patient among many looks "
    "like a tie. Compare them unrounded, with a margin as small as 1e-9.",
)
def rounds_first(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    return sum(round(baseline, 2) > round(rule, 2) for baseline, _, rule, _ in scores)


@KNOWN.right
def with_a_margin(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    table = np.array([compare_rule(X, y, int(seed), m) for seed in seeds])
    return np.count_nonzero(table[:, 0] - table[:, 2] > 1e-9)


@KNOWN.right
def with_two_spellings_of_accuracy(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    wins = 0
    for seed in seeds:
        train, test = train_test_split(range(len(y)), test_size=0.3, stratify=y, random_state=seed)
        kept = [row for row in test if y[row] == 1] + sorted(r for r in test if y[r] == 0)[:m]
        right = sum(fit_rule(X[train], y[train]).predict(X[kept]) == y[kept])
        if 1 - np.mean(y[kept] == 0) > right * (1 / len(kept)):
            wins += 1
    return wins
