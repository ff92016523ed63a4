"""A written question's rubric. It starts as the mark scheme, and markers may then change it."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import insert, select, update

from autograder.course.settings import Course
from autograder.result import Cell
from autograder.rules.mark_scheme import items_in
from autograder.rules.marking import rubric_score
from autograder.rules.standing import Standing

from . import journal
from .connection import rows, writing
from .journal import By, Entry, Kind
from .tables import ITEMS


@dataclass(frozen=True)
class Item:
    id: int
    words: str
    points: float


class Rubric:
    """Each `group` of students, such as one LMS course, has its own."""

    def __init__(
        self, course: Course, assignment: str, group: str, cell: Cell, maximum: float
    ) -> None:
        self._course, self._assignment = course, assignment
        self.group, self.cell, self.maximum = group, cell, maximum
        self._key = {"assignment": assignment, "group": group, "notebook": cell[0], "cell": cell[1]}

    def items(self, scheme: str) -> list[Item]:
        query = select(ITEMS).filter_by(**self._key).order_by(ITEMS.c.id)
        found = rows(self._course, query)
        if not found:
            with writing(self._course) as book:
                if not book.execute(query).first():  # another marker may have been quicker
                    for words, points in items_in(scheme, self.maximum)[0]:
                        book.execute(insert(ITEMS), self._key | {"words": words, "points": points})
                found = list(book.execute(query))
        return [Item(row.id, row.words, row.points) for row in found if row.words is not None]

    def add(self, words: str, points: float) -> None:
        with writing(self._course) as book:
            book.execute(insert(ITEMS), self._key | {"words": words, "points": points})

    def change(
        self, item: Item, words: str | None, points: float, among: Iterable[Standing], who: str
    ) -> set[str]:
        """Change an item, or remove it if there are no words. Return whose marks that moves.

        The marks follow from their ticks, so the entries that are made here are only history.
        """
        what = f"went from {item.points:g} to {points:g} points" if words else "was removed"
        by, entries = By(who, f"The rubric item “{item.words}” {what}."), []
        for standing in among:
            ticks = standing.marks.ticks.get(self.cell, [])
            if any(tick.id == item.id and tick.got for tick in ticks):
                ticks = [t._replace(points=points) if t.id == item.id else t for t in ticks]
                before, after = standing.marks.scores[self.cell], rubric_score(ticks, self.maximum)
                if before != after:
                    entries.append(
                        Entry(Kind.MANUAL, standing.student, by, before, after, self.cell)
                    )
        with writing(self._course) as book:
            book.execute(update(ITEMS).filter_by(id=item.id), {"words": words, "points": points})
            journal.add(book, self._assignment, entries)
        return {entry.student for entry in entries}
