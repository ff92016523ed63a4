"""Students and staff are told the same things about a student's attempts."""

from collections.abc import Mapping
from dataclasses import dataclass

from flask import render_template

from autograder.records.facts import Records
from autograder.reports.feedback import feedback_body
from autograder.reports.wording import in_words
from autograder.result import Cell, Result
from autograder.rules.facts import Attempt, Facts, SlipDays
from autograder.rules.pick_attempt import standing_at
from autograder.rules.standing import Standing

from .forms import Invalid


@dataclass(frozen=True)
class Markable:
    """This is a checked exercise or a written answer of the attempt that counts."""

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
    for each in standing.result.exercises:
        commented = (each.notebook, each.answer_cell) if each.answer_cell else None
        points = each.max_score, standing.score_of(each), each.score
        found.append(Markable(each.title or each.id, each.place, commented, *points))
    for answer in standing.written_answers:
        title, score = answer.title or answer.id, standing.score_of(answer)
        found.append(Markable(title, answer.place, answer.place, answer.max_score, score, None))
    return found


def markable(standing: Standing | None, key: str | None) -> Markable:
    for found in markables(standing):
        if found.key == key:
            return found
    raise Invalid("score", "Choose an exercise of the attempt that counts.")


def results_by_number(records: Records, standing: Standing | None) -> dict[int, Result]:
    """Return the result of each of the student's attempts that has been judged."""
    if standing is None:
        return {}
    cached = {a.number: records.cached(standing.student, a.digest) for a in standing.attempts}
    return {number: found.result for number, found in cached.items() if found}


def standings_by_number(
    records: Records, counted: Standing, results: Mapping[int, Result]
) -> dict[int, Standing]:
    """Return what each attempt is worth. Only the one that counts has a marker's marks."""
    student, policy = counted.student, records.policy
    slip_days = records.slip_days([student])[student] if policy.slip_days else SlipDays()
    standings = {}
    for attempt in counted.attempts:
        if attempt == counted.attempt:
            standings[attempt.number] = counted
        elif result := results.get(attempt.number):
            facts = Facts(student, records.assignment, result.max_score, slip_days=slip_days)
            standings[attempt.number] = standing_at(attempt, result, facts, policy)
    return standings


def attempt_feedback(
    records: Records, counted: Standing, attempt: Attempt, result: Result, back: str | None = None
) -> str:
    """Make an attempt's feedback page, which says so if another attempt counts."""
    why_not = ""
    if counted.attempt and counted.attempt.number != attempt.number and counted.is_graded:
        number, because = counted.attempt.number, in_words(counted.why)
        why_not = f"Attempt {number} does, because {because}."
        if attempt.number in records.policy.given_back.get(counted.student, ()):
            why_not = f"It was given back. Attempt {number} counts, because {because}."
    standings = standings_by_number(records, counted, {attempt.number: result})
    return framed_feedback(standings[attempt.number], why_not, back)


def framed_feedback(standing: Standing, uncounted: str = "", back: str | None = None) -> str:
    """Put the feedback in the visitor's frame. `back` is the student's page at the desk."""
    body = feedback_body(standing, uncounted)
    return render_template("framed_feedback.html", standing=standing, body=body, back=back)
