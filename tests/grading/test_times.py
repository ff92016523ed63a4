"""Grace, slip days, a cap on the penalty, and times from a table."""

from datetime import datetime

import pytest

from autograder.intake.times import read_times
from tests.support import (
    Work,
    configure,
    copy_assignment,
    exported,
    slow,
)

RULES = 'c.Policy.deadlines = {"sums": "2027-01-15 UTC"}', "c.Policy.late_penalty_per_day = 0.1"


def hand_in(course, tiny, student, time, assignment="sums"):
    path = Work(tiny.assignment).submit(course, student, assignment)
    path.with_name("timestamp.txt").write_text(f"2027-01-{time} UTC")


def totals(autograder):
    return {student: float(row["total"]) for student, row in exported(autograder).items()}


def test_grace_and_the_cap(course, tiny, autograder):
    configure(course, *RULES, "c.Policy.grace_minutes = 10", "c.Policy.max_late_penalty = 0.3")
    for student, time in {"ann": "16 00:09:50", "bo": "16 00:10:10", "cy": "25 00:00"}.items():
        hand_in(course, tiny, student, time)
    autograder("grade", "sums")
    assert totals(autograder) == {"ann": 7, "bo": 6.3, "cy": 4.9}

    configure(course, "c.Policy.grace_minutes = 0")
    said = "ann {} from 7 to 6.3: late penalty 0 → -0.7"
    assert said.format("would fall") in autograder("grade", "sums", "--dry-run").out
    assert said.format("fell") in autograder("grade", "sums").out
    assert "fell" not in autograder("grade", "sums").out


@slow
def test_slip_days_are_one_budget_spent_in_the_order_of_deadlines(course, tiny, autograder):
    copy_assignment(course, "warm-up", notebook="sums")
    configure(course, *RULES, "c.Policy.slip_days = 3")
    configure(course, "c.Policy.deadlines['warm-up'] = '2027-01-05 23:59 UTC'")
    for student in ("ann", "bo"):
        hand_in(course, tiny, student, "17 12:00")
    autograder("grade", "sums")
    assert totals(autograder) == {"ann": 7, "bo": 7}

    hand_in(course, tiny, "bo", "07 12:00", "warm-up")
    autograder("grade", "warm-up")
    assert totals(autograder) == {"ann": 7, "bo": 6.3}
    assert "uses 2 of your slip days" in (course / "feedback/bo/warm-up/sums.html").read_text()


def test_times_come_from_a_table_and_stay(course, tiny, autograder, tmp_path):
    configure(course, *RULES)
    download, table = tmp_path / "download", tmp_path / "times.csv"
    for name in ("ann_4021_88213", "bo_LATE_4022_88214", "cy_4023_88215"):
        Work(tiny.assignment).save(download / f"{name}_sums.ipynb")
    table.write_text("ID,Time\n4021,2027-01-15T15:00:00-08:00\n4022,2027-01-18 01:00Z\n9,-\n")

    dry = autograder("grade", "sums", download, "--times", table, "--dry-run", "--json")
    assert dry.results["bo_4022"]["submitted_at"] == "2027-01-18T01:00:00+00:00"
    assert "No time is known for 1: cy_4023" in dry.err and not (course / "gradebook.db").exists()
    autograder("grade", "sums", download, "--times", table)
    again = autograder("grade", "sums", download, "--json").results
    assert again["bo_4022"]["attempt"] == 1
    assert totals(autograder) == {"ann_4021": 7, "bo_4022": 4.9, "cy_4023": 7}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("ann,03/04/2027 10:00 UTC", "line 2: in '03/04/2027 10:00 UTC', the day and the month"),
        ("ann,2027-01-15 10:00", "has no time zone"),
        ("ann,2027-01-15 10:00 PST", "'PST' is not a known time zone"),
        ("ann,15 Jan 2027 Europe/Paris", "has no time of day"),
        ("ann,46402.5", "line 2"),
        ("ann,2027-01-15 10:00Z\nann,2027-01-16 10:00Z", "gives ann a second time"),
    ],
)
def test_a_time_in_doubt_is_refused(course, tiny, autograder, rows, cause):
    Work(tiny.assignment).submit(course, "ann")
    (course / "times.csv").write_text(f"student,time\n{rows}\n")
    assert cause in autograder("grade", "sums", "--times", "times.csv", expect=2).err


@pytest.mark.parametrize(
    "texts",
    [
        ["Thursday, 4 March 2027, 9:15 PM"],
        ["Mar 4, 2027 9:15pm"],
        ["04.03.2027 21:15"],
        ["04/03/2027 21:15", "25/03/2027 10:00"],
        ["3/4/27 9:15 PM", "3/25/27 10:00"],
        ["2027-03-04 21:15", "25/03/2027 10:00"],
        ["2027/03/04 22:15 GMT+2"],
        ["2027-03-04 12:15 America/Los_Angeles"],
    ],
)
def test_times_are_read_as_people_write_them(texts):
    assert read_times(texts, "Europe/Paris")[0] == datetime.fromisoformat("2027-03-04T20:15Z")
