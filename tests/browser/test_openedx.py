"""The LTI service against a platform that we did not write: Open edX's own LTI code."""

import re
import subprocess
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from autograder.course.settings import Course
from autograder.lti.demo.school import free_port
from autograder.lti.service import Service
from autograder.lti.settings import Platform, Settings
from bench.visitor import answers, wait_until
from tests.support import ROOT, Work, mark_by_hand, slow

PYTHON = ROOT / ".venv-openedx/bin/python"
pytestmark = [
    slow,
    pytest.mark.skipif(not PYTHON.exists(), reason="no .venv-openedx: .ci/run makes it"),
]


@pytest.fixture
def openedx(course, tmp_path):
    """The platform's address, with the service running on the tiny course."""
    port, tool_port = free_port(), free_port()
    url, tool = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{tool_port}"
    script = Path(__file__).with_name("openedx_platform.py")
    with subprocess.Popen([PYTHON, script, str(port), tool, tmp_path / "openedx.db"]) as server:
        try:
            wait_until(lambda: server.poll() is not None or answers(f"{url}/registration"))
            platform = Platform.read(requests.get(f"{url}/registration").json())
            settings = Settings(tool, port=tool_port, platforms=(platform,))
            with Service(Course.at(course), settings) as service:
                service.start()
                yield url
        finally:
            server.terminate()


def test_from_launch_to_the_gradebook(openedx, course, tiny, page, expect, tmp_path):
    def hand_in(work):
        page.goto(f"{openedx}/open/student/student-1")
        page.get_by_label("Your finished notebook").set_input_files(work.save(tmp_path / work.name))
        page.get_by_role("button", name="Hand in").click()
        expect(page.get_by_role("heading", name="Feedback on Sums")).to_be_visible()

    def arrives(score):
        """Returns the comment. The unit is worth 50 there, and the assignment 10 here."""
        wanted = {"student-1": pytest.approx(5 * score)}
        wait_until(lambda: {user: mark["score"] for user, mark in marks().items()} == wanted, 60)
        return marks()["student-1"]["comment"]

    def marks():
        return requests.get(f"{openedx}/gradebook").json()

    page.goto(f"{openedx}/open/student/student-1")
    expect(page.get_by_role("alert")).to_contain_text("has not chosen the assignment")
    page.goto(f"{openedx}/open/instructor/teacher")
    page.get_by_role("button", name="Choose Sums").click()
    expect(page.get_by_role("heading", name="Submissions")).to_be_visible()

    hand_in(Work(tiny.assignment, blank=True))
    expect(page.locator(".score")).to_have_text(re.compile("^0 of 10"))
    arrives(0)
    hand_in(Work(tiny.assignment, mean="def mean(numbers):\n    return 0"))
    expect(page.locator(".score")).to_have_text("4 of 10 so far")
    assert "still to be marked" in arrives(4)

    page.goto(f"{openedx}/open/instructor/teacher")
    address = page.get_by_role("link", name="4 of 10").get_attribute("href")
    (student,) = parse_qs(urlsplit(address).query)["student"]
    mark_by_hand(course, student, 2.5)
    assert arrives(6.5) == "6.5 of 10."
