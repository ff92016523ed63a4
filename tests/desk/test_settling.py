"""Staff excuse a student, or count held or missing work as zero."""

import io

import pytest

from bench.visitor import fields_of
from tests.support import Work, configure

TASK = "the work could not be graded"


def drop_damaged(desk, content=b'{"cells": ['):
    desk.post("download", work=[(io.BytesIO(content), "bo.ipynb")])


@pytest.fixture
def held(course, tiny, desk):
    """Ann has 7 of 10, Bo's file is held, and Cy has handed in nothing. There is no deadline."""
    (course / "roster.csv").write_text("id\nann\nbo\ncy\n")
    desk.drop(ann=Work(tiny.assignment, why=""))
    drop_damaged(desk)
    return desk


def form_for(desk, student, do):
    seen = fields_of(desk.text("student", student=student))["attempts"]
    return {"student": student, "do": do, "attempts": seen}


def settle(desk, student, do):
    asked = desk.post("student/total", **form_for(desk, student, do))
    return desk.post("student/total", **fields_of(asked))


def row(desk, student):
    rows = desk.get("/gradebook/totals.csv").text.splitlines()
    return next(each for each in rows if each.startswith(student))


def test_a_zero_is_asked_about_ends_the_wait_and_is_ended_by_new_work(held, tiny):
    stale = form_for(held, "bo", "zero")
    assert "is waiting, and would be 0.00%" in held.post("student/total", **stale)
    assert TASK in held.text("/") and row(held, "bo").startswith("bo,,,")

    assert "none → counted as zero" in settle(held, "bo", "zero")
    assert row(held, "bo") == "bo,0,0.0,sums: Counted as zero by staff."
    assert TASK not in held.text("/") and "counted as zero" in held.text("/gradebook")

    drop_damaged(held, b'{"cells": [{')
    assert TASK in held.text("/") and row(held, "bo").startswith("bo,,,")
    assert "New work has just come in" in held.post("student/total", 409, **stale)

    settle(held, "cy", "zero")
    assert row(held, "cy").startswith("cy,0,0.0")
    held.drop(cy=Work(tiny.assignment, why=""))
    assert row(held, "cy") == "cy,7.0,70.0,"


def test_an_excuse_leaves_out_even_a_mark_and_can_be_undone(held, course):
    configure(course, 'c.Policy.deadlines = {"sums": "2099-01-15 UTC"}')
    held.post("student/total", 409, **form_for(held, "ann", "zero"))
    held.post("student/total", 400, **form_for(held, "ann", "pardon"))
    done = settle(held, "ann", "excuse")
    assert row(held, "ann") == "ann,,,No mark counts yet. sums: Excused."
    assert "excused" in held.text("/gradebook") and ">excused<" in held.text("class")
    assert "excused" in held.text("/gradebook/student", student="ann")
    held.post("/undo", way_back=fields_of(done)["way_back"])
    assert row(held, "ann") == "ann,7.0,70.0,"
