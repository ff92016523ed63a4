"""The service's stored state must open in every later version."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder.errors import CourseError
from autograder.service.scores import SEATS
from autograder.service.store import State


def store(folder, then=""):
    with closing(sqlite3.connect(folder / "state.db")) as database:
        database.executescript(Path(__file__).with_name("state_format_1.sql").read_text() + then)


def test_format_1_opens_whole(tmp_path):
    store(tmp_path)
    state = State(tmp_path)

    link = state.enter_link(("https://lms.example", "tool", "1", "course", "week-1"), "Sums", None)
    student = state.take_seat(link, "user-1", "Ann Renamed")

    assert (link["assignment"], student) == ("sums", "ann-ebd023fffb")
    (upload,) = state.uploads(student, "sums")
    assert (upload["name"], upload["status"]) == ("sums.ipynb", "waiting")
    assert state.row("SELECT bytes FROM content WHERE upload = ?", upload["id"])[0] == b"{}"
    (seat,) = state.rows(SEATS)
    assert (seat["sub"], seat["score"], seat["delivery"]) == ("user-1", 7, "due")
    assert "items/1" in seat["endpoint"]


def test_a_newer_format_is_refused_not_misread(tmp_path):
    store(tmp_path, then="PRAGMA user_version = 99;")
    with pytest.raises(CourseError, match="newer autograder"):
        State(tmp_path)
