"""Gathers what was handed in, under each student's one id, and keeps every attempt."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.finding import TIMESTAMP, Finder, HandIn
from autograder.intake.text import decode
from autograder.intake.times import parse_time
from autograder.records.attempts import Attempt, Attempts, attempt_from
from autograder.records.policy import Policy
from autograder.records.roster import plain_id, roster, usable_id

from .mixups import refuse_another_assignment

log = logging.getLogger("autograder")


@dataclass
class Entrant:
    student: str
    attempts: list[Attempt] = field(default_factory=list)
    conflict: str | None = None


def stored_entrant(attempts: Attempts, student: str) -> Entrant:
    return Entrant(student, attempts.of(student), attempts.conflict(student))


def collect(
    course: Course, assignment: str, paths: Sequence[Path], scratch: Path, store: bool, force: bool
) -> list[Entrant]:
    """With no paths: submitted/, and everyone who has an attempt from an earlier run."""
    notebooks = [path.stem for path in course.notebooks(assignment)]
    finder = Finder(assignment, notebooks, scratch, course.limits)
    submitted = course.folder("submitted").resolve()
    found: list[tuple[str, HandIn]] = []
    for path in paths or [submitted]:
        origin = "submitted" if path.resolve().is_relative_to(submitted) else "imported"
        hand_ins = (
            finder.in_submitted(submitted) if path.resolve() == submitted else finder.at(path)
        )
        found += [(origin, hand_in) for hand_in in hand_ins]
    for name in finder.unmatched:
        log.warning("This file matched no student, and was not graded: %s", name)
    if downloaded := [hand_in for _, hand_in in found if hand_in.identity]:
        refuse_another_assignment(course, assignment, downloaded)
        _identify(course, assignment, downloaded)
    entrants = enter(course, assignment, found, store, force)
    attempts = Attempts(course, assignment)
    if not paths:
        for student in set(attempts.students()) - entrants.keys():
            entrants[student] = stored_entrant(attempts, student)
    if not entrants:
        where = ", ".join(map(str, paths)) or f"{submitted}/<student>/{assignment}/"
        raise CourseError(f"There are no submissions of {assignment} in {where}.")
    _check_extensions(course, assignment, entrants)
    return [entrants[student] for student in sorted(entrants)]


def enter(
    course: Course,
    assignment: str,
    found: Iterable[tuple[str, HandIn]],
    store: bool,
    force: bool = False,
) -> dict[str, Entrant]:
    attempts = Attempts(course, assignment)
    known = {*roster(course), *attempts.students()}
    spellings = defaultdict(set)
    for student in known:
        spellings[plain_id(student)].add(student)
    entrants: dict[str, Entrant] = {}
    arrived_as: dict[str, set[str]] = defaultdict(set)
    for origin, hand_in in found:
        student = usable_id(hand_in.student)
        if student != hand_in.student and origin == "submitted":
            log.warning("Rename submitted/%s: formgrader would run it as markup.", hand_in.student)
        alike = spellings[plain_id(student)]
        if student not in alike and len(alike) == 1:
            (student,) = alike
        alike.add(student)
        arrived_as[student].add(hand_in.student)
        if student != hand_in.student:
            hand_in.repairs.append(
                f"Handed in as {hand_in.student}; the student's id is {student}."
            )
        _take_timestamp(hand_in)
        if student not in entrants:
            entrants[student] = Entrant(student, attempts.of(student))
        attempt = attempt_from(hand_in, origin, course.limits)
        if len(arrived_as[student]) > 1:
            entrants[student].conflict = (
                f"Work was handed in as both {' and '.join(sorted(arrived_as[student]))}. If that "
                "is one student, rename or remove one; if two, add both ids to the roster."
            )
        else:
            attempts.add(student, attempt, entrants[student].attempts, store, force)
    if store:
        for entrant in entrants.values():
            attempts.note_conflict(entrant.student, entrant.conflict)
    return entrants


def _check_extensions(course: Course, assignment: str, entrants: Iterable[str]) -> None:
    if extensions := Policy.of(course, assignment).extensions:
        known = {plain_id(student) for student in (*roster(course), *entrants)}
        for student in sorted(extensions.keys() - known):
            log.warning("An extension is for %s, but no student has that id so far.", student)


def _identify(course: Course, assignment: str, hand_ins: list[HandIn]) -> None:
    """Give an LMS's hand-ins the ids that their students already have."""
    attempts = Attempts(course, assignment)
    listed = {student.lms_user_id: id for id, student in roster(course).items()}
    seen = {
        (attempt.identity.get("lms"), attempt.identity.get("id")): student
        for student in attempts.students()
        for attempt in attempts.of(student)
    }
    for hand_in in hand_ins:
        lms, id = hand_in.identity["lms"], hand_in.identity["id"]
        # Moodle's number is not the person's: it differs from one assignment to the next.
        first_time = listed.get(id, hand_in.student) if lms != "moodle" else hand_in.student
        hand_in.student = seen.setdefault((lms, id), first_time)


def _take_timestamp(hand_in: HandIn) -> None:
    # In an LMS's download, a file of this name is the student's own, and proves nothing.
    if (path := hand_in.files.pop(TIMESTAMP, None)) and not hand_in.identity:
        with path.open("rb") as file:
            text = decode(file.read(200))[0].strip()
        try:
            hand_in.time = parse_time(text, assume="UTC")  # as nbgrader writes it
        except ValueError as problem:
            hand_in.refused = f"{TIMESTAMP} cannot be read: {problem}. Tell your instructor."
