"""Only a final total goes into a grade file."""

import pytest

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
