"""A course that a release stored must open, regrade and export the same in every later version.

tests/stored/<version>/ holds a synthetic course as that release left it, with its databases dumped
as SQL, and the CSV that it exported. Add a folder for each release, and never edit one.
"""

import csv
import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.desk.local import desk_app
from autograder.gradebook.decisions import decide
from autograder.gradebook.journal import By, Kind
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.web.app import serving
from bench.visitor import Visitor
from tests.support import ROOT, InThisProcess, exported, so_far, standings

RELEASES = sorted((ROOT / "tests/stored").iterdir())
TOTALS = {"0.1.0": [9.5, 6.4, 4, ""], "0.2.0": [10, 4.4, 10.5, 7, 9, 9, "", 9, 9, ""]}
RESUBMITTED = {"0.1.0": "ann", "0.2.0": "di"}
UPLOADED = {"0.1.0": ("cy", "4 of 7", 4), "0.2.0": ("ivy", "6 of 7", 9)}
MARKED_IN_FORMGRADER = {"0.1.0": ("ann", "Well put."), "0.2.0": ("fay", "Which way does it pull?")}


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def stored(release, tmp_path, monkeypatch):
    folder = shutil.copytree(release, tmp_path / "stored") / "course"
    for dump in folder.rglob("*.db.sql"):
        with closing(sqlite3.connect(dump.with_suffix(""))) as database:
            database.executescript(dump.read_text())
    monkeypatch.chdir(folder)
    return folder


def with_numbers(rows):
    def read(text):
        return float(text) if text.replace(".", "", 1).isdigit() else text

    return {row["student"]: {name: read(text) for name, text in row.items()} for row in rows}


def points(rows, course):
    """A total with an answer unmarked is no longer exported, so it is taken from the standing."""
    rows = with_numbers(rows)
    for student, row in rows.items():
        if row["written_unmarked"] and row["total"] == "":
            assert "unmarked" in row["reason"]
            row |= {"total": so_far(course)[student], "reason": ""}
    return rows


@pytest.mark.heavy
def test_it_exports_the_same_before_and_after_a_regrade(release, stored, autograder):
    then = with_numbers(csv.DictReader(stored.with_name("exported.csv").read_text().splitlines()))
    assert [row["total"] for row in then.values()] == TOTALS[release.name]
    for row in then.values():
        if row["status"] == "held" and not any(stored.glob(f"attempts/sums/{row['student']}/1")):
            row["submitted_at"] = ""  # a held upload is no attempt, and its time is in state.db

    assert points(exported(autograder).values(), stored) == then
    results = autograder("grade", "sums", "--json", expect=1).results

    assert points(exported(autograder).values(), stored) == then
    twice = RESUBMITTED[release.name]
    assert (results[twice]["attempt"], len(list(stored.glob(f"attempts/sums/{twice}/*")))) == (2, 2)
    assert "Well put." in (stored / "feedback/ann/sums/sums.html").read_text()
    assert "2 days late" in (stored / "feedback/bo/sums/sums.html").read_text()


def test_the_terms_totals_have_each_final_mark(release, stored, autograder):
    then = csv.DictReader(stored.with_name("exported.csv").read_text().splitlines())
    final = [row for row in then if row["written_unmarked"] == "0"]
    printed = autograder("totals", "--output", "-", expect=1).out
    now = with_numbers(csv.DictReader(printed.splitlines()))
    for row in final:
        marks, total = now.pop(row["student"]), float(row["total"])
        assert (marks["sums"], marks["percent"]) == (total, pytest.approx(10 * total))
    assert len(final) + len(now) == len(TOTALS[release.name])
    assert all(row["percent"] == "" and row["reason"] for row in now.values())


@pytest.mark.heavy
def test_its_source_is_released_as_it_was(stored, autograder):
    notebook = stored / "release/sums/sums.ipynb"
    then = json.loads(notebook.read_text())
    autograder("release")
    now = json.loads(notebook.read_text())
    for old, new in zip(then["cells"], now["cells"], strict=True):
        if old["id"] == "student_key_term":  # since 0.2.0, this cell names its generator too
            assert new["source"].pop(3).startswith("NUMBERS_GENERATOR = ")
            new["metadata"]["nbgrader"]["checksum"] = old["metadata"]["nbgrader"]["checksum"]
    assert now == then


@pytest.mark.heavy
def test_the_service_still_knows_its_student_and_her_upload(release, stored, graders):
    user, checked, sent = UPLOADED[release.name]
    port, lms_port = free_port(), free_port()
    lms = StandIn(f"http://127.0.0.1:{lms_port}", f"http://127.0.0.1:{port}")
    with closing(sqlite3.connect(stored / "service/state.db")) as database:
        (issuer,) = database.execute("SELECT issuer FROM link").fetchone()
    lms.platform = replace(lms.platform, issuer=issuer)  # only a name: nothing is sent there
    settings = Settings(lms.tool_url, port=port, platforms=(lms.platform,))
    service = Service(Course.at(stored), settings, partial(InThisProcess, graders))
    with service, serving(lms.app, "127.0.0.1", lms_port):
        with serving(service.web_app(), "127.0.0.1", port):
            student = Visitor(lms, user)
            page = student.launch(lms.add_link("sums"))
            assert "work.ipynb" in page.text
            upload = student.get(f"{page.url}uploads/1")
            assert f"{checked} from the checked exercises" in upload.text
        marks = [
            mark for mark in service.state.marks.of_assignment("sums") if mark.score is not None
        ]
        assert [(mark.score, mark.delivery) for mark in marks] == [(sent, "delivered")]


@pytest.mark.heavy
def test_the_desk_opens_it_and_enters_its_manual_marks_in_the_history(
    release, stored, autograder, graders
):
    student, comment = MARKED_IN_FORMGRADER[release.name]
    with Background(Course.at(stored), partial(InThisProcess, graders)) as background:
        browser = desk_app(background, "t").test_client()

        def page(path):
            return " ".join(browser.get(f"/assignments/sums/{path}").text.split())

        browser.get("/?token=t")
        assert f"{TOTALS[release.name][0]} of 10" in page("class")
        history = page(f"student?student={student}")
        assert ">formgrader<" in history and comment in history
        before = so_far(stored)
        background.drain()
        assert "0 would rise, and 0 would fall" in page("regrade")
    assert so_far(stored) == before


@pytest.mark.parametrize("release", RELEASES[1:], ids=["0.2.0"])
class TestWhatOnlyTheSecondReleaseStored:
    @pytest.mark.heavy
    def test_its_json_keeps_every_documented_field(self, release, stored, autograder):
        lines = (release / "graded.jsonl").read_text().splitlines()
        now = autograder("grade", "sums", "--json", expect=1).results
        for then in map(json.loads, lines):
            assert documented(now[then["student"]]) == documented(then)

    def test_its_ticks_still_follow_the_rubric(self, stored):
        ticks = standings(stored)["bo"].marks.ticks["sums", "why"]
        assert [(tick.points, tick.got) for tick in ticks] == [(0.5, True), (2.5, False)]

    @pytest.mark.heavy
    def test_an_outdated_mark_counts_again_with_its_attempt(self, stored, autograder):
        assert standings(stored)["di"].unmarked == 1
        decide(Course.at(stored), "sums", Kind.CHOSEN, {"di": 1}, By("a marker", ""))
        autograder("grade", "sums", expect=1)
        assert standings(stored)["di"].unmarked == 0

    @pytest.mark.heavy
    def test_its_backup_can_be_put_back_after_the_upgrade(self, stored, autograder):
        (backup,) = stored.glob("backups/*.db")
        content = backup.read_bytes()
        autograder("grade", "sums", expect=1)
        before = so_far(stored)
        (stored / "gradebook.db").write_bytes(content)
        autograder("grade", "sums", expect=1)
        assert so_far(stored) == before | {"fay": 7.5}  # her second mark came after that backup


def documented(record):
    same = ["status", "reason", "score", "max_score", "keys", "attempt", "submitted_at", "notes"]
    marks = ["id", "score", "max_score", "outcome"]
    # The engine gives its own id to a small slip that no author listed.
    mistakes = [
        re.sub("^(slip|near-miss)-.*", "ours", str(e["mistake"])) for e in record["exercises"]
    ]
    return (
        mistakes,
        [record[name] for name in same if record["status"] == "graded" or name in same[:4]],
        [[exercise[name] for name in marks] for exercise in record["exercises"]],
        [answer["text"] for answer in record["written"]],
    )
