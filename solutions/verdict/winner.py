"""How the model that wins on validation scores there, and on fresh images."""

from typing import Any

import numpy as np

from autograder.checks import exercise
from solutions.verdict.data import Floats, Pair

HINTS = [
    "Start with one row. `np.argmax` gives the position of its first highest score.",
    "Find that position in the validation row, and read both rows at that same position.",
    "Loop over `zip(val_scores, fresh_scores)`, collect two lists, and take the mean of each.",
]


@exercise(
    "Follow the winner", points=6, hints=HINTS, keeps_arguments=True, held_out=["fresh_scores"]
)
def winner_scores(val_scores: Floats, fresh_scores: Floats) -> Pair:
    """The validation winners' mean score on validation, and on fresh images."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows, best = np.arange(len(val_scores)), val_scores.argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


TIES = "ties"
winner_scores.example(
    [[0.6, 0.9, 0.7], [0.8, 0.5, 0.8]],
    [[0.8, 0.7, 0.6], [0.6, 0.7, 0.9]],
    advice="Validation alone picks each row's winner, and a tie goes to the first column.",
    edge_case=TIES,
)
winner_scores.example([[0.4, 1.0, 0.0]], [[1.0, 0.0, 0.5]], advice="There may be only one contest.")
winner_scores.example(
    [[0.0], [0.7]], [[0.6], [0.1]], advice="There may be only one model, and it may score 0."
)
winner_scores.case([[0.5, 0.8]], [[0.7, 0.6]])
winner_scores.case([[0.2, 0.9, 0.9]], [[0.8, 0.4, 0.7]], edge_case=TIES)
winner_scores.case([[0.9], [0.5], [0.4]], [[0.3], [0.4], [0.8]])
winner_scores.case([[0.9, 0.1], [0.5, 0.6]], [[0.7, 0.8], [0.4, 0.2]])
# Every model scores 0 in the second contest, so the first of them wins it.
winner_scores.case([[0.3, 0.6], [0.0, 0.0]], [[0.1, 0.0], [0.5, 0.2]], edge_case=TIES)
# Two contests that are alike on validation, with a three-way tie at a perfect score.
winner_scores.case(
    [[0.5, 1.0, 1.0, 1.0]] * 2, [[0.9, 0.6, 0.2, 0.8], [0.1, 0.3, 0.7, 0.2]], edge_case=TIES
)
winner_scores.case([[0.9, 0.90001, 0.1]], [[0.8, 0.3, 0.5]])  # a narrow lead is not a tie
CONTESTS = np.random.default_rng(0).binomial(360, 348 / 360, (2, 60, 8)) / 360
winner_scores.case(*CONTESTS, label="60 contests of eight equally good models", edge_case=TIES)


@winner_scores.right
def with_a_loop(val_scores: Floats, fresh_scores: Floats) -> Pair:
    seen, fresh = [], []
    for val_row, fresh_row in zip(val_scores, fresh_scores, strict=True):
        seen.append(max(val_row))
        fresh.append(fresh_row[list(val_row).index(max(val_row))])
    return sum(seen) / len(seen), sum(fresh) / len(fresh)


@winner_scores.right
def along_an_axis(val_scores: Floats, fresh_scores: Floats) -> Pair:
    best = np.argmax(val_scores, axis=1, keepdims=True)
    return val_scores.max(axis=1).mean(), np.take_along_axis(fresh_scores, best, 1).mean()


@winner_scores.mistake
def picked_again_on_fresh(val_scores: Floats, fresh_scores: Floats) -> Any:
    """You picked a new winner on the fresh images, which flatters that score too. Follow the model
    that won on validation."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows, best = np.arange(len(val_scores)), val_scores.argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores.max(axis=1).mean()


winner_scores.mistake(
    "whole-columns-taken",
    "Your second result takes every winner's column from every row, as `[:, best]` does. Each "
    "row needs the score of its own winner only.",
    change={"fresh_scores[rows, best]": "fresh_scores[:, best]"},
)


@winner_scores.mistake
def tie_to_last_model(val_scores: Floats, fresh_scores: Floats) -> Any:
    """When models tie on validation, the first of them wins."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    from_the_end = val_scores[:, ::-1].argmax(axis=1)
    rows, best = np.arange(len(val_scores)), -1 - from_the_end
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@winner_scores.mistake
def tie_broken_on_fresh(val_scores: Floats, fresh_scores: Floats) -> Any:
    """The fresh scores must not break a tie: they would be helping to choose. The first of the tied
    models wins."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows, best = np.arange(len(val_scores)), np.lexsort([fresh_scores, val_scores])[:, -1]
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@winner_scores.mistake
def contests_as_columns(val_scores: Floats, fresh_scores: Floats) -> Any:
    """A contest is a row, so look for the winner along `axis=1`."""
    val_scores, fresh_scores = np.asarray(val_scores).T, np.asarray(fresh_scores).T
    rows, best = np.arange(len(val_scores)), val_scores.argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@winner_scores.mistake
def one_winner_overall(val_scores: Floats, fresh_scores: Floats) -> Any:
    """Each row is a separate contest, with a winner of its own."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows, best = np.arange(len(val_scores)), val_scores.mean(axis=0).argmax()
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@winner_scores.mistake
def fresh_mean_of_everyone(val_scores: Floats, fresh_scores: Floats) -> Any:
    """The second result averages every model. Keep only each row's winner."""
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows, best = np.arange(len(val_scores)), val_scores.argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores.mean()


winner_scores.equivalent(
    "winner_scores: len(val_scores) -> len(fresh_scores)", "The two arrays have the same shape."
)
