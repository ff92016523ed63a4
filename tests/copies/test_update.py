"""Whatever is edited, removed or put back, no marker's work is lost and every copy agrees."""

import json
import shutil

import pytest
from nbgrader.api import Gradebook

from autograder.copies import update
from autograder.course.settings import Course
from autograder.gradebook.journal import Kind, history
from tests.support import (
    NOTEBOOK,
    WRONG_TOTAL,
    Work,
    exported,
    make_tiny_course,
    mark_by_hand,
    remove_cell,
    so_far,
    tree,
)

TOTALS = {"ann": 9.5, "bo": 8}


@pytest.fixture
def marked(course, tiny, autograder, build_once):
    """The marks are only in nbgrader's tables, since nothing of ours has run after them."""

    def grade_and_mark():
        for student in TOTALS:
            Work(tiny.assignment).submit(course, student)
        autograder("grade", "sums", "--jobs", 1)
        for student, total in TOTALS.items():
            mark_by_hand(course, student, total - 7, f"Seen, {student}.")

    build_once(course, grade_and_mark)


def assert_every_copy_has(totals, course, autograder):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        assert {s.student_id: s.score for s in book.assignment_submissions("sums")} == totals
        for student in totals:
            comment = book.find_comment("why", "sums", "sums", student)
            assert comment.manual_comment == f"Seen, {student}."
    for student, total in totals.items():
        assert json.loads((course / f"results/sums/{student}.json").read_text())["total"] == total
        page = (course / f"feedback/{student}/sums/sums.html").read_text()
        assert f"{total:g} <small>of 10" in page and f"Seen, {student}." in page
    assert {id: float(row["total"]) for id, row in exported(autograder).items()} == totals


def rename_cell(course, id):
    text = (course / NOTEBOOK).read_text()
    (course / NOTEBOOK).write_text(text.replace(f'"{id}"', '"renamed"'))


@pytest.mark.parametrize("edit", [remove_cell, rename_cell])
def test_marks_come_back_with_their_cell(marked, course, autograder, monkeypatch, edit):
    monkeypatch.setattr(update, "AT_A_TIME", 1)  # the cell goes before Bo's turn has come
    edit(course, "why")
    autograder("grade", "sums", "--jobs", 1)
    assert so_far(course) == {"ann": 7, "bo": 7}

    make_tiny_course(course)
    autograder("grade", "sums", "--jobs", 1)

    assert_every_copy_has(TOTALS, course, autograder)


def test_a_renamed_notebook_leaves_no_page_with_an_old_mark(marked, course, autograder):
    (course / NOTEBOOK).rename((course / NOTEBOOK).with_stem("adding"))

    autograder("grade", "sums", "--jobs", 1)

    assert [path.name for path in course.glob("feedback/ann/sums/*.html")] == ["adding.html"]
    assert [path.name for path in course.glob("autograded/ann/sums/*.ipynb")] == ["adding.ipynb"]


def test_a_student_who_is_removed_from_nbgraders_tables_loses_nothing(marked, course, autograder):
    autograder("export", "sums")
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        book.remove_student("bo")
    autograder("grade", "sums")
    assert_every_copy_has(TOTALS, course, autograder)


def test_an_older_gradebook_catches_up_with_resubmissions(marked, course, tiny, autograder):
    autograder("export", "sums")
    backup = max(course.glob("backups/*.db")).read_bytes()
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "ann")
    autograder("grade", "sums")

    (course / "gradebook.db").write_bytes(backup)
    autograder("grade", "sums")

    assert_every_copy_has(TOTALS | {"ann": 7.5}, course, autograder)


def test_lost_copies_are_written_again_and_sound_ones_are_left_alone(marked, course, autograder):
    autograder("grade", "sums")
    before = tree(course)
    for folder in ("feedback", "autograded"):
        shutil.rmtree(course / folder)
    assert "to judge" not in autograder("grade", "sums").err
    assert tree(course) == before


def test_the_history_has_each_change_once(marked, course, tiny, autograder):
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "ann")
    for _ in range(2):
        autograder("grade", "sums")
    entries = history(Course.at(course), "sums", ["ann"])
    assert [(entry.kind, entry.before, entry.after) for entry in entries] == [
        (Kind.GRADED, None, 7),
        (Kind.MANUAL, None, 2.5),
        (Kind.COMMENT, None, "Seen, ann."),
        (Kind.AUTOMATIC, 2, 0),
        (Kind.COUNTED, 1, 2),
    ]
