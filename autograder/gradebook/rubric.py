"""A written question's rubric. It starts as the mark scheme, and markers may then change it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import insert, select, update

from autograder.records.facts import MarkStore
from autograder.rules.standing import Standing

from . import formgrader as manual
from . import journal
from .formgrader import Mark
from .journal import ITEMS, By, Cell

BULLET = re.compile(r"^ {0,3}(?:[-*+]|\d+[.)]) +(.+(?:\n {2,}\S.*)*)", re.MULTILINE)
AMOUNTS = {
    "half a": 0.5,
    "a half": 0.5,
    "½": 0.5,
    "a": 1,
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
}
AMOUNT = rf"(?P<amount>[-+]?\d+(?:[.,]\d+)?|{'|'.join(AMOUNTS)}) *(?:points?|pts?|marks?)\b"
STATED = (rf"^[(\[*]*{AMOUNT}[)\]*]*[ :.–—-]*(?:for +)?", rf" *[(\[]{AMOUNT}[)\]]\.?$")


@dataclass(frozen=True)
class Item:
    id: int
    words: str
    points: float


def items_in(scheme: str, maximum: float) -> tuple[list[tuple[str, float]], bool]:
    """Each item's words and points, and whether the scheme itself states all of those points."""
    bullets = [" ".join(bullet.split()) for bullet in BULLET.findall(scheme)]
    if not bullets:
        return [("Meets the mark scheme" if scheme.strip() else "Right", maximum)], True
    each = re.search(rf"\b{AMOUNT} +(?:for +)?each", BULLET.split(scheme)[0], re.IGNORECASE)
    found: list[tuple[str, float | None]] = []
    for bullet in bullets:
        stated = next(filter(None, (re.search(p, bullet, re.IGNORECASE) for p in STATED)), None)
        words = bullet.replace(stated[0], "", 1) if stated else bullet
        found.append((words[:1].upper() + words[1:], _amount(stated or each)))
    unstated = sum(points is None for _, points in found)
    rest = max(maximum - sum(points or 0 for _, points in found), 0) / (unstated or 1)
    return [(words, rest if points is None else points) for words, points in found], not unstated


def _amount(match: re.Match[str] | None) -> float | None:
    word = match["amount"].lower() if match else None
    return (AMOUNTS.get(word) or float(word.replace(",", "."))) if word else None


class Rubric:
    """Each `group` of students, such as one LMS course, has its own."""

    def __init__(self, store: MarkStore, group: str, cell: Cell, maximum: float) -> None:
        self.store, self.group, self.cell, self.maximum = store, group, cell, maximum
        self._key = {"assignment": store.assignment, "group": group}
        self._key |= {"notebook": cell[0], "cell": cell[1]}

    def items(self, scheme: str) -> list[Item]:
        query = select(ITEMS).filter_by(**self._key).order_by(ITEMS.c.id)
        if not (found := journal.rows(self.store.course, query)):
            with self.store.writing() as book:
                if not book.execute(query).first():  # another marker may have been quicker
                    first = [
                        {"words": w, "points": p} for w, p in items_in(scheme, self.maximum)[0]
                    ]
                    book.execute(insert(ITEMS), [self._key | item for item in first])
                found = list(book.execute(query))
        return _in_use(found)

    def mark_for(self, got: Collection[int], items: Sequence[Item], comment: str | None) -> Mark:
        """From 0 to the question's points, so that an item may be a deduction or a spare."""
        ticked = [item for item in items if item.id in got]
        score = min(max(round(sum(item.points for item in ticked), 4), 0), self.maximum)
        return Mark(score, comment, {"group": self.group, "got": [item.id for item in ticked]})

    def add(self, words: str, points: float) -> None:
        with self.store.writing() as book:
            book.execute(insert(ITEMS), self._key | {"words": words, "points": points})

    def change(
        self, item: Item, words: str | None, points: float, among: Iterable[Standing], who: str
    ) -> set[str]:
        """With no words, the item is removed. Returns whose marks have changed with it."""
        why = f"The rubric item “{item.words}” " + (
            f"went from {item.points:g} to {points:g} points." if words else "was removed."
        )
        ticked = {}
        for standing in among:
            got = [tick.id for tick in standing.marks.ticks.get(self.cell, []) if tick.got]
            if item.id in got and self.cell not in standing.outdated:
                ticked[standing.result.student] = got, standing.marks.scores[self.cell]
        with self.store.writing() as book:
            book.execute(update(ITEMS).filter_by(id=item.id), {"words": words, "points": points})
            items = _in_use(book.execute(select(ITEMS).filter_by(**self._key)))
            marks = {s: self.mark_for(got, items, None) for s, (got, _) in ticked.items()}
            marks = {s: mark for s, mark in marks.items() if mark.score != ticked[s][1]}
            manual.write_marks(book, self.store.assignment, marks, self.cell, By(who, why))
        return set(marks)


def _in_use(rows: Iterable[Any]) -> list[Item]:
    return [Item(row.id, row.words, row.points) for row in rows if row.words is not None]
