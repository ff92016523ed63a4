"""Synthetic classes, whose mistakes include some that no author listed."""

import ast
import json
import random
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.authoring.mutants import Original, read_original
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.starter import make_course
from autograder.exercises.assignment import Assignment
from autograder.exercises.parts import Part
from autograder.loading.source import load_assignment
from autograder.loading.synthetic import model_of, notebook_files, synthetic_student
from autograder.sandbox.cpu_time import Endless, limited_to

SLIPS_OF_A_FUNCTION = 20
ENDLESS_SECONDS = 5
Files = dict[str, bytes]
Student = Callable[[Assignment, int], Files]  # it is given the student's seed


@dataclass(frozen=True)
class Slips:
    """This is a function as the model answer writes it, and versions with one bug each."""

    right: str
    wrong: list[str]


_slips_of: dict[str, list[Slips]] = {}  # by the assignment's name, since finding them takes seconds


def course_with_class(
    folder: Path, name: str, size: int, student: Student = synthetic_student
) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    make_course(folder)
    hand_in(folder, name, range(size), student)
    return folder


def hand_in(folder: Path, name: str, seeds: range, student: Student) -> None:
    assignment = load_assignment(Course.at(folder), name)
    for seed in seeds:
        for file, content in student(assignment, seed).items():
            write_whole(folder / "submitted" / f"s{seed:04}" / name / file, content)


def typical_student(assignment: Assignment, seed: int) -> Files:
    """Play a synthetic student who also makes up to two mistakes that no author listed."""
    return _with_slips(synthetic_student(assignment, seed), assignment, seed, count=seed % 3)


def flawless_student(assignment: Assignment, seed: int) -> Files:
    first = next(exercise.answer for exercise in assignment.exercises if exercise.answer)
    return notebook_files(assignment, {first: f"# Synthetic student {seed}\n{model_of(first)}"})


def student_with_three_slips(assignment: Assignment, seed: int) -> Files:
    return _with_slips(flawless_student(assignment, seed), assignment, seed, count=3)


def _with_slips(files: Files, assignment: Assignment, seed: int, count: int) -> Files:
    """Put a bug into so many of the functions that are still as the model answer has them."""
    if assignment.name not in _slips_of:
        _slips_of[assignment.name] = _unlisted_slips(assignment)
    chance = random.Random(f"slips of {seed}")
    notebooks = {name: json.loads(content) for name, content in files.items()}
    cells = [cell for notebook in notebooks.values() for cell in notebook["cells"]]
    places = [
        (cell, slips)
        for slips in _slips_of[assignment.name]
        for cell in cells
        if slips.right in "".join(cell["source"])
    ]
    for cell, slips in chance.sample(places, min(count, len(places))):
        cell["source"] = "".join(cell["source"]).replace(slips.right, chance.choice(slips.wrong))
    return {name: json.dumps(notebook, indent=1).encode() for name, notebook in notebooks.items()}


def _unlisted_slips(assignment: Assignment) -> list[Slips]:
    found = []
    for exercise in assignment.exercises:
        cell = model_of(exercise.answer) if exercise.answer else ""
        functions = {n.name: n for n in ast.parse(cell).body if isinstance(n, ast.FunctionDef)}
        for part in exercise.parts:
            if not part.reference or part.is_open_ended or part.label not in functions:
                continue
            tree, reference = functions.pop(part.label), read_original(part.reference)
            right = ast.get_source_segment(cell, tree)
            assert reference and right
            part.prepare()
            model = Original([tree], reference.module)
            assert part.accepts(model.rebuild()), f"`{part.label}` needs its notebook's names"
            if wrong := list(islice(_unlisted_mutants(part, model), SLIPS_OF_A_FUNCTION)):
                found.append(Slips(right, wrong))
    return found


def _unlisted_mutants(part: Part, model: Original) -> Iterator[str]:
    """Yield the audit's mutants that are wrong, but not in a way that the author foresaw."""
    mutants = list(model.mutants().values())
    random.Random(part.label).shuffle(mutants)
    for mutant in mutants:
        try:
            with limited_to(ENDLESS_SECONDS):
                verdict = part.judge_ours(model.rebuild(mutant))
        except Endless:  # it would measure only the time limit
            continue
        except Exception:  # outside a sandbox, an error under an author's `use` gives no verdict
            continue
        if not verdict.is_right and not part.known_mistake_in(verdict):
            yield ast.unparse(mutant)
