"""A mark that is entered in formgrader belongs to the answer that was shown there."""

import shutil

import pytest
from nbgrader.api import Gradebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from autograder.course.settings import Course
from tests.support import (
    WRONG_TOTAL,
    Work,
    cell,
    configure,
    exported,
    make_typed_lenient,
    mark_by_hand,
    standings,
    write_notebook,
)


@pytest.fixture
def hand_in(course, tiny, autograder):
    def graded_row(**answers):
        Work(tiny.assignment, **answers).submit(course, "ann")
        autograder("grade", "sums")
        return exported(autograder)["ann"]

    return graded_row


def in_formgrader(course, cell="why"):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
        grade = gradebook.find_grade(cell, "sums", "sums", "ann")
        return grade.manual_score, grade.needs_manual_grade


def test_a_rewritten_answer_waits_until_its_old_mark_is_resolved(course, hand_in, autograder):
    hand_in(why="No idea.")
    mark_by_hand(course, "ann", 0.5, "Think of outliers.")

    row = hand_in(why="An outlier pulls it.")

    assert (row["why"], row["written_unmarked"], row["total"]) == ("", "1", "")
    assert "`why`" in row["flags"]
    assert in_formgrader(course) == (0.5, True)
    page = (course / "feedback/ann/sums/sums.html").read_text()
    assert "On an earlier attempt, your marker said:" in page and "Think of outliers." in page
    assert "7 <small>of 10 so far" in page

    autograder("grade", "sums", "--force")
    assert exported(autograder)["ann"] == row

    mark_by_hand(course, "ann", 0.5)  # the Resolve button
    row = exported(autograder)["ann"]
    assert (float(row["total"]), row["flags"]) == (7.5, "")
    autograder("grade", "sums", "--force")
    assert (exported(autograder)["ann"], in_formgrader(course)) == (row, (0.5, False))


def test_a_mended_exercise_is_not_held_to_its_old_part_mark(course, hand_in):
    hand_in(total=WRONG_TOTAL, why="An outlier pulls it.")
    mark_by_hand(course, "ann", 1, cell="total_check")
    mark_by_hand(course, "ann", 3)

    row = hand_in(why="An outlier pulls it.")

    assert (float(row["why"]), float(row["total"])) == (3, 10)
    assert in_formgrader(course, "total_check") == (1, True)
    assert in_formgrader(course) == (3, False)


def test_the_mark_counts_again_when_its_answer_does(course, hand_in, autograder):
    hand_in(why="An outlier pulls it.")
    mark_by_hand(course, "ann", 3)
    assert hand_in(why="Something else.", total=WRONG_TOTAL)["why"] == ""

    configure(course, 'c.Policy.attempt = "best"')
    autograder("grade", "sums")

    assert float(exported(autograder)["ann"]["total"]) == 10
    assert in_formgrader(course) == (3, False)


def test_a_new_score_set_by_a_script_counts(course, hand_in, autograder):
    hand_in(why="No idea.")
    mark_by_hand(course, "ann", 0)
    hand_in(why="An outlier pulls it.")
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
        gradebook.find_grade("why", "sums", "sums", "ann").manual_score = 3
        gradebook.db.commit()

    assert float(exported(autograder)["ann"]["total"]) == 10


def test_a_replaced_attempt_is_no_regrade(course, hand_in):
    hand_in(why="An outlier pulls it.")
    mark_by_hand(course, "ann", 3)
    shutil.rmtree(course / "attempts/sums/ann/1")
    assert hand_in(why="No idea.")["why"] == ""


def test_an_answer_that_points_elsewhere_changes_with_that_cell(course, tiny, autograder):
    for text in ("No idea.", "An outlier pulls it."):
        work = Work(tiny.assignment, why="See the top.").add(text, "intro", "markdown")
        work.submit(course, "ann")
        autograder("grade", "sums")
        assert exported(autograder)["ann"]["why"] == ""
        mark_by_hand(course, "ann", 0)


def test_a_mark_that_a_mended_check_overtakes_is_flagged(course, hand_in, autograder):
    hand_in(typed="six = 7\nlarger = 'B'")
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


def test_nbgrader_autograde_resolves_nothing_in_a_notebook_that_is_missing(
    course, tiny, autograder
):
    questions = [cell(id, "A model.", "markdown", 2, solution=True) for id in ("kept", "open")]
    write_notebook(course / "source/sums/more.ipynb", questions)
    folder = Work(tiny.assignment).submit(course, "ann").parent

    def hand_in_more(text):
        write_notebook(folder / "more (1).ipynb", [each | {"source": text} for each in questions])
        autograder("grade", "sums")

    def give_2(*ids):
        with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
            for id in ids:
                grade = gradebook.find_grade(id, "more", "sums", "ann")
                grade.manual_score, grade.needs_manual_grade = 2, False
            gradebook.db.commit()

    hand_in_more("First.")
    give_2("kept", "open")
    hand_in_more("Second.")
    give_2("kept")  # the Resolve button
    config = Course.at(course).config
    api = NbGraderAPI(CourseDirectory(root=str(course), config=config), config=config)

    assert api.autograde("sums", "ann")["success"]

    marks = standings(course)["ann"].marks
    assert (marks.scores, marks.outdated) == ({("more", "kept"): 2}, [("more", "open")])
