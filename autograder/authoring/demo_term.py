"""Reads the demo's term from `demo/` beside the lessons, which has a file for each assignment."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


def student_id(number: int) -> str:
    return f"synthetic-{number:02}"


@dataclass(frozen=True)
class HandIn:
    student: int
    hours_late: float  # below zero for work that came early
    accident: str | None = None
    copied_from: int | None = None


@dataclass(frozen=True)
class WrittenAnswer:
    by: list[int]
    text: str
    got: list[int] | None = None  # the mark scheme's items, from 1; None while it is unmarked
    comment: str | None = None


@dataclass(frozen=True)
class Homework:
    name: str
    due_in_days: int
    hand_ins: list[HandIn]
    written: dict[str, list[WrittenAnswer]]  # by the id of the question's cell

    def texts_by(self, student: int) -> dict[str, str]:
        return {
            question: answer.text
            for question, answers in self.written.items()
            for answer in answers
            if student in answer.by
        }


def read_term(folder: Path) -> list[Homework]:
    """Return the term's assignments, in the order in which they are due."""
    return sorted(map(_read_homework, folder.glob("*.toml")), key=lambda each: each.due_in_days)


def _read_homework(path: Path) -> Homework:
    data = tomllib.loads(path.read_text("utf-8"))
    hand_ins = [HandIn(**hand_in) for hand_in in data["hand_ins"]]
    written = {
        question: [WrittenAnswer(**answer) for answer in answers]
        for question, answers in data["written"].items()
    }
    return Homework(path.stem, data["due_in_days"], hand_ins, written)
