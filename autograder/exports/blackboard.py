"""Writes the file that Blackboard's Grade Center takes as an upload."""

import re

from autograder.intake.rosters import USERNAME, is_test_student
from autograder.intake.tables import plain_heading, read_table

from .gradefile import Export, GradeFile, Row, places, read_number, write_number
from .sheets import csv_text

# Calculated columns say "up to", and cannot be uploaded.
ITEM = re.compile(r"(.*?) *\[[^:\]]*: *(\d[\d.,]*)(?: ([^\]]+))?\] *\| *\d+")
# A school can add displays of its own, so only these are known. Older exports name none.
SCORE, PERCENTAGE = (None, "Score", "Puntuación"), ("Percentage", "Porcentaje")


def grade_file(export: Export) -> GradeFile:
    path = export.need_template("without its column's id, Blackboard makes a new column of text")
    table = read_table(path, lambda row: bool(places(row, *USERNAME)), "a `Username` column")
    who = places(table.header, *USERNAME)[0]
    items = {p: match for p, h in enumerate(table.header) if (match := ITEM.fullmatch(h))}
    closed = {
        place: f"is shown as {match[3]}. Set its primary display to Score, and download it again"
        for place, match in items.items()
        # Out of 100, a percentage and a score are the same number.
        if match[3] not in SCORE and not (match[3] in PERCENTAGE and match[2] == "100")
    }
    titles = {place: match[1] for place, match in items.items()}
    column = export.choose_column(table, titles, closed)
    others = places(table.header, *USERNAME, "studentid", "iddeestudiante")
    names = places(table.header, "firstname", "lastname", "nombre", "apellidos")
    headings = [plain_heading(heading) for heading in table.header]
    rows = [
        Row(
            cells,
            cells[who],
            cells[who],
            [cells[p] for p in others],
            " ".join(cells[p] for p in names),
            is_test_student=is_test_student(dict(zip(headings, cells, strict=True))),
        )
        for cells in table.rows.values()
        if cells[who]
    ]
    out_of = items[column][2]
    sheet = [[table.header[who], table.header[column]]]
    for row, mark in export.marks(rows, read_number(out_of) or 0):
        sheet.append([row.cells[who], write_number(mark, like=out_of)])
    advice = "In Blackboard's Grade Center: Work Offline > Upload."
    if table.separator == "\t":
        return GradeFile(csv_text(sheet, "\t", quote_all=True).encode("utf-16"), ".xls", advice)
    return GradeFile(table.as_utf8(csv_text(sheet, quote_all=True)), advice=advice)
