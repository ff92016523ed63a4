"""What an instructor changes, mends or gets wrong after grading has begun."""

import shutil
from datetime import datetime

import pytest
from nbgrader.api import Gradebook

from autograder.course.zips import zipped
from tests.support import (
    Work,
    cell,
    configure,
    exported,
    mark_by_hand,
    so_far,
    tiny_cells,
    write_notebook,
)

DEADLINE = 'c.Policy.deadlines = {"sums": "2027-01-15 23:59 UTC"}'
PENALTY = "c.Policy.late_penalty_per_day = 0.5"
MOODLE = "Ada_17_assignsubmission_file/sums.ipynb"


@pytest.fixture
def download(course, autograder):
    def grade(files, *options, expect=0):
        (course / "download.zip").write_bytes(zipped(files))
        return autograder(
            "grade", "sums", "download.zip", "--json", "--jobs", 1, *options, expect=expect
        )

    return grade


@pytest.fixture
def submit(course, autograder):
    def grade(content, time, expect=0):
        (folder := course / "submitted/ann/sums").mkdir(parents=True, exist_ok=True)
        (folder / "sums.ipynb").write_bytes(content)
        (folder / "timestamp.txt").write_text(f"2027-{time} UTC")
        return autograder("grade", "sums", "--json", expect=expect)

    return grade


def total(course):
    return so_far(course)["ann"]


def test_a_zone_that_is_set_after_the_import_applies_to_it(course, download, autograder, right):
    files = {"Lab_ann_attempt_2027-01-15-23-30-00_sums.ipynb": right}
    configure(course, DEADLINE, PENALTY)
    assert download(files).results["ann"]["waits"][0]["kind"] == "no_zone"
    configure(course, "c.Policy.timezone = 'Europe/Paris'", DEADLINE.replace(" UTC", ""))
    result = download(files).results["ann"]
    assert (result["attempt"], result["submitted_at"]) == (1, "2027-01-15T23:30:00+01:00")
    assert total(course) == 7


def test_an_old_download_counts_again_only_with_force(download, right, wrong):
    download({MOODLE: right})
    download({MOODLE: wrong})
    again = download({MOODLE: right})
    assert again.results["Ada_17"]["score"] == 5 and "Add --force" in again.err
    for _ in range(2):
        result = download({MOODLE: right}, "--force").results["Ada_17"]
        assert (result["attempt"], result["score"]) == (3, 7)


def test_another_assignments_download_is_refused(course, download, right):
    other = course / "source/other/other.ipynb"
    write_notebook(other, [cell(f"c{n}", f"Lesson {n}", "markdown") for n in range(5)])
    names = [f"s{n}_402{n}_8{n}_work.ipynb" for n in range(3)]

    refused = download(dict.fromkeys(names, other.read_bytes()), expect=2)

    assert "submissions of other, not of sums" in refused.err
    assert not (course / "attempts").exists()
    one_slip = download(dict.fromkeys(names, right) | {names[0]: other.read_bytes()}, expect=1)
    assert [r["status"] for r in one_slip.results.values()] == ["held", "graded", "graded"]


def test_attempts_in_an_unknown_order_count_the_best_and_are_flagged(download, right, wrong):
    names = [f"51-9 - Ada - {day} 2026 915 PM/sums.ipynb" for day in ("4 août", "9 déc")]
    result = download(dict(zip(names, [right, wrong], strict=True))).results["Ada_51"]
    assert result["score"] == 7 and "could not all be read" in result["flags"][0]


def test_work_that_is_sent_another_way_keeps_its_lms_identity(course, download, autograder, right):
    configure(course, "c.Policy.written_answers = False")
    download({"quillada_4021_81_sums.ipynb": b"{"}, expect=1)
    (course / "quillada_4021.ipynb").write_bytes(right)
    autograder("grade", "sums", "quillada_4021.ipynb")
    assert (
        "4021,,7.00"
        in autograder("export", "sums", "--to", "canvas", "--out-of", 7, "--output", "-").out
    )


def test_a_roster_that_comes_later_makes_no_second_student(course, download, autograder, right):
    configure(course, "c.Policy.written_answers = False")
    download({"quillada_4021_81_sums.ipynb": right})
    (course / "roster.csv").write_text("id,first_name,lms_user_id\naquill,Ada,4021\n")
    assert (
        "4021,,7.00"
        in autograder("export", "sums", "--to", "canvas", "--out-of", 7, "--output", "-").out
    )
    assert {id: r["first_name"] for id, r in exported(autograder).items()} == {
        "quillada_4021": "Ada"
    }


def test_two_spellings_stay_held_until_one_arrives_alone(download, autograder, right, wrong):
    download({"ANN.ipynb": wrong, "ann.ipynb": right}, expect=1)
    assert "both ANN and ann" in autograder("grade", "sums", "--json", expect=1).out
    download({"ann.ipynb": right, "bo.ipynb": right})
    assert autograder("grade", "sums", "--json", "--jobs", 1).results["ANN"]["score"] == 7


def test_a_deadline_that_is_removed_is_gone(course, submit, autograder, right):
    configure(course, DEADLINE, PENALTY)
    submit(right, "01-16 12:00")
    assert total(course) == 3.5
    configure(course, "c.Policy.deadlines = {}")
    assert total(course) == 7


def test_an_extension_never_shortens_and_a_misspelt_one_is_named(course, submit, autograder, right):
    early = {"ann": "2027-01-10 12:00 UTC", "annn": "2027-01-20 12:00 UTC"}
    configure(course, DEADLINE, PENALTY, f"c.Policy.extensions = {{'sums': {early}}}")
    said = submit(right, "01-14 12:00").err
    assert "for annn," in said and "for ann," not in said
    assert total(course) == 7


def test_formgraders_due_date_lasts_to_the_end_of_its_minute(course, submit, autograder, right):
    configure(course, PENALTY)
    submit(right, "01-15 23:59:30")
    for minute, expected in [(59, 7), (58, 3.5)]:
        with Gradebook(f"sqlite:///{course}/gradebook.db", "tiny") as gradebook:
            gradebook.find_assignment("sums").duedate = datetime(2027, 1, 15, 23, minute)
            gradebook.db.commit()
        assert total(course) == expected


def test_a_mended_timestamp_replaces_the_wrong_one(course, submit, autograder, right):
    configure(course, DEADLINE, PENALTY)
    submit(right, "11-14 12:00")
    assert submit(right, "01-14 12:00").results["ann"]["attempt"] == 1
    assert total(course) == 7


def test_an_export_never_sends_an_attempt_that_no_longer_counts(
    course, submit, autograder, right, wrong
):
    (course / "roster.csv").write_text("id,lms_user_id\nann,4021\n")
    configure(course, DEADLINE, "c.Policy.attempt = 'latest-on-time'")
    configure(course, "c.Policy.written_answers = False")
    submit(wrong, "01-15 10:00")
    submit(right, "01-16 10:00")
    configure(course, "c.Policy.extensions = {'sums': {'ann': '2027-01-17 12:00 UTC'}}")

    def export(expect):
        return autograder(
            "export", "sums", "--to", "canvas", "--out-of", 7, "--output", "-", expect=expect
        )

    assert "ann" not in (stale := export(1)).out and "not graded yet" in stale.err
    autograder("grade", "sums")
    assert "ann,4021,,7.00" in export(0).out
    configure(course, "c.Limits.exercise_seconds = 9")
    assert "ann" not in (older := export(1)).out and "checks have changed" in older.err


def test_manual_marks_follow_a_renamed_notebook(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    mark_by_hand(course, "ann", 3)
    (course / "source/sums/sums.ipynb").rename(course / "source/sums/lab1.ipynb")
    autograder("grade", "sums")
    assert total(course) == 10


@pytest.mark.parametrize("name", ["sums-Copy1.ipynb", "Untitled.ipynb"])
def test_a_stray_notebook_in_the_source_stops_the_run(course, tiny, autograder, name):
    Work(tiny.assignment).submit(course, "ann")
    write_notebook(course / "source/sums" / name, tiny_cells())
    assert f"{name}: it would count as part" in autograder("grade", "sums", expect=2).err


def test_a_folder_of_downloads_is_read_zip_by_zip(course, autograder, right, wrong):
    (course / "in").mkdir()
    for section, name, content in [("a", "ann_4021_81", right), ("b", "bo_4022_82", wrong)]:
        (course / f"in/{section}.zip").write_bytes(zipped({f"{name}_sums.ipynb": content}))
    results = autograder("grade", "sums", "in", "--json", "--jobs", 1).results
    assert {id: r["score"] for id, r in results.items()} == {"ann_4021": 7, "bo_4022": 5}


def test_a_deleted_attempt_is_withdrawn(course, download, autograder, right, wrong):
    download({MOODLE: right})
    download({MOODLE: wrong})
    shutil.rmtree(course / "attempts/sums/Ada_17/2")
    assert autograder("grade", "sums", "--json").results["Ada_17"]["score"] == 7


def test_what_lies_in_submitted_is_not_handed_in_anew(course, autograder, right, wrong):
    (folder := course / "submitted/ann/sums").mkdir(parents=True)
    (folder / "sums.ipynb").write_bytes(wrong)
    autograder("grade", "sums")
    (course / "ann").mkdir()
    for content in (wrong, right):
        (course / "ann/sums.ipynb").write_bytes(content)
        autograder("grade", "sums", "ann")
    assert autograder("grade", "sums", "--json").results["ann"]["score"] == 7
