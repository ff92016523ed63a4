"""The term's rules, deadlines, and decisions on one student: each asks first, and can be undone."""

import html
import re

import pytest

from autograder.course.settings import Course
from autograder.gradebook import appeals
from autograder.gradebook.journal import By
from autograder.records.policy import policy_of
from bench.visitor import fields_of
from tests.support import WRONG_TOTAL, Work, configure, set_points, so_far, standings

RULES = {"late_penalty_per_day": "0", "max_late_penalty": "100", "grace_minutes": "0"}
RULES |= {"slip_days": "0", "late_penalty_by": "", "attempt": "latest", "max_attempts": ""}
DUE = 'c.Policy.deadlines = {"sums": "2027-01-15 23:59"}', "c.Policy.timezone = 'UTC'"


def policy(course):
    return policy_of(Course.at(course), "sums")


def press(desk, page, button, expect=200, **typed):
    """Send the form that holds this button, with its hidden fields and what is typed."""
    form = next(f for f in page.split("<form")[1:] if f">{button}<" in f.partition("</form>")[0])
    hidden = re.findall(r'<input[^>]*type="hidden"[^>]*>', form.partition("</form>")[0])
    action = html.unescape(re.search('action="(.*?)"', form)[1])
    return desk.post(action, expect, **fields_of(" ".join(hidden)) | typed)


def save_rules(desk, expect=200, **typed):
    return press(desk, desk.text("/settings"), "Save the rules", expect, **RULES | typed)


@pytest.fixture
def late(desk, course, tiny):
    """Ann has 7 points, and is two days late."""
    configure(course, *DUE)
    desk.drop(ann=Work(tiny.assignment))
    desk.post("student/time", student="ann", attempt=1, time="2027-01-17T09:00")


def test_a_penalty_asks_first_and_can_be_undone(desk, course, late):
    asked = save_rules(desk, late_penalty_per_day="7,5")
    assert "1 mark would fall" in asked and "from 7 to 5.95" in asked
    assert so_far(course) == {"ann": 7}
    page = press(desk, asked, "Save the rules")
    assert "1 mark fell" in page and "From the desk, by first marker" in page
    assert 'value="7.5"' in page and so_far(course) == {"ann": 5.95}
    assert "cost 1.05" in (course / "feedback/ann/sums/sums.html").read_text()
    assert "That is undone" in press(desk, page, "Undo") and so_far(course) == {"ann": 7}


def test_only_edited_rules_are_saved_and_each_can_be_handed_back(desk, marker, course):
    configure(course, "c.Policy.max_attempts = 3")
    stale = desk.text("/settings")
    other = save_rules(second := marker("second"), slip_days="2", max_attempts="3")
    press(desk, stale, "Save the rules", **RULES | {"attempt": "best"})
    now = policy(course)
    assert (now.slip_days, now.attempt, now.max_attempts) == (2, "best", None)
    desk.post("/settings/hand-back", rule="max_attempts")
    assert policy(course).max_attempts == 3

    assert "no longer be undone" in press(desk, other, "Undo", 400)  # it is the other marker's
    save_rules(desk, slip_days="4")
    assert "changed again since" in press(second, other, "Undo") and policy(course).slip_days == 4


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("late_penalty_per_day", "110", "from 0 to 100"),
        ("grace_minutes", "nan", "Give a number"),
        ("slip_days", "1.5", "whole number"),
        ("max_attempts", "0", "from 1 to"),
    ],
)
def test_a_slip_in_a_rule_saves_nothing_and_loses_nothing(desk, course, name, text, cause):
    page = save_rules(desk, 400, max_late_penalty="33", **{name: text})
    assert cause in page and 'value="33"' in page and policy(course).max_late_penalty == 1


def test_a_new_zone_moves_only_the_configs_deadlines_and_says_so(desk, course):
    configure(course, DUE[0], "c.Policy.timezone = 'Europe/Paris'")
    asked = desk.post("/settings/zone", timezone="Asia/Tokyo")
    assert "pass at another moment" in asked and policy(course).timezone == "Europe/Paris"
    page = press(desk, asked, "Change the time zone")
    assert f"{policy(course).deadline:%d %H:%M}" == "15 14:59"
    assert "Remove it there" in press(desk, page, "Save the deadlines", 400, **{"due-sums": ""})

    press(desk, page, "Save the deadlines", **{"due-sums": "2027-01-20T09:00"})
    assert f"{policy(course).deadline:%d %H:%M:%S}" == "20 00:00:59"
    asked = desk.post("/settings/zone", browsers="", zone="UTC", timezone="Asia/Tokyo")
    assert "pass at the same moment" in asked
    assert 'value="2027-01-20T00:00"' in press(desk, asked, "Change the time zone")
    assert "from the list" in desk.post("/settings/zone", 400, timezone="../etc/passwd")


def test_the_zone_stays_while_the_configs_deadlines_need_it(desk, course):
    desk.post("/settings/zone", timezone="Asia/Tokyo")
    configure(course, DUE[0])
    assert "config needs one" in desk.post("/settings/hand-back", rule="timezone")
    assert policy(course).timezone == "Asia/Tokyo"


def test_your_name_is_in_the_history(desk, late):
    assert "Give your name" in desk.post("/settings/name", 400, name="")
    desk.post("/settings/name", name="The <tutor>")
    desk.post("student/extension", student="ann", until="2027-01-20T12:00")
    assert "The &lt;tutor&gt;" in desk.text("student", student="ann").partition("History")[2]


def test_each_decision_on_one_student_asks_before_the_mark_falls(desk, course, tiny, late):
    configure(course, "c.Policy.late_penalty_per_day = 0.1")
    page = desk.post("extension", student="ann", until="2027-01-20T12:00")
    assert "1 mark rose" in page and "Withdraw the extension of ann" in page
    for path, form, button, falls_to in [
        ("student/extension", {"withdraw": ""}, "Withdraw the extension", 5.6),
        ("student/time", {"attempt": 1, "time": "2027-01-21T09:00"}, "Change the time", 6.3),
        ("student/time", {"attempt": 1, "withdraw": ""}, "Change the time", None),
    ]:
        asked = desk.post(path, student="ann", **form)
        assert "1 mark would" in asked and so_far(course) == {"ann": 7}
        page = press(desk, asked, button)
        assert so_far(course) == {"ann": falls_to}
        press(desk, page, "Undo")
    assert so_far(course) == {"ann": 7}


def test_one_attempt_can_count_without_a_time(desk, course, tiny):
    configure(course, *DUE, "c.Policy.late_penalty_per_day = 0.1")
    desk.drop(ann=Work(tiny.assignment))
    page = desk.text("student", student="ann")
    assert "No mark yet" in page and "unmarked" not in page
    assert "7 of 10" in press(desk, page, "Count it without a time")


def test_a_manual_mark_is_taken_back_with_its_comment_and_that_is_undone(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment, total=WRONG_TOTAL))
    desk.change_mark("ann", "total_check", 0, comment="Only a comment.", why="")
    assert not standings(course)["ann"].marks.scores
    desk.change_mark("ann", "total_check", 2, comment="Close.")
    asked = desk.change_mark("ann", "total_check", 2, withdraw="", with_comment="y")
    assert "has 2, and would be 0" in asked
    page = press(desk, asked, "Take the mark back")
    marks = standings(course)["ann"].marks
    assert not (marks.scores or marks.comments)
    press(desk, page, "Undo")
    marks = standings(course)["ann"].marks
    assert [*marks.scores.values(), *marks.comments.values()] == [2, "Close."]


def test_a_second_reply_is_asked_about_and_both_stay_as_typed(desk, marker, course, tiny):
    desk.drop(ann=Work(tiny.assignment))
    appeals.ask(Course.at(course), "sums", "ann", ("sums", "why"), By("ann", "2*8 = 4*4"))
    page = desk.text("student", student="ann")
    assert "2*8 = 4*4</blockquote>" in page and 'id="request-' in page
    assert "Regrade request: why" not in page  # it has the question's title
    press(marker("second"), page, "Send the reply", reply="See __init__")
    refused = press(desk, page, "Send the reply", 400, reply="Mine.")
    assert "See __init__</blockquote>" in refused and "Mine.</textarea>" in refused
    assert "Mine.</blockquote>" in press(desk, refused, "Send the reply", reply="Mine.")


def test_a_regrade_that_lowers_marks_is_counted_first_and_can_be_undone(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment))
    set_points(course, "total", 1)
    desk.background.drain()
    preview = desk.text("regrade")
    desk.drop(bo=Work(tiny.assignment))
    assert "The maximum would go from 10 to 9." in preview and "1 would fall" in preview
    assert "7 (70%)" in preview and "6 (66.67%)" in preview and "−3.33%" in preview
    asked = press(desk, preview, "Publish and regrade", preview=fields_of(preview)["preview"])
    assert "2 would fall" in asked and so_far(course) == {"ann": 7, "bo": 7}
    page = press(desk, asked, "Publish and regrade")
    assert so_far(course) == {"ann": 6, "bo": 6}

    press(desk, page, "Undo")
    assert so_far(course) == {"ann": 7, "bo": 7} and "2 would fall" in desk.text("regrade")
    assert "changed again since" in press(desk, page, "Undo")
