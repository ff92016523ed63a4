"""The LMS shows the right mark: lateness, typed marks, excusals and failures that pass."""

import time
from datetime import UTC, datetime, timedelta

import jwt
import pytest

from autograder.lti.demo import gradebook
from autograder.lti.protocol.claims import CUSTOM, due_in
from autograder.lti.protocol.column import RESULTS
from bench.visitor import fields_of
from tests.lti.support import id_of, ids_of, overview_of, post, text_at
from tests.support import configure, copy_assignment, exported, mark_by_hand


@pytest.fixture(autouse=True)
def canvas_sends_due_dates(monkeypatch, school):
    monkeypatch.setattr(school.canvas, "custom", CUSTOM)


@pytest.fixture
def root(school):
    config = school.root / "nbgrader_config.py"
    before = config.read_text()
    yield config.parent
    config.write_text(before)


def hand_in(school, lms, user, work, link=None):
    student = school.visit(user, link := link or school.new_link(lms), lms)
    student.feedback(student.upload(work))
    return student, link


def shows(visitor, words):
    visitor.school.drain()
    assert words in (page := text_at(visitor))
    return page


def in_days(days):
    return (datetime.now(UTC) + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:00Z")


@pytest.mark.parametrize(("owner", "mark"), [(None, 5.6), ("autograder", 5.6), ("lms", 6)])
def test_lateness_is_charged_once(school, root, right, monkeypatch, owner, mark):
    lms, user = school.canvas, f"late-{owner}"
    monkeypatch.setattr(lms, "late_policy", 0.05)
    configure(root, "c.Policy.late_penalty_per_day = 0.1", f"c.Policy.late_penalty_by = {owner!r}")
    lms.dues[link := school.new_link(lms)] = in_days(-1.5)
    hand_in(school, lms, user, right, link)
    school.arrives(lms, link, user, mark)
    assert len(lms.submissions[link, user]) == 1


def test_an_extension_in_the_lms_is_honoured(school, root, right):
    lms = school.canvas
    configure(root, "c.Policy.late_penalty_per_day = 0.1")
    lms.dues[link := school.new_link(lms)] = in_days(-0.5)
    student, _ = hand_in(school, lms, "extended", right, link)
    school.arrives(lms, link, "extended", 6.3)

    lms.dues[link, "extended"] = in_days(2)
    assert in_days(2)[:16] in student.launch(link).text
    school.arrives(lms, link, "extended", 7)
    instructor = school.visit("instructor", link, lms)
    assert "Due date in the LMS" in text_at(
        instructor, f"student?student={id_of(school, 'extended')}"
    )


@pytest.mark.parametrize(
    ("custom", "due"),
    [
        ({}, None),
        (CUSTOM, ""),
        ({"due_at": "2027-01-15T23:59:59-08:00"}, "2027-01-16T07:59:59+00:00"),
        (
            {"own_due_at": "2027-01-18T10:00:01Z", "due_at": "2027-01-15T00:00Z"},
            "2027-01-18T10:00:01+00:00",
        ),
        ({"due_at": "2027-01-15 23:59"}, ""),
    ],
)
def test_a_due_date_needs_a_zone_and_the_students_own_comes_first(custom, due):
    assert due_in(custom) == due


def test_canvas_records_a_submission_for_each_upload_and_none_for_a_regrade(
    school, root, right, wrong
):
    lms, started = school.canvas, datetime.now(UTC)
    student, link = hand_in(school, lms, "twice", wrong)
    school.arrives(lms, link, "twice", 5)
    for score in (1, 2):
        mark_by_hand(root, id_of(school, "twice"), score)
        school.arrives(lms, link, "twice", 5 + score)
    (when,) = map(datetime.fromisoformat, lms.submissions[link, "twice"])
    assert started < when < datetime.now(UTC)
    assert lms.comments[link, "twice"][-1] == "7 of 10."
    student.feedback(student.upload(right))
    school.arrives(lms, link, "twice", 9)
    assert len(lms.submissions[link, "twice"]) == 2


def test_a_second_late_upload_gets_its_own_comment(school, root, right, wrong):
    lms = school.canvas
    configure(root, "c.Policy.late_penalty_per_day = 0.1")
    lms.dues[link := school.new_link(lms)] = in_days(-0.5)
    student, _ = hand_in(school, lms, "later", wrong, link)
    student.feedback(student.upload(right))
    assert [comment[:9] for comment in lms.comments[link, "later"]] == ["4.5 of 10", "6.3 of 10"]


def test_a_moved_due_date_reaches_all_but_those_with_their_own(school, root, right):
    lms = school.canvas
    configure(root, "c.Policy.late_penalty_per_day = 0.1")
    lms.dues[link := school.new_link(lms)] = in_days(-1.5)
    lms.dues[link, "own-date"] = in_days(-0.5)
    for user in ("moved", "own-date"):
        hand_in(school, lms, user, right, link)
    lms.dues[link] = in_days(2)
    school.visit("instructor", link, lms)
    school.arrives(lms, link, "moved", 7)
    school.arrives(lms, link, "own-date", 6.3)


def test_canvas_limit_on_attempts_stops_an_upload(school, right, wrong, monkeypatch):
    monkeypatch.setattr(school.canvas, "most_attempts", 1)
    student, link = hand_in(school, school.canvas, "limit", wrong)
    assert "all 1 of your attempts" in student.upload(right).text
    school.arrives(school.canvas, link, "limit", 5)


def test_an_upload_past_a_limit_that_no_launch_gave_waits(school, right, wrong, monkeypatch):
    lms = school.canvas
    student, link = hand_in(school, lms, "past", wrong)
    monkeypatch.setattr(lms, "most_attempts", 1)
    student.feedback(student.upload(right))
    school.arrives(lms, link, "past", 5)
    page = shows(instructor := school.visit("instructor", link, lms), "limit on attempts")
    post(instructor, "decide", mark=fields_of(page)["mark"], keep="ours")
    school.arrives(lms, link, "past", 7)


def test_marks_are_sent_again_when_the_columns_points_change(school, right):
    lms = school.canvas
    student, link = hand_in(school, lms, "before", right)
    hand_in(school, lms, "typed", right, link)
    lms.columns[link]["scoreMaximum"] = 100
    lms.type_mark(link, "typed", 50)
    hand_in(school, lms, "after", right, link)
    shows(student, "has this mark")
    assert [lms.grades[link, user] for user in ("before", "after", "typed")] == [70, 70, 50]
    assert len(lms.submissions[link, "before"]) == len(lms.comments[link, "before"]) == 1


def test_the_hourly_reading_finds_changed_points_though_no_one_visits(school, right):
    lms = school.canvas
    link = hand_in(school, lms, "unvisited", right)[1]
    lms.columns[link]["scoreMaximum"] = 20
    school.service.reader.sweep()
    school.arrives(lms, link, "unvisited", 14)


def test_a_mark_that_is_sent_over_a_moodle_override_still_differs(school, right):
    lms, link = school.moodle, school.new_link()
    lms.type_mark(link, "insisted", 9)
    student, _ = hand_in(school, lms, "insisted", right, link)
    page = shows(instructor := school.visit("instructor", link), "waits for you")
    post(instructor, "decide", mark=fields_of(page)["mark"], keep="ours")
    assert "has this mark" not in shows(student, "shows a different mark")
    assert "still differs" in text_at(instructor)
    assert "Marks that differ in the LMS: 1." in overview_of(instructor)


def test_a_new_link_gets_the_marks_without_a_roster(school, right):
    lms = school.moodle
    first = hand_in(school, lms, "relinked", right)[1]
    second = lms.add_link("sums", maximum=100, course=lms.columns[first]["course"])
    school.visit("instructor", second)
    school.arrives(lms, second, "relinked", 70)


def test_a_reading_that_ends_while_the_desk_is_drawn_is_not_claimed(school, right, monkeypatch):
    link = hand_in(school, school.moodle, "raced", right)[1]
    school.moodle.type_mark(link, "raced", 9)
    instructor, marks = school.visit("instructor", link), school.service.state.marks
    at_link = marks.at_link

    def then_the_reading_ends(link):
        found = at_link(link)
        monkeypatch.setattr(marks, "at_link", at_link)
        while school.service.reader.read_next():
            pass
        return found

    monkeypatch.setattr(marks, "at_link", then_the_reading_ends)
    assert "last asked" not in text_at(instructor)
    assert "<strong>9 of 10</strong>" in text_at(instructor)


def test_canvas_gets_no_first_mark_until_the_instructor_has_answered_once(school, root, right):
    lms = school.canvas
    link = lms.add_link("sums", maximum=10, course="unanswered")
    lms.type_mark(link, "excused", None)
    student, _ = hand_in(school, lms, "excused", right, link)
    assert (link, "excused") in lms.excused and "waits for your instructor" in text_at(student)
    page = shows(instructor := school.visit("instructor", link, lms), "May marks replace")
    assert "Marks wait until you say what they may replace" in overview_of(instructor)
    post(instructor, "decide", mark=fields_of(page)["mark"], keep="theirs")
    hand_in(school, lms, "ordinary", right, link)
    assert post(student, "overwrite", unseen="excusals", may="yes").status_code == 403
    post(instructor, "overwrite", unseen="excusals", may="yes")
    mark_by_hand(root, id_of(school, "excused"), 1)
    school.arrives(lms, link, "ordinary", 7)
    assert (link, "excused") in lms.excused

    school.visit("ordinary", second := lms.add_link("sums", 10, "unanswered"), lms)
    school.arrives(lms, second, "ordinary", 7)


@pytest.mark.parametrize(("typed", "why"), [(None, "was excused there"), (3, "typed or changed")])
def test_a_regrade_asks_before_it_replaces_a_teachers_decision(school, root, right, typed, why):
    lms, user = school.canvas, f"decided-{typed}"
    student, link = hand_in(school, lms, user, right)
    shows(student, "has this mark")
    lms.type_mark(link, user, typed)
    mark_by_hand(root, id_of(school, user), 2)
    instructor = school.visit("instructor", link, lms)
    page = shows(instructor, "waits for you")
    assert why in page and lms.grades[link, user] == typed and "entered there" in text_at(student)

    post(instructor, "decide", mark=(old := fields_of(page)["mark"]), keep="theirs")
    assert "that you have left" in text_at(instructor)
    mark_by_hand(root, id_of(school, user), 3)
    page = shows(instructor, "waits for you")
    assert post(student, "decide", mark=fields_of(page)["mark"], keep="ours").status_code == 403
    assert "waits for you" in post(instructor, "decide", mark=old, keep="ours").text
    post(instructor, "decide", mark=fields_of(page)["mark"], keep="ours")
    school.arrives(lms, link, user, 10)


def test_the_class_page_shows_a_mark_typed_into_moodle_and_who_has_not_handed_in(school, right):
    lms = school.moodle
    student, link = hand_in(school, lms, "overridden", right)
    shows(student, "has this mark")
    lms.type_mark(link, "overridden", 9)
    absent = [f"absent-{number}" for number in range(gradebook.PAGE)]
    lms.members[lms.columns[link]["course"]] = ["instructor", "overridden", *absent]
    page = shows(school.visit("instructor", link), "remove the override")
    assert "<strong>9 of 10</strong>, and ours is 7 of 10" in page
    assert "1 of 51 have handed in" in page and "absent-1<" in page


def test_a_student_who_is_enrolled_by_the_roster_gets_the_mark_from_another_link(school, right):
    lms = school.moodle
    first = hand_in(school, lms, "listed", right)[1]
    course = lms.columns[first]["course"]
    second = lms.add_link("sums", maximum=100, course=course)
    lms.members[course] = ["instructor", "listed"]
    school.visit("instructor", second)
    school.arrives(lms, second, "listed", 70)


def test_a_link_that_the_lms_ties_back_to_an_assignment_gets_its_marks(school, root, right):
    lms = school.moodle
    copy_assignment(root, "other")
    student, link = hand_in(school, lms, "retied", right)
    for name in ("other", "sums"):
        lms.columns[link]["custom"] = {"assignment": name}
        school.visit("instructor", link)
    shows(student, "has this mark")


def test_a_zero_that_was_typed_before_the_first_mark_is_asked_about(school, right):
    lms, link = school.canvas, school.new_link(school.canvas)
    lms.type_mark(link, "zero", 0)
    school.arrives(lms, hand_in(school, lms, "zero", right, link)[1], "zero", 0)
    shows(school.visit("instructor", link, lms), "waits for you")


def test_an_lms_that_cannot_be_read_gets_marks_only_with_leave(school, right, monkeypatch):
    lms, link = school.canvas, school.new_link(school.canvas)
    monkeypatch.setattr(lms, "scopes", [scope for scope in lms.scopes if scope != RESULTS])
    lms.type_mark(link, "unread", 3)
    student, _ = hand_in(school, lms, "unread", right, link)
    instructor = school.visit("instructor", link, lms)
    assert "read marks back" in instructor.page.text
    for answer, mark in (("no", 3), ("yes", 7)):
        post(instructor, "overwrite", unseen="marks", may=answer)
        school.arrives(lms, link, "unread", mark)
    assert "has this mark" not in shows(student, "This mark was sent to")


def test_the_picker_warns_of_complete_incomplete(school):
    assert "Complete/Incomplete" in school.visit("instructor", None, school.canvas).page.text


@pytest.mark.parametrize(
    ("what", "answer", "words"),
    [
        ("token_answer", ({"error": "invalid_request"}, 400), "no access token"),
        ("answer", ("<!DOCTYPE html><p>Maintenance", 404), "404: a web page"),
        ("answer", ("Unpublished", 422), "has been refused since"),
    ],
)
def test_a_failure_is_shown_and_passes_by_itself(school, right, what, answer, words):
    lms, user = school.canvas, f"fails-{answer[1]}"
    lms.tokens.clear()
    setattr(lms, what, answer)
    try:
        link = hand_in(school, lms, user, right)[1]
        school.skip_the_waits()  # the first try only finds that the token has expired
        page = shows(school.visit("instructor", link, lms), words)
        assert page.index(words) < page.index("<table")
    finally:
        setattr(lms, what, None)
    school.skip_the_waits()
    school.arrives(lms, link, user, 7)


def test_a_score_whose_reply_was_lost_is_not_sent_twice(school, right, monkeypatch):
    lms, score = school.canvas, school.canvas.app.view_functions["score"]
    lost = lambda id: (score(id=id), ("Gateway Timeout", 504))[1]  # noqa: E731
    monkeypatch.setitem(lms.app.view_functions, "score", lost)
    student, link = hand_in(school, lms, "lost", right)
    assert "is on its way to" in text_at(student)
    school.skip_the_waits()
    shows(student, "has this mark")
    assert len(lms.submissions[link, "lost"]) == len(lms.comments[link, "lost"]) == 1


def test_a_module_item_says_how_to_get_a_column_and_export_rescues_it(
    school, root, right, autograder, monkeypatch
):
    lms, link = school.canvas, school.new_link(school.canvas)
    lms.module_items.add(link)
    instructor = school.visit("instructor", link, lms)
    assert "added as a module item" in instructor.page.text
    hand_in(school, lms, "rescued", right, link)
    assert "External Tool" in shows(instructor, "not in the LMS yet")
    hand_in(school, school.moodle, "rescued", right)
    course = f"Course {lms.columns[link]['course']}"
    for id in ids_of(school, "rescued"):
        mark_by_hand(root, id, 1)

    monkeypatch.chdir(root)
    rows = exported(autograder)
    courses = [rows[id]["lms_course"] for id in ids_of(school, "rescued")]
    assert len(set(courses)) == 2
    (course,) = (title for title in courses if title.startswith(f"{course} (") or title == course)
    (root / "t.csv").write_text(
        "Student,ID,Section,sums (1)\nPoints Possible,,,20\n"
        f"Renamed,{lms.number_of('rescued')},A,\nrescued,1,A,\n"
    )
    export = "export", "sums", "--to", "canvas", "--template", "t.csv"
    printed = autograder(*export, expect=None)
    assert "--course" in printed.err and "nothing to upload" in printed.out
    lines = autograder(*export, "--course", course, "--output", "-").out.splitlines()
    assert lines[2:] == [f"Renamed,{lms.number_of('rescued')},A,16.00"]
    assert "Its courses are" in autograder(*export, "--course", "none", expect=2).err


@pytest.mark.parametrize("user", ["instructor", "designer", "administrator"])
def test_an_assignment_is_picked_after_a_long_pause(school, monkeypatch, user):
    lms, now = school.canvas, time.time
    with monkeypatch.context() as earlier:
        visitor = school.visit(user, None, lms)
        visitor.close()  # or the server may drop its idle connection just as it is used again
        earlier.setattr(time, "time", lambda: now() + 400)
        reply = visitor.post(f"{lms.tool_url}/pick", data=fields_of(visitor.page.text))
        signed = jwt_claims(fields_of(reply.text)["JWT"])
        assert abs(signed["iat"] - time.time()) < 60
    forged = fields_of(visitor.page.text) | {"ticket": "made up"}
    assert visitor.post(f"{lms.tool_url}/pick", data=forged).status_code == 403


def jwt_claims(token):
    return jwt.decode(token, options={"verify_signature": False})
