"""Reads a roster as people have it: their own table, or an LMS's export."""

import re
from collections.abc import Sequence
from pathlib import Path

from autograder.errors import CourseError

from .tables import plain_heading, read_table
from .worksheet import in_english

HEADINGS = {
    "id": ("id", "studentid", "student", "username", "login"),
    "first_name": ("firstname", "givenname", "forename", "first", "vorname", "nombre"),
    "last_name": ("lastname", "surname", "familyname", "last", "nachname", "apellidos"),
    "email": ("email", "emailaddress", "studentemail", "mail"),
    "lms_user_id": ("lmsuserid", "lmsid"),
}
WHOLE_NAME = ("name", "fullname", "studentname", "student")
USERNAME = ("username", "nombredeusuario")
# An export may fill these in for only some students, so each row takes the first that it has.
OTHER_IDS = ("nombredeusuario", "netid", "loginid", "userid", "studentnumber", "studentno", "sid")
SPARE_IDS = (*OTHER_IDS, "idnumber", "orgdefinedid", *HEADINGS["email"])
STAFF = re.compile(r"(?i)instructor|(non-editing )?teacher|ta|teaching assistant|reader|observer")
# Spreadsheets keep a value as text by writing ="007" or '007.
KEPT_AS_TEXT = re.compile(r"""^="(.*)"$|^'(?=\d+$|[=+@-])""")

Row = dict[str, str]  # by plain heading


def roster_lines(path: Path) -> dict[int, list[str]]:
    """Return the values of each student's line, in the order of `HEADINGS`."""
    table = read_table(path, _is_header, "an `id`, `username` or `email` column")
    header = in_english(table.header)
    rows = {
        line: {h: KEPT_AS_TEXT.sub(r"\1", cell) for h, cell in zip(header, row, strict=True)}
        for line, row in table.rows.items()
    }
    ids = _id_headings(header, list(rows.values()))
    if ids and header.count(ids[0]) > 1:
        heading = table.header[header.index(ids[0])]
        raise CourseError(f"{path.name} has two columns named `{heading}`. Rename or delete one.")
    students = {}
    for line, row in rows.items():
        if _is_no_student(row):
            continue
        try:
            students[line] = _student(row, ids)
        except ValueError as problem:
            raise CourseError(f"{path.name}, line {line}: {problem}.") from None
    return students


def _is_header(cells: list[str]) -> bool:
    header = in_english(cells)
    return _is_moodle_worksheet(header) or bool({*HEADINGS["id"], *SPARE_IDS} & set(header))


def _is_canvas(header: Sequence[str] | Row) -> bool:
    has_names = "student" in header or "lastname" in header
    is_in_order = list(header)[:3] == ["student", "id", "section"]
    return is_in_order or (has_names and "id" in header and "sisloginid" in header)


def _is_blackboard(header: Sequence[str]) -> bool:
    has_its_columns = "lastaccess" in header or "availability" in header
    return "nombredeusuario" in header or ("username" in header and has_its_columns)


def _is_moodle_worksheet(header: Sequence[str] | Row) -> bool:
    return "lastmodifiedgrade" in header or "identifier" in header and "fullname" in header


def _is_brightspace(header: Sequence[str] | Row) -> bool:
    return "endoflineindicator" in header or "orgdefinedid" in header


def _id_headings(header: list[str], rows: list[Row]) -> Sequence[str]:
    """Return the columns that may give a student's id, with the best first."""
    if _is_canvas(header):
        return "sisloginid", "id"
    if _is_moodle_worksheet(header):  # its own number is for one assignment only
        return "username", *SPARE_IDS
    if _is_blackboard(header):  # its downloads go by the username
        return USERNAME
    if _is_brightspace(header):
        return "username", *SPARE_IDS
    for heading in HEADINGS["id"]:
        values = [row.get(heading, "") for row in rows]
        holds_names = heading == "student" and all("," in value for value in values)
        if any(values) and not holds_names:
            return [heading]
    return SPARE_IDS


def _is_no_student(row: Row) -> bool:
    roles = _first(row, ("role", "roles")).split(",")
    if all(STAFF.fullmatch(role.strip()) for role in roles):
        return True
    if _is_canvas(row) and not (row["id"] or row.get("sisloginid")):  # as in "Points Possible"
        return True
    return is_test_student(row)


def is_test_student(row: Row) -> bool:
    """Tell whether this is the account that Canvas or Blackboard makes for a teacher's preview."""
    if _is_canvas(row):
        label = plain_heading("".join(row.get(h, "") for h in ("student", "lastname", "firstname")))
        return label in ("studenttest", "teststudent") and not row.get("sisuserid")
    return _first(row, USERNAME).endswith("_previewuser")


def _student(row: Row, ids: Sequence[str]) -> list[str]:
    id, lms_id = _first(row, ids), _first(row, HEADINGS["lms_user_id"])
    first, last = _first(row, HEADINGS["first_name"]), _first(row, HEADINGS["last_name"])
    whole = _first(row, [heading for heading in WHOLE_NAME if heading not in ids])
    if whole and not (first or last):
        last, _, first = whole.rpartition(",")
    elif whole and not (first and last) and "name" in row:  # as in "Name, Surname"
        first, last = first or whole, last or whole
    if _is_canvas(row):
        lms_id = lms_id or row["id"].removesuffix(".0")
    elif _is_brightspace(row):
        id = id.removeprefix("#")
    elif _is_moodle_worksheet(row) and whole and not id:
        number = re.sub(r"\D", "", _first(row, ("identifier", "id")))
        id = f"{whole}_{number}"  # as its download names the student
    if not id:
        raise ValueError("the id is missing")
    for number in (id, lms_id):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", number):
            raise ValueError(f"a spreadsheet has rounded the id to {number}")
    return [id, first, last, _first(row, HEADINGS["email"]), lms_id]


def _first(row: Row, headings: Sequence[str]) -> str:
    return next((row[heading] for heading in headings if row.get(heading)), "")
