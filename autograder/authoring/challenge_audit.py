"""Shows that no mark in a challenge hangs on luck, by trying it with many seeds."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.exercises.assignment import Assignment
from autograder.exercises.challenge.paired_test import Scored
from autograder.exercises.challenge.part import Challenge, Rows

SEEDS = 20
RESAMPLES = 50  # fewer than in marking, since there are so many tries


def lucky_bars(assignment: Assignment) -> Iterator[str]:
    for exercise in assignment.exercises:
        for part in exercise.parts:
            if isinstance(part, Challenge):
                yield from (f"{exercise.id}: {problem}" for problem in luck_in(part))


def luck_in(part: Challenge) -> Iterator[str]:
    """Yield a problem for each bar that chance decides.

    Each seed draws other sealed rows, where they are drawn, and fits the answers anew.
    """
    rights = [part.reference, *part.known.alternatives]
    fits = [*rights, *(baseline.fit for baseline in part.baselines)]
    by_chance = {fit for fit in fits if _depends_on_the_seed(part, fit)}
    missed, lucky = Counter[tuple[str, str]](), Counter[str]()

    def scored(fit: Callable[..., Any], seed: int, rows: Rows) -> Scored:
        model = part.our_model(fit, seed if fit in by_chance else 0)
        return replace(part.scored(model, rows), resamples=RESAMPLES)

    for seed in range(1, SEEDS + 1):
        rows = part.sealed_rows(seed)
        answers = [(fit.__name__, scored(fit, seed, rows)) for fit in rights]
        for baseline in part.baselines:
            bar = scored(baseline.fit, 0, rows)
            missed.update((name, baseline.name) for name, each in answers if not each.clears(bar))
            if baseline.fit in by_chance and scored(baseline.fit, seed, rows).clears(bar):
                lucky[baseline.name] += 1
    for (answer, name), count in missed.items():
        yield (
            f'the right answer `{answer}` misses the bar "{name}" with {count} of {SEEDS} seeds. '
            "Lower the bar, or seal more rows."
        )
    for name, count in lucky.items():
        yield (
            f'the baseline "{name}" clears its own bar with {count} of {SEEDS} seeds. '
            "Choose a baseline that depends less on chance."
        )


def _depends_on_the_seed(part: Challenge, fit: Callable[..., Any]) -> bool:
    first, *others = (part.scored(part.our_model(fit, seed), part.practice) for seed in range(3))
    return not all(np.array_equal(first.predictions, other.predictions) for other in others)
