"""The service's stored state keeps its promises, and must open in every later version."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from autograder.course.settings import Course
from autograder.errors import CourseError, Refused
from autograder.lms_state.identities import LmsStudent, lms_students
from autograder.lms_state.links import LmsCourse
from autograder.lms_state.lms_marks import MarkInLms, WantedScore
from autograder.lms_state.migrations import TO_FORMAT_2
from autograder.lms_state.state import LmsState
from autograder.lms_state.tables import SCHEMA
from autograder.lti.service import Service
from autograder.lti.settings import Settings

ANN = "ann-ebd023fffb"
COURSE = LmsCourse("https://lms.example", "tool", "1", "course")
SEVEN = WantedScore(7, 10, "7 of 10.", None, None)


def store(folder, then=""):
    with closing(sqlite3.connect(folder / "state.db")) as database:
        database.executescript(Path(__file__).with_name("state_format_1.sql").read_text() + then)


def enrol(state, user="ann", resource="week-1"):
    link = state.links.enter(COURSE, resource, "Sums")
    state.links.tie(link.id, "sums")
    return state.marks.get(link.id, state.students.enrol(link, user, user.title()))


def upload(state, mark, content=b"{}", max_attempts=None, per_minute=99):
    return state.uploads.add(
        mark.student, "sums", "a.ipynb", content, max_attempts=max_attempts, per_minute=per_minute
    )


def now(state, mark):
    return state.marks.get(mark.link.id, mark.student)


@pytest.fixture
def state(tmp_path):
    return LmsState(tmp_path)


def test_format_1_opens_whole(tmp_path):
    store(tmp_path)
    state = LmsState(tmp_path)

    link = state.links.enter(COURSE, "week-1", "Sums")
    student = state.students.enrol(link, "user-1", "Ann Renamed")

    assert (link.assignment, link.named, student) == ("sums", "sums", ANN)
    (waiting,) = state.uploads.of_student_with_files(ANN, "sums")
    assert (waiting.name, waiting.status, waiting.content) == ("sums.ipynb", "waiting", b"{}")
    assert waiting.student_name == "Ann Renamed"
    (mark,) = state.marks.of_assignment("sums")
    assert (mark.sub, mark.score, mark.delivery) == ("user-1", 7, "due")
    assert mark.link.endpoint == {"lineitem": "https://lms.example/items/1"}


def test_a_mark_that_format_1_delivered_is_known_to_be_ours(tmp_path):
    store(tmp_path, then="UPDATE seat SET delivery = 'delivered', submitted_at = '2027-01-01';")
    (mark,) = LmsState(tmp_path).marks.of_assignment("sums")
    is_ours = [mark.may_replace(MarkInLms(score, 100)) for score in (70, 0, None)]
    assert is_ours == [True, False, False]
    # Otherwise a regrade would make the work late in Canvas.
    assert mark.recorded == mark.submitted_at == "2027-01-01"


def test_a_mark_that_format_2_delivered_is_kept_and_sent_again_as_it_was(tmp_path):
    delivered = "UPDATE seat SET delivery = 'delivered', submitted_at = '2027-01-01';"
    format_2 = f"{TO_FORMAT_2}UPDATE seat SET due = ''; PRAGMA user_version = 2;"
    store(tmp_path, then=delivered + format_2)
    state = LmsState(tmp_path)
    (mark,) = state.marks.of_assignment("sums")
    state.marks.record_reading(mark, MarkInLms(7, 10))
    assert now(state, mark).delivery == "delivered" and not now(state, mark).is_confirmed

    assert state.marks.record_column(mark.link.id, 100, "2020-01-01T00:00:00+00:00") == []

    mark = now(state, mark)
    assert (mark.score, mark.maximum, mark.delivery, mark.due) == (7, 10, "due", "")
    assert (mark.recorded_upload, mark.commented) == ("2027-01-01", "7 of 10.")
    assert mark.sent == [0.7]


def test_several_that_open_an_old_format_at_once_migrate_it_once(tmp_path):
    store(tmp_path, then="PRAGMA journal_mode = WAL;")
    with ThreadPoolExecutor(6) as pool:
        states = list(pool.map(LmsState, [tmp_path] * 6))
    assert [state.students.names().keys() for state in states] == [{ANN}] * 6


def test_a_newer_format_is_refused_not_misread(tmp_path):
    store(tmp_path, then="PRAGMA user_version = 99;")
    with pytest.raises(CourseError, match="newer autograder"):
        LmsState(tmp_path)


def test_the_declared_tables_are_those_that_the_migrations_make(state, tmp_path):
    with closing(sqlite3.connect(tmp_path / "state.db")) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        stored = {
            name: [column[1] for column in database.execute(f"PRAGMA table_info({name})")]
            for (name,) in names
        }
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)
    assert stored == {name: table.c.keys() for name, table in SCHEMA.tables.items()}


def test_a_course_that_was_never_served_gets_no_state(tmp_path):
    assert LmsState.if_exists(tmp_path) is None and not any(tmp_path.iterdir())
    store(tmp_path)
    assert LmsState.if_exists(tmp_path).students.names().keys() == {ANN}


def test_its_sql_needs_nothing_from_sqlite_3_35(tmp_path):
    statements = []

    def trace(connection, cursor, statement, *_):
        statements.append(statement)

    event.listen(Engine, "before_cursor_execute", trace)
    try:
        state = LmsState(tmp_path)
        state.nonces.add("once")
        assert [state.nonces.use("once") for _ in range(2)] == [True, False]
        links = [state.links.enter(COURSE, "week-1", title) for title in ("Old", "New")]
        assert [(link.id, link.title) for link in links] == [(1, "Old"), (1, "New")]
        assert upload(state, mark := enrol(state)) == 1
        assert state.marks.want(mark, SEVEN)
    finally:
        event.remove(Engine, "before_cursor_execute", trace)
    sql = "\n".join(statements)
    assert "INSERT INTO upload" in sql
    assert not re.search(r"RETURNING|ON CONFLICT\s+DO|DROP COLUMN|DISTINCT FROM|->", sql)


def test_uploads_sent_together_cannot_pass_the_limit(state):
    mark = enrol(state)

    def send(number):
        try:
            return upload(state, mark, b"%d" % number, max_attempts=2)
        except Refused as refusal:
            return str(refusal)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(send, range(6))).count("You have used all 2 of your attempts.") == 4
    assert [each.id for each in state.uploads.waiting()] == [1, 2]


def test_only_the_last_file_sent_again_is_the_same_upload(state):
    mark = enrol(state)
    assert [upload(state, mark, content) for content in (b"a", b"a", b"b", b"a")] == [1, 1, 2, 3]
    with pytest.raises(Refused, match="too many uploads"):
        upload(state, mark, b"c", per_minute=3)


@pytest.mark.parametrize(
    ("result", "is_settled"),
    [
        ({"settled": True}, True),
        ({"settled": False, "fingerprint": "f"}, False),
        ({"fingerprint": "f"}, True),
        ({"fingerprint": None}, False),
    ],
)
def test_a_held_upload_matters_until_it_is_settled_and_replaced(state, result, is_settled):
    mark = enrol(state)
    state.uploads.finish(id := upload(state, mark), "held", None, "Why.", result)
    (held,) = state.uploads.held_at_link(mark.link)
    assert (held.reason, state.uploads.result_of(id)) == ("Why.", result)

    upload(state, mark, b"another", max_attempts=1)

    expected = [] if is_settled else [held]
    assert state.uploads.held_unsettled() == state.uploads.held_at_link(mark.link) == expected


def test_marks_are_found_for_few_students_or_for_very_many(state):
    ann, bo = enrol(state), enrol(state, "bo")
    strangers = [str(number) for number in range(2000)]
    assert state.marks.of_assignment("sums", [bo.student]) == [bo]
    assert state.marks.of_assignment("sums", [ann.student, *strangers]) == [ann]
    assert state.marks.of_assignment("sums", []) == state.marks.of_assignment("other") == []


def test_a_score_that_changes_on_its_way_stays_due(state):
    mark = enrol(state)
    assert state.marks.want(mark, SEVEN)
    on_its_way = now(state, mark)
    assert not state.marks.want(on_its_way, SEVEN)
    assert state.marks.want(on_its_way, SEVEN._replace(score=8))

    state.marks.record_delivery(on_its_way, "7 of 10.", None)

    mark = now(state, mark)
    assert (mark.score, mark.delivery, mark.sent) == (8, "due", [0.7])


def test_a_score_is_not_wanted_at_a_link_that_has_moved_to_another_assignment(state):
    mark = enrol(state)
    state.links.tie(mark.link.id, "other")
    assert not state.marks.want(mark, SEVEN)
    assert state.marks.to_send(now=1) == []


def test_a_grade_file_knows_the_students_unless_the_state_is_damaged(course, caplog):
    (folder := course / "service").mkdir()
    store(folder)
    assert lms_students(Course.at(course)) == {ANN: LmsStudent("Ann", "course", None, None, None)}
    (folder / "state.db").write_bytes(b"damaged" * 100)
    assert lms_students(Course.at(course)) == {}
    assert "LMS ids are unknown" in caplog.text


@pytest.mark.parametrize("name", ["state.db", "private.pem"])
@pytest.mark.parametrize("kept", [0, 500])
def test_a_damaged_file_of_the_service_stops_it_with_advice(course, name, kept):
    with Service(Course.at(course), Settings()):
        pass
    path = course / "service" / name
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(CourseError, match=f"{name}.*Restore it from a backup"):
        Service(Course.at(course), Settings())
