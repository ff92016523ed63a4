"""The service's stored state must open in every later version."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.lms_state.database import State
from autograder.lms_state.lms_marks import SEATS, LmsMark
from autograder.lti.service import Service
from autograder.lti.settings import Settings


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


def test_a_mark_that_format_1_delivered_is_known_to_be_ours(tmp_path):
    store(tmp_path, then="UPDATE seat SET delivery = 'delivered';")
    (seat,) = State(tmp_path).rows(SEATS)
    share = seat["score"] / seat["maximum"]
    assert [LmsMark(mark, 100).is_from_us(seat) for mark in (100 * share, 0, None)] == [
        True,
        False,
        False,
    ]
    assert (
        seat["recorded"] == seat["submitted_at"]
    )  # or a regrade would make the work late in Canvas


def test_a_newer_format_is_refused_not_misread(tmp_path):
    store(tmp_path, then="PRAGMA user_version = 99;")
    with pytest.raises(CourseError, match="newer autograder"):
        State(tmp_path)


def test_its_sql_needs_nothing_from_sqlite_3_35(tmp_path, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        (database := connect(*arguments, **options)).set_trace_callback(statements.append)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    state = State(tmp_path)
    state.add_nonce("once")
    assert [state.use_nonce("once") for _ in range(2)] == [True, False]
    links = [state.enter_link(tuple("abcde"), title, None) for title in ("Old", "New")]
    assert [(link["id"], link["title"]) for link in links] == [(1, "Old"), (1, "New")]
    assert state.add_upload(state.take_seat(links[0], "u", "Ann"), "sums", "a", b"", 1, 1) == 1
    assert not re.search(r"RETURNING|ON CONFLICT\s+DO", "".join(statements))


@pytest.mark.parametrize("name", ["state.db", "private.pem"])
@pytest.mark.parametrize("kept", [0, 500])
def test_a_damaged_file_of_the_service_stops_it_with_advice(course, name, kept):
    with Service(Course.at(course), Settings()):
        pass
    path = course / "service" / name
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(CourseError, match=f"{name}.*Restore it from a backup"):
        Service(Course.at(course), Settings())
