"""The Students page: the roster, and renaming, merging and removing a student."""

import html
import io
import itertools
import re
import shutil
from unittest.mock import patch

import pytest

from autograder.course.settings import Course
from autograder.course.zips import zipped
from autograder.gradebook import appeals
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.records.facts import Records
from autograder.records.merging import marks_lowered, merge_students, unfinished_merges
from autograder.records.removal import remove_student
from autograder.records.roster import roster
from bench.visitor import fields_of
from tests.support import (
    WRONG_TOTAL,
    InThisProcess,
    Work,
    configure,
    mark_by_hand,
    so_far,
    standings,
    tree,
)
from tests.test_one_owner import Killed, killed_after

BY = By("a marker", "")
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,sums (7)\n    Points Possible,,,,,10\n"
    '"Quill, Zoë",4021,S1,zq,A,\n"Lee, Ann",4022,S2,al1,A,\n"Lee, Ann",4023,S3,al2,A,\n'
    '"Student, Test",4099,,9f8e,A,\n'
)


@pytest.fixture
def good(tiny):
    return Work(tiny.assignment, why="Outliers.")


@pytest.fixture
def poor(tiny):
    return Work(tiny.assignment, total=WRONG_TOTAL, why="Never.")


def offer(desk, text, expect=200):
    return desk.post("/students/roster", expect, roster=(io.BytesIO(text.encode()), "class.csv"))


def save_roster(desk, text):
    return desk.post("/students/roster/save", key=fields_of(offer(desk, text))["key"])


def download(desk, files):
    return desk.post("download", work=(io.BytesIO(zipped(files)), "all.zip"))


def agree(desk, action, student, **form):
    """Post a form, agree to its question, and return that question."""
    desk.background.drain()
    path = f"/students/{action}?student={student}"
    question = html.unescape(re.search(r'name="agreed" value="(.*?)"', desk.post(path, **form))[1])
    assert "Are you sure?" not in desk.post(path, agreed=question, **form)
    return question


def holding(course, word):
    """List the files, outside the backups, that have the word in their path or their content."""
    found = [
        p.relative_to(course) for p, content in tree(course).items() if word.encode() in content
    ]
    found += [p.relative_to(course) for p in course.rglob(f"*{word}*")]
    return {path for path in found if path.parts[0] != "backups"}


def test_a_roster_is_shown_first_and_keeps_the_ids_of_earlier_work(desk, course, right):
    (course / "roster.csv").write_text("id,section\nauditor,B\n")
    download(desk, {"quillzoë_4021_88213_sums.ipynb": right})
    shown = offer(desk, CANVAS)
    assert "2 would be added" in shown and "1 changed" in shown and "auditor" in shown
    assert "al1" not in roster(Course.at(course))
    save_roster(desk, CANVAS)
    assert set(roster(Course.at(course))) == {"quillzoë_4021", "al1", "al2", "auditor"}
    assert [p.read_text() for p in course.glob("backups/roster-*")] == ["id,section\nauditor,B\n"]
    assert "0 would be added</strong> and <strong>0 changed" in offer(desk, CANVAS)

    download(desk, {"leeann_4023_88214_sums.ipynb": right})
    assert so_far(course) == {"quillzoë_4021": 7, "al2": 7}
    found = desk.text("/students", q="zoe")
    assert "Zoë Quill" in found and "Ann Lee" not in found
    assert "Ann Lee (al1)" in desk.text("/students", q="lee, ann")


def test_moodles_download_finds_its_student_by_a_name_that_only_one_has(desk, course, right):
    people = "Ada,O'Quill,aq@x.edu\nAnn,Lee,a1@x.edu\nAnn,Lee,a2@x.edu\nBo,Li,bo@x.edu\n"
    save_roster(desk, f"First name,Last name,Email address\n{people}")
    senders = ("Ada OQuill_17", "Ann Lee_18", "Bo Li_19", "Bo Li_20")
    page = download(desk, {f"{each}_assignsubmission_file/sums.ipynb": right for each in senders})
    assert set(so_far(course)) == {"aq@x.edu", *senders[1:]}
    assert "Several students are called Ann Lee" in page


def test_bad_input_is_refused_at_its_field(desk, course):
    assert "class.csv has no header row" in offer(desk, "colour\nred\n", 400)
    assert "lists no students" in offer(desk, "id\n", 400)
    desk.post("/students/roster/save", 409, key="stale")
    desk.post("/students/add", id="ann", first_name="=1+1")
    assert "'=1+1" in (course / "roster.csv").read_text()
    assert roster(Course.at(course))["ann"].name == "=1+1"
    for id, cause in (("ANN", "has that id already"), ("../x", "cannot be"), ("", "Give an id")):
        page = desk.post("/students/add", 400, id=id, last_name="Kept")
        assert cause in page and 'value="Kept"' in page
    assert "No other student" in desk.post("/students/merge?student=ann", 400, into="nobody")
    desk.get("/students/edit", 404, student="nobody")


def test_a_new_id_takes_everything_along(desk, course, good, autograder):
    good.submit(course, "old-id")
    configure(course, 'c.Policy.extensions = {"sums": {"old-id": "2099-01-01 UTC"}}')
    autograder("grade", "sums")
    mark_by_hand(course, "old-id", 2, "Fair.")
    agree(desk, "rename", "old-id", id="ann", first_name="Ann")
    autograder("grade", "sums")
    records = Records(Course.at(course), "sums")
    assert so_far(course) == {"ann": 9} and len(records.attempts.of("ann")) == 1
    assert records.policy.extensions["ann"].time.year == 2099
    assert "old-id" in records.own_keys("ann")
    assert not list(course.rglob("old-id*")) and not (course / "roster.csv").exists()
    assert roster(Course.at(course))["ann"].name == "Ann"


def two_ids(desk, course, ann, other):
    desk.drop(ann=ann, other=other)
    mark_by_hand(course, "ann", 3)
    mark_by_hand(course, "other", 1, "Thin.")
    decide(Course.at(course), "sums", Kind.TIME, {"other": {"1": "2020-01-01T00:00:00+00:00"}}, BY)
    appeals.ask(Course.at(course), "sums", "other", ("sums", "why"), By("other", "Please."))


def assert_merged(course):
    (standing,) = standings(course).values()
    assert (standing.student, standing.total) == ("ann", 6)
    assert [attempt.time for attempt in standing.attempts] == [None, "2020-01-01T00:00:00+00:00"]
    assert list(standing.marks.comments.values()) == ["Thin."]
    assert len(appeals.appeals(Course.at(course), "sums", ["ann"])) == 1
    assert set(roster(Course.at(course))) == {"ann"}


def test_a_merge_says_which_mark_falls_and_loses_nothing(desk, course, good, poor):
    two_ids(desk, course, good, poor)
    assert marks_lowered(Course.at(course), "ann", "other") == []
    question = agree(desk, "merge", "other", into="ann")
    assert "falls from 10 to 6" in question and "1 regrade request" in question
    assert_merged(course)
    assert "other became ann" in desk.text("student", student="ann")
    decide(Course.at(course), "sums", Kind.CHOSEN, {"ann": 1}, BY)
    assert so_far(course) == {"ann": 10}
    (course / "roster.csv").write_text("id\nann\n")
    desk.drop(other=poor.add("# later"))
    assert {id: len(each.attempts) for id, each in standings(course).items()} == {"ann": 3}


def test_a_merge_that_is_killed_at_any_point_can_be_made_again(desk, course, good, poor):
    two_ids(desk, course, good, poor)
    for writes in itertools.count():
        copy, has_ended = Course.at(shutil.copytree(course, course.with_name(f"c{writes}"))), False
        with killed_after(writes):
            merge_students(copy, "other", "ann", BY.who)
            has_ended = True
        if "other" in standings(copy.root):
            is_untouched = len(standings(copy.root)["ann"].attempts) == 1
            assert is_untouched or unfinished_merges(copy) == {"other": "ann"}
            merge_students(copy, "other", "ann", BY.who)
        assert_merged(copy.root)
        if has_ended:
            break
    assert writes > 5


def test_a_merge_that_was_cut_short_is_listed_until_it_is_made(desk, course, good, poor):
    two_ids(desk, course, good, poor)
    with patch("autograder.gradebook.students.erase", side_effect=Killed), pytest.raises(Killed):
        merge_students(Course.at(course), "other", "ann", BY.who)
    assert "/students/edit?student=other&amp;into=ann" in desk.text("/")
    assert 'value="ann"' in desk.text("/students/edit", student="other", into="ann")
    agree(desk, "merge", "other", into="ann")
    assert unfinished_merges(Course.at(course)) == {} and "cut short" not in desk.text("/")


def test_two_folders_in_submitted_stay_two_attempts(desk, course, good, poor, autograder):
    poor.submit(course, "ann")
    good.submit(course, "other")
    autograder("grade", "sums")
    agree(desk, "merge", "other", into="ann")
    autograder("grade", "sums")
    assert so_far(course) == {"ann": 7} and len(standings(course)["ann"].attempts) == 2
    assert len(list(course.glob("submitted/ann/*/sums.ipynb"))) == 2


def test_no_result_is_kept_for_one_removed_while_it_was_judged(desk, course, right, monkeypatch):
    keep_judging = InThisProcess.run_with_grader

    def judge_and_remove(worker, checks, function, *arguments):
        answer = keep_judging(worker, checks, function, *arguments)
        if arguments:
            remove_student(Course.at(course), "leaver_4021")
        return answer

    monkeypatch.setattr(InThisProcess, "run_with_grader", judge_and_remove)
    download(desk, {"leaver_4021_88213_sums.ipynb": right})
    assert not holding(course, "leaver")


def test_nothing_of_a_removed_student_stays_outside_the_backups(desk, course, good, autograder):
    (course / "roster.csv").write_text("id,last_name\nleaver,Zanzibar\nstayer,\n")
    good.submit(course, "LEAVER")
    good.submit(course, "stayer")
    autograder("grade", "sums")
    for student in ("leaver", "stayer"):
        mark_by_hand(course, student, 2, f"For {student}.")
    decide(Course.at(course), "sums", Kind.CHOSEN, {"leaver": 1}, BY)
    for command in ("grade", "report", "export"):
        autograder(command, "sums")
    autograder("totals", expect=None)
    assert {"reports", "exports", "gradebook.db"} <= {p.parts[0] for p in holding(course, "leaver")}
    question = agree(desk, "remove", "leaver")
    assert "for good" in question and "1 attempt, 1 submitted folder, 2 marker" in question
    assert [holding(course, word) for word in ("leaver", "LEAVER", "Zanzibar")] == [set()] * 3
    autograder("grade", "sums")
    assert so_far(course) == {"stayer": 9}
