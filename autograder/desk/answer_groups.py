"""Group one question's answers, so that identical answers with one mark are marked together."""

import re
import threading
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from autograder.course.fingerprint import digest_of
from autograder.result import Cell, WrittenAnswer
from autograder.rules.standing import Standing

from .memory import memory
from .staff_view import StaffView

CLAIM_SECONDS = 600  # after which a marker who has walked away no longer holds an answer
_claiming = threading.Lock()


@dataclass
class AnswerGroup:
    key: str  # a digest of the answer
    state: str  # a digest of its mark and comment
    answer: WrittenAnswer
    score: float | None  # None while it waits for a marker
    earlier: float | None  # the mark of an earlier answer
    comment: str
    got: list[int] | None  # None if it was not marked by the rubric
    students: list[Standing] = field(default_factory=list)

    def token_of(self, standing: Standing) -> str:
        """Return what stands for a student's answer in a page, until that answer changes."""
        return _digest((standing.student, self.key))

    @property
    def tokens(self) -> list[str]:
        return [self.token_of(standing) for standing in self.students]

    @property
    def waits(self) -> bool:
        return self.score is None and self.answer.automatic is None


def groups_of(standings: Sequence[Standing], cell: Cell) -> list[AnswerGroup]:
    groups: dict[tuple[str, str], AnswerGroup] = {}
    for standing in standings:
        result, marks = standing.result, standing.marks
        answer = next((written for written in result.written if written.place == cell), None)
        if answer is None:
            continue
        score, comment, got = marks.scores.get(cell), marks.comments.get(cell, ""), None
        if cell in marks.ticks:
            got = [tick.id for tick in marks.ticks[cell] if tick.got]
        # The same words may be right for one student's own numbers, and wrong for another's.
        key = _digest((answer.digest, answer.shown, result.keys))
        state = _digest((score if got is None else got, comment))
        if (key, state) not in groups:
            earlier = marks.earlier.scores.get(cell)
            groups[key, state] = AnswerGroup(key, state, answer, score, earlier, comment, got)
        groups[key, state].students.append(standing)
    return list(groups.values())


def narrowed_to(tokens: Sequence[str], groups: Sequence[AnswerGroup]) -> list[AnswerGroup]:
    """Return the groups with only those students whom the tokens stand for, the largest first."""
    wanted, found = set(tokens), []
    for group in groups if tokens else ():
        if students := [each for each in group.students if group.token_of(each) in wanted]:
            found.append(replace(group, students=students))
    return sorted(found, key=lambda group: -len(group.students))


def _digest(value: object) -> str:
    return digest_of(ascii(value))[:12]


def take_next(
    view: StaffView,
    cell: Cell,
    groups: Sequence[AnswerGroup],
    skipped: Collection[str],
    last: AnswerGroup | None,
    even_if_held: bool = False,
) -> AnswerGroup | None:
    """Claim the open answer that is most like the last, among those that no other marker holds."""
    words = _words(last.answer.text) if last else frozenset[str]()

    def rank(group: AnswerGroup) -> tuple[bool, float, int, str]:
        theirs = _words(group.answer.text)
        return (
            group.answer.answered,
            len(words & theirs) / (len(words | theirs) or 1),
            len(group.students),
            group.key,
        )

    with _claiming:
        taken = {} if even_if_held else held_by_others(view, cell)
        is_open = (group for group in groups if group.waits)
        free = (group for group in is_open if group.key not in taken and group.key not in skipped)
        claim(view, cell, best := max(free, key=rank, default=None))
    return best


def claim(view: StaffView, cell: Cell, group: AnswerGroup | None) -> None:
    claims = memory().claims[view.assignment, view.group, cell]
    claims[view.marker.id] = group.key if group else "", time.monotonic() + CLAIM_SECONDS


def held_by_others(view: StaffView, cell: Cell) -> dict[str, float]:
    """Return the seconds for which each answer is still held, by its key."""
    claims = dict(memory().claims[view.assignment, view.group, cell])
    claims.pop(view.marker.id, None)
    now = time.monotonic()
    return {key: until - now for key, until in sorted(claims.values()) if until > now}


@lru_cache(maxsize=5000)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))
