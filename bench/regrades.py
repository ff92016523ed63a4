"""What it costs to start, to grade again after an edit, and to store a large class."""

import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

from autograder.copies.update import update_copies
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.grading.graders import Graders
from autograder.grading.local import all_cores
from autograder.grading.run import Options, Run
from autograder.intake.finding import HandIn
from autograder.loading.synthetic import blank_texts, notebook_files
from autograder.records.facts import Records
from autograder.records.results import Judgement

from .grading import CLASS, Row, course_with_class, grade
from .measure import measure

LIBRARIES = "import numpy, matplotlib.pyplot, sklearn.datasets, sklearn.linear_model"
MENDED = "\naccuracy.case([1, 2], [1, 3])\n"
ATTEMPTS, STORED = 100, 200


def cold_start(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "cold", "digits", 1)
    grade(folder, "digits", 1)
    ours = ["autograder", "grade", "digits", "--force"], [sys.executable, "-c", LIBRARIES]
    turns = [[measure(command, folder).seconds for command in ours] for _ in range(3)]
    graded, imported = map(statistics.median, zip(*turns, strict=True))
    yield "one notebook from a cold start", f"{graded:.1f} s", ""
    yield "that / importing its libraries", f"{graded / imported:.2f}", "at most 1.4"


def after_an_edit(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "edits", "digits", CLASS)
    first, check = grade(folder, "digits", all_cores()), folder / "solutions/digits/accuracy.py"
    check.write_text(check.read_text() + MENDED)
    share = grade(folder, "digits", all_cores()).seconds / first.seconds
    yield "after mending one check / first run", f"{share:.0%}", "at most 35%"


def one_more_attempt(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "best", "digits", 0, "c.Policy.attempt = 'best'")
    course = Course.at(folder)
    with Graders() as graders:
        # With one job, the notebooks are run by this process's grader, where they can be counted.
        run = Run(course, "digits", graders, Options(jobs=1))
        grader = graders.of(draft_of_checks(course, "digits"))
        assignment, hand_ins = grader.assignment, []
        for number in range(ATTEMPTS + 1):
            texts = blank_texts(assignment)
            assert (slot := assignment.exercises[0].answer)
            ((name, content),) = notebook_files(assignment, texts | {slot: f"a = {number}"}).items()
            write_whole(path := scratch / str(number), content)
            when = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
            hand_ins.append(HandIn("s", {name: path}, when))
        run.grade(run.take(hand_ins[:-1]))
        with mock.patch.object(grader, "grade", wraps=grader.grade) as graded:
            run.grade(run.take(hand_ins[-1:]))
    yield f"notebooks run for attempt {ATTEMPTS + 1} under `best`", str(graded.call_count), "1"


def the_writer(folder: Path, name: str) -> Iterator[Row]:
    """Store some of the results of the graded class in `folder` again, under new students' ids."""
    records, judged = Records(Course.at(folder), name), {}
    assert records.publication
    for standing in records.standings(records.students()[:STORED]):
        student, (attempt,) = f"twin-of-{standing.student}", standing.attempts
        cached = records.cached(standing.student, attempt.digest)
        assert cached
        records.attempts.keep(student, records.attempts.files(standing.student, attempt))
        result = replace(cached.result, student=student)
        judged[student] = attempt.digest, Judgement(result, cached.notebooks())
    started = time.perf_counter()
    for digest, judgement in judged.values():
        records.keep(digest, records.publication.edition, judgement)
    update_copies(records.course, name, judged)
    each = (time.perf_counter() - started) / len(judged)
    yield "the one writer, for each submission", f"{1000 * each:.0f} ms", ""
