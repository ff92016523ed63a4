"""What an earlier format stored must always open. Add to these records; never edit them."""

import json
import sqlite3
from contextlib import closing

import pytest

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.records.attempts import Attempts
from autograder.records.results import from_record
from tests.support import Work

RESULT = """{"student": "ann", "assignment": "sums", "status": "graded", "reason": null,
"score": 0.0, "max_score": 2.0, "exercises": [{"id": "total", "score": 0.0, "max_score": 2.0,
"outcome": "wrong", "mistake": "skips", "message": "No.", "notebook": "sums", "cell": "total_check",
"answer_cell": "total", "section": "1. Totals", "parts": [{"name": "total", "score": 0.0,
"max_score": 2.0, "outcome": "wrong", "mistake": "skips", "message": "No.", "figure": "",
"behaviour": "ab"}], "code": "", "output": ""}], "written": [{"id": "why", "notebook": "sums",
"max_score": 3.0, "section": "", "answered": true, "text": "Because.", "digest": "ij"}],
"digest": "ef", "repairs": [], "flags": [],
"notes": [], "isolation": "full", "attempt": 1, "submitted_at": null, "marked_late": false,
"outdated_marks": [{"notebook": "sums", "cell": "why", "score": 1.0, "answer": "gh"}],
"identity": {}, "fingerprint": "cd", "last_good": null, "format": 1}"""
ATTEMPT = """{"number": 1, "digest": "ef", "origin": "imported",
"time": "2027-01-15T12:00:00+00:00",
"late": false, "identity": {"lms": "canvas", "id": "4021"}, "repairs": [], "refused": null,
"format": 1}"""


FORMAT_2 = {
    "format": 2,
    "settled": False,
    "basis": {"engine": "ab", "course": "cd"},
    "repairs": ["Of 2 attempts, the rule `best` counts number 1.", "A cell was put back."],
    "flags": ["It peeks.", "A classmate used the same key, `ann`: bo."],
}


def test_a_result_of_format_1_opens_whole():
    result = from_record(json.loads(RESULT))
    assert (result.exercises[0].parts[0].mistake, result.written[0].text) == ("skips", "Because.")
    assert result.settled and not from_record(json.loads(RESULT) | {"fingerprint": None}).settled


def test_a_result_of_format_2_keeps_only_the_judges_words():
    result = from_record(json.loads(RESULT) | FORMAT_2)
    assert (result.repairs, result.flags) == (["A cell was put back."], ["It peeks."])
    assert not result.settled


@pytest.mark.parametrize(("format", "needs_no_time"), [(1, True), (2, False)])
def test_an_attempt_opens_whole(course, format, needs_no_time):
    folder = course / "attempts/sums/ann/1"
    write_whole(folder / "attempt.json", json.dumps(json.loads(ATTEMPT) | {"format": format}))
    write_whole(folder / "files/sums.ipynb", "{}")
    attempts = Attempts(Course.at(course), "sums", None)
    (attempt,) = attempts.of("ann")
    assert (attempt.identity["id"], attempt.when.day) == ("4021", 15)
    assert attempt.counts_without_time == needs_no_time
    assert attempts.files("ann", attempt).packed().files == {"sums.ipynb": b"{}"}


@pytest.mark.parametrize(
    "store", ["attempts/sums/ann/1/*.json", "published/sums/*.json", "results/**/*.zip", "*.db"]
)
def test_a_newer_format_is_refused_not_misread(course, tiny, autograder, store):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    (path,) = course.glob(store)
    if path.suffix == ".db":
        with closing(sqlite3.connect(path)) as book, book:
            book.execute("UPDATE autograder_format SET version = 99")
    elif path.suffix == ".zip":
        write_whole(path, zipped({"result.json": b'{"format": 99}'}))
    else:
        write_whole(path, json.dumps(json.loads(path.read_text()) | {"format": 99}))
    newer = path.read_bytes()
    for command in ("grade", "export"):
        assert "newer autograder" in autograder(command, "sums", expect=2).err
    assert path.read_bytes() == newer
