"""The instructor changes the course while the service runs."""

import re
import shutil

import pytest

from autograder.background import background as service
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.run import Run
from autograder.lti.settings import Settings
from bench.visitor import wait_until
from tests.lti.support import arrives
from tests.support import (
    BREAKS_THE_CHECK,
    WRONG_TOTAL,
    Work,
    configure,
    copy_assignment,
    make_typed_lenient,
    mark_by_hand,
    mend_the_check,
    slow,
    write_a_faulty_check,
)


@pytest.fixture(scope="module", autouse=True)
def brisk():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "WATCH_EVERY", 0.2)
        yield


@pytest.fixture
def root(school):
    folder = school.service.course().root
    before = {p: p.read_bytes() for p in [*folder.glob("*.py"), *folder.glob("so*/**/sums.*")]}
    yield folder
    for path, content in before.items():
        path.write_bytes(content)


@slow
def test_a_new_rule_and_a_mended_check_reach_the_lms(school, root, tiny):
    ann = school.visit("ann", link := school.new_link())
    ann.feedback(ann.upload(Work(tiny.assignment, typed="six = 7\nlarger = 'B'").content))
    ann.feedback(ann.upload(Work(tiny.assignment, total=WRONG_TOTAL, typed="").content))
    arrives(school.moodle, link, "ann", 3)

    configure(root, "c.Policy.attempt = 'best'")
    arrives(school.moodle, link, "ann", 6)

    make_typed_lenient(root)
    arrives(school.moodle, link, "ann", 7)
    assert re.findall(r'"number">(\d)</td>', ann.get(ann.page.url).text) == ["3", "7"]


@slow
def test_an_upload_that_a_faulty_check_held_is_graded_once_it_is_mended(school, root, tiny):
    write_a_faulty_check(root)
    configure(root, "c.Policy.attempt = 'best'")
    bo = school.visit("bo", link := school.new_link())
    held = bo.feedback(bo.upload(Work(tiny.assignment, total=BREAKS_THE_CHECK).content))
    assert "not your fault" in held.text
    bo.feedback(bo.upload(Work(tiny.assignment, blank=True).content))
    arrives(school.moodle, link, "bo", 0)
    instructor = school.visit("instructor", link)
    wait_until(lambda: "Grade it again" in instructor.get(instructor.page.url).text)

    mend_the_check(root)

    arrives(school.moodle, link, "bo", 5)


@slow
def test_a_regrade_that_fails_is_tried_again(school, root, tiny, monkeypatch):
    di = school.visit("di", link := school.new_link())
    for answers in ({}, {"total": WRONG_TOTAL}):
        di.feedback(di.upload(Work(tiny.assignment, **answers).content))
    arrives(school.moodle, link, "di", 5)
    keep, failed = Run._store, set()

    def locked_at_first(run, who, shares, batch):
        if (student := batch[0][0].student) not in failed:
            failed.add(student)
            raise CourseError("The gradebook cannot be used.")
        return keep(run, who, shares, batch)

    monkeypatch.setattr(Run, "_store", locked_at_first)
    monkeypatch.setattr("autograder.background.regrades.RETRY_SECONDS", 0.1)
    configure(root, "c.Policy.attempt = 'best'")
    arrives(school.moodle, link, "di", 7)


@slow
def test_archiving_one_assignment_does_not_stop_another(school, root, tiny):
    copy_assignment(root, "old")
    configure(root, "c.Policy.deadlines['old'] = '2026-01-01 12:00 UTC'")
    cy = school.visit("cy", link := school.new_link())
    shutil.rmtree(root / "source/old")
    cy.upload(Work(tiny.assignment).content)
    arrives(school.moodle, link, "cy", 7)


@pytest.mark.parametrize("line", ["port = 84000", "port = 80.5", "platforms = 3", "jobs = 0"])
def test_a_slip_in_the_settings_is_named(course, line):
    configure(course, f"c.Service.{line}")
    with pytest.raises(CourseError, match=f"c.Service.{line.split()[0]} must be"):
        Settings.of(Course.at(course))


def test_none_means_the_default(course):
    configure(course, "c.Service.jobs = None", "c.Service.platforms = None")
    assert Settings.of(Course.at(course)) == Settings("http://127.0.0.1:8400")


@slow
def test_a_lost_gradebook_sends_no_lower_mark_and_a_damaged_attempt_is_mended(school, root, tiny):
    configure(root, "c.Policy.attempt = 'best'")
    eve = school.visit("eve", link := school.new_link())
    eve.feedback(eve.upload(Work(tiny.assignment).content))
    (folder,) = root.glob("attempts/sums/eve-*")
    mark_by_hand(root, folder.name, 3)
    school.service.sender.note_changes()
    arrives(school.moodle, link, "eve", 10)

    (root / "gradebook.db").unlink()
    with pytest.raises(CourseError, match="has lost marks"):
        school.service.sender.note_changes()
    assert eve.get(eve.page.url).status_code == 503
    shutil.copy(max(root.glob("backups/*.db")), root / "gradebook.db")
    (folder / "1/files/work.ipynb").write_text("{")
    eve.feedback(eve.upload(Work(tiny.assignment, blank=True).content))

    assert "10 <small>of 10" in eve.get(eve.page.url).text
    sent = [post["scoreGiven"] for post in school.moodle.posts if post["userId"] == "eve"]
    assert sent == sorted(sent) and sent[-1] == 10
