"""How long an author waits for `sync` and `release` after editing one exercise."""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.course.starter import make_course

from .grading import Row
from .measure import measure

LIBRARIES = "import numpy, matplotlib.pyplot, sklearn.datasets, sklearn.linear_model"
TURNS = 3
FIRST_HINT = "HINTS = [\n"


def authoring(scratch: Path) -> Iterator[Row]:
    """Take the median of a few turns. Each adds a hint to `digits`, which its release must show."""
    folder = scratch / "course"
    make_course(folder)
    exercise = folder / "solutions/digits/accuracy.py"
    commands = [
        [sys.executable, "-c", LIBRARIES],
        ["autograder", "sync", "digits"],
        ["autograder", "release", "digits"],
    ]
    turns = []
    for turn in range(TURNS):
        hint = f"This is added hint number {turn}."
        exercise.write_text(exercise.read_text().replace(FIRST_HINT, f"{FIRST_HINT}{hint!r},\n"))
        turns.append([measure(command, folder).seconds for command in commands])
        if hint not in (folder / "release/digits/digits_checks.py").read_text():
            sys.exit("digits: the edit did not reach the release.")
    imported, synced, released = map(statistics.median, zip(*turns, strict=True))
    yield "importing the lesson's libraries", f"{imported:.1f} s"
    yield "sync, after editing one exercise", f"{synced:.1f} s"
    yield "release", f"{released:.1f} s"
    yield "sync / importing", f"{synced / imported:.2f}"
    yield "release / importing", f"{released / imported:.2f}"
    yield "sync and release / importing", f"{(synced + released) / imported:.2f}"
