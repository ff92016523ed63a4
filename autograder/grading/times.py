"""`grade --times`: when each student handed in, for a download whose file names do not say."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.rosters import HEADINGS
from autograder.intake.tables import read_table
from autograder.intake.times import UnreadableTime, read_times
from autograder.intake.worksheet import WorksheetRow, in_english, readable_time
from autograder.records.roster import roster, spellings
from autograder.records.term_rules import timezone_of
from autograder.rules.facts import Attempt
from autograder.rules.policy import end_of_minute
from autograder.rules.student_ids import Student, plain_id

log = logging.getLogger("autograder")
PARTICIPANT = re.compile(r"^(Participant|Teilnehmer/in) ?(?=\d+$)")
IDS = (*HEADINGS["id"], *HEADINGS["lms_user_id"], "userid", "identifier", "sisuserid", "sisloginid")
WHO = [*IDS, *HEADINGS["email"], "studentname", "fullname", "name"]
WHEN = ["submittedat", "submissiontime", "lastmodifiedsubmission", "submissiondate", "submittedon"]
WHEN += ["datesubmitted", "timesubmitted", "submitted", "timestamp", "datetime", "time", "date"]


@dataclass(frozen=True)
class TimeRow:
    line: int
    names: list[str]  # all that the row calls the student
    time: str
    # Only Moodle's worksheet gives the rest.
    is_from_worksheet: bool = False
    due: str | None = None
    is_draft: bool = False


TimeTable = list[TimeRow]


def read_time_table(path: Path, course: Course) -> TimeTable:
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    expected = "a `student` column and a `time` column"
    table = read_table(path, lambda r: bool(_places(r, WHO) and _places(r, WHEN)), expected)
    who, when = _places(table.header, WHO), _places(table.header, WHEN)[:1]
    if len(apart := _places(table.header, ("date", "time"))) == 2 and when[0] in apart:
        when = apart
    zone = timezone_of(course)
    texts = {n: readable_time(" ".join(row[p] for p in when)) for n, row in table.rows.items()}
    times = _times_by_line(path, texts, zone)
    rows = [
        TimeRow(line, [PARTICIPANT.sub("", table.rows[line][p]) for p in who], time.isoformat())
        for line, time in times.items()
    ]
    if not _places(table.header, ["lastmodifiedsubmission"]):
        return rows
    sheet = {line: WorksheetRow(table.header, table.rows[line]) for line in times}
    dues = _times_by_line(path, {line: row.due for line, row in sheet.items()}, zone)
    ends = {line: end_of_minute(due).isoformat() for line, due in dues.items()}
    return [
        replace(r, is_from_worksheet=True, due=ends.get(r.line), is_draft=sheet[r.line].is_draft)
        for r in rows
    ]


def _places(header: list[str], names: Sequence[str]) -> list[int]:
    plain = in_english(header)
    return [plain.index(name) for name in names if name in plain]


def _times_by_line(path: Path, texts: Mapping[int, str], zone: str | None) -> dict[int, datetime]:
    """Read one column's times, leaving out the lines that have none."""
    texts = {line: text for line, text in texts.items() if text}
    try:
        times = read_times(list(texts.values()), zone)
    except UnreadableTime as problem:
        line = next(line for line, text in texts.items() if text.strip() == problem.text.strip())
        raise CourseError(f"{path.name}, line {line}: {problem}.") from None
    for line, text in texts.items():
        if not re.search(r"(?i)(?<![+\d-])\d\d?:\d|\d ?[ap]m", text):
            raise CourseError(f"{path.name}, line {line}: {text!r} has no time of day.")
    return dict(zip(texts, times, strict=True))


def rows_by_student(
    course: Course, attempts: Mapping[str, Sequence[Attempt]], rows: TimeTable, only: str = ""
) -> dict[str, TimeRow]:
    """Match each row to a student by an id, or else by an email or a name that only one has.

    With `only`, the rows that are not plainly that student's are passed over.
    """
    listed, ids, others = roster(course), defaultdict(set), defaultdict(set)
    for id, own in attempts.items():
        student = listed.get(id) or Student(id)
        ids[plain_id(student.id)].add(student.id)
        names = [a.identity.get(key) for a in own for key in ("id", "name")]
        names += [student.lms_user_id, student.email, f"{student.first_name} {student.last_name}"]
        for name in filter(None, names):
            others[plain_id(name)].add(student.id)
    matched: dict[str, TimeRow] = {}
    for row in rows:
        keys = [plain_id(name) for name in row.names if name]
        found = next(filter(None, (ids.get(key) or others.get(key) for key in keys)), set())
        found = found or {id for key in keys for s in spellings(key) for id in others.get(s, ())}
        if only and found != {only}:
            continue
        if len(found) != 1:
            problem = "fits several students" if found else "fits no one who handed in"
            log.warning("Line %d of the times %s: %s", row.line, problem, "; ".join(keys))
            continue
        (id,) = found
        if matched.setdefault(id, row).time != row.time:
            raise CourseError(
                f"Line {row.line} of the times gives {id} a second time. Keep one row."
            )
    return matched
