"""Fits a notebook's exercises to the generator of own numbers that it was released with."""

from dataclasses import dataclass, field, replace

from autograder.errors import FOR_STAFF, Held
from autograder.exercises.assignment import Assignment, Exercise, Generator
from autograder.exercises.own_numbers import is_drawn, redrawn
from autograder.intake.align import Aligned
from autograder.student.key import TERM


@dataclass(frozen=True)
class AsShown:
    exercises: list[Exercise]
    files: dict[str, bytes] = field(default_factory=dict)  # which replace the handout's
    stale_modules: tuple[str, ...] = ()  # which the child may have imported from the handout


def as_shown(assignment: Assignment, notebook: Aligned) -> AsShown:
    """Raise Held if the numbers that the student saw cannot be drawn again."""
    exercises = [e for e in assignment.exercises if e.notebook == notebook.handout.name]
    if notebook.is_blank or notebook.generator == notebook.handout.generator:
        return AsShown(exercises)
    generator = assignment.generators.earlier.get(notebook.generator or "")
    if generator is None:
        if any(is_drawn(part) for exercise in exercises for part in exercise.parts):
            raise Held(_why_unknown(assignment, notebook))
        return AsShown(exercises)
    # Any helper may hold on to something that it imported from the generator.
    helpers = tuple(name.removesuffix(".py") for name in assignment.files if name.endswith(".py"))
    exercises = [_on_numbers_of(generator, exercise) for exercise in exercises]
    return AsShown(exercises, {generator.file: generator.content}, helpers)


def _on_numbers_of(generator: Generator, exercise: Exercise) -> Exercise:
    if not any(map(is_drawn, exercise.parts)):
        return exercise
    return replace(exercise, parts=[redrawn(part, generator.module) for part in exercise.parts])


def _why_unknown(assignment: Assignment, notebook: Aligned) -> str:
    if notebook.generator is None:
        return (
            f"The cell that sets `{TERM}` is missing, so it is not known which numbers this "
            "notebook showed. Copy that cell from the notebook that you first downloaded, and "
            "hand it in again."
        )
    return (
        f"This notebook's numbers come from the generator `{notebook.generator}`, which the course "
        f"does not have. If you did not change that line, this costs you nothing. {FOR_STAFF} "
        f"put the generator in published/{assignment.name}/numbers/ and grade again."
    )
