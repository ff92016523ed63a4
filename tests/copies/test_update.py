"""What becomes of a marker's work when attempts arrive and checks are mended."""

import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.course.settings import Course
from autograder.judge.grader import Grader
from tests.support import (
    WRONG_TOTAL,
    Work,
    configure,
    exported,
    make_typed_lenient,
    mark_by_hand,
    slow,
)

HALF_TYPED = "six = 7\nlarger = 'B'"


@pytest.fixture
def hand_in(course, tiny, autograder):
    def graded(**answers):
        Work(tiny.assignment, **answers).submit(course, "ann")
        return autograder("grade", "sums").out

    return graded


@slow
@pytest.mark.parametrize("cell", ["total_check", "why"])
def test_the_best_attempt_keeps_what_a_marker_added(course, hand_in, autograder, cell):
    configure(course, "c.Policy.attempt = 'best'")
    hand_in(total=WRONG_TOTAL)
    mark_by_hand(course, "ann", 2, cell=cell)
    hand_in(typed=HALF_TYPED, why="Reworded.")
    row = exported(autograder)["ann"]
    assert row["total"] == "7.0" and ("more checked points" in row["flags"]) == (cell == "why")


def test_under_best_only_a_new_attempt_is_run(course, hand_in, monkeypatch):
    configure(course, "c.Policy.attempt = 'best'")
    graded, grade = [], Grader.grade
    monkeypatch.setattr(Grader, "grade", lambda *given: graded.append(given[1]) or grade(*given))
    printed = [hand_in(**a) for a in ({"mean": ""}, {}, {"total": WRONG_TOTAL}, {"typed": ""})]
    assert graded.count("ann") == 4
    assert "ann rose from 4 to 7: mean 0 → 3" in printed[1] and "fell" not in printed[3]
    assert "Of 4 attempts" in (page := (course / "feedback/ann/sums/sums.html").read_text())
    assert "Of 3 attempts" not in page


@slow
def test_a_mark_that_a_mended_check_overtakes_is_flagged(course, hand_in, autograder):
    hand_in(typed=HALF_TYPED)
    mark_by_hand(course, "ann", 0.5, cell="typed_check")
    make_typed_lenient(course)

    printed = " ".join(autograder("grade", "sums").out.split())

    row = exported(autograder)["ann"]
    assert row["score"] == "5.5" and "ann 5.5 typed Flag" in printed
    assert "A marker gave 0.5 for `typed`, and its check has since given 2" in row["flags"]
    mark_by_hand(course, "ann", 0.5, cell="typed_check")
    assert not exported(autograder)["ann"]["flags"]


def test_a_comment_without_a_mark_stays_with_its_answer(course, hand_in):
    hand_in(why="First.")
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        book.find_comment("why", "sums", "sums", "ann").manual_comment = "Say more."
        book.db.commit()
    for why, is_earlier in [("Second.", True), ("Third.", True), ("First.", False)]:
        hand_in(why=why)
        page = (course / "feedback/ann/sums/sums.html").read_text()
        assert "Say more." in page and ("On an earlier attempt" in page) == is_earlier


def test_formgraders_autograde_regrades_work_from_a_folder(course, tiny, autograder, tmp_path):
    autograder("grade", "sums", Work(tiny.assignment).save(tmp_path / "ann.ipynb"))
    (course / "autograded/ann/sums/sums.ipynb").unlink()
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(root=str(course), config=config), config=config)
    assert api.autograde("sums", "ann")["success"]
    assert (course / "autograded/ann/sums/sums.ipynb").exists()


def test_a_newer_history_is_refused_not_misread(course, hand_in, autograder):
    hand_in()
    with closing(sqlite3.connect(course / "gradebook.db")) as book, book:
        book.execute("UPDATE autograder_format SET version = 99")
    assert "newer autograder" in autograder("export", "sums", expect=2).err
