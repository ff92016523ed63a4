from typing import Any

import numpy as np

from autograder.checks import exercise

HINTS = [
    "Subtract first, so that each day's two misses stay together.",
    "`rng.integers(k)` draws from 0 to k - 1. The last start that fits is `n - block`.",
    "Add `gaps[start : start + block]` to a list until it is long enough, then cut it to n.",
]
blocks = exercise("Resample in blocks", points=6, hints=HINTS, keeps_arguments=True)


@blocks.random
def resampled_gap(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> float:
    """The mean of baseline miss minus model miss, over one resample made of blocks of days."""
    gaps = baseline_misses - model_misses
    n = len(gaps)
    resample: list[float] = []
    while len(resample) < n:
        start = rng.integers(n - block + 1)
        resample.extend(gaps[start : start + block])
    return sum(resample[:n]) / n


resampled_gap.example([3.0, 4.0, 1.0, 2.0], [1.0, 1.0, 2.0, 2.0], 2)
resampled_gap.example([6.0, 1.0, 3.0], [1.0, 2.0, 2.0], 2, advice="Keep only the first n days.")
resampled_gap.example([4.0, 1.0], [1.0, 2.0], 1, advice="A block may be one day long.")
resampled_gap.example([4.0, 1.0], [1.0, 2.0], 2, advice="A block may hold all the days.")
resampled_gap.case([0.3, 2.9], [1.1, 0.7], 1)
resampled_gap.case([5.2, 0.1, 1.3], [0.4, 1.9, 0.6], 2)
resampled_gap.case([4.0, 0.5, 2.5], [1.0, 2.0, 0.0], 3)


@resampled_gap.mistake
def single_days(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> Any:
    """That draws single days, which breaks up the spells. Draw runs of `block` days."""
    gaps = baseline_misses - model_misses
    resample = [gaps[rng.integers(len(gaps))] for _ in gaps]
    return sum(resample) / len(gaps)


@resampled_gap.mistake
def last_block_never_drawn(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> Any:
    """The last day is never drawn, so a block must be able to start later. Remember that
    `rng.integers(k)` stops short of k."""
    gaps = baseline_misses - model_misses
    n = len(gaps)
    resample: list[float] = []
    while len(resample) < n:
        start = rng.integers(n - block)
        resample.extend(gaps[start : start + block])
    return sum(resample[:n]) / n


@resampled_gap.mistake
def not_cut_to_length(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> Any:
    """The last block can make the resample too long. Keep only its first n days."""
    gaps = baseline_misses - model_misses
    n = len(gaps)
    resample: list[float] = []
    while len(resample) < n:
        start = rng.integers(n - block + 1)
        resample.extend(gaps[start : start + block])
    return sum(resample) / len(resample)


@resampled_gap.mistake
def model_minus_baseline(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> Any:
    """The sign is reversed. The gap is positive when the model misses by less."""
    gaps = model_misses - baseline_misses
    n = len(gaps)
    resample: list[float] = []
    while len(resample) < n:
        start = rng.integers(n - block + 1)
        resample.extend(gaps[start : start + block])
    return sum(resample[:n]) / n


resampled_gap.equivalent(
    "resampled_gap: len(resample) < n -> len(resample) <= n", "A spare block is cut off again."
)


@resampled_gap.right
def all_starts_at_once(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> float:
    n = len(model_misses)
    starts = rng.integers(0, n - block, size=-(-n // block), endpoint=True)
    rows = (starts[:, None] + np.arange(block)).ravel()[:n]
    return baseline_misses[rows].mean() - model_misses[rows].mean()


@resampled_gap.right
def day_by_day(
    baseline_misses: np.ndarray, model_misses: np.ndarray, block: int, rng: np.random.Generator
) -> float:
    n, total, day = len(model_misses), 0.0, 0
    for taken in range(n):
        day = day + 1 if taken % block else int(rng.random() * (n - block + 1))
        total += baseline_misses[day] - model_misses[day]
    return total / n
