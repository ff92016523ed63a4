"""From an upload to the LMS's gradebook, with nothing lost on the way."""

import io
import zipfile

import pytest

from bench.visitor import fields_of
from tests.lti.support import id_of, text_at
from tests.support import mark_by_hand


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
    school.arrives(lms, link, "ann", 5)
    assert "is a PDF" in ann.feedback(ann.upload(b"%PDF", "work.pdf")).text
    assert "Attempts left: 2" in ann.get(ann.page.url).text and lms.grades[link, "ann"] == 5
    assert "work.pdf is a PDF" in school.visit("instructor", link, lms).page.text
    ann.upload(wrong)
    ann.feedback(ann.upload(right))
    school.arrives(lms, link, "ann", 7)
    assert "all 3 of your attempts" in ann.upload(wrong).text
    assert "starts at the second number" in ann.get(first.url).text


def test_a_mark_from_formgrader_reaches_the_lms(school, right):
    link = school.new_link()
    marked = school.visit("marked", link)
    page = marked.feedback(marked.upload(right))
    school.arrives(school.moodle, link, "marked", 7)
    mark_by_hand(school.root, id_of(school, "marked"), 2.5, "Well put.")
    school.arrives(school.moodle, link, "marked", 9.5)
    assert "Well put." in marked.get(page.url).text


@pytest.mark.parametrize("answer", [("Down", 503), ("Rate Limit Exceeded", 403), ("Slow", 429)])
def test_scores_wait_out_an_outage_and_only_the_newest_is_sent(school, right, wrong, answer):
    lms, link, user = school.moodle, school.new_link(), f"waits-{answer[1]}"
    student, instructor = school.visit(user, link), school.visit("instructor", link)
    lms.answer = answer
    student.feedback(student.upload(right))
    assert f"answered {answer[1]}" in text_at(instructor)
    school.skip_the_waits()
    student.feedback(student.upload(wrong))
    marks = school.service.state.marks
    assert any(m.score == 5 and m.problem for m in marks.of_assignment("sums"))
    lms.answer = None
    lms.tokens.clear()  # the token has expired meanwhile, which costs one more try
    school.skip_the_waits()
    school.drain()
    school.skip_the_waits()
    school.arrives(lms, link, user, 5)
    assert [post["scoreGiven"] for post in lms.posts if post["userId"] == user] == [5]


def test_a_permanent_refusal_is_shown_and_can_be_retried(school, right):
    lms, link = school.canvas, school.new_link(school.canvas)
    ann, instructor = school.visit("ann", link, lms), school.visit("instructor", link, lms)
    lms.answer = ("This assignment is <b>unpublished", 422)
    ann.feedback(ann.upload(right))
    page = instructor.get(instructor.page.url).text
    assert "refused" in page and "&lt;b&gt;unpublished" in page
    lms.answer = None
    instructor.post(f"{instructor.page.url}retry", data=fields_of(page))
    school.arrives(lms, link, "ann", 7)


def test_a_link_without_a_column_gets_one(school, right):
    lms, link = school.moodle, school.new_link()
    lms.module_items.add(link)
    school.visit("ann", link).upload(right)
    school.arrives(lms, str(int(link) + 1), "ann", 7)
