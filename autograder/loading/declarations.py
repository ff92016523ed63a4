"""Finds the exercises that `solutions` declares, and the notebook's disagreements with them."""

import importlib
import sys
from collections.abc import Iterator

from autograder.course.contents import declaring_files
from autograder.course.settings import Course
from autograder.exercises.declaring import Declaration, declared_in
from autograder.notebook.cell_fields import id_of, settings_of

from .problems import Problems


def declarations(course: Course, assignment: str, problems: Problems) -> dict[str, Declaration]:
    """Return them in the order of their import, so that each comes after those that it uses."""
    package = f"solutions.{assignment}"
    for path in declaring_files(course, assignment):
        with problems.blaming(f"solutions/{assignment}/{path.name}"):
            importlib.import_module(f"{package}.{path.stem}")
    declared: dict[str, Declaration] = {}
    for module in [m for name, m in sys.modules.items() if name.startswith(f"{package}.")]:
        for id, exercise in declared_in(module).items():
            if id in declared:
                problems.append(f"{where_declared(exercise)}: it is declared twice.")
            elif not exercise.entries:
                problems.append(
                    f"{where_declared(exercise)}: it has no function and no other part."
                )
            else:
                declared[id] = exercise
    return declared


def where_declared(exercise: Declaration) -> str:
    return f"{exercise.module.replace('.', '/')}.py, cell `{exercise.id}`"


def unsynced(course: Course, assignment: str, declared: dict[str, Declaration]) -> Iterator[str]:
    """Yield each difference that bears on marks. A hint or a title can wait for the next sync."""
    points = {id_of(cell): settings_of(cell).get("points", 0) for cell in course.cells(assignment)}
    for id, exercise in declared.items():
        in_notebook = points.get(f"{id}_check")
        if in_notebook is None:
            difference = "it is declared, but is not in the notebook"
        elif in_notebook != exercise.points:
            difference = f"it has `points={exercise.points}`, but the notebook says {in_notebook}"
        else:
            continue
        yield f"{where_declared(exercise)}: {difference}. Run `autograder sync`."
