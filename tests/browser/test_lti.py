"""`autograder serve --demo`, clicked through as a newcomer would."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from autograder.course.settings import Course
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.web.app import serving
from bench.visitor import wait_until
from tests.browser.access import tab_to
from tests.support import Work, make_tiny_course, slow

DEADLINE = "c.Policy.deadlines = {'sums': '2099-01-15 23:59 -08:00'}\n"


def first_of_two_free_ports():
    for _ in range(100):
        with suppress(OSError):
            return free_port(free_port() + 1) - 1
    pytest.fail("No two neighbouring ports are free.")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The address and the folder of samples that the command prints."""
    course = make_tiny_course(tmp_path_factory.mktemp("course"), DEADLINE)
    log = tmp_path_factory.mktemp("demo") / "printed.txt"
    command = [Path(sys.executable).with_name("autograder"), "serve", "--demo"]
    command += ["--port", str(port := first_of_two_free_ports())]
    unwrapped = os.environ | {"COLUMNS": "500"}
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=course, env=unwrapped, stdout=output, stderr=output)
    try:
        wait_until(lambda: server.poll() is not None or "Ctrl+C" in log.read_text())
        printed = re.search(r"Open (http\S+) .* are in (\S+)", log.read_text())
        assert printed and printed[1].endswith(f":{port}"), log.read_text()
        yield SimpleNamespace(url=printed[1], samples=Path(printed[2]))
    finally:
        server.terminate()
        server.wait(60)
    assert server.returncode == 0, log.read_text()
    assert not (course / "gradebook.db").exists() and not Path(printed[2]).exists()


def open_as(page, address, user):
    """Opens the newest link, and returns the frame that the tool is in."""
    page.goto(address)
    page.get_by_role("link", name=user, exact=True).last.click()
    return page.frame_locator("iframe")


def mark_shown(page, address, user):
    page.goto(address)
    return page.get_by_role("row", name=user).last.get_by_role("cell").last.inner_text()


@slow
def test_from_deep_link_to_the_gradebook_by_keyboard(demo, tiny, page, expect, tmp_path):
    page.goto(demo.url)
    links = page.get_by_role("heading", name="sums").count()
    page.get_by_role("link", name="Add an assignment").click()
    page.frame_locator("iframe").get_by_role("button", name="Add sums").click()
    expect(page.get_by_role("heading", name="sums")).to_have_count(links + 1)

    work = Work(tiny.assignment, mean="def mean(numbers):\n    return 0")
    frame = open_as(page, demo.url, "student-1")
    tab_to(page, frame.get_by_role("link", name="Download sums.ipynb"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert download.value.suggested_filename == "sums.ipynb"
    with page.expect_file_chooser() as chooser:
        tab_to(page, frame.get_by_label("Your finished notebook"))
        page.keyboard.press("Space")
    chooser.value.set_files(work.save(tmp_path / work.name))
    tab_to(page, frame.get_by_role("button", name="Hand in"))
    page.keyboard.press("Enter")
    expect(frame.get_by_role("heading", name="Feedback on Sums")).to_be_visible()
    expect(frame.locator(".score")).to_have_text("4 of 10 so far")
    expect(frame.locator("section.wrong")).to_contain_text("mean")

    wait_until(lambda: mark_shown(page, demo.url, "student-1"), 60)
    assert mark_shown(page, demo.url, "student-1") == "4"
    frame = open_as(page, demo.url, "instructor")
    expect(frame.get_by_role("row", name="student-1")).to_contain_text("4 of 10")


@slow
def test_inside_the_frame_a_refusal_is_in_view_and_typed_text_is_kept(demo, page, expect):
    page.set_viewport_size({"width": 375, "height": 600})
    frame = open_as(page, demo.url, "student-2")
    frame.get_by_label("Your finished notebook").set_input_files(demo.samples / "sums.ipynb")
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.get_by_role("heading", name="Feedback on Sums")).to_be_visible()
    frame.get_by_role("link", name="Assignment", exact=True).click()
    frame.get_by_text("Ask for one question").click()
    frame.get_by_label("Question", exact=True).select_option(index=1)
    frame.get_by_label("What was marked wrongly").fill("  ")
    frame.get_by_role("button", name="Send the request").click()
    expect(frame.locator(".invalid-feedback")).to_be_in_viewport()
    expect(frame.get_by_label("Question", exact=True)).to_have_value("sums/total_check")
    frame.get_by_label("What was marked wrongly").fill("2*8 = 4*4")
    frame.get_by_role("button", name="Send the request").click()
    expect(frame.get_by_text("2*8 = 4*4")).to_be_visible()

    frame = open_as(page, demo.url, "instructor")
    frame.get_by_role("link", name="Submissions", exact=True).first.click()
    frame.get_by_role("link", name="student-2").last.click()
    frame.get_by_label("Your reply").fill("See __init__")
    row = frame.get_by_role("row").last
    row.get_by_text("Change", exact=True).click()
    row.get_by_label("Mark", exact=True).fill("99")
    row.get_by_label("Reason").fill("A second look.")
    page.keyboard.press("Enter")
    expect(row.locator(".invalid-feedback")).to_be_in_viewport()
    row.get_by_label("Mark", exact=True).fill("1")
    page.keyboard.press("Enter")
    expect(frame.get_by_text("the mark is saved")).to_be_visible()
    expect(frame.get_by_label("Your reply")).to_have_value("See __init__")
    frame.get_by_role("button", name="Send the reply").click()
    expect(frame.locator("blockquote")).to_have_text(["2*8 = 4*4", "See __init__"])


@slow
def test_the_deadline_is_in_the_browsers_time_zone(demo, page, expect):
    browser = page.context.new_cdp_session(page)
    browser.send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    browser.send("Emulation.setLocaleOverride", {"locale": "en-GB"})
    frame = open_as(page, demo.url, "student-2")
    expect(frame.locator("time").first).to_have_text(re.compile(r"16 Jan 2099, 16:59 GMT\+9"))


@slow
def test_a_frame_without_cookies_offers_a_new_window(demo, page, expect):
    # The same server under another name is another site, so its frame gets no cookies.
    elsewhere = demo.url.replace("127.0.0.1", "localhost")
    frame = open_as(page, elsewhere, "student-2")
    with page.context.expect_page() as opened:
        frame.get_by_role("button", name="Open in a new window").click()
    window = opened.value
    window.get_by_label("Your finished notebook").set_input_files(demo.samples / "sums.ipynb")
    window.get_by_role("button", name="Hand in").click()
    expect(window.get_by_role("heading", name="Feedback on Sums")).to_be_visible()


@slow
def test_an_assignment_picked_in_a_new_window_reaches_the_lms_page(course, page, expect):
    port, lms_port = free_port(), free_port()
    lms = StandIn(f"http://localhost:{lms_port}", f"http://127.0.0.1:{port}", "canvas")
    settings = Settings(lms.tool_url, port=port, platforms=(lms.platform,))
    with Service(Course.at(course), settings) as service, serving(lms.app, "127.0.0.1", lms_port):
        service.start()
        frame = open_as(page, lms.url, "Add an assignment, as the instructor")
        with page.context.expect_page() as opened:
            frame.get_by_role("button", name="Open in a new window").click()
        opened.value.get_by_role("button", name="Add sums").click()
        expect(page.get_by_role("heading", name="sums")).to_be_visible()
