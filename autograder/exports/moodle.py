"""Writes Moodle's offline grading worksheet, and its zip of feedback files."""

import re
from collections.abc import Mapping

from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.intake.tables import Table, read_table

from .gradefile import Export, GradeFile, Row, name_words, places, read_number, write_number
from .sheets import csv_text

PARTICIPANT = re.compile(r"\D+?(\d+)")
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
    rows = [_row(table, cells, who) for cells in lines]
    _close_other_peoples_rows(export, rows, who)
    # A blank comment would erase the one in Moodle; a missing column leaves it alone.
    kept = [
        p for p in range(len(table.header)) if p not in places(table.header, "feedbackcomments")
    ]
    sheet = [[table.header[place] for place in kept]]
    top = read_number(out_of) or 0
    for row, mark in export.marks(rows, top):
        # Moodle skips a mark above the maximum without a word.
        row.cells[grade] = write_number(min(mark, int(top * 100 + 1e-6) / 100), like=out_of)
        sheet.append([row.cells[place] for place in kept])
    text = csv_text(sheet, table.separator)
    return GradeFile(table.as_utf8(text), advice=ADVICE.format(table.separator))


def feedback_zip(export: Export, pages: Mapping[str, str]) -> bytes:
    files = {}
    for student, row in export.rows.items():
        if row.closed != SOMEONE_ELSE and student in pages:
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


def _row(table: Table, cells: list[str], who: int) -> Row:
    def value(*names: str) -> str:
        return next((cells[place] for place in places(table.header, *names)), "")

    id = PARTICIPANT.sub(r"\1", cells[who])
    locked = "its grade is locked in Moodle" if value("gradecanbechanged") == "No" else None
    keys = [value("emailaddress"), value("username"), value("idnumber")]
    keys += [cell for cell in cells[:5] if "@" in cell]
    return Row(cells, value("fullname") or cells[who], id, keys, value("fullname"), locked)


def _grade_columns(table: Table, lines: list[list[str]]) -> tuple[int, int]:
    named = places(table.header, "grade") + places(table.header, "maximumgrade")
    # In any language, the grade stands just before a maximum that is the same for everyone.
    by_shape = [
        (place - 1, place)
        for place in range(2, len(table.header))
        if len({cells[place] for cells in lines}) == 1
        and re.fullmatch(r"\d+[.,]\d+", lines[0][place])
    ]
    if len(named) == 2:
        grade, maximum = named
    elif by_shape:
        grade, maximum = by_shape[-1]
    else:
        grade, maximum = 0, 0
    if not maximum or read_number(lines[0][maximum]) is None:
        raise CourseError("The worksheet has no maximum grade. Set the assignment to use points.")
    return grade, maximum
