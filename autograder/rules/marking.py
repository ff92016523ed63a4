"""A marker's work belongs to a question, and to the answer that was read.

It counts while the result has that question with that answer. Nothing here is ever deleted, so
work that has stopped counting counts again when its question or its answer returns.
"""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.result import Cell, Question, Result

from .facts import Facts, MarkerEntry, Tick, Work


@dataclass(frozen=True)
class Given:
    scores: dict[Cell, float] = field(default_factory=dict)
    extra_credit: dict[Cell, float] = field(default_factory=dict)
    comments: dict[Cell, str] = field(default_factory=dict)
    ticks: dict[Cell, Sequence[Tick]] = field(default_factory=dict)
    ticked: dict[Cell, Sequence[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Marks(Given):
    """The marker's work that counts for one result, and in `earlier` the work that does not."""

    earlier: Given = field(default_factory=Given)  # it was given to other answers
    overtaken: frozenset[Cell] = frozenset()  # it counts, but the check's score has moved since

    @property
    def outdated(self) -> list[Cell]:
        return list(self.earlier.scores | self.earlier.extra_credit)


def answer_digests(result: Result) -> dict[Cell, str]:
    """Return a digest of the answer at each cell that can take a mark or a comment."""
    digests = {written.place: written.digest for written in result.written}
    for exercise in result.exercises:
        digest = hashlib.sha256(repr((exercise.code, exercise.score)).encode()).hexdigest()[:20]
        digests[exercise.place] = digest
        digests.setdefault((exercise.notebook, exercise.answer_cell or exercise.cell), digest)
    return digests


def rubric_score(ticks: Iterable[Tick], maximum: float) -> float:
    """Add up the ticked items, within the question's points, since an item may be a deduction."""
    return min(max(round(sum(tick.points for tick in ticks if tick.got), 4), 0), maximum)


def marks_on(result: Result, attempt: str, facts: Facts) -> Marks:
    """Sort a student's marker entries by whether they were given to this attempt's answers."""
    if not facts.entries:
        return Marks()
    answers = answer_digests(result)
    counting: dict[tuple[Work, Cell], MarkerEntry] = {}
    earlier: dict[tuple[Work, Cell], MarkerEntry] = {}
    for entry in facts.entries:
        cell = _cell_today(entry.cell, answers)
        if cell is None:
            continue
        if entry.attempt == attempt or _is_for_answer(entry, cell, answers[cell], facts):
            counting[entry.work, cell] = entry
        else:
            earlier[entry.work, cell] = entry
    for work, cell in counting:
        earlier.pop((work, cell), None)
        if work == Work.SCORE:  # a marker has judged this answer, so old extra credit is settled
            earlier.pop((Work.EXTRA_CREDIT, cell), None)
    questions = {question.place: question for question in result.questions}
    given = _given(counting, questions)
    overtaken = frozenset(
        exercise.place
        for exercise in result.exercises
        if given.scores.get(exercise.place, exercise.score) != exercise.score
        and counting[Work.SCORE, exercise.place].attempt == attempt
        and counting[Work.SCORE, exercise.place].answer not in (None, answers[exercise.place])
    )
    return Marks(**vars(given), earlier=_given(earlier, questions), overtaken=overtaken)


def _is_for_answer(entry: MarkerEntry, cell: Cell, answer: str, facts: Facts) -> bool:
    """Tell whether an entry on another attempt was given to the same answer.

    An edit to the source can change how an answer is read, and so its digest. The attempt that was
    marked is therefore compared as it is read today, too.
    """
    if entry.answer == answer:
        return True
    marked = facts.result_of(entry.attempt)
    return marked is not None and answer_digests(marked).get(cell) == answer


def _cell_today(cell: Cell, answers: Mapping[Cell, str]) -> Cell | None:
    """Find a question by its id alone if its notebook has gone, as it has after a renaming."""
    if cell in answers:
        return cell
    if any(notebook == cell[0] for notebook, _ in answers):
        return None
    same_id = [other for other in answers if other[1] == cell[1]]
    return same_id[0] if len(same_id) == 1 else None


def _given(
    entries: Mapping[tuple[Work, Cell], MarkerEntry], questions: Mapping[Cell, Question]
) -> Given:
    given = Given()
    for (work, cell), entry in entries.items():
        value: Any = entry.value
        if value is None:
            continue
        if work == Work.COMMENT:
            given.comments[cell] = value
        elif cell not in questions:
            continue
        elif work == Work.EXTRA_CREDIT:
            given.extra_credit[cell] = float(value)
        elif entry.ticks is None:
            given.scores[cell] = float(value)
        else:
            given.scores[cell] = float(rubric_score(entry.ticks, questions[cell].max_score))
            given.ticks[cell], given.ticked[cell] = entry.ticks, entry.ticked
    return given
