"""The first page: each assignment's progress and next step, and the list of what waits."""

import re
from types import SimpleNamespace

from autograder.course.settings import Course
from autograder.records.facts import Records
from bench.visitor import fields_of
from tests.support import WRONG_TOTAL, Work, configure, make_typed_lenient, mark_by_hand

PAST = 'c.Policy.deadlines = {"sums": "2020-01-15 12:00Z"}'


def parts(desk):
    """Return the words of the list of what waits, and of the table of assignments."""
    page = desk.text("/").partition("Waiting for you")[2]
    return [" ".join(re.sub("<[^>]*>", " ", part).split()) for part in page.split("</section>")]


def test_each_step_of_an_assignment_leads_to_the_next(desk, course, tiny):
    assert "Drop in the roster" in desk.text("/") and "Set a deadline" in parts(desk)[1]
    (course / "roster.csv").write_text("id\nann\nbo\ncy\n")
    configure(course, 'c.Policy.deadlines = {"sums": "2099-01-15 12:00Z"}')
    assert "Drop in the roster" not in desk.text("/") and "Hand it out" in parts(desk)[1]
    configure(course, PAST)
    assert "Drop in work" in parts(desk)[1]

    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment, total=WRONG_TOTAL))
    waiting, table = parts(desk)
    assert "2 written answers are not marked" in waiting
    assert "2 of 3 in, 0 final median 60% so far Mark answers" in table

    for student in ("ann", "bo"):
        mark_by_hand(course, student, 3)  # in formgrader, which tells no one
    desk.background.drain()
    waiting, table = parts(desk)
    assert "Nothing waits for you" in waiting
    assert "2 of 3 in, 2 final median 90% Take the grade file" in table


def test_a_changed_mark_a_new_rule_and_new_work_show_at_once(desk, course, tiny, monkeypatch):
    desk.drop(ann=Work(tiny.assignment))
    assert "median 70%" in parts(desk)[1]
    monkeypatch.setattr(desk.background, "drain", lambda: None)

    desk.change_mark("ann", "total_check", 0)
    assert "median 50%" in parts(desk)[1]
    configure(course, PAST, "c.Policy.late_penalty_per_day = 0.1")
    assert "1 student: the hand-in time is not known" in parts(desk)[0]
    desk.drop(ann=Work(tiny.assignment, total=WRONG_TOTAL))
    assert "1 being graded" in parts(desk)[1]


def test_every_task_links_to_a_page_that_opens(desk, course, tiny):
    cut = SimpleNamespace(content=Work(tiny.assignment).content[:50])
    desk.drop(ann=Work(tiny.assignment), bo=cut)
    make_typed_lenient(course)
    (course / "roster.csv").write_text("no ids here\n")
    desk.background.drain()

    waiting = parts(desk)[0]
    order = ["without the roster", "edit to the checks", "bo: the work could not", "1 written"]
    assert sorted(order, key=waiting.index) == order
    links = re.findall(r'href="([^"#]+)[^"]*" aria-describedby="task', desk.text("/"))
    assert len(links) == 4
    for link in links:
        desk.get(link)


def test_a_flag_that_was_seen_leaves_the_list(desk, tiny):
    desk.drop(ann=Work(tiny.assignment))
    desk.drop(ann=Work(tiny.assignment, blank=True))
    assert "untouched handout" in parts(desk)[0]
    desk.post("/seen", assignment="sums", flags=fields_of(desk.text("/"))["flags"])
    assert "untouched handout" not in parts(desk)[0]
    assert "untouched handout" in desk.text("student", student="ann")


def test_a_mark_from_formgrader_shows_at_once_even_after_a_save_of_ours(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment))
    assert "9 of 10" not in desk.text("class")
    mark_by_hand(course, "ann", 2)
    desk.background.refresh("sums", ["bo"])
    assert "9 of 10" in desk.text("class")


def test_a_new_version_of_the_grader_is_not_called_an_edit(desk, course, tiny, monkeypatch):
    desk.drop(ann=Work(tiny.assignment))
    monkeypatch.setattr("autograder.course.snapshot.engine_fingerprint", lambda: "newer")
    desk.background.previews.read_draft(Records(Course.at(course), "sums"))
    assert "new version marks no one until you publish it" in parts(desk)[0]
    assert "Your edit" not in parts(desk)[0] and "The grader has changed" in desk.text("class")
