"""Marking one question across the class."""

import html
import re

import pytest
from nbgrader.api import Gradebook

from autograder.rules.mark_scheme import items_in
from bench.visitor import fields_of
from tests.support import (
    Work,
    cell,
    exported,
    mark_by_hand,
    slow,
    standings,
    tiny_cells,
    write_notebook,
)

SCHEME = "- 1 point: names an outlier.\n- Says which way it pulls (2 points)"
SHEET = "marking/question?notebook=sums&cell=why"
BLANK = ""


@pytest.fixture(autouse=True)
def scheme(course):
    ask = f"When does a mean mislead?\n=== BEGIN MARK SCHEME ===\n{SCHEME}\n=== END MARK SCHEME ==="
    cells = [cell("ask", ask, "markdown") if c["id"] == "ask" else c for c in tiny_cells()]
    write_notebook(course / "source/sums/sums.ipynb", cells)


def send(marker, page, do="save", expect=200, **form):
    """Post the sheet as it stands, with no tick but those that are given."""
    sheet = page.partition('id="sheet"')[2]
    inputs = re.findall(r'<input[^>]* name="(\w+)"[^>]* type="text" value="([^"]*)"', sheet)
    texts = re.findall(r'<textarea[^>]* name="(\w+)"[^>]*>(.*?)</textarea>', sheet)
    kept = {name: html.unescape(value) for name, value in inputs + texts} | fields_of(sheet)
    kept = {name: value for name, value in kept.items() if name not in ("got", "agreed")}
    return marker.post(SHEET, expect, **kept | {"do": do} | form)


def agree(marker, page, **form):
    return send(marker, page, "", agreed=fields_of(page)["agreed"], **form)


def answer_on(page):
    return re.search(r'id="answer".*?</section>', page)[0]


def written(autograder):
    return {student: row["why"] for student, row in exported(autograder).items()}


@slow
def test_groups_the_rubric_and_a_change_to_it(desk, course, tiny, autograder):
    texts = {"ann": "Outliers", "bo": "Outliers", "cy": "Outliers pull $\\bar x$", "di": "Never"}
    desk.drop(**{s: Work(tiny.assignment, why=t) for s, t in (texts | {"ed": BLANK}).items()})
    page = desk.text(SHEET)
    assert "2 students gave exactly" in page and "4 left" in page
    assert not re.search(r"\b(ann|bo)\b", page)
    assert "Tick what the answer has" in send(desk, page, expect=400)
    page = send(desk, page, got=[1], comment="Which way?")
    assert "<math" in answer_on(page)  # the one that is most alike comes next
    page = send(desk, send(desk, page, got=[1, 2]), none="on")
    assert "Every answer to this question is marked" in page
    assert written(autograder) == {"ann": "1.0", "bo": "1.0", "cy": "3.0", "di": "0.0", "ed": "0"}

    mark_by_hand(course, "bo", 2)
    page = send(desk, page, "rubric", rows_0_words="Names a far value.", rows_0_points="0,5")
    assert "2 marks would fall" in page and written(autograder)["ann"] == "1.0"
    page = agree(desk, page)
    assert "2 marks changed" in page
    assert written(autograder) == {"ann": "0.5", "bo": "2.0", "cy": "2.5", "di": "0.0", "ed": "0"}
    feedback = desk.text("student/feedback", student="ann", attempt=1)
    assert re.search("got 0.5.{1,30}Names a far value.*missed 2.{1,30}Says which way", feedback)
    assert "missed" not in desk.text("student/feedback", student="bo", attempt=1)
    assert "from 1 to 0.5 points" in desk.text("student", student="cy")
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as book:
        assert book.find_submission("sums", "cy").score == 9.5
        assert not book.find_submission("sums", "cy").needs_manual_grade
    assert "Never" in answer_on(send(desk, page, "back"))


def scores(course):
    return {student: each.written[0] for student, each in standings(course).items()}


def test_a_rubric_edit_is_kept_by_save_and_a_slip_in_it_loses_nothing(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment, why="Outliers"))
    page = desk.text(SHEET)
    rows = {"rows_0_points": "2", "rows_1_words": "Two", "rows_2_words": "New"}
    refused = send(desk, page, expect=400, got=[1], comment="Kept.", rows_2_points="x", **rows)
    assert "Give a number from -3 to 3" in refused and scores(course) == {"ann": None}
    saved = send(desk, refused, got=[1], rows_2_points="1")
    assert "add up" not in page and "The items add up to 5" in saved
    marks = standings(course)["ann"].marks
    assert [tick[1:] for tick in marks.ticks["sums", "why"]] == [
        ("Names an outlier.", 2, True),
        ("Two", 2, False),
        ("New", 1, False),
    ]
    assert (scores(course), marks.comments) == ({"ann": 2}, {("sums", "why"): "Kept."})


def test_removing_an_item_asks_first_and_is_undone_with_every_tick(desk, course, tiny):
    desk.drop(**{student: Work(tiny.assignment, why=student) for student in ("ann", "bo", "cy")})
    for student, got in {"ann": [1, 2], "bo": [2], "cy": [1]}.items():
        send(desk, desk.text(f"{SHEET}&student={student}"), got=got)
    before = {student: each.marks for student, each in standings(course).items()}
    asked = send(desk, desk.text(f"{SHEET}&student=ann"), "remove 2", got=[1, 2])
    assert "2 marks would fall" in asked
    assert "would fall" not in send(desk, asked, "cancel")
    assert scores(course) == {"ann": 3, "bo": 2, "cy": 1}
    removed = agree(desk, asked, got=[1, 2])
    assert scores(course) == {"ann": 1, "bo": 0, "cy": 1}
    undone = send(desk, removed, "undo", got=[1])
    assert {student: each.marks for student, each in standings(course).items()} == before
    assert re.findall(r'name="got" value="(\d)"[^>]* checked', undone) == ["1", "2"]
    assert "Saved: 3" in send(desk, undone, got=[1, 2])


def test_restoring_a_deduction_asks_first(desk, course, tiny):
    desk.drop(**{student: Work(tiny.assignment, why=student) for student in ("ann", "bo")})
    deduction = {"rows_2_words": "Rambles.", "rows_2_points": "-1"}
    send(desk, desk.text(f"{SHEET}&student=ann"), "rubric", **deduction)
    for student, got in {"ann": [2, 3], "bo": [2]}.items():
        send(desk, desk.text(f"{SHEET}&student={student}"), got=got)
    removed = send(desk, desk.text(f"{SHEET}&student=bo"), "remove 3", got=[2])
    asked = send(desk, removed, "undo", got=[2])
    assert "1 mark would fall" in asked and scores(course) == {"ann": 2, "bo": 2}
    agree(desk, asked, got=[2])
    assert scores(course) == {"ann": 1, "bo": 2}


def test_going_back_corrects_only_those_who_were_marked_together(desk, course, tiny):
    desk.drop(**dict.fromkeys(("ann", "bo", "cy"), Work(tiny.assignment, why="Outliers")))
    alone = desk.text(f"{SHEET}&student=ann")
    assert "does not go to 2 others" in alone
    send(desk, alone, got=[1])
    again = send(desk, send(desk, desk.text(SHEET), got=[1]), "back")
    assert "2 marks stand at 1" in again
    send(desk, again, got=[2])
    assert scores(course) == {"ann": 1, "bo": 2, "cy": 2}

    listed = desk.text("marking/answers?notebook=sums&cell=why&sort=mark&order=down")
    links = re.findall(r'href="[^"]*(like=\w+)[^"]*">(\d) of 3', listed)
    assert [mark for _, mark in links] == ["2", "1"]
    assert "2 marks stand at 2" in desk.text(f"{SHEET}&{links[0][0]}")
    desk.get(f"{SHEET}&student=nobody", 404)


def test_two_markers_neither_meet_nor_overwrite(desk, marker, tiny, autograder):
    desk.drop(ann=Work(tiny.assignment, why="One."), bo=Work(tiny.assignment, why="Two."))
    other = marker("second marker")
    mine, theirs = desk.text(SHEET), other.text(SHEET)
    assert answer_on(mine) != answer_on(theirs)
    blocked = send(other, theirs, got=[2])
    assert "Other markers have 1 open" in blocked and "10 more minutes" in blocked
    assert 'value="anyway"' in blocked
    taken = send(other, blocked, "anyway")
    assert answer_on(taken) == answer_on(mine)

    send(other, taken, got=[1])
    refused = send(desk, mine, expect=400, got=[1, 2], comment="Mine.")
    assert "just given it 1" in refused and "Mine.</textarea>" in refused
    assert sorted(written(autograder).values()) == ["1.0", "2.0"]
    send(desk, refused, got=[1, 2])
    assert sorted(written(autograder).values()) == ["2.0", "3.0"]


def test_a_mark_never_lands_on_an_answer_that_the_marker_has_not_seen(desk, tiny, autograder):
    desk.drop(ann=Work(tiny.assignment, why="First."))
    page = desk.text(SHEET)
    desk.drop(ann=Work(tiny.assignment, why="Second."))
    page = send(desk, page, got=[1, 2])
    assert "no mark was saved" in page and "Second." in answer_on(page)
    assert written(autograder) == {"ann": ""}


def test_a_blank_answer_beside_an_added_cell_waits_for_a_marker(desk, tiny, autograder):
    desk.drop(ann=Work(tiny.assignment, why=BLANK).add("Outliers.", "setup", "markdown"))
    row = exported(autograder)["ann"]
    assert (row["written_unmarked"], row["total"]) == ("1", "")
    page = desk.text(SHEET)
    assert "Outliers." in answer_on(page) and "1 left to mark" in page
    send(desk, page, score="2.5")
    row = exported(autograder)["ann"]
    assert (row["total"], row["flags"]) == ("9.5", "")


@pytest.mark.parametrize(
    ("scheme", "points", "is_stated"),
    [
        (SCHEME, [1, 2], True),
        ("Half a point each:\n* A.\n* B, on\n  two lines.", [0.5, 0.5], True),
        ("1. (1,5 marks) A\n2. **2 pts** for B\n3. -1 point: C", [1.5, 2, -1], True),
        ("- A pointless model wins.\n- 2 points: B\n- C", [1, 2, 1], False),
        ("Full marks for naming the pull.", [4], True),
        ("", [4], True),
    ],
)
def test_a_mark_scheme_becomes_items(scheme, points, is_stated):
    items, stated = items_in(scheme, 4)
    assert ([each for _, each in items], stated) == (points, is_stated)


def test_the_history_says_that_names_were_hidden_only_if_they_were(desk, tiny):
    desk.drop(ann=Work(tiny.assignment, why="One."), bo=Work(tiny.assignment, why="Two."))
    send(desk, send(desk, desk.text(f"{SHEET}&student=ann"), got=[1]), got=[2])
    assert "Marked with names hidden" not in desk.text("student", student="ann")
    assert "Marked with names hidden" in desk.text("student", student="bo")


def test_the_questions_heading_is_shown_once(desk, course, tiny):
    ask = cell("ask", "## Means\n\nWhen does a mean mislead?", "markdown")
    write_notebook(
        course / "source/sums/sums.ipynb", [ask if c["id"] == "ask" else c for c in tiny_cells()]
    )
    desk.drop(ann=Work(tiny.assignment, why="One."))
    question = re.search(r'id="question".*?</section>', desk.text(SHEET))[0]
    assert question.count("Means<") == 1 and "mean mislead" in question
