"""Who is in the class: the gradebook's students, and roster.csv where the course has one."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from sqlalchemy import select

from autograder.course.files import signature
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.connection import nbgrader_rows
from autograder.gradebook.students import former_ids
from autograder.gradebook.tables import STUDENTS
from autograder.intake.rosters import roster_lines
from autograder.rules.student_ids import Student, plain_id

ROSTER = "roster.csv"
LONGEST_ID = 128  # nbgrader's column
# formgrader puts ids and names into its pages, scripts and links unescaped.
UNSAFE_IN_FORMGRADER = re.compile(r'[<>"]|%(?=[0-9A-Fa-f]{2})|\\(?=$|[(\[]|begin)|\$(?=.*\$)')


@dataclass(frozen=True)
class Roster:
    students: dict[str, Student]
    fault: str | None = None


def safe_name(name: str) -> str:
    joiners = "\u200c\u200d"  # invisible, but part of the spelling in several scripts
    visible = "".join(c if c.isprintable() or c in joiners else " " for c in name)
    return UNSAFE_IN_FORMGRADER.sub("_", visible).strip()


def usable_id(student: str) -> str:
    """Make an id fit to name a folder and a database row. Almost every id stays as it is."""
    short = student.encode(errors="replace")[: LONGEST_ID * 3 // 2].decode(errors="ignore")
    return safe_name(short[:LONGEST_ID]).replace("/", "_").lstrip(".") or "_"


def roster(course: Course) -> dict[str, Student]:
    """Return the class, for work that matches ids. A faulty roster.csv raises CourseError."""
    found = best_roster(course)
    if found.fault:
        raise CourseError(found.fault)
    return found.students


def best_roster(course: Course) -> Roster:
    """Return the class, for work that only shows names and must go on with a faulty roster.csv."""
    students = {row.id: Student(*row) for row in nbgrader_rows(course, select(STUDENTS))}
    try:
        listed = listed_students(course)
    except (CourseError, OSError) as error:
        return Roster(dict(sorted(students.items())), str(error))
    # Someone who was graded before the roster came keeps the id under which the marks are.
    earlier = {plain_id(id): id for id in students if id not in listed}
    for student in listed.values():
        id = student.id if student.id in students else earlier.pop(plain_id(student.id), student.id)
        if students.setdefault(id, student) != student:
            details = {name: value for name, value in vars(student).items() if value}
            students[id] = replace(students[id], **details | {"id": id})
    return Roster(dict(sorted(students.items())))


def current_ids(course: Course) -> dict[str, str]:
    """Return who has the work of each former id, by its plain form, unless it is in use again."""
    former = former_ids(course)
    in_use = set(map(plain_id, best_roster(course).students)) if former else set()
    return {plain_id(each.id): each.student for each in former if plain_id(each.id) not in in_use}


def listed_students(course: Course) -> dict[str, Student]:
    """Return those in roster.csv."""
    path = course.root / ROSTER
    return dict(_remembered(path, signature(path))) if path.exists() else {}


@lru_cache(maxsize=4)
def _remembered(path: Path, _signature: object) -> dict[str, Student]:
    return read_roster(path)


def read_roster(path: Path) -> dict[str, Student]:
    students: dict[str, Student] = {}
    for line, (id, *details) in roster_lines(path).items():
        student = Student(usable_id(id), *(safe_name(value) or None for value in details))
        if students.setdefault(student.id, student) != student:
            raise CourseError(f"{path.name}, line {line}: an earlier line has the id {id} too.")
    return students


def spellings(name: str) -> set[str]:
    """Spell a name in plain form, and as a Canvas download does: last name first, in one word."""
    words = [re.sub(r"\W", "", word) for word in plain_id(name).split()]
    return {plain_id(name), *("".join(words[n:] + words[:n]) for n in range(len(words)))}
