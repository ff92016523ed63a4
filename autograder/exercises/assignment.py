"""Holds all that the judge knows of an assignment, which comes from the instructor's copy."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.intake.submission import Texts
from autograder.notebook.handout import Handout, Slot

from .parts import Part


@dataclass(frozen=True, eq=False)
class Exercise:
    id: str
    notebook: str
    check: Slot
    answer: Slot | None
    parts: list[Part]  # none in a plain nbgrader test, which runs beside the student's code


@dataclass(frozen=True)
class Generator:
    """This is one version of the file that draws an assignment's own numbers."""

    digest: str
    file: str  # its name beside the notebook
    content: bytes
    module: ModuleType | None = None  # an earlier release's, unless it fails to run


@dataclass(frozen=True)
class Generators:
    current: Generator | None
    first: Generator | None  # the one for a notebook that names none
    earlier: Mapping[str, Generator]  # by digest


@dataclass(frozen=True)
class Assignment:
    name: str
    handouts: list[Handout]
    exercises: list[Exercise]
    files: Mapping[str, Path]  # handed out beside the notebooks
    editable_files: frozenset[str]  # of which the student's own copy counts
    others: Mapping[str, Texts]
    generators: Generators

    @property
    def parts(self) -> list[Part]:
        return [part for exercise in self.exercises for part in exercise.parts]

    @property
    def slots(self) -> list[Slot]:
        return [slot for handout in self.handouts for slot in handout.slots]

    @property
    def is_plain(self) -> bool:
        """Say whether this is an nbgrader assignment that knows nothing of this package."""
        return not self.parts

    @property
    def term(self) -> str | None:
        """Return the term that seeds each student's numbers, or None if all get the same."""
        return next((handout.term for handout in self.handouts if handout.term is not None), None)

    @property
    def max_score(self) -> float:
        return sum(exercise.check.points for exercise in self.exercises)
