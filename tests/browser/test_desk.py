"""A term at `autograder desk`, through its pages alone."""

import csv
import os
import re
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from autograder.course.zips import zipped
from autograder.lti.demo.school import free_port
from bench.visitor import wait_until
from tests.browser.conftest import is_remote
from tests.support import (
    WRONG_TOTAL,
    Work,
    configure,
    make_typed_lenient,
    slow,
)

ANSWERS = {
    "ann": "An **outlier** pulls $\\bar x$ towards itself.",
    "bo": "One huge value drags it.",
    "cy": "When the numbers are even.",
    "di": "Skewed data.",
    "ed": "Skewed data.",
}
WORTH = {"pulls": 3, "drags": 3, "even": 0, "Skewed": 3}


@pytest.fixture
def start_desk(course, tmp_path):
    """Call it to start the desk, always at the same address. It returns that and the process."""
    command = [Path(sys.executable).with_name("autograder"), "desk", "--port", str(free_port())]
    log, unwrapped = tmp_path / "printed.txt", os.environ | {"COLUMNS": "500"}
    with ExitStack() as started:

        def start():
            with log.open("w") as output:
                desk = subprocess.Popen(command, env=unwrapped, stdout=output, stderr=output)
            started.enter_context(desk)
            started.callback(desk.terminate)
            wait_until(lambda: desk.poll() is not None or "Ctrl+C" in log.read_text())
            return re.search(r"Open (http\S+)", log.read_text())[1], desk

        yield start


def sign_in(page, address, name):
    page.goto(address)
    page.get_by_role("link", name="Settings", exact=True).click()
    page.get_by_role("textbox", name="Your name").fill(name)
    page.keyboard.press("Enter")
    page.get_by_text("Your name is saved.").wait_for()
    page.goto(address)
    page.get_by_role("link", name="Sums", exact=True).first.click()


def drag_and_drop(page, *files):
    """Drop files on the zone's edge as the desktop would, well away from the file field."""
    zone, browser = page.locator(".drop-zone"), page.context.new_cdp_session(page)
    page.wait_for_load_state()
    box = zone.bounding_box()
    data = {"items": [], "files": [str(file) for file in files], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 8, "y": box["y"] + 8, "data": data}
        browser.send("Input.dispatchDragEvent", event)
    zone.locator("button:focus").wait_for()


def open_sheet(page):
    page.get_by_role("link", name="Marking", exact=True).click()
    page.locator("a[href*='/question?']").first.click()
    page.locator("#answer:focus").wait_for()
    page.evaluate("window.isSamePage = true")


def tick(page):
    answer = page.locator("#answer").inner_text()
    page.keyboard.press("1" if next(p for word, p in WORTH.items() if word in answer) else "0")


def save(page):
    with page.expect_response("**/question?*"):
        page.keyboard.press("Enter")
    page.locator("#place:not([aria-busy])").wait_for()


@slow
def test_a_term_with_two_markers_and_a_kill(start_desk, course, tiny, page, expect, tmp_path):
    configure(course, "c.Policy.late_penalty_per_day = 0.1", "c.Policy.timezone = 'UTC'")
    work = {name: Work(tiny.assignment, why=why) for name, why in ANSWERS.items()}
    work["bo"]["total"]["source"] = WRONG_TOTAL
    work["cy"]["typed"]["source"] = "six = 7\nlarger = 'B'"
    (download := tmp_path / "download.zip").write_bytes(
        zipped({f"{name}.ipynb": each.content for name, each in work.items()})
    )
    (times := tmp_path / "times.csv").write_text(
        "student,time\nann,2027-01-15 09:00\ndi,2027-01-17 09:00\ned,2027-01-17 09:00\n"
    )
    address, desk = start_desk()
    sign_in(page, address, "first marker")
    submissions = page.url
    page.get_by_role("link", name="Students", exact=True).click()
    (roster := tmp_path / "class.csv").write_text("\n".join(["id", *ANSWERS]))
    drag_and_drop(page, roster)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Save the roster").click()
    expect(page.get_by_text("5 added")).to_be_visible()
    page.goto(submissions)
    page.get_by_role("link", name="Deadline", exact=True).click()
    page.get_by_label(re.compile("^Due")).fill("2027-01-15T23:59")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The deadline is set.")).to_be_visible()
    page.get_by_role("link", name="Submissions", exact=True).click()
    drag_and_drop(page, download, times)
    page.get_by_role("button", name="Grade them").click()
    expect(page.get_by_role("link", name="To mark (5)")).to_be_visible()
    expect(page.get_by_text("2 marks wait for a hand-in time")).to_be_visible()
    page.get_by_role("button", name="Count it without times").click()
    expect(page.get_by_text("now counts without a time")).to_be_visible()

    with closing(page.context.browser.new_context(viewport={"width": 375, "height": 700})) as phone:
        phone.route(is_remote, lambda route: route.abort())
        sign_in(other := phone.new_page(), address, "second marker")
        for marker in (page, other):
            open_sheet(marker)
        assert page.locator("#answer").inner_text() != other.locator("#answer").inner_text()
        for marker in (page, other):
            tick(marker)
            save(marker)

        tick(page)
        page.keyboard.press("c")
        page.keyboard.type("Typed before the kill.")
        page.keyboard.press("Escape")
        desk.kill()
        desk.wait()
        page.keyboard.press("Enter")
        expect(page.locator("#trouble")).to_contain_text("cannot be reached")
        start_desk()
        tick(other)
        for marker in (other, page):
            save(marker)
        expect(page.locator("#answer")).to_contain_text("Every answer to this question is marked")
        assert all(marker.evaluate("window.isSamePage") for marker in (page, other))

    pages = page.url.partition("/marking")[0]
    make_typed_lenient(course)
    wait_until(lambda: "1 would rise" in page.request.get(f"{pages}/regrade").text())
    page.goto(f"{pages}/class")
    page.get_by_role("link", name="Preview the regrade").click()
    page.get_by_role("button", name="Publish").click()
    wait_until(lambda: not page.request.get(f"{pages}/progress").json()["waiting"])

    page.goto(f"{pages}/settings")
    page.get_by_label(re.compile("^Student")).fill("di")
    page.get_by_label("Until").fill("2027-01-17T23:59")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The extension is granted.")).to_be_visible()

    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("button", name="Make the grade file").click()
    with page.expect_download() as taken:
        page.get_by_role("link", name="sums-csv.csv").click()
    rows = csv.DictReader(Path(taken.value.path()).read_text("utf-8-sig").splitlines())
    totals = {row["student"]: float(row["total"]) for row in rows}
    assert totals == {"ann": 10, "bo": 8, "cy": 7, "di": 10, "ed": 8}
    histories = "".join(page.request.get(f"{pages}/student?student={s}").text() for s in work)
    assert all(s in histories for s in ("first marker", "second marker", "Typed before the kill."))
