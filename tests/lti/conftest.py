from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from autograder.course.settings import Course
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.web.app import serving
from bench.visitor import Visitor
from tests.support import make_tiny_course


@dataclass
class School:
    service: Service
    moodle: StandIn
    canvas: StandIn

    def new_link(self, lms=None, assignment="sums"):
        """In an LMS course of its own, so that tests do not meet."""
        lms = lms or self.moodle
        return lms.add_link(assignment, maximum=10, course=f"course-{len(lms.columns)}")

    def visit(self, user, link, lms=None):
        visitor = Visitor(lms or self.moodle, user)
        visitor.launch(link).raise_for_status()
        return visitor


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """The service on the tiny course, with a Moodle and a Canvas that stand in."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    config = "c.Policy.max_attempts = 3\nc.Policy.deadlines = {'sums': '2099-01-15 23:59 -08:00'}\n"
    course = Course.at(make_tiny_course(tmp_path_factory.mktemp("school"), config))
    with ExitStack() as stack:
        platforms = []
        for quirks in ("moodle", "canvas"):
            platforms.append(StandIn(f"http://127.0.0.1:{(own := free_port())}", url, quirks))
            stack.enter_context(serving(platforms[-1].app, "127.0.0.1", own))
        registered = tuple(lms.platform for lms in platforms)
        settings = Settings(url, port=port, platforms=registered, upload_mb=1, uploads_per_minute=5)
        service = stack.enter_context(Service(course, settings))
        service.start()
        yield School(service, *platforms)
