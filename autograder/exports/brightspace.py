"""Writes the file that Brightspace imports as grades."""

import re

from autograder.errors import CourseError
from autograder.intake.tables import Table, read_table
from autograder.rules.standing import Standing
from autograder.rules.student_ids import name_words, plain_id

from .gradefile import Export, GradeFile, Row, places, read_number, write_number
from .sheets import csv_text

ITEM = re.compile(r"(.*?) Points Grade(?: *<.*?MaxPoints: *(\d[\d.,]*).*>)?", re.IGNORECASE)
NOT_POINTS = re.compile(r"(.*?) (Grade Symbol|Scheme Symbol|Text Grade)", re.IGNORECASE)
KEYS = ("orgdefinedid", "username")
END = "End-of-Line Indicator"


def grade_file(export: Export) -> GradeFile:
    table = _template(export)
    keys = places(table.header, *KEYS)
    items = {p: match for p, h in enumerate(table.header) if (match := ITEM.fullmatch(h))}
    others = {p: match for p, h in enumerate(table.header) if (match := NOT_POINTS.match(h))}
    titles = {place: match[1] for place, match in (others | items).items()}
    closed = dict.fromkeys(others, "takes no points. Export a numeric item, with Points grade")
    column = export.choose_column(table, titles, closed)
    if export.template and not items[column][2]:
        raise CourseError(
            f"The template's `{table.header[column]}` has no MaxPoints. Export it again."
        )
    out_of = items[column][2] or write_number(export.need_points())
    rows = []
    for cells in table.rows.values():
        name = " ".join(cells[place] for place in places(table.header, "firstname", "lastname"))
        known_by = [cells[p].removeprefix("#") for p in places(table.header, *KEYS, "email")]
        if any(cells[place] for place in keys):
            rows.append(
                Row([cells[place] for place in keys], name or known_by[0], None, known_by, name)
            )

    def by_name(standing: Standing) -> list[Row]:
        """Find a student's rows by name, since the download's ids appear in no grade export."""
        words = name_words(standing.identity.get("name", ""))
        numbered = [
            row
            for row in rows
            if any(c.isdigit() for c in row.keys[0]) and plain_id(row.keys[0]) in words
        ]
        return numbered or [row for row in rows if words and name_words(row.name) == words]

    sheet = [[*(table.header[place] for place in keys), table.header[column], END]]
    for row, mark in export.marks(rows, read_number(out_of) or 0, by_name):
        sheet.append([*row.cells, write_number(mark, like=out_of), "#"])
    return GradeFile(
        table.as_utf8(csv_text(sheet)), advice="In Brightspace: Grades > Enter Grades > Import."
    )


def _template(export: Export) -> Table:
    students = [standing.student for standing in export.standings]
    nameless = [
        standing
        for standing in export.standings
        if (id := export.lms_id(standing)) and standing.student.endswith(f"_{id}")
    ]
    if export.template is None and not nameless:
        header = ["Username", f"{export.column or export.assignment} Points Grade"]
        return Table(header, {n: [student, ""] for n, student in enumerate(students)}, ",")
    path = export.need_template("the download has no usernames; export the grades with names")
    return read_table(path, lambda row: bool(places(row, *KEYS)), "`OrgDefinedId` or `Username`")
