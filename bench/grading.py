"""The same synthetic class, graded by stock nbgrader, by this engine, and with no isolation."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder.course.files import write_whole
from autograder.course.settings import CONFIG, Course
from autograder.course.starter import make_course
from autograder.grading.local import all_cores
from autograder.loading.source import load_assignment
from autograder.loading.synthetic import synthetic_student

from .measure import ROOT, Measured, measure

CLASS, LARGE_CLASS, STOCK_SAMPLE = 100, 1000, 6
STOCK_CONFIG = "c = get_config()\nc.ClearMarkScheme.enforce_metadata = False\n"
Row = tuple[str, str, str]  # what was measured, the figure, and its target


def course_with_class(folder: Path, name: str, size: int, config: str = "") -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    make_course(folder)
    (folder / CONFIG).write_text((folder / CONFIG).read_text() + config)
    assignment = load_assignment(Course.at(folder), name)
    for number in range(size):
        for file, content in synthetic_student(assignment, seed=number).items():
            write_whole(folder / "submitted" / f"s{number:04}" / name / file, content)
    return folder


def side_by_side(scratch: Path, name: str) -> Iterator[Row]:
    cores = all_cores()
    many = grade(course_with_class(scratch / "many", name, CLASS), name, cores)
    again = grade(scratch / "many", name, cores)
    one = grade(course_with_class(scratch / "one", name, CLASS), name, 1)
    floor = grade(course_with_class(scratch / "floor", name, CLASS), name, 1, floor=True)
    if not _marks(many) == _marks(again) == _marks(one) == _marks(floor):
        sys.exit(f"{name}: the marks differ between runs.")
    first = _stock(course_with_class(scratch / "stock", name, 1), name, many)
    sample = _stock(course_with_class(scratch / "stock", name, STOCK_SAMPLE), name, many)
    each = (sample - first) / (STOCK_SAMPLE - 1)
    stock = first + each * (CLASS - 1)
    yield f"stock nbgrader on the same cells, from {STOCK_SAMPLE}", f"{stock:.0f} s", ""
    yield f"this engine, {cores} jobs", f"{many.seconds:.1f} s", ""
    yield "this engine, 1 job", f"{one.seconds:.1f} s", ""
    yield "the floor", f"{floor.seconds:.1f} s", ""
    yield f"stock / {cores} jobs", f"{stock / many.seconds:.1f}", "at least 50"
    yield "1 job / floor", f"{one.seconds / floor.seconds:.2f}", "at most 1.3"
    yield "unchanged class / first run", f"{again.seconds / many.seconds:.1%}", "under 5%"


def own_numbers(scratch: Path, name: str) -> Iterator[Row]:
    """The faster of two runs each, since the difference is smaller than the machine's drift."""
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for is_on in (False, True, True, False):
        folder = course_with_class(scratch / "own", name, CLASS, f"c.Release.own_numbers = {is_on}")
        seconds[is_on].append(grade(folder, name, all_cores()).seconds)
    ratio = min(seconds[True]) / min(seconds[False])
    yield "own numbers / published numbers", f"{ratio:.2f}", "at most 1.1"


def growth(scratch: Path, name: str) -> Iterator[Row]:
    cores = all_cores()
    small, large = (
        grade(course_with_class(scratch / "growth", name, size), name, cores, memory=True)
        for size in (CLASS, LARGE_CLASS)
    )
    slower = (large.seconds / LARGE_CLASS) / (small.seconds / CLASS) - 1
    yield f"{LARGE_CLASS:,} submissions, {cores} jobs", f"{large.seconds:.0f} s", ""
    yield f"time per submission, {CLASS} to {LARGE_CLASS:,}", f"{slower:+.0%}", "under +10%"
    larger = large.peak_mb / small.peak_mb - 1
    yield f"peak memory, {CLASS} to {LARGE_CLASS:,}", f"{larger:+.0%}", "under +10%"
    yield "peak memory a job", f"{large.peak_mb / cores:.0f} MB", "under 500 MB"


def grade(
    folder: Path, name: str, jobs: int, floor: bool = False, memory: bool = False
) -> Measured:
    program = [sys.executable, str(ROOT / "bench/floor.py")] if floor else ["autograder"]
    return measure([*program, "grade", name, "--json", "--jobs", str(jobs)], folder, memory)


def _results(run: Measured) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run.printed.splitlines()]


def _marks(run: Measured) -> list[list[float]]:
    return [[exercise["score"] for exercise in result["exercises"]] for result in _results(run)]


def _keep_the_cells_that_we_run(folder: Path, name: str) -> None:
    """We skip the self-checks and the cells that only draw, so stock is not timed on them."""
    for path in [*folder.glob(f"source/{name}/*.ipynb"), *folder.glob("submitted/*/*/*.ipynb")]:
        notebook = json.loads(path.read_bytes())
        cells = [c for c in notebook["cells"] if "show" not in c["metadata"].get("tags", [])]
        for cell in (cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("grade")):
            cell["source"] = re.sub(r"(?m)^check\(.*\)$", "", "".join(cell["source"]))
        path.write_text(json.dumps(notebook | {"cells": cells}))


def _stock(folder: Path, name: str, ours: Measured) -> float:
    _keep_the_cells_that_we_run(folder, name)
    (folder / CONFIG).write_text(STOCK_CONFIG)
    measure(["nbgrader", "generate_assignment", name], folder)
    runs = [
        measure(["nbgrader", step, name], folder) for step in ("autograde", "generate_feedback")
    ]
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as gradebook:
        for result in _results(ours)[: len(gradebook.students)]:
            for exercise in result["exercises"]:
                # Stock has no part marks here, and charges an earlier mistake again.
                whole = exercise["outcome"] == "right" and "corrected" not in exercise["message"]
                grade = gradebook.find_grade(exercise["cell"], name, name, result["student"])
                if grade.auto_score != whole * exercise["max_score"]:
                    sys.exit(f"Stock disagrees on {exercise['id']} of {result['student']}.")
    return sum(run.seconds for run in runs)
