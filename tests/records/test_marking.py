from concurrent.futures import ThreadPoolExecutor

import pytest
from nbgrader.api import Gradebook

from autograder.copies.update import update_copies
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook import connection
from autograder.gradebook.journal import By
from autograder.grading.run import Options, grade_paths
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark
from tests.support import Work, make_typed_lenient, mark_by_hand, so_far, standings

WHY, BY = ("sums", "why"), By("a marker", "")
CLASS = [f"s{number}" for number in range(4)]


@pytest.fixture
def graded(course, tiny, autograder, build_once):

    def grade():
        for student in CLASS:
            Work(tiny.assignment, typed="six = 7\nlarger = 'B'").submit(course, student)
        autograder("grade", "sums", "--jobs", 1)

    build_once(course, grade)
    return Course.at(course)


def save(course, student, mark):
    """As the desk does."""
    records = Records(course, "sums")
    enter_mark(records, [records.standing(student)], mark, BY)
    update_copies(course, "sums", [student])


def in_nbgrader(course):
    with Gradebook(course.db_url, "tiny") as book:
        submissions = book.assignment_submissions("sums")
        return {each.student_id: each.score for each in submissions if not each.needs_manual_grade}


def test_markers_in_threads_lose_nothing_and_nbgrader_agrees(graded, course):
    def mark(number):
        for score in (3, number / 2):
            save(graded, f"s{number}", Mark(WHY, score, f"Comment {number}"))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(mark, range(4)))

    assert so_far(course) == in_nbgrader(graded) == {"s0": 6, "s1": 6.5, "s2": 7, "s3": 7.5}
    assert standings(course)["s2"].marks.comments == {WHY: "Comment 2"}


def test_markers_save_in_the_middle_of_a_regrade(graded, course, graders, monkeypatch):
    monkeypatch.setattr(connection, "PATIENCE", 0)
    make_typed_lenient(course)

    def progress(judgements, _):
        yield next(judgements)
        # Another thread cannot share a lock of the run's, and the run stands still until it ends.
        marker.submit(save, graded, "s0", Mark(WHY, 1)).result(timeout=60)
        marker.submit(mark_by_hand, course, "s3", 2).result(timeout=60)
        assert so_far(course) == {"s0": 7, "s1": 6, "s2": 6, "s3": 8}
        yield from judgements

    with ThreadPoolExecutor(1) as marker:
        grade_paths(graded, "sums", [], None, graders, Options(jobs=1, progress=progress))

    assert so_far(course) == {"s0": 8, "s1": 7, "s2": 7, "s3": 9}
    assert in_nbgrader(graded) == {"s0": 8, "s3": 9}


def test_the_later_of_two_markers_counts_wherever_each_worked(graded, course):
    mark_by_hand(course, "s0", 1)
    save(graded, "s0", Mark(WHY, 2))
    save(graded, "s1", Mark(WHY, 2))
    mark_by_hand(course, "s1", 1)
    update_copies(graded, "sums")
    assert in_nbgrader(graded) == {"s0": 8, "s1": 7}


def test_a_mark_with_nowhere_to_go_is_refused(graded):
    with pytest.raises(CourseError, match="s0 has no cell `gone`"):
        save(graded, "s0", Mark(("sums", "gone"), 1))
