from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from nbgrader.api import Gradebook

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.cells import record_cells
from autograder.gradebook.formgrader import Mark
from autograder.gradebook.journal import By
from autograder.records.facts import MarkStore

WHY, BY = ("sums", "why"), By("a marker", "")


@pytest.fixture
def store(course, tiny):
    record_cells(Course.at(course), tiny.assignment)
    return MarkStore(Course.at(course), "sums")


def test_threads_store_both_kinds_of_mark_and_nbgrader_agrees(store, course, tiny, right, wrong):
    results = [tiny.grade("", {"sums.ipynb": content}).result for content in (right, wrong)]

    def grade_and_mark(number):
        for result in (results[1 - number % 2], results[number % 2]):
            store.record([replace(result, student=f"s{number}")])
            store.mark_by_hand({f"s{number}": Mark(number / 10, f"Comment {number}")}, WHY, BY)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(grade_and_mark, range(12)))

    totals = {f"s{number}": (7, 5)[number % 2] + number / 10 for number in range(12)}
    assert {s.result.student: s.total for s in store.standings()} == totals
    assert store.standing("s7").marks.comments == {("sums", "why"): "Comment 7"}
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        submissions = book.find_assignment("sums").submissions
        assert {s.student_id: s.score for s in submissions} == pytest.approx(totals)
        assert not any(s.needs_manual_grade for s in submissions)


def test_a_mark_with_nowhere_to_go_is_refused(store):
    with pytest.raises(CourseError, match="ann has no cell `why`"):
        store.mark_by_hand({"ann": Mark(1)}, WHY, BY)
