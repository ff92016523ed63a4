"""Notices another assignment's download before it is kept as everyone's latest attempt."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import CourseError, Held
from autograder.intake.finding import HandIn
from autograder.intake.notebooks import read_notebook
from autograder.limits import MEGABYTE, Limits

FEWEST, SAMPLE = 3, 10  # one or two wrong notebooks are their students' slips, and are held


def refuse_another_assignment(course: Course, assignment: str, hand_ins: Sequence[HandIn]) -> None:
    texts = (_cell_texts(hand_in.files, course.limits) for hand_in in hand_ins)
    sample = list(islice(filter(None, texts), SAMPLE))
    if len(sample) < FEWEST:
        return
    sources = {name: {c["source"] for c in course.cells(name)} for name in course.assignments}
    for other, theirs in sources.items():
        if all(len(cells & theirs) > 2 * len(cells & sources[assignment]) for cells in sample):
            raise CourseError(
                f"These are submissions of {other}, not of {assignment}. Nothing was taken."
            )


def _cell_texts(files: Mapping[str, Path], limits: Limits) -> set[str]:
    texts = set()
    for name, path in files.items():
        with suppress(OSError, Held):
            if ".ipynb" in name.lower() and path.stat().st_size <= limits.notebook_mb * MEGABYTE:
                texts |= {c.text for c in read_notebook(name, path.read_bytes(), limits).cells}
    return texts
