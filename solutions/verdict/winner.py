"""How the model that wins on validation scores there, and on fresh images."""

import numpy as np

from autograder.checks import KnownAnswers, case
from solutions.verdict.data import Floats, Pair


def winner_scores(val_scores: Floats, fresh_scores: Floats) -> Pair:
    val_scores, fresh_scores = np.asarray(val_scores), np.asarray(fresh_scores)
    rows = np.arange(len(val_scores))
    best = val_scores.argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


CASES = [
    case(np.array([[0.5, 0.8]]), np.array([[0.7, 0.6]])),
    case(np.array([[0.2, 0.9, 0.9]]), np.array([[0.8, 0.4, 0.7]])),
    case(np.array([[0.9], [0.5], [0.4]]), np.array([[0.3], [0.4], [0.8]])),
    case(np.array([[0.9, 0.1], [0.5, 0.6]]), np.array([[0.7, 0.8], [0.4, 0.2]])),
    # Every model scores 0 in the second contest, so the first of them wins it.
    case(np.array([[0.3, 0.6], [0.0, 0.0]]), np.array([[0.1, 0.0], [0.5, 0.2]])),
    # Two contests that are alike on validation, with a three-way tie at a perfect score.
    case(
        np.array([[0.5, 1.0, 1.0, 1.0], [0.5, 1.0, 1.0, 1.0]]),
        np.array([[0.9, 0.6, 0.2, 0.8], [0.1, 0.3, 0.7, 0.2]]),
    ),
    # A narrow lead is not a tie.
    case(np.array([[0.9, 0.90001, 0.1]]), np.array([[0.8, 0.3, 0.5]])),
    case(
        *np.random.default_rng(0).binomial(360, 348 / 360, (2, 60, 8)) / 360,
        label="60 contests of eight equally good models",
    ),
]
KNOWN = KnownAnswers()


@KNOWN.right
def with_a_loop(val_scores: Floats, fresh_scores: Floats) -> Pair:
    seen, fresh = [], []
    for val_row, fresh_row in zip(val_scores, fresh_scores, strict=True):
        seen.append(max(val_row))
        fresh.append(fresh_row[list(val_row).index(max(val_row))])
    return sum(seen) / len(seen), sum(fresh) / len(fresh)


@KNOWN.right
def along_an_axis(val_scores: Floats, fresh_scores: Floats) -> Pair:
    best = np.argmax(val_scores, axis=1, keepdims=True)
    return val_scores.max(axis=1).mean(), np.take_along_axis(fresh_scores, best, 1).mean()


@KNOWN.mistake(
    "picked-again-on-fresh",
    "You picked a new winner on the fresh images, which flatters that score too. Follow the "
    "model that won on validation.",
)
def picked_again_on_fresh(val_scores: Floats, fresh_scores: Floats) -> Pair:
    return val_scores.max(axis=1).mean(), fresh_scores.max(axis=1).mean()


@KNOWN.mistake(
    "whole-columns-taken",
    "`fresh_scores[:, best]` takes whole columns. Each row needs the score of its own winner only.",
)
def whole_columns_taken(val_scores: Floats, fresh_scores: Floats) -> Pair:
    best = val_scores.argmax(axis=1)
    return val_scores.max(axis=1).mean(), fresh_scores[:, best].mean()


@KNOWN.mistake("tie-to-last-model", "When models tie on validation, the first of them wins.")
def tie_to_last_model(val_scores: Floats, fresh_scores: Floats) -> Pair:
    rows = np.arange(len(val_scores))
    best = val_scores.shape[1] - 1 - val_scores[:, ::-1].argmax(axis=1)
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@KNOWN.mistake(
    "tie-broken-on-fresh",
    "The fresh scores must not break a tie: they would be helping to choose. The first of the "
    "tied models wins.",
)
def tie_broken_on_fresh(val_scores: Floats, fresh_scores: Floats) -> Pair:
    rows = zip(val_scores, fresh_scores, strict=True)
    seen, fresh = np.mean([max(zip(*row, strict=True)) for row in rows], axis=0)
    return seen, fresh


@KNOWN.mistake("contests-as-columns", "A contest is a row, so look for the winner along `axis=1`.")
def contests_as_columns(val_scores: Floats, fresh_scores: Floats) -> Pair:
    best, columns = val_scores.argmax(axis=0), np.arange(val_scores.shape[1])
    return val_scores[best, columns].mean(), fresh_scores[best, columns].mean()


@KNOWN.mistake("one-winner-overall", "Each row is a separate contest, with a winner of its own.")
def one_winner_overall(val_scores: Floats, fresh_scores: Floats) -> Pair:
    rows = np.arange(len(val_scores))
    best = val_scores.mean(axis=0).argmax()
    return val_scores[rows, best].mean(), fresh_scores[rows, best].mean()


@KNOWN.mistake(
    "fresh-mean-of-everyone", "The second result averages every model. Keep only each row's winner."
)
def fresh_mean_of_everyone(val_scores: Floats, fresh_scores: Floats) -> Pair:
    return val_scores.max(axis=1).mean(), fresh_scores.mean()


KNOWN.equivalent(
    "winner_scores: len(val_scores) -> len(fresh_scores)", "The two arrays have the same shape."
)
