"""The desk and the service as programs, with their real threads and worker processes."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import asdict

import psutil
import requests

from autograder.background.workers import Worker
from autograder.lms_state.state import LmsState
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.web.app import serving
from bench.visitor import Visitor, fields_of, wait_until
from tests.support import (
    cell,
    configure,
    copy_assignment,
    declaration,
    slow,
    so_far,
    standings,
)

pytestmark = slow
# This is the command line with short waits. As it ends, it lists the modules that it has loaded.
PROGRAM = """
import atexit, sys
from autograder import cli
from autograder.background import background, queue
background.LOOK_EVERY, queue.RETRY_SECONDS, queue.IDLE_SECONDS = 0.2, 0.2, 3
atexit.register(lambda: print("Loaded:", *sys.modules))
cli.main()
"""


class Program:
    def __init__(self, process, log):
        self.process, self.log = process, log

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        with suppress(psutil.NoSuchProcess):
            return [child for child in children if "spawn_main" in " ".join(child.cmdline())]
        return self.workers()

    def stop_and_check_that_it_never_loaded_the_judge(self):
        self.process.terminate()
        assert self.process.wait(60) == 0, self.log.read_text()
        loaded = self.log.read_text().partition("Loaded:")[2].split()
        assert "autograder.web.app" in loaded
        assert not [name for name in loaded if name.startswith(("autograder.judge", "solutions"))]


@contextmanager
def running(log, *arguments):
    command, unwrapped = [sys.executable, "-c", PROGRAM, *arguments], {"COLUMNS": "500"}
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | unwrapped, stdout=output, stderr=output
        )
    with process:
        try:
            wait_until(lambda: process.poll() is not None or "Ctrl+C" in log.read_text())
            assert process.poll() is None, log.read_text()
            yield Program(process, log)
        finally:
            process.kill()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_worker_that_was_killed_while_it_was_idle_fails_no_job():
    worker = Worker()
    psutil.Process(first := worker.run(os.getpid)).kill()
    wait_until(lambda: not psutil.pid_exists(first))
    second = worker.run(os.getpid)
    worker.stop()
    assert second != first and not psutil.pid_exists(second)


def test_the_desk_starts_a_worker_on_demand_outlives_it_and_stops_it(course, right, tmp_path):
    port, marker = free_port(), requests.Session()
    marker.trust_env = False
    pages = f"http://127.0.0.1:{port}/assignments/sums"
    with running(tmp_path / "printed.txt", "desk", "--port", str(port)) as desk:
        marker.get(re.search(r"Open (http\S+)", desk.log.read_text())[1])
        form = fields_of(marker.get(f"{pages}/class").text)
        assert not desk.workers()

        files = [("work", (f"{student}.ipynb", right)) for student in ("ann", "bo")]
        assert marker.post(f"{pages}/download", data=form, files=files).ok
        wait_until(desk.workers)
        desk.workers()[0].kill()
        wait_until(lambda: not marker.get(f"{pages}/progress").json()["waiting"])
        assert so_far(course) == {"ann": 7, "bo": 7}
        assert "A worker process was killed" in desk.log.read_text()

        asked = {"student": "ann", "attempt": 1, "notebook": "sums", "cell": "why"}
        paths = "what-students-get class report student student/feedback marking/question similar"
        for path in [*paths.split(), "similar/pair?left=ann&right=bo"]:
            assert marker.get(f"{pages}/{path}", params=asked).ok, path
        assert marker.post(f"{pages}/export", data=form | {"to": "csv"}).ok
        declaration(course, "total").write_text("1 / 0")
        wait_until(lambda: "ZeroDivisionError" in marker.get(f"{pages}/regrade").text)

        wait_until(lambda: not desk.workers())
        desk.stop_and_check_that_it_never_loaded_the_judge()


def test_after_a_kill_every_accepted_upload_is_graded_and_delivered(course, right, tmp_path):
    port, own, log = free_port(), free_port(), tmp_path / "printed.txt"
    lms = StandIn(f"http://127.0.0.1:{own}", f"http://127.0.0.1:{port}")
    configure(course, f"c.Service.port = {port}", f"c.Service.platforms = [{asdict(lms.platform)}]")
    configure(course, "c.Service.jobs = 1")
    link = lms.add_link("sums", 10)
    students = [Visitor(lms, f"s{number}") for number in range(3)]
    with serving(lms.app, "127.0.0.1", own):
        with running(log, "serve") as first:
            assert not first.workers()
            for student in students:
                student.launch(link)
            assert students[0].get(f"{students[0].page.url}notebook").ok
            (worker,) = first.workers()
            started = [worker, *worker.children(recursive=True)]
            worker.suspend()  # so that the uploads are still waiting at the kill
            try:
                uploads = [student.upload(right) for student in students]
                first.process.kill()
            finally:
                worker.resume()
        wait_until(lambda: all(map(has_ended, started)))
        assert len(LmsState(course / "service").uploads.waiting()) == 3

        copy_assignment(course, "draft", cells=[cell("typo", "assert (", points=1)])
        with running(log, "serve") as second:
            wait_until(lambda: len(lms.grades) == 3)
            for student, upload in zip(students, uploads, strict=True):
                assert lms.grades[link, student.user] == 7
                assert "Feedback on Sums" in student.feedback(upload).text
            assert students[0].get(f"{students[0].page.url}notebook").ok
            assert "7 of 10" in Visitor(lms, "instructor").launch(link).text
            second.stop_and_check_that_it_never_loaded_the_judge()
    assert [len(each.attempts) for each in standings(course).values()] == [1] * 3
