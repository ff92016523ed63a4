"""Writes Moodle's offline grading worksheet, and its zip of feedback files."""

import re
from collections.abc import Mapping
from dataclasses import replace

from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.intake.tables import Table, read_table
from autograder.intake.times import UnreadableTime, parse_time
from autograder.intake.worksheet import WorksheetRow, in_english
from autograder.rules.notices import Counts
from autograder.rules.policy import Due, Policy, end_of_minute
from autograder.rules.standing import Standing
from autograder.rules.student_ids import name_words

from .gradefile import Export, GradeFile, Row, places, write_number
from .sheets import csv_text

PARTICIPANT = re.compile(r"\D+?(\d+)")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?")  # Moodle never groups thousands, so 100.000 is a hundred
DRAFT = "a draft that was not submitted in Moodle"
SOMEONE_ELSE = "the worksheet has another name under this id: a group's, or another assignment's?"
ADVICE = (
    "In Moodle: Upload grading worksheet, with UTF-8 and the separator {!r}. Moodle silently skips "
    "a row that was graded after the template was downloaded, unless you tick its override box."
)


def grade_file(export: Export) -> GradeFile:
    path = export.need_template("only Moodle's grading worksheet has its maximum and its dates")
    table = read_table(path, _is_header, "a grading worksheet's columns")
    (who, *_) = places(table.header, "identifier") or [0]
    lines = [cells for cells in table.rows.values() if PARTICIPANT.fullmatch(cells[who])]
    if not lines:
        raise CourseError(f"{path.name} is not a grading worksheet: it lists no participants.")
    grade, maximum = _grade_columns(table, lines)
    out_of = lines[0][maximum]
    chosen = {export.lms_id(s) for s in export.standings if s.why.kind == Counts.CHOSEN}
    rows = [_row(table, cells, who, chosen) for cells in lines]
    _close_other_peoples_rows(export, rows, who)
    # A blank comment would erase the one in Moodle; a missing column leaves it alone.
    kept = [p for p, name in enumerate(in_english(table.header)) if name != "feedbackcomments"]
    sheet = [[table.header[place] for place in kept]]
    top = float(out_of.replace(",", "."))

    def why_not(row: Row, standing: Standing) -> str | None:
        return _why_not(export.policy, WorksheetRow(table.header, row.cells), standing)

    for row, mark in export.marks(rows, top, why_not=why_not):
        # Moodle skips a mark above the maximum without a word.
        row.cells[grade] = write_number(min(mark, int(top * 100 + 1e-6) / 100), like=out_of)
        sheet.append([row.cells[place] for place in kept])
    text = csv_text(sheet, table.separator)
    return GradeFile(table.as_utf8(text), advice=ADVICE.format(table.separator))


def feedback_zip(export: Export, pages: Mapping[str, str]) -> bytes:
    files = {}
    for student, row in export.rows.items():
        # Feedback on a draft would help a student who can still change it.
        if row.closed not in (SOMEONE_ELSE, DRAFT) and student in pages:
            name = re.sub(r"[\W_]+", " ", row.name).strip() or "Participant"
            path = f"{name}_{row.lms_id}_assignsubmission_file/feedback.html"
            files[path] = pages[student].encode()
    return zipped(files)


def _close_other_peoples_rows(export: Export, rows: list[Row], who: int) -> None:
    """Close each row whose name is not that of our student with its id.

    Participant ids differ from one assignment to the next, and groups have ids of their own.
    """
    names = {export.lms_id(s): name_words(s.identity.get("name", "")) for s in export.standings}
    for row in rows:
        ours, theirs = names.get(row.lms_id), name_words(row.name)
        is_blind = ours and ours <= name_words(row.cells[who])  # named "Participant", and no more
        if ours and theirs and not is_blind and not (theirs <= ours or ours <= theirs):
            row.closed = SOMEONE_ELSE


def _is_header(row: list[str]) -> bool:
    """Know the header by its shape, since its headings follow the teacher's language."""
    return sum(map(bool, row)) >= 4 and not re.search(r"\d", row[0])


def _row(table: Table, cells: list[str], who: int, chosen: set[str | None]) -> Row:
    """Read a row. A draft takes no mark, unless staff have `chosen` that participant's attempt."""
    row = WorksheetRow(table.header, cells)
    keys = [row.value("emailaddress"), row.value("username"), row.value("idnumber")]
    keys += [cell for cell in cells[:5] if "@" in cell]
    name, id = row.value("fullname"), PARTICIPANT.sub(r"\1", cells[who])
    closed = DRAFT if row.is_draft and id not in chosen else None
    return Row(cells, name or cells[who], id, keys, name, closed)


def _why_not(policy: Policy, row: WorksheetRow, standing: Standing) -> str | None:
    """Say what in the worksheet keeps this student's total out of it, if anything does."""
    student, attempt = standing.student, standing.attempt
    if row.is_locked:
        return "its grade is locked in Moodle"
    lateness_matters = policy.late_penalty_per_day or policy.attempt == "latest-on-time"
    if not (row.due and lateness_matters and attempt and attempt.time):
        return None
    try:
        due = Due(end_of_minute(parse_time(row.due, policy.timezone)), "the LMS")
    except UnreadableTime as problem:
        raise CourseError(f"The worksheet's due date for {student}: {problem}.") from None
    by_worksheet = replace(policy, in_the_lms={student: due})
    for each in standing.attempts:
        if by_worksheet.days_late(student, each) != policy.days_late(student, each):
            return "the worksheet has another due date; give it to `grade` with --times"
    return None


def _grade_columns(table: Table, lines: list[list[str]]) -> tuple[int, int]:
    english = in_english(table.header)
    if "grade" in english and "maximumgrade" in english:
        found = [(english.index("grade"), english.index("maximumgrade"))]
    else:
        # In any language, the grade stands just before a maximum that is the same for everyone.
        found = [
            (place - 1, place)
            for place in range(2, len(table.header))
            if len({cells[place] for cells in lines}) == 1
            and all(NUMBER.fullmatch(cells[place - 1] or "0") for cells in lines)
        ]
    found = [(grade, maximum) for grade, maximum in found if NUMBER.fullmatch(lines[0][maximum])]
    if not found:
        raise CourseError("The worksheet has no maximum grade. Set the assignment to use points.")
    return found[-1]
