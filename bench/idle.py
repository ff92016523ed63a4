"""What a service costs between uploads, with many assignments against a few."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

import psutil

from autograder.authoring.new import new_exercise
from autograder.course.settings import CONFIG, Course
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.web.app import serving

from .grading import Row
from .measure import ROOT, cpu_of_tree, memory_of_tree
from .rush import start_service
from .visitor import Visitor, wait_until

FEW, MANY = 3, 30
IDLE_SECONDS = 20  # after which these services stop their workers; a real one waits for minutes
RESTING_SECONDS = IDLE_SECONDS + 10
IMPATIENT = (
    "from autograder import cli; from autograder.background import queue; "
    f"queue.IDLE_SECONDS = {IDLE_SECONDS}; cli.main()"
)
WATCHED_SECONDS = 45


def idle(scratch: Path) -> Iterator[Row]:
    """Run both services side by side, so that the machine's drift falls on both alike."""
    with ExitStack() as running:
        services, after_use = [], []
        for size in (MANY, FEW):
            service = running.enter_context(_used_service(scratch / str(size), size))
            services.append(psutil.Process(service.pid))
            after_use.append(memory_of_tree(services[-1]))
        yield from _memory("just after use", *after_use)
        time.sleep(RESTING_SECONDS)
        before = [cpu_of_tree(service) for service in services]
        time.sleep(WATCHED_SECONDS)
        many, few = (
            (cpu_of_tree(service) - start) / WATCHED_SECONDS
            for service, start in zip(services, before, strict=True)
        )
        yield from _memory("at rest", *map(memory_of_tree, services))
        yield f"share of a core at rest, {FEW} assignments", f"{few:.2%}"
        yield f"that for {MANY} / for {FEW}", f"{many / few:.2f}"


def _memory(when: str, many: int, few: int) -> Iterator[Row]:
    yield f"memory {when}, {FEW} assignments", f"{few / 2**20:.0f} MB"
    yield f"that for {MANY} / for {FEW}", f"{many / few:.2f}"


@contextmanager
def _used_service(folder: Path, size: int) -> Iterator[subprocess.Popen[bytes]]:
    """Run a service with so many tiny assignments, each of which has had one upload marked."""
    port, lms_port = free_port(), free_port()
    lms = StandIn(f"http://127.0.0.1:{lms_port}", f"http://127.0.0.1:{port}", "canvas")
    (folder / "source").mkdir(parents=True)
    settings = f"c.Service.port = {port}\nc.Service.platforms = [{asdict(lms.platform)}]\n"
    (folder / CONFIG).write_text((ROOT / CONFIG).read_text() + settings)
    names = [f"week_{number}" for number in range(size)]
    for name in names:
        new_exercise(Course.at(folder), name, None)
    with (
        serving(lms.app, "127.0.0.1", lms_port),
        start_service(folder, lms.tool_url, [sys.executable, "-c", IMPATIENT]) as service,
    ):
        try:
            for name in names:
                student = Visitor(lms, f"student-of-{name}")
                student.launch(link := lms.add_link(name))
                if name == names[0]:
                    Visitor(lms, "instructor").let_marks_replace_excusals(link)
                solved = (folder / "source" / name / f"{name}.ipynb").read_bytes()
                student.feedback(student.upload(solved))
            wait_until(lambda: len(lms.grades) == size)
            yield service
        finally:
            service.terminate()
