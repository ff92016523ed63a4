"""Writes the file that Canvas imports into its gradebook."""

import re

from autograder.errors import CourseError
from autograder.intake.rosters import is_test_student
from autograder.intake.tables import Table, plain_heading, read_table

from .gradefile import Export, GradeFile, Row, places, read_number, write_number
from .sheets import csv_text

NOT_ASSIGNMENTS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
WITH_ID = re.compile(r"(.*?) *\(\d+\)")


def grade_file(export: Export) -> GradeFile:
    table = _template(export)
    section = places(table.header, "section")[0]
    (id_place,) = places(table.header[:section], "id")
    lines = list(table.rows.values())
    possible = next((r for r in lines if plain_heading(r[0]) == "pointspossible"), None)
    read_only = [place for place, cell in enumerate(possible or []) if "read only" in cell]
    titles = {}
    for place, heading in enumerate(table.header):
        if place <= section or NOT_ASSIGNMENTS.search(heading):
            continue
        if with_id := WITH_ID.fullmatch(heading):
            titles[place] = with_id[1]
        elif place not in read_only:
            titles[place] = heading
    column = export.choose_column(table, titles, dict.fromkeys(read_only, "is read-only"))
    if export.template and not possible:
        raise CourseError("The template has lost its `Points Possible` row. Export it again.")
    out_of = possible[column] if possible else write_number(export.need_points())
    headings = [plain_heading(heading) for heading in table.header]
    rows = [
        Row(
            cells[: section + 1],
            label=" ".join(cells[:id_place]),
            lms_id=cells[id_place].removesuffix(".0"),  # as a spreadsheet may save it
            keys=[cells[p] for p in places(table.header, "id", "sisuserid", "sisloginid")],
            name=" ".join(cells[:id_place]),
            closed="excused in Canvas" if cells[column].upper() == "EX" else None,
            is_test_student=is_test_student(dict(zip(headings, cells, strict=True))),
        )
        for cells in lines
        if cells[id_place] and cells is not possible
    ]
    marks = export.marks(rows, read_number(out_of) or 0)
    sheet = [
        [*table.header[: section + 1], table.header[column]],
        ["    Points Possible", *[""] * section, out_of],
        *([*row.cells, write_number(mark, like=out_of)] for row, mark in marks),
    ]
    text = csv_text(sheet, ";" if table.separator == ";" else ",")
    return GradeFile(table.as_utf8(text), advice="In Canvas: Grades > Import.")


def _template(export: Export) -> Table:
    ids = {s.student: export.lms_id(s) for s in export.standings}
    listed = {id: s.lms_user_id for id, s in export.roster.items() if s.lms_user_id}
    downloaded = set(ids.values())
    ids |= {student: id for student, id in listed.items() if id not in downloaded}
    if export.template is None and any(ids.values()):
        rows = [[student, id, "", ""] for student, id in ids.items() if id and id.isdigit()]
        header = ["Student", "ID", "Section", export.column or export.assignment]
        return Table(header, dict(enumerate(rows)), ",")
    path = export.need_template("these students' Canvas ids are only in its gradebook export")
    return read_table(
        path,
        lambda row: len(places(row, "id")) == 1 and places(row, "id") < places(row, "section"),
        "Canvas's `ID` and `Section` columns",
    )
