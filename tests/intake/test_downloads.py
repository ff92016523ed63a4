"""Who handed in what, from each LMS's file names. All names here are synthetic."""

import io
import zipfile
from datetime import datetime

import pytest

from autograder.course.zips import zipped
from autograder.errors import CourseError
from autograder.intake.downloads import read_download
from autograder.intake.finding import Finder
from autograder.limits import Limits
from tests.support import Work, configure, slow, tree

BRIGHTSPACE = "5123-90817 - Ada Quill - Mar 4, 2026 915 PM"
BLACKBOARD = "Lab_1_a_quill_attempt_2026-03-04-21-15-09"
EVENING = datetime(2026, 3, 4, 21, 15)


def read(tmp_path, *names):
    (tmp_path / "receipt").write_text("Name: Ada Quill (a_quill)\nAssignment: Lab_1\n")
    return read_download(dict.fromkeys(names, tmp_path / "receipt"))


@pytest.mark.parametrize(
    ("name", "student", "late", "file"),
    [
        ("quillada_4021_88213_lab1.ipynb", "quillada_4021", False, "lab1.ipynb"),
        ("núñezjo_LATE_4021_88213_lab1-2.ipynb", "núñezjo_4021", True, "lab1-2.ipynb"),
        ("quill_2_4021_88213_1_lab.ipynb", "quill_2_4021", False, "1_lab.ipynb"),
        ("quill_late_4021_88213_2026_03_lab.ipynb", "quill_4021", True, "2026_03_lab.ipynb"),
        ("LATE_anon_aB3xZ_88213_lab1.ipynb", "anon_aB3xZ", True, "lab1.ipynb"),
        ("quillada_4021_link.html", "quillada_4021", False, "link.html"),
        ("Ada Quill_17_assignsubmission_file/a/lab1.ipynb", "Ada Quill_17", False, "a/lab1.ipynb"),
        ("Ada Quill_17_assignsubmission_file_/lab1.ipynb", "Ada Quill_17", False, "lab1.ipynb"),
        ("Ada Quill_17_assignsubmission_file_1_2_x.ipynb", "Ada Quill_17", False, "1_2_x.ipynb"),
        ("Participant_17_assignsubmission_file/x.ipynb", "Participant_17", False, "x.ipynb"),
        ("Lab 1_aquill_attempt_2026-03-04-21-15-09_x.ipynb", "aquill", False, "x.ipynb"),
        (f"{BRIGHTSPACE}/lab1.ipynb", "Ada Quill_5123", False, "lab1.ipynb"),
        (f"{BRIGHTSPACE} - lab - 2026.ipynb", "Ada Quill_5123", False, "lab - 2026.ipynb"),
        ("51-90 - N012 - Ada Quill- Mar 4, 2026 915 PM - x", "N012 Ada Quill_51", False, "x"),
    ],
)
def test_each_way_of_naming(tmp_path, name, student, late, file):
    attempts, unmatched = read(tmp_path, name)
    ((sender, files),) = attempts.items()
    assert (sender.student, sender.late, list(files), unmatched) == (student, late, [file], [])


@pytest.mark.parametrize(
    "stamp", ["Mar 4, 2026 915 PM", "4 March 2026 9_15 p.m.", "2026-03-04 2115"]
)
def test_brightspaces_times(tmp_path, stamp):
    ((sender,), _) = read(tmp_path, f"1-2 - Ada - {stamp}/x.ipynb", "index.html")
    assert sender.time == EVENING


def test_attempts_are_never_mixed_and_a_receipt_settles_underscores(tmp_path):
    later = BLACKBOARD.replace("03-04", "03-05")
    names = [f"{BLACKBOARD}.txt", f"{BLACKBOARD}_x.ipynb", f"{BLACKBOARD}_x.py", f"{later}_x.ipynb"]
    attempts, _ = read(tmp_path, *names)
    assert [(s.id, s.name, s.time.day, list(files)) for s, files in attempts.items()] == [
        ("a_quill", "Ada Quill", 4, ["x.ipynb", "x.py"]),
        ("a_quill", "Ada Quill", 5, ["x.ipynb"]),
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["s01.ipynb", "s02.ipynb", "s03_2026_03_final.ipynb"],
        ["ann_2026_10_12.ipynb"],
        ["ann_2026_10_12_sums.ipynb"],
        ["ann_12_10_2026_sums.ipynb"],
        ["ann_20261012_1530_sums.ipynb"],
        ["ann_101_2026_sums.ipynb", "bo_101_2026_sums.ipynb"],
        ["sums.ipynb", "rain_1990_2020_daily.csv"],
    ],
)
def test_loose_files_are_no_download(tmp_path, names):
    assert read(tmp_path, *names) is None


def test_brightspace_may_write_september_as_sept(tmp_path):
    ((sender,), _) = read(tmp_path, "1-2 - Ada - Sept 4, 2026 915 PM/x.ipynb")
    assert sender.time == EVENING.replace(month=9)


def test_accents_survive_a_zip_without_the_utf8_flag(tmp_path):
    name = "José Núñez_17_assignsubmission_file/x.ipynb"
    ascii_twin = "x" * len(name.encode())
    content = zipped({ascii_twin: b"{}"}).replace(ascii_twin.encode(), name.encode())
    (tmp_path / "download.zip").write_bytes(content)
    (hand_in,) = Finder("sums", ["sums"], tmp_path, Limits()).at(tmp_path / "download.zip")
    assert hand_in.student == "José Núñez_17"


@pytest.mark.parametrize(
    ("member", "mode", "cause"),
    [("../x", 0o100644, "outside"), ("x", 0o120777, "a link"), ("big", 0o100644, "limit of 0.01")],
)
def test_a_dangerous_or_oversized_download_is_refused_whole(tmp_path, member, mode, cause):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("quillada_4021_88213_x.ipynb", "{}")
        info = zipfile.ZipInfo(member)
        info.external_attr = mode << 16
        archive.writestr(info, "x" * (20_000 if member == "big" else 1))
    (tmp_path / "submissions.zip").write_bytes(content.getvalue())
    finder = Finder("sums", ["sums"], tmp_path, Limits(archive_mb=0.01))
    with pytest.raises(CourseError, match=cause):
        finder.at(tmp_path / "submissions.zip")


@slow
def test_importing_again_changes_nothing_and_strays_are_listed(course, tiny, autograder):
    right = Work(tiny.assignment).content
    files = {
        "quillada_4021_81_sums.ipynb": right,
        "quillada_4022_82_sums.ipynb": right,
        "x.txt": b"",
    }
    (course / "download.zip").write_bytes(zipped(files))
    first = autograder("grade", "sums", "download.zip", "--json")
    assert list(first.results) == ["quillada_4021", "quillada_4022"] and "x.txt" in first.err
    zipfile.ZipFile("download.zip").extractall("unpacked/submissions")
    before = tree(course)
    for again in ("download.zip", "unpacked"):
        assert autograder("grade", "sums", again, "--json").results == first.results
    assert tree(course) == before

    renamed = Work(tiny.assignment, mean="").save(course / "pennada_4021_89_sums-1.ipynb")
    result = autograder("grade", "sums", renamed, "--json").results["quillada_4021"]
    assert (result["attempt"], result["score"]) == (2, 4)


def test_times_without_a_zone_need_the_courses(course, tiny, autograder):
    notebook = Work(tiny.assignment).save(course / "in" / BRIGHTSPACE / "sums.ipynb")
    configure(course, 'c.Policy.deadlines = {"sums": "2026-03-04 23:59 -08:00"}')
    (result,) = autograder("grade", "sums", "in", "--json").results.values()
    assert result["total"] is None and "c.Policy.timezone" in result["waits"][0]["text"]
    configure(course, 'c.Policy.timezone = "America/Los_Angeles"')
    (result,) = autograder("grade", "sums", notebook.parent, "--json").results.values()
    assert result["submitted_at"] == "2026-03-04T21:15:00-08:00"
