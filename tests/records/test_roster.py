import pytest

from autograder.errors import CourseError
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
