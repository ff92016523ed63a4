"""The instructor changes the course while the service runs."""

import re
import shutil

import pytest
import requests

from autograder.copies import update
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.lti.settings import Settings
from autograder.records.facts import Records
from bench.visitor import fields_of
from tests.lti.support import id_of, open_school, publish, text_at
from tests.support import (
    BREAKS_THE_CHECK,
    CONFIG,
    NOTEBOOK,
    WRONG_TOTAL,
    Work,
    cell,
    configure,
    copy_assignment,
    declaration,
    make_typed_lenient,
    mark_by_hand,
    mend_the_check,
    remove_cell,
    slow,
    standings,
    tiny_cells,
    tree,
    write_a_faulty_check,
    write_notebook,
)


@pytest.fixture
def school(tmp_path, graders):
    with open_school(tmp_path, graders) as school:
        yield school


@pytest.fixture
def root(school):
    return school.root


def health(school):
    return requests.get(f"{school.service.settings.url}/health", timeout=30).json()


@slow
def test_a_new_rule_and_a_mended_check_reach_the_lms(school, root, tiny):
    ann = school.visit("ann", link := school.new_link())
    ann.feedback(ann.upload(Work(tiny.assignment, typed="six = 7\nlarger = 'B'").content))
    ann.feedback(ann.upload(Work(tiny.assignment, total=WRONG_TOTAL, typed="").content))
    school.arrives(school.moodle, link, "ann", 3)

    configure(root, "c.Policy.attempt = 'best'")
    school.arrives(school.moodle, link, "ann", 6)

    make_typed_lenient(root)
    school.arrives(school.moodle, link, "ann", 6)
    publish(school, link)
    school.arrives(school.moodle, link, "ann", 7)
    assert re.findall(r'"number">(\d) of 10</td>', ann.get(ann.page.url).text) == ["3", "7"]


@slow
def test_an_upload_that_a_faulty_check_held_is_graded_once_it_is_mended(school, root, tiny):
    write_a_faulty_check(root)
    configure(root, "c.Policy.attempt = 'best'")
    bo = school.visit("bo", link := school.new_link())
    held = bo.feedback(bo.upload(Work(tiny.assignment, total=BREAKS_THE_CHECK).content))
    assert "not your fault" in held.text and "You have no mark yet" in text_at(bo)
    bo.feedback(bo.upload(Work(tiny.assignment, blank=True).content))
    school.arrives(school.moodle, link, "bo", 0)
    instructor = school.visit("instructor", link)
    assert "Grade it again" in instructor.page.text

    mend_the_check(root)
    publish(school, link)

    school.arrives(school.moodle, link, "bo", 5)


@slow
@pytest.mark.parametrize("error", [CourseError("The gradebook cannot be used."), KeyError("ours")])
def test_a_change_that_could_not_be_copied_is_tried_again(
    school, root, right, wrong, monkeypatch, error
):
    di = school.visit("di", link := school.new_link())
    for work in (right, wrong):
        di.feedback(di.upload(work))

    def fail(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(update, "write_scores", fail)
        configure(root, "c.Policy.attempt = 'best'")
        school.arrives(school.moodle, link, "di", 5)
        assert health(school)["status"] == "grading has stopped"
        assert "Grading has stopped" in school.visit("instructor", link).page.text
    school.arrives(school.moodle, link, "di", 7)
    assert health(school)["status"] == "ok"


def test_archiving_one_assignment_does_not_stop_another(school, root, tiny):
    copy_assignment(root, "old")
    configure(root, "c.Policy.deadlines['old'] = '2026-01-01 12:00 UTC'")
    cy = school.visit("cy", link := school.new_link())
    shutil.rmtree(root / "source/old")
    cy.upload(Work(tiny.assignment).content)
    school.arrives(school.moodle, link, "cy", 7)


def test_an_assignment_whose_folder_is_gone_keeps_its_marks_and_takes_no_work(school, root, right):
    copy_assignment(root, "closed", notebook="sums")
    di = school.visit("di", link := school.new_link(assignment="closed"))
    di.upload(right)
    school.arrives(school.moodle, link, "di", 7)
    shutil.rmtree(root / "source/closed")
    assert "has been closed" in di.upload(right).text
    assert "7 <small>of 10" in di.get(di.page.url).text


@pytest.mark.parametrize("line", ["port = 84000", "port = 80.5", "platforms = 3", "jobs = 0"])
def test_a_slip_in_the_settings_is_named(course, line):
    configure(course, f"c.Service.{line}")
    with pytest.raises(CourseError, match=f"c.Service.{line.split()[0]} must be"):
        Settings.of(Course.at(course))


def test_none_means_the_default(course):
    configure(course, "c.Service.jobs = None", "c.Service.platforms = None")
    assert Settings.of(Course.at(course)) == Settings("http://127.0.0.1:8400")


def test_a_lost_gradebook_sends_no_lower_mark_and_a_damaged_attempt_is_mended(school, root, tiny):
    configure(root, "c.Policy.attempt = 'best'")
    eve = school.visit("eve", link := school.new_link())
    eve.feedback(eve.upload(Work(tiny.assignment).content))
    (folder,) = root.glob("attempts/sums/eve-*")
    mark_by_hand(root, folder.name, 3)
    school.arrives(school.moodle, link, "eve", 10)

    (root / "gradebook.db").unlink()
    school.arrives(school.moodle, link, "eve", 10)
    assert "has lost marks" in school.service.background.problems()["sums"]
    assert eve.get(eve.page.url).status_code == 503
    shutil.copy(max(root.glob("backups/*.db")), root / "gradebook.db")
    (folder / "1/files/work.ipynb").write_text("{")
    eve.feedback(eve.upload(Work(tiny.assignment, blank=True).content))

    assert "10 <small>of 10" in eve.get(eve.page.url).text
    sent = [post["scoreGiven"] for post in school.moodle.posts if post["userId"] == "eve"]
    assert sent == sorted(sent) and sent[-1] == 10


@slow
def test_a_cell_that_is_cut_and_pasted_back_changes_nothing(school, root, right):
    link, marked = school.new_link(), ["ann", "bo", "cy", "di"]
    for user in marked:
        student = school.visit(user, link)
        student.feedback(student.upload(right))
        mark_by_hand(root, id_of(school, user), 3, f"Well put, {user}.")

    remove_cell(root, "why")
    school.drain()
    fifth = school.visit("ed", link)
    assert b'"why"' in fifth.get(f"{fifth.page.url}notebook").content
    fifth.feedback(fifth.upload(right))
    assert "7 <small>of 10 so far" in text_at(fifth)
    write_notebook(root / NOTEBOOK, tiny_cells())
    school.drain()

    now = standings(root)
    for user in marked:
        standing = now[id_of(school, user)]
        assert (standing.total, school.moodle.grades[link, user]) == (10, 10)
        assert standing.marks.comments == {("sums", "why"): f"Well put, {user}."}
    assert (now[id_of(school, "ed")].total, school.moodle.grades[link, "ed"]) == (None, 7)
    assert {post["scoreMaximum"] for post in school.moodle.posts} == {10}
    assert "No regrade" in text_at(school.visit("instructor", link), "regrade")


@slow
def test_a_broken_edit_stops_no_upload_and_no_download(school, root, right):
    ann = school.visit("ann", link := school.new_link())
    handout = ann.get(f"{ann.page.url}handout").content
    declaration(root, "total").write_text("broken(")
    ann.upload(right)
    school.arrives(school.moodle, link, "ann", 7)
    assert ann.get(f"{ann.page.url}handout").content == handout
    page = text_at(school.visit("instructor", link), "regrade")
    assert "cannot be published" in page and "total.py" in page and "<button" not in page


@slow
def test_an_upload_waits_while_checks_that_were_never_published_are_broken(school, root, right):
    sound = declaration(root, "total").read_text()
    declaration(root, "total").write_text("broken(")
    ann = school.visit("ann", link := school.new_link())
    uploaded = ann.upload(right)
    school.drain()
    refused = ann.get(f"{ann.page.url}handout")
    assert refused.status_code == 503 and "total.py" not in refused.text
    assert ann.get(uploaded.url).status_code == 202
    assert "total.py" in school.visit("instructor", link).page.text

    declaration(root, "total").write_text(sound)
    school.skip_the_waits()
    school.arrives(school.moodle, link, "ann", 7)
    assert health(school)["status"] == "ok"


def test_a_look_by_staff_publishes_nothing(school):
    picker = school.visit("instructor", None)
    picker.post(
        f"{school.moodle.tool_url}/pick", data=fields_of(picker.page.text)
    ).raise_for_status()
    instructor = school.visit("instructor", link := school.new_link())
    instructor.get(f"{instructor.page.url}what-students-get").raise_for_status()
    school.drain()
    assert Records(school.service.course(), "sums").publication is None
    school.visit("ann", link)
    school.drain()
    assert Records(school.service.course(), "sums").publication


def test_a_typo_in_an_unreleased_draft_does_not_stop_a_restart(school, root, right):
    ann = school.visit("ann", link := school.new_link())
    ann.upload(right)
    copy_assignment(root, "draft", cells=[*tiny_cells(), cell("slip", "assert (", points=1)])
    (root / "source/torn").mkdir()
    (root / "source/torn/torn.ipynb").write_text("{")

    school.restart()

    school.arrives(school.moodle, link, "ann", 7)
    assert health(school)["status"] == "ok"
    assert 'value="draft"' in school.visit("instructor", None).page.text


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("roster.csv", "id,last_name\ns1,One\ns1,Other\n", "an earlier line has the id s1"),
        ("nbgrader_config.py", f"{CONFIG}c.Policy.atempt = 'best'\n", "Did you mean attempt"),
    ],
    ids=["roster", "config"],
)
def test_a_fault_in_the_settings_is_told_and_stops_nothing(school, root, right, file, text, words):
    school.drain()
    (root / file).write_text(text)

    ann = school.visit("ann", link := school.new_link())
    assert ann.get(f"{ann.page.url}notebook").ok
    ann.upload(right)
    school.arrives(school.moodle, link, "ann", 7)
    instructor = school.visit("instructor", link)
    assert words in instructor.page.text and words not in text_at(ann)
    for path in ("marking", "report", f"student?student={id_of(school, 'ann')}"):
        assert instructor.get(instructor.page.url + path).ok
    assert (health(school)["status"], health(school)["faults_in_settings"]) == ("ok", 1)

    (root / file).write_text(CONFIG if file.endswith(".py") else "id\n")
    assert health(school)["faults_in_settings"] == 0


def test_an_idle_service_reads_no_standing_and_writes_nothing(school, root, right, monkeypatch):
    ann = school.visit("ann", school.new_link())
    ann.feedback(ann.upload(right))
    make_typed_lenient(root)
    school.drain()
    before, read = (tree(root), len(school.moodle.posts)), []
    monkeypatch.setattr(Records, "facts", lambda *asked: read.append(asked))
    school.drain()
    assert (tree(root), len(school.moodle.posts)) == before and not read
