"""A manual mark or comment belongs to the answer that it was given for. This notices a change."""

import hashlib
from dataclasses import replace

from autograder.gradebook.journal import Cell
from autograder.result import EarlierComment, OutdatedMark, Result

from .standing import ManualMarks, Standing


def answer_digests(result: Result) -> dict[Cell, str]:
    digests = {(written.notebook, written.id): written.digest for written in result.written}
    for e in result.exercises:
        digest = hashlib.sha256(repr((e.code, e.score)).encode()).hexdigest()[:20]
        digests[e.notebook, e.cell] = digest
        digests.setdefault((e.notebook, e.answer_cell or e.cell), digest)  # it takes the comment
    return digests


def carry_over(result: Result, last: Result | None, marks: ManualMarks) -> ManualMarks:
    """Note in `result` what no longer fits it. Returns the marks as they will then stand."""
    last = last.last_good if last and last.held else last
    if result.held:
        result.last_good = last
        return marks
    if last is None:
        # The last result is lost, and with it the answers that these marks were given for.
        result.outdated_marks = [
            OutdatedMark(*c, score, "") for c, score in marks.unresolved.items()
        ]
    else:
        result.outdated_marks = _outdated(result, Standing(last, marks))
        result.overtaken_marks = _overtaken(result, Standing(last, marks))
        result.earlier_comments = _earlier_comments(result, last, marks)
    to_review = [*result.outdated_marks, *result.overtaken_marks]
    return replace(marks, unresolved={(mark.notebook, mark.cell): mark.score for mark in to_review})


def _outdated(result: Result, last: Standing) -> list[OutdatedMark]:
    before, now = answer_digests(last.result), answer_digests(result)
    found = []
    for cell, score in last.marks.scores.items():
        if cell in last.outdated:
            mark = last.outdated[cell]
        elif last.result.digest != result.digest and cell in before:
            mark = OutdatedMark(*cell, score, before[cell])
        else:
            continue  # a regrade keeps every mark
        if now.get(cell, mark.answer) != mark.answer:
            found.append(mark)
    return found


def _overtaken(result: Result, last: Standing) -> list[OutdatedMark]:
    before = last.result.scores_by_cell
    outdated = {(mark.notebook, mark.cell) for mark in result.outdated_marks}
    found = []
    for exercise in result.exercises:
        cell = exercise.notebook, exercise.cell
        given = last.marks.scores.get(cell, exercise.score)
        has_moved = last.result.digest == result.digest and before.get(cell) != exercise.score
        if (
            given != exercise.score
            and cell not in outdated
            and (has_moved or cell in last.overtaken)
        ):
            found.append(OutdatedMark(*cell, given, ""))
    return found


def _earlier_comments(result: Result, last: Result, marks: ManualMarks) -> list[EarlierComment]:
    before, now = answer_digests(last), answer_digests(result)
    still = {(c.notebook, c.cell, c.text): c.answer for c in last.earlier_comments}
    found = []
    for cell, text in marks.comments.items():
        answer = still.get(
            (*cell, text), before.get(cell) if last.digest != result.digest else None
        )
        if answer and now.get(cell, answer) != answer:
            found.append(EarlierComment(*cell, text, answer))
    return found
