"""The term's totals: the command, the gradebook and one student's page."""

import csv
import io
import re

import pytest

from bench.visitor import fields_of
from tests.support import (
    WRONG_TOTAL,
    Work,
    configure,
    copy_assignment,
    make_typed_lenient,
    mark_by_hand,
)

PAST = 'c.Policy.deadlines = {"sums": "2020-01-15 UTC", "more": "2020-02-15 UTC"}'


@pytest.fixture
def graded(course, tiny, autograder, build_once):
    """Ann has 10 in `sums` and 7 in `more`. Bo has 5 in `sums`. Nobody was given `unused`."""

    def grade():
        copy_assignment(course, "more", "sums")
        copy_assignment(course, "unused")
        Work(tiny.assignment).submit(course, "ann")
        Work(tiny.assignment, why="").submit(course, "ann", "more")
        Work(tiny.assignment, why="", total=WRONG_TOTAL).submit(course, "bo")
        autograder("grade", "sums")
        autograder("grade", "more")
        mark_by_hand(course, "ann", 3)
        (course / "roster.csv").write_text("id,first_name\nann,Ann\nbo,Bo & Co\n=cy,Çy\n")

    build_once(course, grade)
    return course


def rows_of(text):
    return [list(row) for row in csv.reader(io.StringIO(text))]


def totals(autograder, expect=0):
    return rows_of(autograder("totals", "--output", "-", expect=expect).out)


def names_on(page):
    return re.findall(r'start-0"><a [^>]*>([^<]*)', page)


def test_the_command_writes_the_term_and_says_why_a_percent_waits(graded, tiny, autograder):
    assert "more: It is not handed in, and it has no deadline" in totals(autograder, 1)[3][-1]
    configure(graded, PAST)
    autograder("totals")
    assert rows_of((graded / "exports/totals.csv").read_text()) == [
        ["student", "sums", "more", "percent", "reason"],
        ["'=cy", "0", "0", "0.0", ""],
        ["ann", "10.0", "7.0", "85.0", ""],
        ["bo", "5.0", "0", "25.0", ""],
    ]
    configure(graded, 'c.Policy.weights = {"sums": 3}')
    assert totals(autograder)[2][3] == "92.5"

    Work(tiny.assignment).submit(graded, "Bo", "more")
    waiting = "more: It is not graded yet. Run `autograder grade`."
    assert totals(autograder, 1)[3] == ["bo", "5.0", "", "", waiting]
    make_typed_lenient(graded)
    assert all("The checks have changed" in row[-1] for row in totals(autograder, 1)[1:])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("", "There are no marks yet"),
        ('c.Policy.weights = {"sum": 2}', "'sum', which is no assignment. Did you mean sums?"),
        ('c.Policy.weights = {"sums": -1}', "c.Policy.weights must be like"),
        ('c.Policy.weights = {"sums": float("nan")}', "c.Policy.weights must be like"),
        ("c.Policy.drop_lowest = 0.5", "a whole number of assignments"),
    ],
)
def test_the_command_refuses_what_it_cannot_total(course, autograder, setting, message):
    configure(course, setting)
    assert message in autograder("totals", expect=2).err


def test_the_gradebook_sorts_searches_and_leads_to_each_students_term(graded, desk, autograder):
    configure(graded, PAST, "c.Policy.drop_lowest = 1")
    page = desk.text("/gradebook", sort="percent", order="down")
    assert names_on(page) == ["Ann", "Bo &amp; Co", "Çy"] and "unused" not in page.split("<form")[1]
    assert "100.00%" in page and "<s>7</s>" in page and page.count(">missing<") == 3
    assert "/assignments/more/student?student=bo" in page
    assert names_on(desk.text("/gradebook", sort="of-sums")) == ["Çy", "Bo &amp; Co", "Ann"]
    assert names_on(desk.text("/gradebook", search="cy")) == ["Çy"]
    assert rows_of(desk.get("/gradebook/totals.csv").text) == totals(autograder)

    page = desk.text("/gradebook/student", student="ann")
    assert "100.00%" in page and "<s>7</s> of 10" in page
    page = desk.text("/gradebook/student", student="bo")
    assert re.findall(r'rel="(prev|next)" href="[^"]*student=([^"]*)', page) == [
        ("prev", "ann"),
        ("next", "%3Dcy"),
    ]
    desk.get("/gradebook/student", expect=404, student="nobody")

    make_typed_lenient(graded)
    desk.background.drain()
    assert "an edit that is not published" in desk.text("/gradebook")
    assert rows_of(desk.get("/gradebook/totals.csv").text)[2][3] == ""


def test_weights_set_at_the_desk_ask_first_and_can_be_undone(graded, desk, autograder):
    configure(graded, PAST, 'c.Policy.weights = {"sums": 3}')
    form = {"form": "WeightsForm", "weight-sums": "1,5", "weight-more": "4.5", "drop_lowest": "0"}
    for slip, message in [
        ({"weight-unused": "-1"}, "Give a number from 0"),
        ({"drop_lowest": "1.5"}, "Give a whole number."),
    ]:
        page = desk.post("/gradebook/weights", 400, **form | slip)
        assert message in page and 'value="1,5"' in page

    asked = fields_of(desk.post("/gradebook/weights", **form))["agreed"]
    assert asked == "2 totals would fall, by up to 25.00 percentage points."
    assert totals(autograder)[2][3] == "92.5"
    page = desk.post("/gradebook/weights", **form, agreed=asked)
    assert "77.50%" in page and totals(autograder)[2][3] == "77.5"

    assert "92.50%" in desk.post("/undo", way_back=fields_of(page)["way_back"])
    configure(graded, 'c.Policy.weights = {"more": 0}')
    assert totals(autograder)[2][3] == "100.0"
