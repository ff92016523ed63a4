"""All that is known of one student's work on one assignment. The rules read nothing else."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from autograder.result import Cell, Result


@dataclass(frozen=True)
class Attempt:
    number: int
    digest: str  # of its files; empty if our record of the attempt is damaged
    origin: str = "imported"  # or "submitted", for nbgrader's folder of that name
    time: str | None = None
    late: bool = False  # by the word of an LMS, which may give no time
    identity: dict[str, str] = field(default_factory=dict)  # what an LMS knows the student by
    repairs: list[str] = field(default_factory=list)
    refused: str | None = None
    counts_without_time: bool = False

    @property
    def when(self) -> datetime | None:
        return datetime.fromisoformat(self.time) if self.time else None

    @property
    def is_stamped(self) -> bool:
        """Tell whether its time comes from an LMS's file name, which has no zone and may be odd."""
        return bool(self.identity.get("stamp"))


def attempt_at(time: datetime | None, attempts: Sequence[Attempt]) -> str:
    """Return the digest of the attempt that nbgrader's gradebook dates at this time, in UTC.

    Where there is no time to compare, that is the first. If none fits, the digest is empty.
    """
    same = [each for each in attempts if time and each.when == time.replace(tzinfo=UTC)]
    undated = [each for each in attempts if time is None or each.when is None]
    return next((attempt.digest for attempt in same + undated), "")


class Work(StrEnum):
    """What a marker can give to an answer."""

    SCORE = "manual mark"
    EXTRA_CREDIT = "extra credit"
    COMMENT = "comment"


class Tick(NamedTuple):
    """A rubric item, and whether an answer has it."""

    id: int
    words: str
    points: float
    got: bool


@dataclass(frozen=True)
class MarkerEntry:
    """One thing that a marker gave to one answer. A value of None takes it back."""

    work: Work
    cell: Cell
    value: float | str | None
    attempt: str | None  # the digest of the attempt that was read
    answer: str | None  # the digest of the answer in it
    ticks: Sequence[Tick] | None = None  # with today's rubric; they then decide the score
    ticked: Sequence[int] = ()  # the ids of the ticked items, even those removed since


@dataclass(frozen=True)
class SlipDays:
    """What a student has left for an assignment, after those that were due before it."""

    left: int = 0
    unknown_in: str | None = None  # an earlier assignment whose lateness is not known yet


@dataclass(frozen=True)
class Facts:
    student: str
    assignment: str
    max_score: float  # of the checked exercises
    attempts: Sequence[Attempt] = ()
    results: Mapping[str, Result] = field(default_factory=dict)  # by the digest of each attempt
    older_results: Mapping[str, Result] = field(default_factory=dict)  # by earlier checks
    entries: Sequence[MarkerEntry] = ()  # the oldest comes first
    hold: str | None = None  # why no attempt can count, such as a doubt about whose it is
    slip_days: SlipDays = SlipDays()
    without_notebooks: Set[str] = frozenset()  # results that a marker could not be shown

    def result_of(self, digest: str | None) -> Result | None:
        """Return an attempt's result. An older one stands in until today's checks have run."""
        return self.results.get(digest or "") or self.older_results.get(digest or "")

    def with_result(self, digest: str, result: Result) -> "Facts":
        results = {**self.results, digest: result}
        return replace(self, results=results, without_notebooks=self.without_notebooks - {digest})
