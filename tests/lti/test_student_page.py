"""What a student reads on their pages, in each state that their work can be in."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from autograder.gradebook import appeals
from autograder.gradebook.journal import By
from autograder.grading.jobs import judge
from autograder.judge.grader import OUR_FAULT
from autograder.ladder import Bar, Ladder, Score
from autograder.records.facts import ATTEMPTS_LOST, Records
from autograder.reports.feedback import feedback_path
from autograder.rules.policy import Policy
from tests.lti.support import OneAtATime, id_of, post, text_at
from tests.support import Work, mark_by_hand

STAFF_WORDS = re.compile(
    r"\bLMS\b|\bLTI\b|c\.Policy|latest-on-time|autograder |\bdesk\b|roster|[Hh]eld\b"
    r"|[Ff]or the instructor|grade it again|attempts/|\bMend\b"
)


def words_at(visitor, path=""):
    """Return the text that a page shows, which must hold no word that is meant for staff."""
    page = re.sub(r"<style>.*?</style>", "", text_at(visitor, path))
    words = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
    assert not STAFF_WORDS.search(words)
    return words


def leads_with(visitor, news):
    words = words_at(visitor)
    assert words.index(news) < words.index("Hand in") < words.index("Get the notebook")


def reply_to(school, user, text):
    course = school.service.course()
    (request,) = appeals.appeals(course, "sums", [id_of(school, user)])
    appeals.reply(course, "sums", request, By("Marker", text))


def test_the_page_leads_with_what_is_new(school, wrong):
    ann = school.visit("news", school.new_link(school.canvas), school.canvas)
    words = words_at(ann)
    assert words.index("Get the notebook") < words.index("Hand in") and "Your mark" not in words
    assert "No feedback yet" in words_at(ann, "feedback")

    ann.feedback(ann.upload(b"%PDF", "work.pdf"))
    leads_with(ann, "work.pdf is a PDF")
    assert "is a PDF" in words_at(ann, "feedback")

    ann.upload(wrong)
    leads_with(ann, "work.ipynb has arrived")
    assert "has arrived" in words_at(ann, "feedback")
    school.drain()
    leads_with(ann, "5 of 10 so far")
    leads_with(ann, "Canvas has this mark")

    feedback = text_at(ann, "feedback")
    assert "Feedback on Sums" in words_at(ann, "feedback") and "Your term" in feedback
    anchors = re.findall(r'feedback#([^"]+)"', text_at(ann))
    assert len(anchors) == 4 and all(f'id="{anchor}"' in feedback for anchor in anchors)


@pytest.mark.parametrize(
    "reason", [OUR_FAULT, ATTEMPTS_LOST.format(assignment="sums", student="x")], ids=["us", "lost"]
)
def test_a_hold_does_not_give_the_student_the_instructors_remedy(school, reason):
    ann = school.visit(user := f"hold-{len(reason)}", school.new_link())
    Records(school.service.course(), "sums").attempts.set_hold(id_of(school, user), reason)
    leads_with(ann, reason.partition(".")[0])


def test_a_mark_won_by_regrade_and_then_lost_to_a_new_upload(school, tiny, wrong):
    ann = school.visit("lapse", school.new_link())
    ann.feedback(ann.upload(wrong))
    asked, answered = "But 2*8 = 4*4,\nand <b>so</b>", "See `__init__` and __init__, 2*8 = 4*4"
    post(ann, "requests", exercise="sums/total_check", why=asked)
    mark_by_hand(school.root, id_of(school, "lapse"), 1.5, cell="total_check")
    reply_to(school, "lapse", answered)
    school.drain()
    leads_with(ann, answered)
    words = words_at(ann)
    assert "But 2*8 = 4*4, and <b>so</b>" in words and "Its mark is now 1.5 of 2" in words
    assert "its mark will not carry over" in words
    assert '"number">6.5 of 10<' in text_at(ann) and "6.5 of 10" in words_at(ann, "feedback")

    ann.feedback(ann.upload(Work(tiny.assignment, total="def total(numbers): return 0").content))
    leads_with(ann, "Your marker gave 1.5 of 2 for your answer in another attempt")
    assert "Its mark is now" not in words_at(ann) and "has not carried over" in words_at(ann)
    assert "Your marker gave 1.5 of 2" in words_at(ann, "feedback")


def test_a_form_with_no_file_or_two_says_so_and_uses_no_attempt(school, right):
    ann = school.visit("slips", school.new_link())
    two = [("notebook", (name, right)) for name in ("a.ipynb", "b.ipynb")]
    for files, message in [(None, "Choose your notebook"), (two, "Hand in one file")]:
        refused = post(ann, "uploads", files=files)
        assert refused.status_code == 400 and message in refused.text
        assert "Attempts left: 3" in refused.text


def test_a_download_goes_ahead_of_uploads_that_wait(school, right):
    ann = school.visit("queued", school.new_link())
    status = f"{ann.upload(right).url}/status"
    assert ann.get(f"{ann.page.url}handout").content.startswith(b"PK")
    assert ann.get(status).json()["waiting"]
    school.drain()


def test_a_sealed_score_reaches_no_student_before_the_deadline(school, right, monkeypatch):
    bars = (Bar("a guess", 1, 0.5, 0.511, True),)
    ladder = Ladder("AUC", True, bars, Score(0.72, 0.7, 0.74), Score(0.687, 0.667, 0.707))
    sealed, run = re.compile(r"0\.(511|687|667|707)"), OneAtATime.run_with_grader

    def as_a_challenge(worker, checks, function, *arguments):
        outcome = run(worker, checks, function, *arguments)
        if function is judge:
            parts = outcome.result.exercises[0].parts
            parts[0] = replace(parts[0], ladder=ladder)
        return outcome

    monkeypatch.setattr(OneAtATime, "run_with_grader", as_a_challenge)
    ann = school.visit("sealed", link := school.new_link())
    upload = ann.feedback(ann.upload(right))
    file = feedback_path(school.service.course(), "sums", id_of(school, "sealed"), "sums")
    feedback = [upload.text, text_at(ann, "feedback"), file.read_text()]
    others = [text_at(ann), words_at(ann, "your-term"), school.moodle.comments[link, "sealed"]]
    assert all("0.720" in text for text in feedback) and "7 of 10" in str(others[-1])
    assert not any(sealed.search(str(text)) for text in feedback + others)

    monkeypatch.setattr(Policy, "last_moment", datetime.now(UTC))
    assert "0.687" in text_at(ann, "feedback")
