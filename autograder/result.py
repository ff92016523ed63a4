"""The record of one graded submission. `grade --json` prints it, and results/ stores it."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from .errors import CourseError

FORMAT = 1


@dataclass
class PartResult:
    name: str
    score: float
    max_score: float
    outcome: str
    mistake: str | None = None
    message: str = ""
    figure: str = ""
    behaviour: str = ""  # equal for wrong functions that act alike on every case


@dataclass
class ExerciseResult:
    id: str
    score: float
    max_score: float
    outcome: str
    mistake: str | None
    message: str
    notebook: str
    cell: str  # the check cell's id, under which the gradebook keeps the mark
    answer_cell: str | None
    section: str
    parts: list[PartResult] = field(default_factory=list)
    code: str = ""
    output: str = ""


@dataclass
class WrittenAnswer:
    id: str
    notebook: str
    max_score: float
    section: str
    answered: bool
    text: str
    digest: str  # of all that a marker might read as the answer


@dataclass
class OutdatedMark:
    """A manual mark that was given for an answer which a later attempt has changed."""

    notebook: str
    cell: str
    score: float
    answer: str  # a digest of the answer that was marked


@dataclass
class Result:
    student: str
    assignment: str
    status: str
    reason: str | None
    score: float | None
    max_score: float
    exercises: list[ExerciseResult] = field(default_factory=list)
    written: list[WrittenAnswer] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # for the instructor alone
    notes: list[str] = field(default_factory=list)  # warnings, and errors outside the answers
    isolation: str = "none"
    attempt: int | None = None
    digest: str | None = None  # of the attempt's files
    submitted_at: str | None = None
    marked_late: bool = False  # by the LMS, which may give no time
    identity: dict[str, str] = field(default_factory=dict)  # what an LMS knows the student by
    outdated_marks: list[OutdatedMark] = field(default_factory=list)
    fingerprint: str | None = None  # of all that the marks depend on
    last_good: "Result | None" = None  # only beside a held result, and never its mark
    format: int = FORMAT

    @property
    def held(self) -> bool:
        return self.status == "held"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        if record["format"] > FORMAT:
            raise CourseError("These results were written by a newer autograder. Upgrade it.")
        result = cls(**record)
        result.exercises = [
            ExerciseResult(**exercise | {"parts": [PartResult(**p) for p in exercise["parts"]]})
            for exercise in record["exercises"]
        ]
        result.written = [WrittenAnswer(**answer) for answer in record["written"]]
        result.outdated_marks = [OutdatedMark(**mark) for mark in record["outdated_marks"]]
        result.last_good = record["last_good"] and cls.from_json(record["last_good"])
        return result
