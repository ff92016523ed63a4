"""Gathers what was handed in, and gives each hand-in its student's one id."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import FOR_STAFF, CourseError
from autograder.intake.finding import TIMESTAMP, Finder, HandIn, is_a_table
from autograder.intake.text import decode
from autograder.intake.times import parse_time
from autograder.records.facts import Records
from autograder.records.roster import roster, usable_id
from autograder.rules.student_ids import plain_id

from .mixups import refuse_another_assignment
from .owners import Owners

log = logging.getLogger("autograder")


def collect(
    course: Course,
    assignment: str,
    paths: Sequence[Path],
    scratch: Path,
    owners: Owners | None = None,
) -> list[HandIn]:
    """Find the work at these paths, or else in submitted/. Archives are unpacked in `scratch`."""
    owners = owners or Owners.of(course, assignment)
    policy = Records(course, assignment).policy
    notebooks = [path.stem for path in course.notebooks(assignment)]
    finder = Finder(assignment, notebooks, scratch, course.limits, owners.has_id)
    submitted = course.folder("submitted").resolve()
    found = []
    for path in paths or [submitted]:
        is_class = path.resolve() == submitted
        hand_ins = finder.in_submitted(submitted) if is_class else finder.at(path)
        for hand_in in hand_ins:
            if path.resolve().is_relative_to(submitted):
                hand_in.origin = "submitted"
            owners.judge(hand_in)
            if hand_in.doubt and all(map(is_a_table, hand_in.files)):
                finder.unmatched.append(hand_in.name)
            else:
                found.append(hand_in)
    owners.match_titled(found, [assignment, *notebooks])
    for name in finder.unmatched:
        log.warning("This file matched no student, and was not graded: %s", name)
    if not found and (paths or not Records(course, assignment).attempts.students()):
        where = "; ".join(map(str, paths)) or f"{submitted}/<student>/{assignment}/"
        raise CourseError(f"There are no submissions of {assignment} in {where}.")
    if downloaded := [hand_in for hand_in in found if hand_in.identity]:
        refuse_another_assignment(course, assignment, downloaded)
        _identify(course, assignment, downloaded)
    known = settle_ids(course, assignment, found)
    for lms in {hand_in.identity["lms"] for hand_in in downloaded} & {"canvas", "moodle"}:
        if policy.attempt != "latest":
            log.warning(
                "A %s download holds only each student's latest attempt, so `%s` can choose "
                "only among the downloads that you have graded.",
                *(lms.title(), policy.attempt),
            )
    for student in sorted(policy.extensions.keys() - known):
        log.warning("An extension is for %s, but no student has that id so far.", student)
    return found


def settle_ids(course: Course, assignment: str, hand_ins: Iterable[HandIn]) -> set[str]:
    """Spell each hand-in's student as the course already does, and return every plain id."""
    spellings = defaultdict(set)
    for student in {*roster(course), *Records(course, assignment).attempts.students()}:
        spellings[plain_id(student)].add(student)
    arrived_as: dict[str, set[str]] = defaultdict(set)
    for hand_in in hand_ins:
        _take_timestamp(hand_in)
        if hand_in.doubt:
            continue
        given, student = hand_in.student, usable_id(hand_in.student)
        if student != given and hand_in.origin == "submitted":
            log.warning("Rename submitted/%s: formgrader would run it as markup.", given)
        alike = spellings[plain_id(student)]
        if student not in alike and len(alike) == 1:
            (student,) = alike
        alike.add(student)
        arrived_as[student].add(given)
        if student != given:
            hand_in.student = student
            hand_in.repairs.append(f"Handed in as {given}; the student's id is {student}.")
        if len(arrived_as[student]) > 1:
            hand_in.conflict = (
                f"Work was handed in as both {' and '.join(sorted(arrived_as[student]))}. "
                f"{FOR_STAFF} if that is one student, rename or remove one; if two, add both ids "
                "to the roster."
            )
    return set(spellings)


def _identify(course: Course, assignment: str, hand_ins: list[HandIn]) -> None:
    """Give an LMS's hand-ins the ids that their students already have."""
    attempts = Records(course, assignment).attempts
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
    path = hand_in.files.pop(TIMESTAMP, None)
    if path and not hand_in.identity:
        with path.open("rb") as file:
            text = decode(file.read(200)).strip()
        if not text:
            return
        try:
            hand_in.time = parse_time(text, assume="UTC")  # as nbgrader writes it
        except ValueError as problem:
            # The work then has no time, so its total waits wherever lateness would decide it.
            hand_in.repairs.append(f"{TIMESTAMP} was not used: {problem}.")
