"""Describes a notebook as it is handed out, to recognise a submission by and align it with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from .cell_fields import settings_of, tags_of

SKIP_TAG = "skip-execution"  # Jupyter's own, which nbgrader honours
KEY_CELL = "student_key"  # where a student types the key to their own numbers


class Role(StrEnum):
    PROSE = "prose"
    PROVIDED = "provided"  # locked code
    FREE = "free"  # code that the student may change
    ANSWER = "answer"
    CHECK = "check"
    WRITTEN = "written"


@dataclass(frozen=True, eq=False)
class Slot:
    """A slot is one cell of the handout."""

    role: Role
    cell: dict[str, Any]  # as released
    section: str
    names: frozenset[str]  # what an answer here must define
    model: str  # the instructor's text of this cell
    title: str = ""

    @property
    def text(self) -> str:
        return self.cell["source"]

    @property
    def settings(self) -> dict[str, Any]:
        return settings_of(self.cell)

    @property
    def grade_id(self) -> str | None:
        return self.settings.get("grade_id")

    @property
    def points(self) -> float:
        return float(self.settings.get("points", 0))

    @property
    def is_key(self) -> bool:
        return self.grade_id == KEY_CELL

    @property
    def marked_by_hand(self) -> bool:
        graded = self.settings.get("grade") or self.settings.get("task")
        return bool(graded) and self.role != Role.CHECK

    @property
    def is_skipped(self) -> bool:
        """A test is never skipped, since one that has not run is no evidence."""
        return self.role != Role.CHECK and SKIP_TAG in tags_of(self.cell)

    @property
    def only_shows(self) -> bool:
        return self.role in (Role.PROVIDED, Role.FREE) and "show" in tags_of(self.cell)


@dataclass(frozen=True)
class Handout:
    name: str
    slots: list[Slot]
    metadata: dict[str, Any]
    term: str | None = None  # of its own numbers, if it has any
    generator: str | None = None  # the digest of today's generator of own numbers
    first_generator: str | None = None  # the digest for a notebook that names none
    # By generator, today's first: the lines that it has only when own numbers are off.
    published: Mapping[str | None, frozenset[str]] = field(default_factory=dict)

    def notebook(self, texts: Mapping[Slot, str]) -> dict[str, Any]:
        """Return the released notebook, with `texts` typed into it."""
        cells = [slot.cell | {"source": texts.get(slot, slot.text)} for slot in self.slots]
        minor = 5 if all("id" in cell for cell in cells) else 4
        if minor == 4:
            cells = [{key: value for key, value in cell.items() if key != "id"} for cell in cells]
        return {"cells": cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": minor}


def role_of(cell: Mapping[str, Any]) -> Role:
    settings = settings_of(cell)
    is_code = cell["cell_type"] == "code"
    if settings.get("solution"):
        return Role.ANSWER if is_code else Role.WRITTEN
    if not is_code:
        return Role.PROSE
    if settings.get("grade"):
        return Role.CHECK
    return Role.PROVIDED if settings.get("locked") else Role.FREE
