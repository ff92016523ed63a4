"""Hand-in times from a table, and work whose time is not known."""

import pytest

from autograder.course.settings import Course
from autograder.grading.times import read_time_table
from tests.support import (
    Work,
    configure,
    exported,
    so_far,
    tree,
)

RULES = 'c.Policy.deadlines = {"sums": "2027-01-15 UTC"}', "c.Policy.late_penalty_per_day = 0.1"


def test_times_come_from_a_table_and_stay(course, tiny, autograder, tmp_path):
    configure(course, *RULES)
    download, table = tmp_path / "download", tmp_path / "times.csv"
    for name in ("ann_4021_88213", "bo_LATE_4022_88214", "cy_4023_88215"):
        Work(tiny.assignment).save(download / f"{name}_sums.ipynb")
    table.write_text("ID,Time\n4021,2027-01-15T15:00:00-08:00\n4022,2027-01-18 01:00Z\n9,-\n")

    dry = autograder("grade", "sums", download, "--times", table, "--dry-run", "--json")
    assert dry.results["bo_4022"]["submitted_at"] == "2027-01-18T01:00:00+00:00"
    assert "cy_4023" not in dry.err and not (course / "gradebook.db").exists()
    autograder("grade", "sums", download, "--times", table)
    again = autograder("grade", "sums", download, "--json").results
    assert again["bo_4022"]["attempt"] == 1
    assert so_far(course) == {"ann_4021": 7, "bo_4022": 4.9, "cy_4023": 7}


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
def test_a_time_in_doubt_is_refused_and_nothing_is_taken(course, tiny, autograder, rows, cause):
    Work(tiny.assignment).submit(course, "ann")
    (course / "times.csv").write_text(f"student,time\n{rows}\n")
    assert cause in autograder("grade", "sums", "--times", "times.csv", expect=2).err
    assert not (course / "attempts").exists() and not (course / "gradebook.db").exists()


def test_a_newer_file_with_no_time_does_not_undo_a_penalty(course, tiny, autograder, tmp_path):
    configure(course, *RULES, "c.Policy.written_answers = False")
    late = Work(tiny.assignment).submit(course, "ann")
    late.with_name("timestamp.txt").write_text("2027-01-18 12:00 UTC")
    autograder("grade", "sums")
    assert exported(autograder)["ann"]["total"] == "4.9"

    newer = Work(tiny.assignment, why="Newer.").save(tmp_path / "ann.ipynb")
    assert "1 total must wait for a hand-in time: ann." in autograder("grade", "sums", newer).out

    row = exported(autograder)["ann"]
    assert (row["score"], row["days_late"], row["total"]) == ("7.0", "", "")
    (tmp_path / "times.csv").write_text("student,time\nann,2027-01-19 12:00Z\n")
    autograder("grade", "sums", "--times", tmp_path / "times.csv")
    assert exported(autograder)["ann"]["total"] == "4.2"


@pytest.mark.parametrize(
    ("name", "student", "total"),
    [
        ("Ada_17_assignsubmission_file/sums.ipynb", "Ada_17", "7.0"),
        ("bo_LATE_4022_88214_sums.ipynb", "bo_4022", "6.3"),
    ],
)
def test_a_download_without_times_waits_for_one_decision(
    course, tiny, autograder, tmp_path, name, student, total
):
    configure(course, *RULES, "c.Policy.written_answers = False")
    Work(tiny.assignment).save(tmp_path / "download" / name)
    waiting = autograder("grade", "sums", tmp_path / "download", "--json").results[student]
    assert (waiting["total"], [wait["kind"] for wait in waiting["waits"]]) == (None, ["no_time"])

    before = tree(course)
    preview = autograder("grade", "sums", "--without-times", "--dry-run", "--json")
    assert preview.results[student]["total"] == float(total) and tree(course) == before
    assert exported(autograder)[student]["total"] == ""

    autograder("grade", "sums", "--without-times")
    autograder("grade", "sums", tmp_path / "download")
    assert exported(autograder)[student]["total"] == total

    Work(tiny.assignment, why="Newer.").save(tmp_path / "download" / name)
    autograder("grade", "sums", tmp_path / "download")
    assert exported(autograder)[student]["total"] == ""


def test_a_german_worksheet_gives_times_extensions_and_drafts(course):
    configure(course, "c.Policy.timezone = 'Europe/Berlin'")
    (course / "sheet.csv").write_text(
        "ID;Status;Fälligkeitsdatum;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in17;Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Montag, 3. Mai "
        "2027, 12:00;Montag, 1. März 2027, 12:00;Donnerstag, 4. März 2027, 21:15;-\n"
        "Teilnehmer/in18;Entwurf (nicht abgegeben);;Montag, 4. Januar 2027, 08:00;-\n"
        "Teilnehmer/in19;Keine Abgabe;;-;-\n",
        encoding="utf-8",
    )
    rows = read_time_table(course / "sheet.csv", Course.at(course))
    assert [(row.names, row.time, row.due, row.is_draft) for row in rows] == [
        (["17"], "2027-03-04T21:15:00+01:00", "2027-05-03T10:00:59.999999+00:00", False),
        (["18"], "2027-01-04T08:00:00+01:00", None, True),
    ]
