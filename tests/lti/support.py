"""The service on the tiny course, with a Moodle and a Canvas that stand in."""

import re
import sqlite3
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from urllib.parse import urljoin

import pytest

from autograder.background.queue import RETRY_SECONDS
from autograder.course.settings import Course
from autograder.lms_state.links import LmsCourse
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.lti.mark_sender import LONGEST_WAIT
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.web.app import serving
from bench.visitor import Visitor, fields_of
from tests.support import InThisProcess, make_tiny_course

CONFIG = "c.Policy.max_attempts = 3\nc.Policy.deadlines = {'sums': '2099-01-15 23:59 -08:00'}\n"


class OneAtATime(InThisProcess):
    """A download is made in a thread of the web server, and must not meet the test's own thread."""

    judging = threading.Lock()

    def run_with_grader(self, *job):
        with self.judging:
            return super().run_with_grader(*job)


class School:
    """Only the web servers have threads. Nothing is graded, read or sent until `drain`."""

    def __init__(self, root, graders, running):
        self.root = root
        self._time = time.time()  # for the queue and the sender; it moves only when told to
        port, ports = free_port(), {"moodle": free_port(), "canvas": free_port()}
        url = f"http://127.0.0.1:{port}"
        self.moodle, self.canvas = (
            StandIn(f"http://127.0.0.1:{own}", url, quirks) for quirks, own in ports.items()
        )
        for lms, own in zip((self.moodle, self.canvas), ports.values(), strict=True):
            running.enter_context(serving(lms.app, "127.0.0.1", own))
        known = self.moodle.platform, self.canvas.platform
        self._settings = Settings(
            url, port=port, platforms=known, upload_mb=1, uploads_per_minute=5
        )
        self._new_worker = partial(OneAtATime, graders)
        self._serving = running.enter_context(ExitStack())
        self.restart()
        # SQLite folds its log into the file whenever the last connection closes, which is slow.
        idle = running.enter_context(closing(sqlite3.connect(root / "service/state.db")))
        idle.execute("PRAGMA schema_version")

    def restart(self):
        self._serving.close()
        self.service = Service(Course.at(self.root), self._settings, self._new_worker)
        self._serving.enter_context(self.service)
        self.service.sender.clock = self.service.background.queue.clock = self._now
        app = self.service.web_app()
        self._serving.enter_context(serving(app, "127.0.0.1", self._settings.port))

    def drain(self):
        """Grade, read from the LMS and send to it. What has just failed still waits."""
        self._time += 1  # Moodle wants each score's stamp in a later second
        self.service.background.drain()
        while self.service.reader.read_next():
            pass
        self.service.sender.send_due()

    def skip_the_waits(self):
        """Step over the time for which a failed job or a failed delivery waits."""
        self._time += max(RETRY_SECONDS, LONGEST_WAIT)

    def arrives(self, lms, link, user, score):
        self.drain()
        assert lms.grades.get((link, user)) == pytest.approx(score)

    def new_link(self, lms=None, assignment="sums"):
        """Make a link in an LMS course of its own, so that tests do not meet."""
        lms = lms or self.moodle
        link = lms.add_link(assignment, maximum=10, course=(name := f"course-{len(lms.columns)}"))
        if lms is self.canvas:  # as if its instructor had answered the question about excusals
            course = LmsCourse(lms.url, lms.platform.client_id, "1", name)
            self.service.state.links.enter(course, link, "Notebook")
            self.service.state.links.answer(course, "excusals", True)
        return link

    def visit(self, user, link, lms=None):
        visitor = SchoolVisitor(self, lms or self.moodle, user)
        visitor.launch(link).raise_for_status()
        return visitor

    def _now(self):
        return self._time


class SchoolVisitor(Visitor):
    def __init__(self, school, lms, user):
        super().__init__(lms, user)
        self.school = school

    def feedback(self, uploaded):
        uploaded.raise_for_status()
        self.school.drain()
        assert not self.get(f"{uploaded.url}/status").json()["waiting"]
        return self.get(uploaded.url)


@contextmanager
def open_school(folder, graders):
    with ExitStack() as running:
        yield School(make_tiny_course(folder, CONFIG), graders, running)


def text_at(visitor, path=""):
    return " ".join(visitor.get(visitor.page.url + path).text.split())


def post(visitor, path, files=None, **form):
    form["csrf_token"] = fields_of(visitor.page.text)["csrf_token"]
    return visitor.post(visitor.page.url + path, data=form, files=files)


def ids_of(school, user):
    """Return the user's id in each LMS course, in the order of the courses' links."""
    enrolled = school.service.state.students.at_each_link()
    students = [each for link in sorted(enrolled) for each in enrolled[link]]
    return list(dict.fromkeys(student.id for student in students if student.sub == user))


def id_of(school, user):
    return ids_of(school, user)[0]


def publish(school, link):
    """Press the desk's button, once the preview is ready."""
    school.drain()
    instructor = school.visit("instructor", link)
    page = text_at(instructor, "regrade")
    assert "are published" in post(instructor, "regrade", preview=fields_of(page)["preview"]).text


def overview_of(staff):
    address = re.search(r'href="([^"]+)"[^>]*>Overview<', text_at(staff))[1]
    return staff.get(urljoin(staff.page.url, address)).text
