"""The record of one graded submission. `grade --json` prints it, and results/ stores it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from .errors import CourseError
from .validation import checker_of

FORMAT = 2
IS_BLANK = "is blank, but the student added text elsewhere that may answer it."  # ends a flag


class Outcome(StrEnum):
    RIGHT = "right"
    PARTIAL = "partial"
    WRONG = "wrong"
    UNANSWERED = "unanswered"
    ERROR = "error"
    TIMEOUT = "timeout"
    WAITING = "waiting"  # its test is broken, so it has no mark yet


class Status(StrEnum):
    GRADED = "graded"
    HELD = "held"


@dataclass(frozen=True)
class Fingerprint:
    """Digests of all that a mark depends on. While they stay the same, so does the mark."""

    engine: str  # the code that grades, Python and the libraries
    course: str  # one assignment's source, the solutions that it uses, and the limits
    attempts: str = ""  # which of the student's attempts may count


@dataclass
class PartResult:
    name: str
    score: float
    max_score: float
    outcome: Outcome
    mistake: str | None = None
    message: str = ""
    figure: str = ""
    behaviour: str = ""  # equal for wrong functions that act alike on every case


@dataclass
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


@dataclass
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
    may_be_elsewhere: bool = False  # it is blank, but the student added cells of their own


@dataclass
class OutdatedMark:
    """A manual mark that was given for an answer which a later attempt has changed."""

    notebook: str
    cell: str
    score: float
    answer: str  # a digest of the answer that was marked


@dataclass
class EarlierComment:
    """A marker's comment on an answer which a later attempt has changed."""

    notebook: str
    cell: str
    text: str
    answer: str


@dataclass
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
    isolation: str = "none"
    attempt: int | None = None
    digest: str | None = None  # of the attempt's files
    submitted_at: str | None = None
    marked_late: bool = False  # by the LMS, which may give no time
    identity: dict[str, str] = field(default_factory=dict)  # what an LMS knows the student by
    outdated_marks: list[OutdatedMark] = field(default_factory=list)
    overtaken_marks: list[OutdatedMark] = field(default_factory=list)  # by a changed check
    earlier_comments: list[EarlierComment] = field(default_factory=list)
    untouched: bool = False  # the handout, with nothing filled in
    basis: Fingerprint | None = None
    settled: bool = True  # False after a limit or a fault of ours, when another try may help
    last_good: "Result | None" = None  # only beside a held result, and never its mark
    format: int = FORMAT

    @property
    def held(self) -> bool:
        return self.status == Status.HELD

    @property
    def scores_by_cell(self) -> dict[tuple[str, str], float]:
        return {(exercise.notebook, exercise.cell): exercise.score for exercise in self.exercises}

    @property
    def earned(self) -> float:
        """The same as `score`, except that it has a value while an exercise is waiting."""
        return round(sum(exercise.score for exercise in self.exercises), 4)

    @property
    def has_scores(self) -> bool:
        return any(exercise.outcome != Outcome.WAITING for exercise in self.exercises)

    def to_json(self) -> dict[str, Any]:
        # Programs that read `grade --json` get the basis as one text too.
        text = "-".join(vars(self.basis).values()) if self.basis and self.settled else None
        return checker_of(Result).dump_python(self) | {"fingerprint": text}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        if record["format"] > FORMAT:
            raise CourseError("These results were written by a newer autograder. Upgrade it.")
        return checker_of(Result).validate_python(_upgraded(record))


def _upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept "<course>-<attempts>" as its fingerprint, or none if it was not settled."""
    if record["format"] == FORMAT:
        return record
    course, _, attempts = (record["fingerprint"] or "").partition("-")
    return record | {
        "basis": {"engine": "", "course": course, "attempts": attempts},
        "settled": bool(course),
        "last_good": record["last_good"] and _upgraded(record["last_good"]),
        "format": FORMAT,
    }
