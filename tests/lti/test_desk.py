"""The desk behind an LMS, and what a student's page says."""

import io
import re
import zipfile
from urllib.parse import urljoin

from autograder.course.zips import zipped
from bench.visitor import fields_of
from tests.lti.support import id_of, overview_of, post, text_at
from tests.support import Work, copy_assignment


def test_no_student_and_no_other_course_reaches_the_desk(school, right, wrong):
    link, elsewhere = school.new_link(), school.new_link()
    ann, rival = school.visit("private", link), school.visit("instructor", elsewhere)
    ann.feedback(ann.upload(right))
    id = id_of(school, "private")
    paths = ("class", "report", "ranking", "marking", "similar", "regrade", f"student?student={id}")
    for path in paths:
        assert ann.get(ann.page.url + path).status_code == 403
        assert rival.get(ann.page.url + path).status_code == 403
        assert "private" not in text_at(rival, path)
    assert post(ann, "extension", student=id, until="2099-02-01 12:00Z").status_code == 403
    assert post(rival, "extension", student=id, until="2099-02-01 12:00Z").status_code == 400
    assert post(rival, "student/attempt", student=id, attempt=1, do="give back").status_code == 404

    post(rival, "download", files={"work": ("all.zip", zipped({f"{id}.ipynb": wrong}))})
    school.drain()
    assert "5 of 10" in text_at(rival)
    post(rival, "export", to="csv")
    assert len(rival.get(f"{rival.page.url}exported/sums-csv.csv").text.splitlines()) == 2
    post(rival, "download", files={"work": ("sums.ipynb", wrong)})
    key = re.search(r"unowned\?file=(\w+)", text_at(rival))[1]
    instructor = school.visit("instructor", link)
    assert key not in instructor.page.text
    assert post(instructor, "unowned/discard", file=key).status_code == 404
    feedback = zipfile.ZipFile(io.BytesIO(instructor.get(f"{ann.page.url}feedback.zip").content))
    assert feedback.namelist() == [f"{id}.html"]
    assert b"<h1>Feedback on Sums</h1>" in feedback.read(f"{id}.html")
    assert "7 <small>of 10" in text_at(ann) and "5 of 10" not in text_at(
        school.visit("instructor", link)
    )


def test_a_double_click_a_blank_handout_and_an_attempt_given_back(school, tiny, right, wrong):
    ann = school.visit("clicks", link := school.new_link())
    instructor = school.visit("instructor", link)
    first, second = ann.upload(right), ann.upload(right)
    assert first.url == second.url
    blank = ann.feedback(ann.upload(Work(tiny.assignment, blank=True).content))
    assert "no answers in it" in blank.text
    assert "Moodle has this mark" in text_at(ann)
    assert "Attempts left: 2" in text_at(ann) and school.moodle.grades[link, "clicks"] == 7

    ann.feedback(ann.upload(wrong))
    assert "Attempt 2 counts, because it is the latest one" in text_at(ann)
    assert "does not count" in ann.get(first.url).text
    post(instructor, "student/attempt", student=id_of(school, "clicks"), attempt=2, do="give back")
    assert "Attempt 1 counts, because it is the only one that" in text_at(ann)
    assert "Attempts left: 2" in text_at(ann)
    school.arrives(school.moodle, link, "clicks", 7)


def test_a_regrade_request_is_answered_on_the_students_page(school, wrong):
    ann = school.visit("asks", link := school.new_link())
    ann.feedback(ann.upload(wrong))
    refused = post(ann, "requests", exercise="", why="Keep <this>")
    assert refused.status_code == 400 and "Keep &lt;this&gt;" in refused.text
    for status in (200, 400):
        assert post(ann, "requests", exercise="sums/total_check", why="Why?").status_code == status
    instructor, id = school.visit("instructor", link), id_of(school, "asks")
    assert "asks for a regrade" in overview_of(instructor)

    seen = fields_of(text_at(instructor, f"student?student={id}"))
    change = {"exercise": "sums/total_check", "score": 1, "why": "Close.", "seen": seen["seen"]}
    post(instructor, "student/mark", student=id, **change)
    post(instructor, "student/reply", student=id, request=seen["request"], reply="Half is fair.")

    assert re.search("Half is fair.*Its mark is now 1 of 2", text_at(ann))
    assert "asks for a regrade" not in overview_of(instructor)
    school.arrives(school.moodle, link, "asks", 6)


def test_a_link_can_be_tied_to_another_assignment(school):
    copy_assignment(school.root, "other")
    link = school.new_link()
    post(school.visit("instructor", link), "assignment", assignment="other")
    assert "Submissions" in school.visit("instructor", link).page.text
    assert "Download other.ipynb" in school.visit("ann", link).page.text


def test_a_far_too_large_upload_is_told_the_limit(school):
    refused = school.visit("large", school.new_link()).upload(bytes(90 * 2**20))
    assert refused.status_code == 413 and "over the limit of 1 MB" in refused.text


def test_the_rules_that_lms_courses_share_are_read_only(school):
    instructor = school.visit("instructor", school.new_link())
    address = re.search(r'href="([^"]+)">Settings<', text_at(instructor))[1]
    path = urljoin(instructor.page.url, address).removeprefix(instructor.page.url)
    page = text_at(instructor, path)
    assert "<fieldset disabled>" in page and "Save" not in page
    for form in ("rules", "zone", "deadlines", "hand-back", "name"):
        assert post(instructor, f"{path}/{form}", timezone="UTC").status_code == 403
    assert post(instructor, "deadline", until="2099-02-01 12:00Z").status_code == 403
    assert "Change the link" in text_at(instructor, "settings")
