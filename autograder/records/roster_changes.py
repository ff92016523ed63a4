"""Works out what a new roster would change, and writes roster.csv. A roster removes no one."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.connection import writing
from autograder.gradebook.students import former_ids, put_details
from autograder.intake.rosters import HEADINGS
from autograder.rules.student_ids import Student, name_words, plain_id

from .roster import ROSTER, listed_students, spellings
from .student_files import all_locked
from .upgrade import open_gradebook

MOST_KEPT = 10  # earlier rosters
FROM_A_DOWNLOAD = re.compile(r"(.+)_(\d+)")  # a name, and an LMS's number


@dataclass(frozen=True)
class RosterChanges:
    students: list[Student]  # of the new roster, each under the id that they have here
    added: list[Student]
    changed: list[tuple[Student, Student]]  # before and after
    absent: list[Student]


def roster_changes(
    course: Course, known: Mapping[str, Student], rows: Mapping[str, Student]
) -> RosterChanges:
    """Set a roster's rows beside the `known` students. Each of those keeps the id of their work."""
    matcher = _Matcher(course, known, rows)
    found: dict[str, Student] = {}
    came_from: dict[str, str] = {}
    for row in rows.values():
        id = matcher.id_of(row)
        if came_from.setdefault(id, row.id) != row.id and not matcher.is_former(row, came_from[id]):
            raise CourseError(
                f"Both {came_from[id]} and {row.id} fit the student {id}. "
                "Give that id to the one who is meant."
            )
        found[id] = with_details_of(found.get(id) or known.get(id) or Student(id), row)
    return RosterChanges(
        list(found.values()),
        [each for id, each in found.items() if id not in known],
        [(known[id], each) for id, each in found.items() if known.get(id, each) != each],
        [each for id, each in known.items() if id not in found],
    )


def with_details_of(student: Student, newer: Student) -> Student:
    """Return the student with whatever `newer` gives. A name is taken whole."""
    if (newer.first_name or newer.last_name) and newer.name != student.name:
        student = replace(student, first_name=newer.first_name, last_name=newer.last_name)
    email, lms_id = newer.email or student.email, newer.lms_user_id or student.lms_user_id
    return replace(student, email=email, lms_user_id=lms_id)


class _Matcher:
    def __init__(
        self, course: Course, known: Mapping[str, Student], rows: Mapping[str, Student]
    ) -> None:
        self._known = known
        self._former = {each.id: each.student for each in former_ids(course)}
        self._uses = Counter(clue for row in rows.values() for clue in set(_clues(row)))
        self._with_clue = defaultdict(set)
        for id in known.keys() - rows.keys():
            clues = [("id", plain_id(id)), ("email", plain_id(id)), *_clues(known[id])[1:3]]
            if downloaded := FROM_A_DOWNLOAD.fullmatch(id):
                clues += [("name", name_words(downloaded[1])), ("canvas", plain_id(id))]
            for clue in clues:
                self._with_clue[clue].add(id)

    def id_of(self, row: Student) -> str:
        if row.id in self._known:
            return row.id
        if row.id in self._former:
            return self._former[row.id]
        for clue in _clues(row):
            if clue[1] and self._uses[clue] == 1 and len(self._with_clue[clue]) == 1:
                (id,) = self._with_clue[clue]
                if clue[0] != "name" or not self._known[id].email:  # or it is a namesake's
                    return id
        return row.id

    def is_former(self, row: Student, other: str) -> bool:
        return row.id in self._former or other in self._former


def _clues(student: Student) -> list[tuple[str, object]]:
    """List what may show that a student is here under another id, with the surest first."""
    number = student.lms_user_id
    return [
        ("id", plain_id(student.id)),
        ("number", number),
        ("email", plain_id(student.email or "")),
        *(("canvas", f"{name}_{number}") for name in sorted(spellings(student.name)) if number),
        ("name", name_words(student.name)),
    ]


def enrol(course: Course, students: Iterable[Student]) -> None:
    """Put the students on the roster, with these details. It replaces one that cannot be read."""
    new = {student.id: student for student in students}
    with all_locked(course):
        try:
            listed = listed_students(course)
        except CourseError:
            listed = {}
        write_roster(course, listed | new)
        if open_gradebook(course):  # a blank in the roster would let its old value show
            with writing(course) as book:
                for student in new.values():
                    put_details(book, student, may_add=False)


def change_details(course: Course, student: Student) -> None:
    open_gradebook(course)
    with all_locked(course):
        listed = listed_students(course)
        with writing(course) as book:
            put_details(book, student)
        if student.id in listed:
            write_roster(course, listed | {student.id: student})


def write_roster(course: Course, students: Mapping[str, Student]) -> None:
    """Write roster.csv, and keep the one that it replaces in backups/."""
    path, backups, text = course.root / ROSTER, course.folder("backups"), io.StringIO()
    rows = [map(_as_text, astuple(students[id])) for id in sorted(students)]
    csv.writer(text).writerows([list(HEADINGS), *rows])
    content = text.getvalue().encode("utf-8-sig")  # without the BOM, Excel garbles accents
    if path.exists() and (old := path.read_bytes()) != content:
        write_whole(backups / f"roster-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.csv", old)
    write_whole(path, content)
    for earlier in sorted(backups.glob("roster-*.csv"))[:-MOST_KEPT]:
        earlier.unlink()


def _as_text(value: str | None) -> str:
    """Keep a spreadsheet from running the value as a formula. The reader takes the mark off."""
    return f"'{value}" if value and value[0] in "=+-@" else value or ""
