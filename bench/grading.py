"""The same class graded by this engine and by stock nbgrader, and what its mistakes cost."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder.course.settings import CONFIG
from autograder.grading.local import all_cores

from .classes import course_with_class, flawless_student, student_with_three_slips, typical_student
from .measure import Measured, measure

CLASS, STOCK_SAMPLE = 100, 6
STOCK_CONFIG = "c = get_config()\nc.ClearMarkScheme.enforce_metadata = False\n"
Row = tuple[str, str]  # what was measured, and the figure


def side_by_side(scratch: Path, name: str) -> Iterator[Row]:
    folder = course_with_class(scratch / "ours", name, CLASS, typical_student)
    ours, again = grade(folder, name), grade(folder, name)
    if _marks(ours) != _marks(again):
        sys.exit(f"{name}: the marks differ between runs.")
    first, sample = (
        _stock(course_with_class(scratch / "stock", name, size, typical_student), name, ours)
        for size in (1, STOCK_SAMPLE)
    )
    each = (sample - first) / (STOCK_SAMPLE - 1)
    stock = first + each * (CLASS - 1)
    yield f"stock nbgrader on the same cells, from {STOCK_SAMPLE}", f"{stock:.0f} s"
    yield f"this engine, {CLASS} notebooks", f"{ours.seconds:.1f} s"
    yield "stock / this engine", f"{stock / ours.seconds:.1f}"
    yield "unchanged class / first run", f"{again.seconds / ours.seconds:.1%}"


def unlisted_mistakes(scratch: Path, name: str) -> Iterator[Row]:
    flawless, mistaken = (
        grade(course_with_class(scratch / "class", name, CLASS, student), name)
        for student in (flawless_student, student_with_three_slips)
    )
    if any(e["outcome"] != "right" for result in _results(flawless) for e in result["exercises"]):
        sys.exit(f"{name}: a flawless notebook lost marks.")
    yield f"{CLASS} flawless notebooks", f"{flawless.seconds:.1f} s"
    yield f"{CLASS} with three unlisted mistakes each", f"{mistaken.seconds:.1f} s"
    yield "with mistakes / flawless", f"{mistaken.seconds / flawless.seconds:.2f}"


def grade(folder: Path, name: str, memory: bool = False) -> Measured:
    command = ["autograder", "grade", name, "--json", "--jobs", str(all_cores())]
    return measure(command, folder, memory)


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
