"""Only a final total goes into a grade file."""

import csv

import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.course.settings import Course
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.nbgrader_plugins import CsvExport
from autograder.rules.totals import EXCUSAL
from tests.support import (
    TOTAL,
    Work,
    configure,
    declaration,
    exported,
    make_tiny_course,
    mark_by_hand,
    so_far,
)


@pytest.fixture
def half_marked(course, tiny, autograder):
    for student in ("ann", "bo"):
        Work(tiny.assignment).submit(course, student)
    autograder("grade", "sums", "--jobs", 1)
    mark_by_hand(course, "ann", 2)


def totals(autograder):
    return {id: (row["total"], row["max_total"]) for id, row in exported(autograder).items()}


def test_an_unmarked_answer_leaves_its_total_blank(half_marked, course, autograder):
    assert "No total for bo: 1 written answer is" in autograder("export", "sums", expect=1).err
    assert totals(autograder) == {"ann": ("9.0", "10.0"), "bo": ("", "10.0")}
    configure(course, "c.Policy.written_answers = False")
    assert totals(autograder) == {"ann": ("7.0", "7.0"), "bo": ("7.0", "7.0")}


@pytest.mark.parametrize("edit", ["total.case([8])\n", "not Python ("])
def test_an_edit_to_a_check_leaves_every_total_blank_and_changes_no_mark(
    half_marked, course, autograder, edit
):
    declaration(course, "total").write_text(TOTAL + edit)
    row = exported(autograder)["ann"]
    assert row["total"] == "" and "checks have changed" in row["reason"]
    assert so_far(course) == {"ann": 9, "bo": 7}
    make_tiny_course(course)
    assert exported(autograder)["ann"]["total"] == "9.0"


BLACKBOARD = "Username,Sums [Total Pts: 10 Score] |1\nann,\nbo,\ncy,\ndi,\ned,\n"


def test_an_excused_student_is_called_so_and_gets_no_total(half_marked, course, tiny, autograder):
    (course / "roster.csv").write_text("id\nann\nbo\ncy\ndi\ned\n")
    Work(tiny.assignment, blank=True).submit(course, "cy")
    autograder("grade", "sums", "--jobs", 1)
    excused = dict.fromkeys(["bo", "cy", "di"], EXCUSAL)  # unmarked, blank and not handed in
    decide(Course.at(course), "sums", Kind.SETTLED, excused, By("Pat", ""))
    rows = {
        id: (row["status"], row["score"], row["total"]) for id, row in exported(autograder).items()
    }
    others = {"ann": ("graded", "7.0", "9.0"), "ed": ("not submitted", "", "")}
    assert rows == others | dict.fromkeys(excused, ("excused", "", ""))
    assert "No total for bo; cy; di: excused" in autograder("export", "sums").err

    (template := course / "template.csv").write_text(BLACKBOARD)
    printed = autograder(
        "export", "sums", "--to", "blackboard", "--template", template, "--output", "-"
    )
    assert printed.out.splitlines()[1:] == ['"ann","9.00"']
    assert "Left out bo; cy; di: excused" in printed.err
    assert "Left out ed: not submitted" in printed.err

    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(config=config, root=str(course)), config=config)
    with api.gradebook as gradebook:
        CsvExport(parent=api).export(gradebook)
    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    scores = {row["student_id"]: row["score"] for row in rows}
    assert scores == {"ann": "9.0", "ed": "0.0"} | dict.fromkeys(excused, "")
