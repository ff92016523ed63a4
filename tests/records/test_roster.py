from datetime import datetime

import openpyxl
import pytest

from autograder.errors import CourseError
from autograder.intake import workbooks
from autograder.intake.tables import read_table
from autograder.records.roster import read_roster
from autograder.rules.student_ids import Student

ROSTER = "id,first_name,last_name,email\n007,José,O'Neil,j@example.edu\nANN,Ann,,\n"
STUDENTS = {
    "007": Student("007", "José", "O'Neil", "j@example.edu"),
    "ANN": Student("ANN", "Ann"),
}


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ROSTER.replace(",", ";").replace("\n", "\r\n").encode(),
        ROSTER.replace(",", ", ").encode(),
        ROSTER.replace("\n", "\r").encode(),
        ("Class list, spring\n\n" + ROSTER + ",,,\n").encode(),
        ("sep=;\n" + ROSTER.replace(",", ";")).encode(),
        ROSTER.replace("id,first_name", "Student ID,First Name").replace("007", '="007"').encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "roster.csv").write_bytes(content)
    assert read_roster(tmp_path / "roster.csv") == STUDENTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nAnn\n", "no header row"),
        (ROSTER + "ANN,Other,,\n", "line 4: an earlier line"),
        (ROSTER + ",Bo,,\n", "line 4: the id is missing"),
        (ROSTER + "1.2E+11,Bo,,\n", "rounded the id"),
        (ROSTER + "bo,Bo,Smith, Jr.,b@example.edu\n", "more values than headings"),
        (ROSTER + 'bo,"Bo,,\ncy,Cy,,\n', "never closed"),
        ("id,ID\na,b\n", "two columns named"),
        ("PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_bad_roster_names_its_line(tmp_path, text, cause):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(CourseError, match=cause):
        read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José", "cp1252"),
        ("Иван", "cp1251"),
        ("Łucja", "cp1250"),
        ("太郎", "cp932"),
        ("伟明", "gbk"),
    ],
)
def test_no_code_page_is_guessed(tmp_path, name, encoding):
    (tmp_path / "roster.csv").write_bytes(f"id,first_name\ra,Al\rb,{name}\r".encode(encoding))
    with pytest.raises(CourseError, match=r"roster.csv, line 3: .*not Unicode.*as CSV UTF-8"):
        read_roster(tmp_path / "roster.csv")


ADA = ("Ada", "Quill", "aq@example.edu")
EXPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (7710)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"Quill, Ada",4021,S100,aquill,A,7.50\n'
        '"Student, Test",4099,,9f8e7d,A,\n',
        Student("aquill", "Ada", "Quill", None, "4021"),
    ),
    "canvas without logins": (
        'Student,ID,Section\nPoints Possible,,\n"Quill, Ada",4021,A\nTest Student,4099,A\n',
        Student("4021", "Ada", "Quill", None, "4021"),
    ),
    "moodle's participants": (
        '"First name","Last name","ID number","Email address",Groups\nAda,Quill,,aq@example.edu,\n',
        Student("aq@example.edu", *ADA),
    ),
    "moodle's worksheet": (
        "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
        "Participant 17,Ada Quill,aq@example.edu,,-\n",
        Student("aq@example.edu", "Ada Quill", None, "aq@example.edu"),
    ),
    "moodle's worksheet in German, without emails": (
        "ID,Vollständiger Name,Bewertung,Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in17,Ada Quill,,-\n",
        Student("Ada Quill_17", "Ada Quill"),
    ),
    "blackboard": (
        "Last Name,First Name,Username,Student ID,Last Access,Availability\n"
        "Quill,Ada,aquill,S100,,Yes\nT_PreviewUser,A,at_previewuser,,,Yes\n",
        Student("aquill", "Ada", "Quill"),
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#S100,#aquill,Quill,Ada,aq@example.edu,#\n",
        Student("aquill", *ADA),
    ),
    "gradescope": (
        "First Name,Last Name,SID,Email,Role\nAda,Quill,S100,aq@example.edu,Student\n"
        "A,T,,t@example.edu,TA\n",
        Student("S100", *ADA),
    ),
    "one name": ('Name,id\n"Quill, Ada",s1\n', Student("s1", "Ada", "Quill")),
    "names under Student": (
        'Student,Email\n"Quill, Ada",aq@example.edu\n',
        Student("aq@example.edu", *ADA),
    ),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_gives_its_one_real_student(tmp_path, kind):
    text, student = EXPORTS[kind]
    (tmp_path / "export.csv").write_text(text)
    assert read_roster(tmp_path / "export.csv") == {student.id: student}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A3"].number_format = "000"
    book.save(path)
    return path


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    rows = [["Spring"], ["id", "time"], [7, datetime(2027, 3, 4, 21, 15)], [], [123.0, 1.5]]
    table = read_table(workbook(tmp_path / "a.xlsx", one=rows), lambda row: "id" in row, "")
    assert table.rows == {3: ["007", "2027-03-04 21:15:00"], 5: ["123", "1.5"]}


def test_a_doubtful_workbook_is_refused(tmp_path, monkeypatch):
    rows = [["id"], [12345678901234567]]
    with pytest.raises(CourseError, match="several sheets that fit: one; two"):
        read_roster(workbook(tmp_path / "a.xlsx", one=rows, two=rows))
    with pytest.raises(CourseError, match="line 2: a spreadsheet has rounded"):
        read_roster(workbook(tmp_path / "a.xlsx", one=rows))
    for limit in ("LARGEST_UNPACKED_MB", "MOST_CELLS"):
        with monkeypatch.context() as patch, pytest.raises(CourseError, match="too large"):
            patch.setattr(workbooks, limit, 0)
            read_roster(tmp_path / "a.xlsx")
