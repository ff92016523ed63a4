"""The self-check of a challenge scores the student's model on the practice rows."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.ladder import Bar, Ladder
from autograder.ladder.drawing import as_html, as_text

from .notes import Note
from .predictions import Scoring, fitted_model, predictions_of
from .values import Wrong, kind_of

SEALED_DECIDES = (
    "Your mark comes from sealed rows, where a bar is cleared only by a lead that is more than "
    "luck."
)
NARROW_LEAD = "A narrow lead here may not be enough."


def try_challenge(
    function: Callable[..., Any],
    rows: Sequence[Any],
    scoring: Scoring,
    bars: Sequence[Bar],
    best: float | None = None,
    seconds: float | None = None,
) -> Note:
    """`rows` holds the training rows and their labels, and then the same for practice."""
    if not callable(function):
        raise Wrong(f"This answer should be a function, but it is {kind_of(function)}.")
    X, y, X_practice, y_practice = rows
    started = time.process_time()
    model = fitted_model(function, X, y, scoring.method)
    given = predictions_of(model, X_practice, scoring.method)
    took = time.process_time() - started
    score = scoring.with_interval(np.asarray(y_practice), scoring.read(given, len(y_practice)))
    ahead = sum(scoring.is_ahead(score.value, bar.practice) for bar in bars)
    lines = [f"{SEALED_DECIDES} {NARROW_LEAD}" if ahead else SEALED_DECIDES]
    if seconds and took > seconds:
        lines.append(
            f"It took {took:.0f} seconds of processor time here, and the grader allows {seconds:g}."
        )
    ladder = Ladder(scoring.name, scoring.higher_is_better, tuple(bars), score, best=best)
    state = "partly" if ahead else "failed"
    return Note(
        "passed" if ahead == len(bars) else state,
        f"ahead of {ahead} of {len(bars)} baselines on the practice rows",
        lines,
        figure=(as_html(ladder), as_text(ladder)),
    )
