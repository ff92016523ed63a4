"""What staff have decided about rules, deadlines and attempts. The newest entry holds."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select

from autograder.course.settings import Course

from . import journal
from .connection import rows, writing
from .journal import By, Entry, Kind
from .tables import ENTRIES

KINDS = [Kind.DEADLINE, Kind.LMS_DUE, Kind.EXTENSION, Kind.TIME, Kind.WITHOUT_TIME, Kind.SEEN]
KINDS += [Kind.GIVEN_BACK, Kind.CHOSEN, Kind.DRAFT, Kind.OUT_OF, Kind.RULE, Kind.SETTLED]
EVERYONE = ""  # in place of a student
WHOLE_COURSE = ""  # in place of an assignment


class Decision(NamedTuple):
    assignment: str
    kind: Kind
    student: str
    after: Any  # None withdraws the decision in force
    who: str = ""  # known only once it has been entered


def decisions(
    course: Course, assignment: str, supposed: Sequence[Decision] = ()
) -> dict[Kind, dict[str, Decision]]:
    """Return the decisions in force, by kind and student, as if the `supposed` were made too."""
    made = [
        Decision(assignment, Kind(row.kind), row.student, row.after, row.who)
        for row in rows(course, _newest_decisions(assignment))
    ]
    made += [decision for decision in supposed if decision.assignment == assignment]
    found: dict[Kind, dict[str, Decision]] = defaultdict(dict)
    for decision in made:
        if decision.after is None:
            found[decision.kind].pop(decision.student, None)
        else:
            found[decision.kind][decision.student] = decision
    return found


@cache  # building the query takes longer than running it
def _newest_decisions(assignment: str) -> Select:
    # The rules are read before an old gradebook is upgraded, so this names no newer column.
    columns = ENTRIES.c["id", "kind", "student", "after", "who"]
    return journal.latest(assignment, KINDS).with_only_columns(*columns)


def decide(course: Course, assignment: str, kind: Kind, values: Mapping[str, Any], by: By) -> None:
    """Enter a decision for each student in `values`. None withdraws the one in force."""
    enter(course, [Decision(assignment, kind, *each) for each in values.items()], by)


def enter(course: Course, made: Sequence[Decision], by: By) -> list[Decision]:
    """Enter all the decisions or none, and return those that would take the changes back."""
    with writing(course) as book:
        return enter_in(book, made, by)


def enter_in(book: Connection, made: Sequence[Decision], by: By) -> list[Decision]:
    alike: dict[tuple[str, Kind], dict[str, Any]] = defaultdict(dict)
    for decision in made:
        alike[decision.assignment, decision.kind][decision.student] = decision.after
    way_back = []
    for (assignment, kind), values in alike.items():
        last = book.execute(journal.latest(assignment, [kind], values))
        before = {row.student: row.after for row in last}
        entries = [
            Entry(kind, student, by, before.get(student), value)
            for student, value in values.items()
            if value != before.get(student)
        ]
        journal.add(book, assignment, entries)
        way_back += [Decision(assignment, kind, each.student, each.before) for each in entries]
    return way_back


def newest_decision(course: Course, assignment: str) -> int:
    """Return the number of the newest entry. Every later one gets a higher number."""
    return max((row.id for row in rows(course, _newest_decisions(assignment))), default=0)


def take_back(
    course: Course,
    assignment: str,
    kinds: Collection[Kind],
    numbers: range,
    students: Collection[str],
    by: By,
) -> set[str]:
    """Undo the entries with these numbers that still hold, and return whose they were."""
    with writing(course) as book:
        entries = [
            Entry(Kind(row.kind), row.student, by, row.after, row.before)
            for row in book.execute(journal.latest(assignment, kinds, students))
            if row.id in numbers and row.student in students
        ]
        journal.add(book, assignment, entries)
    return {entry.student for entry in entries}
