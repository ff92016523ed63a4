"""`serve --demo` runs the service and a stand-in LMS on loopback, on a copy of the course."""

import json
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.portable import portable_course
from autograder.course.settings import CONFIG, Course
from autograder.course.starter import make_course
from autograder.course.titles import titles_of
from autograder.loading.source import load_assignment
from autograder.loading.synthetic import synthetic_student
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from autograder.records.term_rules import rules_in_force
from autograder.web.app import serving

from .standin import PEOPLE, StandIn


def free_port(wanted: int = 0) -> int:
    """For a minute, Linux gives the port only to a server that asks for it by its number."""
    with socket.create_server(("127.0.0.1", wanted)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()  # the end that closes first holds its port in TIME_WAIT
        return listener.getsockname()[1]


@contextmanager
def demo_service(here: Path, lms_port: int | None = None) -> Iterator[tuple[str, Path]]:
    """Yield the stand-in's address, and a folder of notebooks to hand in.

    With a port for the stand-in, the service takes the next one.
    """
    with tempfile.TemporaryDirectory(prefix="autograder-demo-") as scratch:
        course, samples = _copy_of_course(here, Path(scratch, "course")), Path(scratch, "samples")
        port, lms_port = (lms_port + 1, lms_port) if lms_port else (free_port(), free_port())
        lms = StandIn(f"http://127.0.0.1:{lms_port}", f"http://127.0.0.1:{port}")
        settings = Settings(lms.tool_url, port=port, platforms=(lms.platform,))
        for name in course.assignments:
            for file, content in synthetic_student(load_assignment(course, name), seed=2).items():
                write_whole(samples / file, content)
        with Service(course, settings) as service, serving(lms.app, "127.0.0.1", lms_port):
            service.start()
            lms.members["1"] = list(PEOPLE)
            for name, title in titles_of(course, course.assignments).items():
                lms.columns[lms.add_link(name)]["label"] = title
            yield lms.url, samples


def _copy_of_course(here: Path, folder: Path) -> Course:
    if not (here / CONFIG).exists():
        make_course(folder)
        return Course.at(folder)
    course = Course.at(here)
    for assignment in course.assignments:
        for name, content in portable_course(course, assignment).items():
            write_whole(folder / name, content)
    # A portable course has no policy. By way of JSON, a deadline given as a datetime becomes text.
    rules = {name: rule.value for name, rule in rules_in_force(course).items()}
    policy = json.loads(json.dumps(rules, default=str))
    with (folder / CONFIG).open("a", encoding="utf-8") as config:
        config.writelines(f"c.Policy.{name} = {value!r}\n" for name, value in policy.items())
    return Course.at(folder)
