"""What format 1 stored must open in every later version. Add to these records; never edit them."""

import json

import pytest

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.attempts import Attempts
from autograder.records.facts import MarkStore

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


def store(course, format):
    for path, record in [("results/sums/ann", RESULT), ("attempts/sums/ann/1/attempt", ATTEMPT)]:
        write_whole(course / f"{path}.json", json.dumps(json.loads(record) | {"format": format}))
    write_whole(course / "attempts/sums/ann/1/files/sums.ipynb", "{}")
    return MarkStore(Course.at(course), "sums"), Attempts(Course.at(course), "sums")


def test_format_1_opens_whole(course):
    results, attempts = store(course, 1)
    result, (attempt,) = results.result("ann"), attempts.of("ann")
    assert (result.exercises[0].parts[0].mistake, result.written[0].text) == ("skips", "Because.")
    assert (result.basis.course, result.settled) == ("cd", True)
    assert result.outdated_marks[0].score == 1
    assert (attempt.identity["id"], attempt.when.day) == ("4021", 15)
    assert {name: path.read_bytes() for name, path in attempt.files.items()} == {
        "sums.ipynb": b"{}"
    }


def test_a_newer_format_is_refused_not_misread(course):
    results, attempts = store(course, 99)
    for read in (results.result, attempts.of):
        with pytest.raises(CourseError, match="newer autograder"):
            read("ann")
