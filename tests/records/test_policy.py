from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.api import Gradebook

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.intake.times import parse_time
from autograder.records.policy import Policy
from tests.support import WRONG_TOTAL, Work, configure, exported, mark_by_hand

DEADLINE = 'c.Policy.deadlines = {"sums": "2027-01-15 23:59 -0800"}'


def hand_in(course, work, student, time):
    work.submit(course, student).with_name("timestamp.txt").write_text(time)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-15 23:59 -0800",
        "2027-01-15T23:59:00-08:00",
        "2027-01-16 13:29 +05:30",
        "2027-01-15 23:59 America/Los_Angeles",
        "2027-01-16 7:59:00.000000 UTC",
    ],
)
def test_zones_are_read_as_people_mean_them(text):
    assert parse_time(text) == datetime(2027, 1, 16, 7, 59, tzinfo=UTC)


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
        Policy.of(Course.at(course), "sums")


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

    totals = {student: float(row["total"]) for student, row in exported(autograder).items()}

    assert totals == {"ann": 7, "al": 7, "bo": 8, "cy": 7, "di": 7}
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


def test_without_written_answers_the_maximum_follows(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    before = exported(autograder)["ann"]
    configure(course, "c.Policy.written_answers = False")
    after = exported(autograder)["ann"]
    assert (before["max_total"], before["written_unmarked"]) == ("10.0", "1")
    assert (after["max_total"], after["written_unmarked"]) == ("7.0", "0")
