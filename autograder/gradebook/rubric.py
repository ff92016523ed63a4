"""A written question's rubric. It starts as the mark scheme, and markers may then change it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import insert, select, update

from autograder.course.settings import Course
from autograder.result import Cell
from autograder.rules.facts import Tick
from autograder.rules.mark_scheme import items_in
from autograder.rules.marking import rubric_score
from autograder.rules.standing import Standing

from . import journal
from .connection import has_todays_format, rows, writing
from .journal import By, Entry, Kind
from .tables import ENTRIES, ITEMS

CARRIED = "last term"  # the group of the rubrics that every other group starts from


@dataclass(frozen=True)
class Item:
    id: int
    words: str
    points: float


Edits = dict[int, Item | None]  # what each item becomes, by its id; None removes it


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
                    carried = select(ITEMS.c.words, ITEMS.c.points).order_by(ITEMS.c.id)
                    first = book.execute(carried.filter_by(**self._key | {"group": CARRIED})).all()
                    for words, points in first or items_in(scheme, self.maximum)[0]:
                        book.execute(insert(ITEMS), self._key | {"words": words, "points": points})
                found = list(book.execute(query))
        return [Item(row.id, row.words, row.points) for row in found if row.words is not None]

    def add(self, words: str, points: float) -> int:
        with writing(self._course) as book:
            row = self._key | {"words": words, "points": points}
            return book.execute(insert(ITEMS), row).lastrowid

    def change(self, edits: Edits) -> None:
        """Change, remove or restore items. Marks follow, since the journal keeps every tick."""
        with writing(self._course) as book:
            for id, item in edits.items():
                values = {"words": item.words, "points": item.points} if item else {"words": None}
                book.execute(update(ITEMS).filter_by(id=id, **self._key), values)

    def would_fall(self, edits: Edits, among: Iterable[Standing]) -> int:
        """Count the marks that these edits would lower. A restored item gets its ticks back."""
        restored_or_changed = [item for item in edits.values() if item]
        count = 0
        for marks in (each.marks for each in among if self.cell in each.marks.ticks):
            got = marks.ticked[self.cell]
            ticks = [tick for tick in marks.ticks[self.cell] if tick.id not in edits]
            ticks += [Tick(i.id, i.words, i.points, i.id in got) for i in restored_or_changed]
            count += rubric_score(ticks, self.maximum) < marks.scores[self.cell]
        return count

    def enter_in_history(
        self, before: Iterable[Standing], after: Iterable[Standing], by: By
    ) -> int:
        """Note each mark that a change of the rubric has moved, and return their number."""
        old = {standing.student: standing.marks.scores.get(self.cell) for standing in before}
        entries = []
        for standing in after:
            was, now = old.get(standing.student), standing.marks.scores.get(self.cell)
            if self.cell in standing.marks.ticks and was != now:
                entries.append(Entry(Kind.MANUAL, standing.student, by, was, now, self.cell))
        with writing(self._course) as book:
            journal.add(book, self._assignment, entries)
        return len(entries)


def carry_rubrics(last: Course, course: Course) -> None:
    """Start a new course's rubrics from the last one's.

    Where several groups had their own, the one that marked the most answers is taken.
    """
    questions: dict[tuple[str, ...], dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    in_use = select(ITEMS).where(ITEMS.c.words.is_not(None)).order_by(ITEMS.c.id)
    for item in rows(last, in_use.where(ITEMS.c.assignment.in_(last.assignments)), needs=ITEMS):
        questions[item.assignment, item.notebook, item.cell][item.group].append(item)
    marked, carried = _times_ticked(last), []
    for question, groups in questions.items():
        group = max(groups, key=lambda group: (marked[*question, group], group != CARRIED))
        carried += [item._asdict() | {"group": CARRIED} for item in groups[group]]
    for item in carried:
        del item["id"]
    if carried:
        with writing(course) as book:
            book.execute(insert(ITEMS), carried)


def _times_ticked(course: Course) -> Counter[tuple[str, ...]]:
    """Count the marks that each rubric has given, by its assignment, notebook, cell and group."""
    if not has_todays_format(course):
        return Counter()
    query = select(*ENTRIES.c["assignment", "notebook", "cell", "ticks"])
    return Counter((*place, ticks["group"]) for *place, ticks in rows(course, query) if ticks)
