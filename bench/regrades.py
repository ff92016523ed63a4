"""What it costs to start, to grade again after an edit, and to store a large class."""

import statistics
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

from autograder.grading.plan import Marked

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.grading.local import all_cores
from autograder.grading.run import Run
from autograder.intake.finding import HandIn
from autograder.loading.synthetic import blank_texts, notebook_files

from .grading import CLASS, Row, course_with_class, grade
from .measure import measure

LIBRARIES = "import numpy, matplotlib.pyplot, sklearn.datasets, sklearn.linear_model"
REWORDED = "You return how many answers are right.", "You return the number of right answers."
MENDED = "\naccuracy.case([1, 2], [1, 3])\n"
ATTEMPTS, STORED, BATCH = 100, 200, 10


def cold_start(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "cold", "digits", 1)
    grade(folder, "digits", 1)
    ours = ["autograder", "grade", "digits", "--force"], [sys.executable, "-c", LIBRARIES]
    turns = [[measure(command, folder).seconds for command in ours] for _ in range(3)]
    graded, imported = map(statistics.median, zip(*turns, strict=True))
    yield "one notebook from a cold start", f"{graded:.1f} s", ""
    yield "that / importing its libraries", f"{graded / imported:.2f}", "at most 1.4"


def after_edits(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "edits", "digits", CLASS)
    first, check = grade(folder, "digits", all_cores()), folder / "solutions/digits/accuracy.py"
    assert REWORDED[0] in check.read_text()
    for edit, text in [
        ("rewording one message", check.read_text().replace(*REWORDED)),
        ("mending one check", check.read_text().replace(*REWORDED) + MENDED),
    ]:
        check.write_text(text)
        share = grade(folder, "digits", all_cores()).seconds / first.seconds
        yield f"after {edit} / first run", f"{share:.0%}", "at most 35%"


def one_more_attempt(scratch: Path) -> Iterator[Row]:
    folder = course_with_class(scratch / "best", "digits", 0, "c.Policy.attempt = 'best'")
    with Run(Course.at(folder), "digits") as run:
        assignment, hand_ins = run.grader.assignment, []
        for number in range(ATTEMPTS + 1):
            texts = blank_texts(assignment)
            assert (slot := assignment.exercises[0].answer)
            ((name, content),) = notebook_files(assignment, texts | {slot: f"a = {number}"}).items()
            write_whole(path := scratch / str(number), content)
            when = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
            hand_ins.append(HandIn("s", {name: path}, when))
        list(run.regrade(run.submit(hand_ins[:-1])))
        with mock.patch.object(run.grader, "grade", wraps=run.grader.grade) as graded:
            list(run.regrade(run.submit(hand_ins[-1:])))
    yield f"notebooks run for attempt {ATTEMPTS + 1} under `best`", str(graded.call_count), "1"


def the_writer(folder: Path, name: str) -> Iterator[Row]:
    """`folder` holds a graded class. Some of its results are stored again, with no grading."""
    with Run(Course.at(folder), name) as run:
        marked = [
            Marked(result, {name: run.files.autograded(result.student, name).read_text()})
            for result in run.marks.results(run.marks.students()[:STORED])
        ]
        run._store("the benchmark", {}, marked[:1])
        started = time.perf_counter()
        for start in range(0, len(marked), BATCH):
            run._store("the benchmark", {}, marked[start : start + BATCH])
        each = (time.perf_counter() - started) / len(marked)
    yield "the one writer, for each submission", f"{1000 * each:.0f} ms", ""
