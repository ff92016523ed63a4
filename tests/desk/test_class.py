"""The class page, a student's page, and the decisions that are taken there."""

import csv
import io

import pytest

from autograder.course.zips import zipped
from bench.visitor import fields_of, wait_until
from tests.support import (
    WRONG_TOTAL,
    Work,
    configure,
    exported,
    make_typed_lenient,
    mark_by_hand,
    slow,
)

LATE = 'c.Policy.deadlines = {"sums": "2027-01-15"}', "c.Policy.late_penalty_per_day = 0.1"


def test_no_page_opens_without_the_token(desk):
    app = desk.client.application
    stranger = app.test_client()
    for rule in app.url_map.iter_rules():
        path = rule.rule.replace("<assignment>", "sums").replace("<name>", "x")
        for method in rule.methods & {"GET", "POST"} if rule.endpoint != "static" else ():
            assert stranger.open(f"{path}?token=wrong", method=method).status_code == 403, path
    assert desk.client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert desk.client.post("/assignments/sums/deadline").status_code == 400  # no form token


def test_every_page_opens_before_anything_is_handed_in(desk):
    for path in ("class", "marking", "regrade", "similar", "what-students-get"):
        desk.get(path)
    assert "Nothing has been graded" in desk.get("report", expect=404).text


@slow
def test_a_download_with_times_an_extension_and_the_grade_file(desk, course, tiny):
    configure(course, *LATE, "c.Policy.timezone = 'Europe/Paris'")
    desk.drop(ann=Work(tiny.assignment), bo=Work(tiny.assignment, total=WRONG_TOTAL))
    times = b"Student;Submitted at\nANN;17/01/2027 09:00\nbo;15/01/2027 23:59\n"
    desk.post("download", times=(io.BytesIO(times), "times.csv"))
    page = desk.text("class")
    assert "2 days late, which cost 1.4 points" in page and "nbgrader_config.py" in page

    form = {"form": "extension", "until": "16 Jan 2027", "why": "Ill <b>"}
    refused = desk.post("extension", 400, student="anne", **form)
    assert "Did you mean ann?" in refused and 'value="Ill &lt;b&gt;"' in refused
    page = desk.post("extension", student="Ann", **form)
    assert 'datetime="2027-01-16T23:59:59+01:00"' in page and "the desk, by first marker" in page

    desk.post("export", to="csv")
    rows = csv.DictReader(io.StringIO(desk.get("exported/sums-csv.csv").text))
    assert {row["student"]: row["total"] for row in rows} == {"ann": "6.3", "bo": "5.0"}
    wait_until(lambda: "Late penalty: 20% → 10%" in desk.text("student", student="ann"))
    desk.post("extension", student="ann", withdraw="")
    assert "5.6 of 10" in desk.text("class")


def test_a_real_name_finds_a_student_of_a_canvas_download(desk, course, tiny, right):
    configure(course, *LATE, "c.Policy.timezone = 'UTC'")
    download = zipped({"okaforben_4022_91_s.ipynb": right, "stoneeli_4023_92_s.ipynb": right})
    times = b"name,time\nBen Okafor,2027-01-16 09:00\n"
    files = {"work": (io.BytesIO(download), "all.zip"), "times": (io.BytesIO(times), "t.csv")}
    assert "No time is known for 1: stoneeli_4023" in desk.post("download", **files)
    assert "1 day late" in desk.text("class")
    assert "is granted" in desk.post("extension", student="Stone, Eli", until="2027-01-20")


@pytest.mark.parametrize(
    ("until", "cause"),
    [("", "Give a date"), ("3/4/2027", "cannot be told apart"), ("Friday", "lacks its day")],
)
def test_a_slip_in_a_date_is_shown_at_its_field(desk, until, cause):
    page = desk.post("deadline", 400, form="deadline", until=until, zone="UTC")
    assert cause in page and 'name="until" aria-invalid="true"' in page


@slow
def test_attempts_are_chosen_and_given_back(desk, tiny, autograder):
    for answers in ({}, {"total": WRONG_TOTAL}):
        desk.drop(ann=Work(tiny.assignment, **answers))
    assert "Attempt 2 of 2: it is the latest one" in desk.text("class")
    other = desk.text("student/feedback", student="ann", attempt=1)
    assert (
        "does not count.</strong> Attempt 2 does" in other and "waiting for a marker" not in other
    )

    totals = []
    for do, attempt in [("count", 1), ("rule", 1), ("give back", 2), ("restore", 2)]:
        desk.post("student/attempt", student="ann", attempt=attempt, do=do)
        totals.append(exported(autograder)["ann"]["total"])
    assert totals == ["7.0", "5.0", "7.0", "5.0"]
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
    assert "first marker" in page and "A second look." in page and "<td>formgrader</td>" in page
    feedback = desk.text("student/feedback", student="ann", attempt=1)
    assert feedback.index("marked by hand · 0 of 3") < feedback.index("What you got right")
    assert "<strong>hard-coded</strong>" in feedback
    wait_until(lambda: "hard-coded" in (course / "feedback/ann/sums/sums.html").read_text())
    assert "9 of 10" in desk.change_mark("ann", "mean_check", "", withdraw="")


@slow
def test_an_edited_check_is_previewed_and_waits(desk, course, tiny):
    desk.drop(ann=Work(tiny.assignment, typed="six = 7\nlarger = 'B'"), bo=Work(tiny.assignment))
    make_typed_lenient(course)

    wait_until(lambda: "1 would rise, and 0 would fall" in desk.text("regrade"))
    page = desk.text("regrade")
    assert "2. Means: typed (1 → 2)" in page and "6 of 10" in desk.text("class")
    assert "has the marks from before" in desk.post("export", to="csv")
    assert "changed again" in desk.post("regrade", preview="an earlier one")
    desk.post("regrade", preview=fields_of(page)["preview"])

    assert desk.text("class").count("7 of 10") == 2 and "No regrade" in desk.text("regrade")
    assert "checks or limits were changed" in desk.text("student", student="ann")


def test_students_text_stays_text_on_every_page(desk, course, tiny):
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1))"
    (course / "roster.csv").write_text("id,last_name\na&b 'c?,O'Neil & co\n")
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
