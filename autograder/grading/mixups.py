"""Notices another assignment's download before it is kept as everyone's latest attempt."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.finding import HandIn
from autograder.limits import MEGABYTE

FEWEST, SAMPLE = 3, 10  # one or two wrong notebooks are their students' slips, and are held


def refuse_another_assignment(course: Course, assignment: str, hand_ins: Sequence[HandIn]) -> None:
    largest = course.limits.notebook_mb * MEGABYTE
    texts = (_cell_texts(hand_in.files.values(), largest) for hand_in in hand_ins)
    sample = list(islice(filter(None, texts), SAMPLE))
    if len(sample) < FEWEST:
        return
    sources = {name: _cell_texts(course.notebooks(name), largest) for name in course.assignments}
    for other, theirs in sources.items():
        if all(len(cells & theirs) > 2 * len(cells & sources[assignment]) for cells in sample):
            raise CourseError(
                f"These are submissions of {other}, not of {assignment}. Nothing was taken."
            )


def _cell_texts(files: Iterable[Path], largest: float) -> set[str]:
    texts = set()
    for path in files:
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            if path.suffix.lower() == ".ipynb" and path.stat().st_size <= largest:
                texts |= {"".join(c["source"]) for c in json.loads(path.read_bytes())["cells"]}
    return texts
