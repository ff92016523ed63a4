"""Finds manual marks whose answer a new attempt has changed, and which so need marking again."""

import hashlib

from autograder.result import OutdatedMark, Result

from .marks import Cell, Marks
from .totals import Standing


def outdated_marks(result: Result, last: Result, marks: Marks) -> list[OutdatedMark]:
    """`last` is the graded result that the marker has had to look at until now."""
    still = {(mark.notebook, mark.cell): mark for mark in Standing(last, marks).outdated}
    before, now = _answers(last), _answers(result)
    found = []
    for cell, score in marks.scores.items():
        if cell in still:
            mark = still[cell]
        elif last.digest != result.digest and cell in before:
            mark = OutdatedMark(*cell, score, before[cell])
        else:
            continue  # a regrade keeps every mark
        if now.get(cell, mark.answer) != mark.answer:
            found.append(mark)
    return found


def _answers(result: Result) -> dict[Cell, str]:
    return {(written.notebook, written.id): written.digest for written in result.written} | {
        (e.notebook, e.cell): hashlib.sha256(repr((e.code, e.score)).encode()).hexdigest()[:20]
        for e in result.exercises
    }
