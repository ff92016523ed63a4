"""The class page, a student's page, and the decisions that are taken there."""

import csv
import io
import re
import time

import pytest

from autograder.background.queue import RETRY_SECONDS
from autograder.background.workers import WorkerKilled
from autograder.course.zips import zipped
from bench.visitor import fields_of
from tests.support import (
    WRONG_TOTAL,
    InThisProcess,
    Work,
    configure,
    declaration,
    make_typed_lenient,
    mark_by_hand,
    slow,
    so_far,
    standings,
)

LATE = 'c.Policy.deadlines = {"sums": "2027-01-15"}', "c.Policy.late_penalty_per_day = 0.1"


def killed(*_):
    raise WorkerKilled("A worker process was killed.")


def table(*rows):
    return io.BytesIO("\n".join(["student,time", *rows]).encode()), "times.csv"


def test_no_page_opens_without_the_token(desk):
    app = desk.client.application
    stranger = app.test_client()
    for rule in app.url_map.iter_rules():
        path = rule.rule.replace("<assignment>", "sums").replace("<name>", "x")
        for method in (
            rule.methods & {"GET", "POST"}
            if rule.endpoint not in ("static", "bootstrap.static")
            else ()
        ):
            assert stranger.open(f"{path}?token=wrong", method=method).status_code == 403, path
    assert desk.client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert desk.client.post("/assignments/sums/deadline").status_code == 400  # no form token


def test_every_page_opens_before_anything_is_handed_in(desk):
    for path in ("class", "marking", "regrade", "similar", "what-students-get"):
        desk.get(path)
    assert "Nothing has been graded" in desk.get("report").text


@slow
def test_a_download_with_times_an_extension_and_the_grade_file(desk, course, tiny):
    configure(course, *LATE, "c.Policy.timezone = 'Europe/Paris'")
    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment, total=WRONG_TOTAL))
    times = b"Student;Submitted at\nANN;17/01/2027 09:00\nbo;15/01/2027 23:59\n"
    desk.post("download", times=(io.BytesIO(times), "times.csv"))
    page = desk.text("class")
    assert "2 days late, −1.4" in page

    form = {"until": "16 Jan 2027", "why": "Ill <b>"}
    refused = desk.post("extension", 400, student="anne", **form)
    assert "Did you mean ann?" in refused and 'value="Ill &lt;b&gt;"' in refused
    page = desk.post("extension", student="Ann", **form)
    assert 'datetime="2027-01-16T23:59:59+01:00"' in page and "the desk, by first marker" in page

    desk.post("export", to="csv")
    rows = csv.DictReader(io.StringIO(desk.get("exported/sums-csv.csv").text))
    assert {row["student"]: row["total"] for row in rows} == {"ann": "", "bo": ""}
    for student in ("ann", "bo"):
        desk.change_mark(student, "why", 0)
    desk.post("export", to="csv")
    rows = csv.DictReader(io.StringIO(desk.get("exported/sums-csv.csv").text))
    assert {row["student"]: row["total"] for row in rows} == {"ann": "6.3", "bo": "5.0"}
    assert "Late penalty: 20% → 10%" in desk.text("student", student="ann")
    asked = desk.post("extension", student="ann", withdraw="")
    desk.post("extension", **fields_of(asked))
    assert "5.6 of 10" in desk.text("class")


def test_a_real_name_finds_a_student_of_a_canvas_download(desk, course, tiny, right):
    configure(course, *LATE, "c.Policy.timezone = 'UTC'")
    download = zipped({"okaforben_4022_91_s.ipynb": right, "stoneeli_4023_92_s.ipynb": right})
    times = b"name,time\nBen Okafor,2027-01-16 09:00\n"
    files = {"work": (io.BytesIO(download), "all.zip"), "times": (io.BytesIO(times), "t.csv")}
    assert "alert-warning" not in desk.post("download", **files)  # Canvas says Eli was on time
    assert "1 day late" in desk.text("class")
    assert "is granted" in desk.post("extension", student="Stone, Eli", until="2027-01-20")

    desk.change_mark("okaforben_4022", "why", 3)
    export = {"to": "canvas", "form": "export"}
    assert "Answer once with “Out of”" in desk.post("export", 400, **export)
    assert 'href="#export-late_penalty_by"' in desk.post("export", 400, out_of="20", **export)
    desk.post("export", late_penalty_by="lms", **export)
    assert "4022,,20.00" in desk.get("exported/sums-canvas.csv").text
    assert "From the desk, by first marker" in desk.text("/settings")


@pytest.mark.parametrize(
    ("until", "cause"),
    [("", "Give a date"), ("3/4/2027", "cannot be told apart"), ("Friday", "lacks its day")],
)
def test_a_slip_in_a_date_is_shown_at_its_field(desk, until, cause):
    page = desk.post("deadline", 400, until=until, zone="UTC")
    assert cause in page and re.search('aria-invalid="true"[^>]* name="until"', page)


def test_attempts_are_chosen_and_given_back(desk, course, tiny):
    for answers in ({}, {"total": WRONG_TOTAL}):
        desk.drop(ann=Work(tiny.assignment, **answers))
    assert ">2 of 2<" in desk.text("class")
    other = desk.text("student/feedback", student="ann", attempt=1)
    assert (
        "does not count.</strong> Attempt 2 does" in other and "waiting for a marker" not in other
    )

    totals = []
    for do, attempt in [("count", 1), ("rule", 1), ("give back", 2), ("restore", 2)]:
        page = desk.post("student/attempt", student="ann", attempt=attempt, do=do)
        if do in ("rule", "restore"):
            assert "from 7 to 5" in page and so_far(course) == {"ann": 7}
            desk.post("student/attempt", **fields_of(page))
        totals.append(so_far(course)["ann"])
    assert totals == [7, 5, 7, 5]
    assert "Attempt 1 counts now, in place of attempt 2." in desk.text("student", student="ann")


def test_a_changed_mark_needs_a_reason_and_is_kept_in_the_history(desk, marker, course, tiny):
    desk.drop(ann=Work(tiny.assignment))
    stale = fields_of(desk.text("student", student="ann"))["seen"]
    assert "from 0 to 3" in desk.change_mark("ann", "mean_check", "4", 400)
    refused = desk.change_mark("ann", "mean_check", "0", 400, why="", comment="Typed.")
    assert "Give a reason" in refused and "Typed.</textarea>" in refused
    desk.change_mark("ann", "mean_check", "0,0", comment="It is **hard-coded**.")
    assert "just changed" in marker("second").change_mark("ann", "mean_check", 1, 400, seen=stale)
    mark_by_hand(course, "ann", 2)

    page = desk.text("student", student="ann")
    assert "first marker" in page and "A second look." in page and ">formgrader<" in page
    feedback = desk.text("student/feedback", student="ann", attempt=1)
    assert feedback.index("marked by hand · 0 of 3") < feedback.index("What you got right")
    assert "<strong>hard-coded</strong>" in feedback
    assert "hard-coded" in (course / "feedback/ann/sums/sums.html").read_text()
    assert "9 of 10" in desk.change_mark("ann", "mean_check", "", withdraw="")


@pytest.fixture
def edited(desk, course, tiny):
    """An edit waits that would raise Ann from 6 to 7. This is the class's work."""
    work = {
        "ann": Work(tiny.assignment, typed="six = 7\nlarger = 'B'"),
        "bo": Work(tiny.assignment),
    }
    desk.drop(**work)
    make_typed_lenient(course)
    desk.background.drain()
    return work


def test_an_edited_check_is_previewed_and_waits(desk, edited):
    page = desk.text("regrade")
    assert "1 would rise, and 0 would fall" in page
    assert "2. Means: typed (1 → 2)" in page and "6 of 10" in desk.text("class")
    assert "no total is final" in desk.post("export", to="csv")
    assert "changed again" in desk.post("regrade", preview="an earlier one")
    desk.post("regrade", preview=fields_of(page)["preview"])

    assert desk.text("class").count("7 of 10") == 2 and "No regrade" in desk.text("regrade")
    assert "checks or limits were changed" in desk.text("student", student="ann")


def test_a_regrade_still_waits_after_anything_is_dropped_in(desk, course, edited):
    assert "to go." not in desk.post("download", times=table("ann,2027-01-15 09:00Z"))
    assert "Grading: 1 to go." in desk.drop(**edited, cy=edited["ann"])
    assert so_far(course) == {"ann": 6, "bo": 7, "cy": 6}
    assert "2 would rise, and 0 would fall" in desk.text("regrade")


@slow
def test_only_the_edit_that_was_previewed_is_published(desk, course, edited):
    seen = fields_of(desk.text("regrade"))["preview"]
    declaration(course, "total").write_text("broken(")
    assert "changed again" in desk.post("regrade", preview=seen)
    assert "cannot be published" in desk.text("regrade") and so_far(course)["ann"] == 6


@slow
def test_without_previews_a_sound_edit_is_published_by_itself(desk, course, edited):
    configure(course, "c.Policy.preview_regrades = False")
    desk.background.drain()
    assert so_far(course) == {"ann": 7, "bo": 7} and "No regrade" in desk.text("regrade")

    declaration(course, "total").write_text("broken(")
    desk.background.drain()
    assert so_far(course) == {"ann": 7, "bo": 7} and "cannot be published" in desk.text("regrade")


def test_a_killed_worker_is_not_blamed_on_the_edit(desk, course, tiny, monkeypatch):
    desk.drop(ann=Work(tiny.assignment))
    make_typed_lenient(course)
    with monkeypatch.context() as patch:
        patch.setattr(InThisProcess, "run_with_grader", killed)
        desk.background.drain()
    assert "cannot be published" not in desk.text("regrade")
    desk.background.queue.clock = lambda: time.monotonic() + RETRY_SECONDS
    desk.background.drain()
    assert "0 would rise, and 0 would fall" in desk.text("regrade")


def test_the_preview_of_new_points_says_to_sync(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment))
    file = declaration(course, "total")
    file.write_text(file.read_text().replace("points=2", "points=4"))
    desk.background.drain()
    page = desk.text("regrade")
    assert "autograder sync" in page and "would rise" not in page


def test_a_table_with_a_doubled_row_is_refused_with_the_work_beside_it(desk, course, right):
    times = table("ann,2027-01-15 09:00Z", "ann,2027-01-18 09:00Z")
    page = desk.post(
        "download", 400, form="work", work=(io.BytesIO(right), "ann.ipynb"), times=times
    )
    assert "a second time" in page and 'href="#work-work"' in page
    assert standings(course) == {}


def test_an_extension_needs_a_deadline(desk, course, tiny):
    configure(course, LATE[1], "c.Policy.timezone = 'UTC'")
    desk.drop(ann=Work(tiny.assignment))
    desk.post("download", times=table("ann,2027-01-18 09:00"))
    page = desk.post("extension", 400, student="ann", until="2027-01-15")
    assert "no deadline to extend" in page and so_far(course) == {"ann": 7}


def test_work_with_no_time_waits_for_one_decision(desk, course, tiny):
    configure(course, *LATE, "c.Policy.timezone = 'UTC'")
    desk.drop(ann=Work(tiny.assignment, total=WRONG_TOTAL))
    desk.post("download", times=table("ann,2027-01-18 09:00"))
    assert so_far(course) == {"ann": 3.5}
    desk.drop(ann=Work(tiny.assignment))
    page = desk.text("class")
    assert "Count it without times" in page and so_far(course) == {"ann": None}

    desk.drop(bo=Work(tiny.assignment))  # the page that was shown did not name Bo
    assert "1 student" in desk.post("without-times", attempt=fields_of(page)["attempt"])
    assert so_far(course) == {"ann": 7, "bo": None}
    assert "first marker" in desk.text("student", student="ann").partition("History")[2]


def test_similar_work_is_compared_in_the_background(desk, course, tiny, monkeypatch):
    (course / "roster.csv").write_text("id\nabsent\nann\nbo\n")
    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment))
    with monkeypatch.context() as patch:
        patch.setattr(InThisProcess, "run", killed)
        desk.get("similar")
        desk.background.drain()
    assert "was killed" in desk.get("similar", 503).text
    assert desk.get("similar/progress").json["waiting"]
    desk.background.drain()
    assert not desk.get("similar/progress").json["waiting"]
    assert "data-status" not in desk.text("similar")
    desk.get("similar/pair", 404, left="absent", right="ann")


def test_students_text_stays_text_on_every_page(desk, course, tiny):
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1))"
    (course / "roster.csv").write_text("id,last_name\na&b 'c?,O'Neil & co\nbo,\n")
    why = f"{markup} $\\text{{{markup}}} \\href{{javascript:x}}{{y}}$"
    work = Work(tiny.assignment, why=why, total=f"# {markup}\ntotal = 1").add(
        markup, kind="markdown"
    )
    desk.drop(**{"a&b 'c?": work, "bo": work})
    asked = {"notebook": "sums", "cell": "why", "student": "a&b 'c?", "attempt": 1}
    asked |= {"left": "a&b 'c?", "right": "bo", "q": markup}
    paths = "class report student student/feedback marking/answers marking/question similar/pair"
    for path in paths.split():
        page = desk.text(path, **asked).partition("<body>")[2]
        assert not any(bad in page for bad in ("<script", "<img", 'href="javascript')), path
