"""On how many splits the baseline is strictly more accurate than the rule."""

from typing import Any

import numpy as np
from sklearn.model_selection import train_test_split

from autograder.checks import exercise
from autograder.student import expect_call
from solutions.patients import data
from solutions.patients.compare import compare_rule, in_shuffled_order, small_clinic
from solutions.patients.data import Floats, Labels, Rows, X_biopsy, y_biopsy
from solutions.patients.rule import fit_rule


@exercise(
    "Count the baseline's wins",
    points=5,
    keeps_arguments=True,
    hints=[
        "`compare_rule` already does the work for one seed. Mind the order of its arguments.",
        "Start a tally at 0. For each seed, unpack the four results and add 1 when the first "
        "exceeds the third by more than a tiny margin.",
    ],
)
def baseline_wins(X: Floats, y: Labels, m: int, seeds: Rows) -> int:
    """Return on how many of the seeds the baseline is strictly more accurate than the rule."""
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    wins = [baseline > rule + 1e-9 for baseline, _, rule, _ in scores]
    return sum(wins)


@baseline_wins.self_check
def wins_on_a_few_splits(baseline_wins: Any) -> None:
    from patients_lesson import biopsies

    expect_call(
        baseline_wins,
        [*biopsies(), 5, np.array([8, 1, 2])],
        2,
        "On the split with seed 8, the rule does better than the model.",
        keeps_arguments=True,
    )
    expect_call(baseline_wins, [*biopsies(), 64, np.array([1])], 0, "Does `m` reach each split?")
    tied = [*small_clinic(), 4, np.array([4])]
    expect_call(baseline_wins, tied, 0, "This split is a tie, and a tie is not a win.")


CLOSE = "close contests"
# 107 / 112 and 107 * (1 / 112) are different floats, so no seed here is a tie on the biopsies.
# The ties are all on the 133 synthetic biopsies, whose 32 kept rows make every spelling exact.
baseline_wins.case(
    X_biopsy,
    y_biopsy,
    5,
    [7, 8, 11, 12, 18],
    label="the biopsies with m = 5 and seeds 7, 8, 11, 12, 18",
)
baseline_wins.case(X_biopsy, y_biopsy, 40, [2], label="the biopsies with m = 40 and seed 2")
WITH_TIES = "133 synthetic biopsies with m = 4 and seeds 13, 14, 15, 18, 19, 24"
baseline_wins.case(
    data.X_clinic, data.y_clinic, 4, [13, 14, 15, 18, 19, 24], label=WITH_TIES, edge_case=CLOSE
)
# The baseline wins by one patient, and the two accuracies agree to three decimals.
baseline_wins.case(
    *data.SCREENING, 3, [3], label="4,000 synthetic biopsies with m = 3 and seed 3", edge_case=CLOSE
)


@baseline_wins.mistake
def ties_counted_as_wins(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You count a split on which the two accuracies are equal. A tie is a win for neither side."""
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    wins = [baseline >= rule for baseline, _, rule, _ in scores]
    return sum(wins)


@baseline_wins.mistake
def rule_wins_counted(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You count the splits that the rule wins. Count the baseline's wins."""
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    wins = [rule > baseline for baseline, _, rule, _ in scores]
    return sum(wins)


baseline_wins.mistake(
    "one-seed-for-every-split",
    "You score the split of seed 1 again and again. Each round needs its own seed from `seeds`.",
    {"y, seed, m": "y, 1, m"},
)


@baseline_wins.mistake
def position_for_seed(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You use seeds 0, 1, 2 and so on whatever `seeds` holds. Loop over its values."""
    scores = [compare_rule(X, y, seed, m) for seed in range(len(seeds))]
    wins = [baseline > rule + 1e-9 for baseline, _, rule, _ in scores]
    return sum(wins)


baseline_wins.mistake(
    "m-fixed-at-5",
    "You keep five malignant rows whatever `m` is. Hand `m` on with the seed.",
    {"seed, m)": "seed, 5)"},
)


@baseline_wins.mistake
def test_rows_not_in_file_order(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You thin the test rows in their shuffled order. Each split should be scored as in the last
    exercise, with its test rows in file order."""
    scores = [in_shuffled_order(X, y, seed, m) for seed in seeds]
    return sum(baseline > rule for baseline, _, rule, _ in scores)


@baseline_wins.mistake
def share_for_count(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """That is the share of the splits. Return how many splits there are in it."""
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    wins = [baseline > rule + 1e-9 for baseline, _, rule, _ in scores]
    return np.mean(wins)


@baseline_wins.mistake
def lesson_number_as_constant(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You return the count for the lesson's hundred splits whatever the arguments are. Work it out
    from them."""
    return 82


@baseline_wins.mistake
def narrow_win_taken_for_tie(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    """You round the accuracies, or ask for a wide margin, so a win by one patient among many looks
    like a tie. Compare them unrounded, with a margin as small as 1e-9."""
    scores = [compare_rule(X, y, seed, m) for seed in seeds]
    wins = [round(baseline, 2) > round(rule, 2) for baseline, _, rule, _ in scores]
    return sum(wins)


@baseline_wins.right
def with_a_margin(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    table = np.array([compare_rule(X, y, int(seed), m) for seed in seeds])
    return np.count_nonzero(table[:, 0] - table[:, 2] > 1e-9)


@baseline_wins.right
def with_two_spellings_of_accuracy(X: Floats, y: Labels, m: int, seeds: Rows) -> Any:
    wins = 0
    for seed in seeds:
        train, test = train_test_split(range(len(y)), test_size=0.3, stratify=y, random_state=seed)
        kept = [row for row in test if y[row] == 1] + sorted(r for r in test if y[r] == 0)[:m]
        right = sum(fit_rule(X[train], y[train]).predict(X[kept]) == y[kept])
        if 1 - np.mean(y[kept] == 0) > right * (1 / len(kept)):
            wins += 1
    return wins


for slip in [
    "baseline > rule + 1e-09 -> baseline >= rule + 1e-09",
    "rule + 1e-09 -> rule + 2e-09",
    "rule + 1e-09 -> rule + 5e-10",
]:
    baseline_wins.equivalent(f"baseline_wins: {slip}", "Any tiny margin tells a win from a tie.")
