"""Gives work that came under another id to the student whom the course already knows."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autograder.intake.finding import HandIn
from autograder.records.facts import Records
from autograder.records.roster import current_ids, listed_students
from autograder.rules.student_ids import name_words, plain_id

log = logging.getLogger("autograder")
# No export of these gives the number by which a download names a student in every assignment.
KNOWN_BY_NAME = ("moodle", "brightspace")


def under_known_ids(records: Records, hand_ins: Iterable[HandIn]) -> list[HandIn]:
    current = current_ids(records.course)
    found = [replace(h, student=current.get(plain_id(h.student), h.student)) for h in hand_ins]
    by_name = [each for each in found if each.identity.get("lms") in KNOWN_BY_NAME]
    if by_name:
        _match_names(records, by_name)
    return found


def _match_names(records: Records, hand_ins: list[HandIn]) -> None:
    """Match a name that only one student has, both on the roster and in the assignment's work."""
    listed = listed_students(records.course)
    students, senders = defaultdict(list), defaultdict(set)
    for student in listed.values():
        students[name_words(student.name)].append(student.id)
    for hand_in in hand_ins:
        senders[name_words(hand_in.identity["name"])].add(hand_in.identity["id"])
    for hand_in in hand_ins:
        lms, number, name = (hand_in.identity[key] for key in ("lms", "id", "name"))
        is_new = hand_in.student == f"{name}_{number}" and not records.attempts.of(hand_in.student)
        if not (listed and is_new) or hand_in.student in listed:
            continue
        fitting = students[name_words(name)]
        earlier = [attempt.identity for id in fitting for attempt in records.attempts.of(id)]
        numbers = {each["id"] for each in earlier if each.get("lms") == lms}
        if len(fitting) == 1 and senders[name_words(name)] | numbers == {number}:
            hand_in.student = fitting[0]
        elif fitting:
            log.warning(
                "Several students are called %s, so this work is under %s. "
                "Merge that with its student on the desk's Students page.",
                *(name, hand_in.student),
            )
