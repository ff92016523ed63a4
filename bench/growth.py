"""What grading costs once the gradebook holds a large class."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.copies.update import update_copies
from autograder.course.settings import Course
from autograder.grading.local import all_cores
from autograder.records.facts import Records
from autograder.records.results import Judgement

from .classes import course_with_class, hand_in, typical_student
from .desk import desk_pages
from .grading import Row, grade
from .measure import Measured

GRADED, LATE, STORED = 80, 20, 1000


def growth(scratch: Path, name: str) -> Iterator[Row]:
    folder = course_with_class(scratch / "growth", name, GRADED, typical_student)
    first = grade(folder, name, memory=True)
    yield "peak memory for each job", f"{first.peak_mb / all_cores():.0f} MB"
    small = _grade_late_work(folder, name, first_seed=GRADED)
    _store_again(Records(Course.at(folder), name), size=STORED - LATE)
    large = _grade_late_work(folder, name, first_seed=GRADED + LATE)
    yield f"grading the last {LATE} of {GRADED + LATE}", f"{small.seconds:.1f} s"
    yield f"the last {LATE} of {STORED:,}, most being stored copies", f"{large.seconds:.1f} s"
    yield "peak memory of the second / of the first", f"{large.peak_mb / small.peak_mb:.2f}"
    yield from desk_pages(folder, name)


def _grade_late_work(folder: Path, name: str, first_seed: int) -> Measured:
    hand_in(folder, name, range(first_seed, first_seed + LATE), typical_student)
    return grade(folder, name, memory=True)


def _store_again(records: Records, size: int) -> None:
    """Fill the class up to `size`, with the graded work and its results under other ids."""
    assert records.publication
    standings = records.standings()
    for number in range(len(standings), size):
        standing, student = standings[number % len(standings)], f"twin{number:04}"
        (attempt,) = standing.attempts
        cached = records.cached(standing.student, attempt.digest)
        assert cached
        records.attempts.keep(student, records.attempts.files(standing.student, attempt))
        judged = Judgement(replace(cached.result, student=student), cached.notebooks())
        records.keep(attempt.digest, records.publication.edition, judged)
    update_copies(records.course, records.assignment)
