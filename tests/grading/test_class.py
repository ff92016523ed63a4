"""Ids, the roster, and where a loose file's student comes from."""

import pytest

from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.intake.finding import Finder
from autograder.limits import Limits
from autograder.records.roster import Student, read_roster
from tests.support import WRONG_TOTAL, Work, exported, slow

ROSTER = "id,first_name,last_name,email\n007,José,O'Neil,j@example.edu\nANN,Ann,,\n"
STUDENTS = {
    "007": Student("007", "José", "O'Neil", "j@example.edu"),
    "ANN": Student("ANN", "Ann"),
}


@slow
def test_odd_ids_are_graded_and_exported_exactly_and_formulas_stay_text(course, tiny, autograder):
    ids = ["ann[1]", "AD\\ann", "a+b@x.edu", "José", "007", "o'neil", "a*", "=1+2", "[red]x"]
    for id in ids:
        Work(tiny.assignment).submit(course, id)
    assert "[red]x" in autograder("grade", "sums").out
    rows = exported(autograder)
    assert {id: row["score"] for id, row in rows.items()} == {
        id.replace("=", "'="): "7.0" for id in ids
    }


def test_one_student_in_two_spellings(course, tiny, autograder):
    (course / "roster.csv").write_text(ROSTER)
    Work(tiny.assignment).submit(course, "ann")
    Work(tiny.assignment).submit(course, "bo")
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "BO")
    results = autograder("grade", "sums", "--json", expect=1).results
    assert "both BO and bo" in results["BO"]["reason"]
    rows = exported(autograder)
    assert {id: (row["status"], row["score"], row["first_name"]) for id, row in rows.items()} == {
        "007": ("not submitted", "", "José"),
        "ANN": ("graded", "7.0", "Ann"),
        "BO": ("held", "", ""),
    }


@pytest.mark.parametrize(
    "content",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.encode("cp1252"),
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
    ("files", "given", "students"),
    [
        (["in/s01.ipynb"], "in/s01.ipynb", ["s01"]),
        (["in/a.b@x.edu.ipynb", "in/s02.ipynb.json"], "in", ["a.b@x.edu", "s02"]),
        (["in/ann/Copy of sums (1).ipynb"], "in/ann/Copy of sums (1).ipynb", ["ann"]),
        (["in/ann/sums.ipynb", "in/ann/mine.ipynb"], "in/ann", ["ann"]),
        (["in/ann/sums/sums.ipynb", "in/bo/other/other.ipynb"], "in", ["ann"]),
        (["in/ann/sums/sums.ipynb"], "in/ann/sums", ["ann"]),
        (["in/ann/x.ipynb", "in/bo/deep/y.ipynb", "in/.DS_Store"], "in", ["ann", "bo"]),
        (["in/sums/sums.ipynb", "in/a/x.ipynb", "in/b/x.ipynb"], "in", ["a", "b", "sums"]),
        (["sums/s01.ipynb", "sums/s02.ipynb"], "sums", ["s01", "s02"]),
        (["in/sums.ipynb", "in/s01.ipynb", "in/s02.ipynb"], "in", ["s01", "s02", "sums"]),
        (["ann.zip:work/sums/sums.ipynb"], "ann.zip", ["ann"]),
        (["all.zip:class/s01.ipynb", "all.zip:class/s02.ipynb"], "all.zip", ["s01", "s02"]),
        (["ann.zip:mine.ipynb", "ann.zip:data.csv", "ann.zip:helper.py"], "ann.zip", ["ann"]),
        (["ann.zip:sums/mine.ipynb", "ann.zip:sums/autograder/x.py"], "ann.zip", ["ann"]),
    ],
)
def test_whose_files_are_these(tmp_path, files, given, students):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    if given.endswith(".zip"):
        (tmp_path / given).write_bytes(zipped({name.split(":")[1]: b"" for name in files}))
    finder = Finder("sums", ["sums"], tmp_path, Limits())
    assert [hand_in.student for hand_in in finder.at(tmp_path / given)] == students
