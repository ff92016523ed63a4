"""What the judge makes of one attempt. It is never edited, and holds nothing of a marker's."""

from dataclasses import dataclass, field
from enum import StrEnum

from autograder.ladder import Ladder


class Outcome(StrEnum):
    RIGHT = "right"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNANSWERED = "unanswered"
    ERROR = "error"
    TIMEOUT = "timeout"
    WAITING = "waiting"  # it has no mark yet


class Pending(StrEnum):
    """Why an exercise is waiting."""

    BROKEN_TEST = "broken_test"
    UNPROVED_STEP = "unproved_step"  # of a proof, whose marks rest on it
    BLANK_KEY = "blank_key"  # so it is not known which numbers the student saw


class Status(StrEnum):
    GRADED = "graded"
    HELD = "held"


Cell = tuple[str, str]  # the notebook's name, and the cell's id


@dataclass(frozen=True)
class PartResult:
    name: str
    score: float
    max_score: float
    outcome: Outcome
    mistake: str | None = None
    message: str = ""
    figure: str = ""
    behaviour: str = ""  # equal for wrong functions that act alike on every case
    ladder: Ladder | None = None  # of a challenge; its sealed scores are not for students yet


@dataclass(frozen=True)
class ExerciseResult:
    id: str
    score: float
    max_score: float
    outcome: Outcome
    mistake: str | None
    message: str
    notebook: str
    cell: str  # the check cell's id, under which the gradebook keeps the mark
    answer_cell: str | None
    section: str
    parts: list[PartResult] = field(default_factory=list)
    code: str = ""
    output: str = ""
    title: str = ""  # as the notebook has it
    pending: Pending | None = None  # set while it is waiting

    @property
    def place(self) -> Cell:
        return self.notebook, self.cell

    @property
    def automatic(self) -> float | None:
        """The check's score. There is none while the exercise is waiting."""
        return None if self.outcome == Outcome.WAITING else self.score


@dataclass(frozen=True)
class WrittenAnswer:
    id: str
    notebook: str
    max_score: float
    section: str
    answered: bool
    text: str
    digest: str  # of all that a marker might read as the answer
    title: str = ""
    shown: str = ""  # a digest of what the cell printed and drew
    is_code: bool = False
    may_be_elsewhere: bool = False  # it is blank, but the student wrote in new or unlocked cells

    @property
    def place(self) -> Cell:
        return self.notebook, self.id

    @property
    def automatic(self) -> float | None:
        """Only an answer that is surely blank has a score without a marker."""
        return None if self.answered or self.may_be_elsewhere else 0


Question = ExerciseResult | WrittenAnswer


@dataclass(frozen=True)
class Result:
    student: str
    assignment: str
    status: Status
    reason: str | None
    score: float | None
    max_score: float
    exercises: list[ExerciseResult] = field(default_factory=list)
    written: list[WrittenAnswer] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # for the instructor alone
    notes: list[str] = field(default_factory=list)  # warnings, and errors outside the answers
    keys: list[str] = field(default_factory=list)  # to the own numbers that it was marked on
    own_keys: list[str] | None = None  # that were on offer, if others might change its marks
    isolation: str = "none"
    untouched: bool = False  # the handout, with nothing filled in
    settled: bool = True  # False after a limit or a fault of ours, when another try may help

    @property
    def held(self) -> bool:
        return self.status == Status.HELD

    @property
    def questions(self) -> list[Question]:
        return [*self.exercises, *self.written]

    @property
    def earned(self) -> float:
        """The checks' points. Unlike `score`, they have a value while an exercise is waiting."""
        return round(sum(exercise.score for exercise in self.exercises), 4)
