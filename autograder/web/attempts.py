"""What both students and staff are told about a student's attempts."""

from dataclasses import dataclass, replace

from autograder.course.settings import Course
from autograder.gradebook.journal import Cell
from autograder.records.attempts import Attempts
from autograder.records.policy import Policy
from autograder.reports.feedback import feedback_page
from autograder.result import Result
from autograder.rules.standing import Standing

from .forms import Invalid


@dataclass(frozen=True)
class Markable:
    """A checked exercise or a written answer of the attempt that counts."""

    title: str
    cell: Cell
    comment_cell: Cell | None
    maximum: float
    score: float | None
    automatic: float | None

    @property
    def key(self) -> str:
        return "/".join(self.cell)


def markables(standing: Standing | None) -> list[Markable]:
    if standing is None:
        return []
    found = []
    for e, score in zip(standing.result.exercises, standing.exercises, strict=True):
        commented = (e.notebook, e.answer_cell) if e.answer_cell else None
        given = None if e.id in standing.waiting else score
        cell = e.notebook, e.cell
        found.append(Markable(e.title or e.id, cell, commented, e.max_score, given, e.score))
    for w, given in zip(standing.written_answers, standing.written, strict=True):
        cell = w.notebook, w.id
        found.append(Markable(w.title or w.id, cell, cell, w.max_score, given, None))
    return found


def markable(standing: Standing | None, key: str | None, field: str) -> Markable:
    for found in markables(standing):
        if found.key == key:
            return found
    raise Invalid(field, "Choose an exercise of the attempt that counts.")


def why_it_counts(course: Course, standing: Standing) -> str:
    result = standing.result
    attempts = Attempts(course, result.assignment).of(result.student)
    return (
        standing.policy.why_it_counts(result.student, attempts, result.attempt) if attempts else ""
    )


def attempt_feedback(course: Course, result: Result, counted: Standing | None, back: str) -> str:
    """Only the attempt that counts has a marker's marks and comments."""
    if counted and counted.result.attempt == result.attempt:
        return feedback_page(counted, back)
    policy = Policy.of(course, result.assignment)
    time = policy.times.get(result.student, {}).get(str(result.attempt), result.submitted_at)
    uncounted = ""
    if counted and counted.result.attempt:
        why = why_it_counts(course, counted)
        because = f", because {why}" if why else ""
        if result.attempt in policy.given_back.get(result.student, ()):
            uncounted = f"It was given back. Attempt {counted.result.attempt} counts{because}."
        else:
            uncounted = f"Attempt {counted.result.attempt} does{because}."
    return feedback_page(
        Standing(replace(result, submitted_at=time), policy=policy), back, uncounted
    )
