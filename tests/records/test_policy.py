from datetime import timedelta

import pytest
from nbgrader.api import Gradebook

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.gradebook.decisions import EVERYONE, Decision, enter
from autograder.gradebook.journal import By, Kind
from autograder.grading.times import read_time_table
from autograder.records.effects import effect_of
from autograder.records.policy import check_policy, policy_of
from autograder.records.term_rules import (
    Rule,
    handed_back,
    rule_decision,
    rules_in_force,
    set_rules,
)
from autograder.rules.changes import Change
from tests.support import WRONG_TOTAL, Work, configure, copy_assignment, mark_by_hand, so_far

DEADLINE = 'c.Policy.deadlines = {"sums": "2027-01-15 23:59 -0800"}'
BY = By("a marker", "")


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

    # An earlier deadline costs nothing where it is set, but it spends the slip days sooner.
    earlier = Decision("warm-up", Kind.DEADLINE, EVERYONE, "2027-01-04T23:59:59+00:00")
    assert effect_of(Course.at(course), [earlier]).falls == [Change("sums", "bo", 6.3, 5.6)]
    no_slip_days = effect_of(Course.at(course), [rule_decision("slip_days", 0)])
    assert (len(no_slip_days.falls), no_slip_days.rises) == (3, [])
    assert so_far(course) == {"ann": 7, "bo": 6.3}


def test_a_rule_of_the_desk_overrides_the_config_until_it_is_handed_back(course):
    configure(course, "c.Policy.max_attempts = 3", "c.Policy.slip_days = 1")
    course = Course.at(course)
    set_rules(course, {"max_attempts": None, "slip_days": 2}, BY)
    policy = policy_of(course, "sums")
    assert (policy.max_attempts, policy.slip_days) == (None, 2)
    assert rules_in_force(course)["slip_days"] == Rule(2, "the desk, by a marker", True)

    way_back = enter(course, [handed_back("slip_days")], BY)
    assert rules_in_force(course)["slip_days"] == Rule(1, "nbgrader_config.py")
    enter(course, way_back, BY)
    assert policy_of(course, "sums").slip_days == 2
    with pytest.raises(CourseError, match="a share from 0 to 1"):
        set_rules(course, {"slip_days": 5, "late_penalty_per_day": 10}, BY)
    assert policy_of(course, "sums").slip_days == 2


def test_the_desks_time_zone_holds_for_the_config_and_for_tables_of_times(course):
    configure(course, DEADLINE.replace(" -0800", ""))
    (table := course / "times.csv").write_text("student,time\nann,2027-01-15 09:00\n")
    course = Course.at(course)
    set_rules(course, {"timezone": "Asia/Tokyo"}, BY)
    check_policy(course)
    assert f"{policy_of(course, 'sums').deadline:%d %H:%M %Z}" == "15 14:59 UTC"
    assert read_time_table(table, course)[0].time == "2027-01-15T09:00:00+09:00"
