"""`grade --times`: when each student handed in, for a download whose file names do not say."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.tables import plain_heading, read_table
from autograder.intake.times import UnreadableTime, read_times
from autograder.records.roster import HEADINGS, roster, spellings
from autograder.rules.facts import Attempt
from autograder.rules.student_ids import Student, plain_id

log = logging.getLogger("autograder")
IDS = (*HEADINGS["id"], *HEADINGS["lms_user_id"], "userid", "identifier", "sisuserid", "sisloginid")
WHO = [*IDS, *HEADINGS["email"], "studentname", "fullname", "name"]
WHEN = ["submittedat", "submissiontime", "lastmodifiedsubmission", "submissiondate", "submittedon"]
WHEN += ["datesubmitted", "timesubmitted", "submitted", "timestamp", "datetime", "time", "date"]
TimeTable = list[tuple[int, list[str], str]]  # each row's line, names of the student, and time


def read_time_table(path: Path, course: Course) -> TimeTable:
    def places(header: list[str], names: Sequence[str]) -> list[int]:
        plain = [plain_heading(heading) for heading in header]
        return [plain.index(name) for name in names if name in plain]

    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    expected = "a `student` column and a `time` column"
    table = read_table(path, lambda r: bool(places(r, WHO) and places(r, WHEN)), expected)
    who, when = places(table.header, WHO), places(table.header, WHEN)[:1]
    if len(apart := places(table.header, ("date", "time"))) == 2 and when[0] in apart:
        when = apart
    texts = {line: " ".join(row[p] for p in when).strip("- ") for line, row in table.rows.items()}
    texts = {line: text for line, text in texts.items() if text}
    try:
        times = read_times(list(texts.values()), course.config.Policy.get("timezone"))
    except UnreadableTime as problem:
        line = next(line for line, text in texts.items() if text.strip() == problem.text.strip())
        raise CourseError(f"{path.name}, line {line}: {problem}.") from None
    for line, text in texts.items():
        if not re.search(r"(?i)(?<![+\d-])\d\d?:\d|\d ?[ap]m", text):
            raise CourseError(f"{path.name}, line {line}: {text!r} has no time of day.")
    return [
        (line, [table.rows[line][place] for place in who], time.isoformat())
        for line, time in zip(texts, times, strict=True)
    ]


def times_of(
    course: Course, attempts: Mapping[str, Sequence[Attempt]], rows: TimeTable
) -> dict[str, str]:
    """Match each row to a student by an id, or else by an email or a name that only one has."""
    listed, ids, others = roster(course), defaultdict(set), defaultdict(set)
    for id, own in attempts.items():
        student = listed.get(id) or Student(id)
        ids[plain_id(student.id)].add(student.id)
        names = [a.identity.get(key) for a in own for key in ("id", "name")]
        names += [student.lms_user_id, student.email, f"{student.first_name} {student.last_name}"]
        for name in filter(None, names):
            others[plain_id(name)].add(student.id)
    times: dict[str, str] = {}
    for line, keys, time in rows:
        keys = [plain_id(re.sub(r"^Participant (?=\d+$)", "", key)) for key in keys if key]
        found = next(filter(None, (ids.get(key) or others.get(key) for key in keys)), set())
        found = found or {id for key in keys for s in spellings(key) for id in others.get(s, ())}
        if len(found) != 1:
            problem = "fits several students" if found else "fits no one who handed in"
            log.warning("Line %d of the times %s: %s", line, problem, ", ".join(keys))
            continue
        (id,) = found
        if times.setdefault(id, time) != time:
            raise CourseError(f"Line {line} of the times gives {id} a second time. Keep one row.")
    return times
