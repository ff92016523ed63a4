"""Whether `similar` finds disguised copies in a synthetic class, and how its cost grows."""

import json
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.course.starter import make_course
from autograder.loading.source import load_assignment
from autograder.records.facts import Records
from autograder.records.results import Judgement

from .classes import course_with_class
from .disguises import disguised_notebook
from .grading import Row
from .measure import measure

CLASS, COPIES, FIRST = 200, 10, 12
SMALL, LARGE = 250, 1000


def similar(scratch: Path, name: str) -> Iterator[Row]:
    folder = course_with_class(scratch / "copied", name, CLASS)
    copies = hand_in_copies(folder, name, random.Random(0))
    measure(["autograder", "grade", name, "--json"], folder)
    printed = measure(["autograder", "similar", name, "--json"], folder).printed
    first = [frozenset(json.loads(line)["students"]) for line in printed.splitlines()[:FIRST]]
    found = len(copies.intersection(first))
    yield f"of {COPIES} copies, among the first {FIRST} pairs", str(found)
    small, large = (
        measure(["autograder", "similar", name], recombined(folder, name, size)).seconds
        for size in (SMALL, LARGE)
    )
    yield f"{LARGE:,} students", f"{large:.1f} s"
    yield f"time for {LARGE:,} / time for {SMALL}", f"{large / small:.1f}"


def hand_in_copies(folder: Path, name: str, chance: random.Random) -> set[frozenset[str]]:
    """The written answers are blanked, since a synthetic one has its author's number in it."""
    assignment = load_assignment(Course.at(folder), name)
    keep = {n for handout in assignment.handouts for slot in handout.slots for n in slot.names}
    originals = chance.sample(sorted((folder / "submitted").glob("s*")), COPIES)
    for number, original in enumerate(originals):
        for path in (original / name).glob("*.ipynb"):
            notebook = json.loads(disguised_notebook(path.read_bytes(), chance, keep))
            for cell in notebook["cells"]:
                is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
                if is_answer and cell["cell_type"] == "markdown":
                    cell["source"] = ""
            copy = folder / "submitted" / f"copy{number}" / name / path.name
            write_whole(copy, json.dumps(notebook))
    return {frozenset([path.name, f"copy{number}"]) for number, path in enumerate(originals)}


def recombined(graded: Path, name: str, size: int) -> Path:
    """Make a class in which each answer, with its result, is that of a random graded student."""
    folder, chance = graded.with_name(f"recombined-{size}"), random.Random(size)
    shutil.rmtree(folder, ignore_errors=True)
    make_course(folder)
    original, records = Records(Course.at(graded), name), Records(Course.at(folder), name)
    assert original.publication
    checks = draft_of_checks(records.course, name)
    records.publish(checks, original.publication.outline, "the benchmark")
    standings = [standing for standing in original.standings() if not standing.result.held]
    results = [standing.result for standing in standings]
    # `similar` reads the results and the graded notebooks, so any attempt's files will do.
    handed = original.attempts.files(standings[0].student, standings[0].attempts[0])
    notebook = Path(name, f"{name}.ipynb")
    documents = [
        json.loads((graded / "autograded" / r.student / notebook).read_bytes()) for r in results
    ]
    cells = [{_id_of(cell): cell for cell in document["cells"]} for document in documents]
    for student in (f"s{number:04}" for number in range(size)):
        donors = [chance.randrange(len(results)) for _ in results[0].exercises]
        exercises = [results[donor].exercises[place] for place, donor in enumerate(donors)]
        taken = {
            e.answer_cell: cells[donor][e.answer_cell]
            for e, donor in zip(exercises, donors, strict=True)
            if e.answer_cell
        }
        own = [taken.get(_id_of(cell), cell) for cell in documents[-1]["cells"]]
        result = replace(chance.choice(results), student=student, exercises=exercises)
        document = json.dumps(documents[-1] | {"cells": own}).encode()
        records.attempts.keep(student, handed)
        records.keep(handed.attempt.digest, checks.edition, Judgement(result, {name: document}))
    return folder


def _id_of(cell: dict) -> str:
    return cell["metadata"].get("nbgrader", {}).get("grade_id", "")
