from datetime import datetime

import pytest

from autograder.intake.times import UnreadableTime, parse_time, read_times


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2027-01-15", "2027-01-15T23:59+09:00"),
        ("2027-01-15 utc", "2027-01-15T23:59Z"),
        ("2027-01-15 -0800", "2027-01-15T23:59-08:00"),
        ("2027-01-15 +05:30", "2027-01-15T23:59+05:30"),
        ("15 Jan 2027 Europe/Paris", "2027-01-15T23:59+01:00"),
        ("2027-07-15 7:05Europe/Paris", "2027-07-15T07:05+02:00"),
        ("2027-01-15 12:00:01.250000 gmt", "2027-01-15T12:00:01.25Z"),
        ("2027-01-15 11.59pm", "2027-01-15T23:59+09:00"),
    ],
)
def test_a_time_means_what_its_writer_meant(text, meant):
    assert parse_time(text, "Asia/Tokyo") == datetime.fromisoformat(meant)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2027 10:00 UTC", "the day and the month cannot be told apart"),
        ("27-01-16 09:30 UTC", "the year is ambiguous"),
        ("27/01/16 09:30 UTC", "the year is ambiguous"),
        ("27.01.16 09:30 UTC", "the year is ambiguous"),
        ("270116 09:30 UTC", "the year is ambiguous"),
        ("2027-01-15-10:00", "could be a time or a zone"),
        (" 2027-01-15 10:00 ", "has no time zone"),
        ("2027-01-15 10:00 PST", "'PST' is not a known time zone"),
        ("2027-01-15 10:00 CET+1", "is not a known time zone"),
        ("2027-01-15 10:00 Mars/Olympus", "is not a known time zone"),
        ("15 January 10:00 UTC", "lacks its day, month or year"),
        ("2027-13-01 10:00 UTC", "is not a time such as"),
        ("2027-01-15 1:" + "9" * 50, "is not a time such as"),
    ],
)
def test_a_refusal_gives_the_cause_and_carries_the_text(text, cause):
    with pytest.raises(UnreadableTime, match=cause) as refusal:
        read_times(["2027-01-14 10:00 UTC", text], None)
    assert refusal.value.text == text


@pytest.mark.parametrize(
    "texts",
    [
        ["Thursday, 4 March 2027, 9:15 PM"],
        ["Mar 4, 2027 9:15pm"],
        ["04.03.2027 21:15"],
        ["04-Mar-27 21:15"],
        ["04/03/2027 21:15", "25/03/2027 10:00"],
        ["3/4/27 9:15 PM", "3/25/27 10:00"],
        ["2027-03-04 21:15", "25/03/2027 10:00"],
        ["2027/03/04 22:15 GMT+2"],
        ["2027-03-04 12:15 America/Los_Angeles"],
    ],
)
def test_times_are_read_as_people_write_them(texts):
    assert read_times(texts, "Europe/Paris")[0] == datetime.fromisoformat("2027-03-04T20:15Z")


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
    assert parse_time(text) == datetime.fromisoformat("2027-01-16T07:59Z")
