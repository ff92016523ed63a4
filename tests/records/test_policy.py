from datetime import timedelta

import pytest
from nbgrader.api import Gradebook

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.policy import policy_of
from tests.support import WRONG_TOTAL, Work, configure, copy_assignment, mark_by_hand, so_far

DEADLINE = 'c.Policy.deadlines = {"sums": "2027-01-15 23:59 -0800"}'


def hand_in(course, work, student, time):
    work.submit(course, student).with_name("timestamp.txt").write_text(time)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (DEADLINE.replace("-0800", "PST"), "'PST' is not a known time zone"),
        (DEADLINE.replace(" -0800", ""), "has no time zone"),
        (DEADLINE.replace("2027-01-15", "01/02/2027"), "cannot be told apart"),
        (DEADLINE.replace("sums", "sum"), "Did you mean sums"),
        ("c.Policy.deadline = 1", "Did you mean deadlines"),
        ("c.Policy.timezone = 'Mars/Olympus'", "not a known time zone"),
        ("c.Policy.late_penalty_per_day = 10", "a share from 0 to 1"),
        ("c.Policy.attempt = 'first'", "one of latest"),
    ],
)
def test_a_slip_in_the_policy_is_refused(course, line, cause):
    configure(course, line)
    with pytest.raises(CourseError, match=cause):
        policy_of(Course.at(course), "sums")


def test_lateness_extensions_and_a_penalty_that_covers_later_marks(course, tiny, autograder):
    extension = 'c.Policy.extensions = {"sums": {"CY": "2027-01-20 12:00 UTC"}}'
    configure(course, DEADLINE, extension, "c.Policy.late_penalty_per_day = 0.1")
    times = {"ann": "16 04:00", "al": "16 07:59:40", "bo": "17 08:01", "cy": "19 00:00"}
    for student, time in (times | {"di": "17 00:00"}).items():
        hand_in(course, Work(tiny.assignment), student, f"2027-01-{time} UTC")
    assert autograder("grade", "sums", "--json").results["bo"]["score"] == 7
    mark_by_hand(course, "bo", 3)
    with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
        gradebook.find_submission("sums", "di").extension = timedelta(days=1)
        gradebook.db.commit()

    assert so_far(course) == {"ann": 7, "al": 7, "bo": 8, "cy": 7, "di": 7}
    autograder("grade", "sums")
    assert "2 days late, which cost 2" in (course / "feedback/bo/sums/sums.html").read_text()


def test_every_attempt_is_kept_and_the_rule_picks(course, tiny, autograder):
    configure(course, DEADLINE)
    for day, answers in [(14, {}), (15, {"total": WRONG_TOTAL}), (17, {"mean": ""})]:
        hand_in(course, Work(tiny.assignment, **answers), "ann", f"2027-01-{day} 12:00:00 UTC")
        latest = autograder("grade", "sums", "--json").results["ann"]
    assert (latest["attempt"], latest["score"]) == (3, 4)
    assert len(list(course.glob("attempts/sums/ann/*/files/sums.ipynb"))) == 3
    for rule, counted in [("latest-on-time", (2, 5)), ("best", (1, 7))]:
        configure(course, f"c.Policy.attempt = {rule!r}")
        result = autograder("grade", "sums", "--json").results["ann"]
        assert (result["attempt"], result["score"]) == counted


def test_a_changed_rule_is_previewed_and_then_reported_once(course, tiny, autograder):
    configure(course, DEADLINE, "c.Policy.late_penalty_per_day = 0.1")
    configure(course, "c.Policy.grace_minutes = 10")
    hand_in(course, Work(tiny.assignment), "ann", "2027-01-16 08:09:50 UTC")
    autograder("grade", "sums")

    configure(course, "c.Policy.grace_minutes = 0")

    said = "ann {} from 7 to 6.3: late penalty 0 → -0.7"
    assert said.format("would fall") in autograder("grade", "sums", "--dry-run").out
    assert said.format("fell") in autograder("grade", "sums").out
    assert "fell" not in autograder("grade", "sums").out


def test_slip_days_spent_on_one_assignment_reach_the_others_feedback(course, tiny, autograder):
    copy_assignment(course, "warm-up", notebook="sums")
    configure(course, DEADLINE, "c.Policy.late_penalty_per_day = 0.1", "c.Policy.slip_days = 3")
    configure(course, "c.Policy.deadlines['warm-up'] = '2027-01-05 23:59 UTC'")
    for student in ("ann", "bo"):
        hand_in(course, Work(tiny.assignment), student, "2027-01-17 12:00 UTC")
    autograder("grade", "sums")
    assert so_far(course) == {"ann": 7, "bo": 7}

    late = Work(tiny.assignment).submit(course, "bo", "warm-up")
    late.with_name("timestamp.txt").write_text("2027-01-07 12:00 UTC")
    autograder("grade", "warm-up")

    assert so_far(course) == {"ann": 7, "bo": 6.3}
    assert "uses 2 of your slip days" in (course / "feedback/bo/warm-up/sums.html").read_text()
    assert "cost 0.7" in (course / "feedback/bo/sums/sums.html").read_text()
