"""From an upload to the LMS's gradebook, with nothing lost on the way."""

import io
import zipfile
from dataclasses import asdict

import pytest

from autograder.lms_state.state import LmsState
from autograder.lti import mark_sender as delivery
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.records.facts import MarkStore
from autograder.web.app import serving
from bench.rush import start_service
from bench.visitor import Visitor, fields_of, wait_until
from tests.lti.support import arrives
from tests.support import Work, configure, mark_by_hand, slow


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(delivery, "FIRST_WAIT", 0.05)
    monkeypatch.setattr(delivery, "LOOK_EVERY", 0.2)


@pytest.mark.parametrize("quirks", ["moodle", "canvas"])
def test_attempts_feedback_and_the_score(school, right, wrong, quirks):
    lms = getattr(school, quirks)
    link = school.new_link(lms)
    ann = school.visit("ann", link, lms)
    assert "Attempts left: 3" in ann.page.text and 'datetime="2099-01-16T07:59:59' in ann.page.text
    handout = zipfile.ZipFile(io.BytesIO(ann.get(f"{ann.page.url}handout").content))
    assert b"HIDDEN" not in handout.read("sums/sums.ipynb")

    first = ann.feedback(ann.upload(wrong))
    assert "starts at the second number" in first.text
    arrives(lms, link, "ann", 5)
    assert "is a PDF" in ann.feedback(ann.upload(b"%PDF", "work.pdf")).text
    assert "Attempts left: 2" in ann.get(ann.page.url).text and lms.grades[link, "ann"] == 5
    assert "work.pdf is a PDF" in school.visit("instructor", link, lms).page.text
    ann.upload(wrong)
    ann.feedback(ann.upload(right))
    arrives(lms, link, "ann", 7)
    assert "all 3 of your attempts" in ann.upload(wrong).text
    assert "starts at the second number" in ann.get(first.url).text


def test_a_mark_from_formgrader_reaches_the_lms(school, right):
    link, course = school.new_link(), school.service.course()
    marked = school.visit("marked", link)
    page = marked.feedback(marked.upload(right))
    arrives(school.moodle, link, "marked", 7)
    (id,) = [
        s.result.student
        for s in MarkStore(course, "sums").standings()
        if "marked" in s.result.student
    ]
    mark_by_hand(course.root, id, 2.5, "Well put.")
    arrives(school.moodle, link, "marked", 9.5)
    assert "Well put." in marked.get(page.url).text


@slow
@pytest.mark.parametrize("answer", [("Down", 503), ("Rate Limit Exceeded", 403), ("Slow", 429)])
def test_scores_wait_out_an_outage_and_only_the_newest_is_sent(school, right, wrong, answer):
    lms, link, user = school.moodle, school.new_link(), f"waits-{answer[1]}"
    student, instructor = school.visit(user, link), school.visit("instructor", link)
    lms.answer = answer
    student.feedback(student.upload(right))
    wait_until(lambda: f"answered {answer[1]}" in instructor.get(instructor.page.url).text)
    student.feedback(student.upload(wrong))
    marks = school.service.state.marks
    wait_until(lambda: any(m.score == 5 and m.problem for m in marks.of_assignment("sums")))
    lms.answer = None
    lms.tokens.clear()  # and the token has expired meanwhile
    arrives(lms, link, user, 5)
    assert [post["scoreGiven"] for post in lms.posts if post["userId"] == user] == [5]


def test_a_permanent_refusal_is_shown_and_can_be_retried(school, right):
    lms, link = school.canvas, school.new_link(school.canvas)
    ann, instructor = school.visit("ann", link, lms), school.visit("instructor", link, lms)
    lms.answer = ("This assignment is <b>unpublished", 422)
    ann.upload(right)
    wait_until(lambda: "refused" in instructor.get(instructor.page.url).text)
    page = instructor.get(instructor.page.url).text
    assert "&lt;b&gt;unpublished" in page
    lms.answer = None
    instructor.post(f"{instructor.page.url}retry", data=fields_of(page))
    arrives(lms, link, "ann", 7)


def test_a_link_without_a_column_gets_one(school, right):
    lms, link = school.moodle, school.new_link()
    lms.module_items.add(link)
    school.visit("ann", link).upload(right)
    arrives(lms, str(int(link) + 1), "ann", 7)


@slow
def test_an_upload_waits_while_the_course_is_broken(school, right, monkeypatch):
    monkeypatch.setattr("autograder.lti.uploads.RETRY_SECONDS", 0.1)
    link, key = school.new_link(), school.service.course().root / "solutions/sums/total.py"
    ann, sound = school.visit("ann", link), key.read_text()
    key.write_text("broken(")
    uploaded = ann.upload(right)
    assert ann.get(f"{ann.page.url}handout").status_code == 503
    assert ann.get(uploaded.url).status_code == 202
    key.write_text(sound)
    arrives(school.moodle, link, "ann", 7)


@slow
def test_after_a_kill_every_accepted_upload_is_graded_and_delivered(course, tiny, autograder):
    port, own = free_port(), free_port()
    lms = StandIn(f"http://127.0.0.1:{own}", f"http://127.0.0.1:{port}")
    configure(course, f"c.Service.port = {port}", f"c.Service.platforms = [{asdict(lms.platform)}]")
    slow_work = Work(tiny.assignment).add("import time; time.sleep(0.5)").content
    link, users = lms.add_link("sums", 10), [f"s{number}" for number in range(6)]
    with serving(lms.app, "127.0.0.1", own):
        students = [Visitor(lms, user) for user in users]
        with start_service(course, lms.tool_url) as first:
            try:
                for student in students:
                    student.launch(link)
                uploads = [student.upload(slow_work) for student in students]
            finally:
                first.kill()
        assert LmsState(course / "service").uploads.waiting()
        with start_service(course, lms.tool_url) as second:
            try:
                for student, upload in zip(students, uploads, strict=True):
                    arrives(lms, link, student.user, 7)
                    assert "Feedback on sums" in student.get(upload.url).text
            finally:
                second.terminate()
        assert second.returncode == 0
    results = autograder("grade", "sums", "--json").results
    assert [(result["score"], result["attempt"]) for result in results.values()] == [(7, 1)] * 6
