"""All that the judge knows of an assignment. It comes from the instructor's copy alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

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
class Assignment:
    name: str
    handouts: list[Handout]
    exercises: list[Exercise]
    files: Mapping[str, Path]  # handed out beside the notebooks
    editable_files: frozenset[str]  # of which the student's own copy counts
    others: Mapping[str, Texts]

    @property
    def is_plain(self) -> bool:
        """An nbgrader assignment that knows nothing of this package."""
        return not any(exercise.parts for exercise in self.exercises)

    @property
    def term(self) -> str | None:
        """That of its own numbers, or None if everyone has the same."""
        return next((handout.term for handout in self.handouts if handout.term is not None), None)

    @property
    def max_score(self) -> float:
        return sum(exercise.check.points for exercise in self.exercises)
