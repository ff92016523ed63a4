"""The LTI service: how soon feedback comes when idle, and a deadline rush with a kill in it."""

import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import requests

from autograder.course.settings import CONFIG, Course
from autograder.course.snapshot import draft_of_checks
from autograder.course.starter import make_course
from autograder.grading.startup import open_grader
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.records.facts import Records
from autograder.web.app import serving

from .classes import typical_student
from .grading import Row
from .measure import ENVIRONMENT
from .visitor import Visitor, answers, wait_until

UPLOADS, ARRIVING_SECONDS, IDLE_UPLOADS = 100, 25, 7
REGRADE_UNDER_WAY = 8  # seconds after an edit
FAILING_SHARE = 0.2  # of the requests to the LMS, in the rush
MENDED = "\naccuracy.case([1, 2], [1, 3])\n"


def start_service(
    folder: Path, url: str, program: Sequence[str] = ("autograder",)
) -> subprocess.Popen[bytes]:
    command = [*program, "serve"]
    service = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL)
    wait_until(lambda: answers(url))
    return service


def rush(scratch: Path, name: str) -> Iterator[Row]:
    port, lms_port = free_port(), free_port()
    lms = StandIn(f"http://127.0.0.1:{lms_port}", f"http://127.0.0.1:{port}", "canvas")
    make_course(scratch)
    with (scratch / CONFIG).open("a") as config:
        config.write(f"c.Service.port = {port}\nc.Service.platforms = [{asdict(lms.platform)}]\n")
        config.write("c.Policy.preview_regrades = False\n")
    alone = []
    with open_grader(Course.at(scratch), name) as grader:
        work = [typical_student(grader.assignment, seed) for seed in range(UPLOADS + IDLE_UPLOADS)]
        for files in work[UPLOADS:]:
            started = time.perf_counter()
            grader.grade("s", files)
            alone.append(time.perf_counter() - started)
    notebooks = [files[f"{name}.ipynb"] for files in work]
    with serving(lms.app, "127.0.0.1", lms_port):
        services = [start_service(scratch, lms.tool_url)]
        try:
            grading, waited = statistics.median(alone), _idle(lms, name, notebooks[UPLOADS:])
            yield "grading alone, median", f"{grading:.2f} s"
            yield "upload to feedback, median", f"{waited:.2f} s"
            yield from _deadline(lms, scratch, name, notebooks[:UPLOADS], services)
            lms.failing_share = 0
            with (scratch / f"solutions/{name}/accuracy.py").open("a") as check:
                check.write(MENDED)
            time.sleep(REGRADE_UNDER_WAY)
            busy = _idle(lms, name, notebooks[UPLOADS:], course="busy")
            records = Records(Course.at(scratch), name)
            standings = records.standings(edition=draft_of_checks(records.course, name).edition)
            done = sum(not standing.to_judge for standing in standings) - IDLE_UPLOADS
            assert 0 < done < UPLOADS, "the class was not being regraded during those uploads"
            yield "an upload during a regrade / when idle", f"{busy / waited:.2f}"
        finally:
            services[-1].terminate()
            services[-1].wait()


def _idle(lms: StandIn, name: str, notebooks: list[bytes], course: str = "idle") -> float:
    link, waits = lms.add_link(name, course=course), []
    Visitor(lms, "instructor").let_marks_replace_excusals(link)
    for number, notebook in enumerate(notebooks):
        student = Visitor(lms, f"{course}-{number}")
        student.launch(link)
        started = time.perf_counter()
        student.feedback(student.upload(notebook))
        waits.append(time.perf_counter() - started)
    return statistics.median(waits)


def _deadline(
    lms: StandIn,
    folder: Path,
    name: str,
    notebooks: list[bytes],
    services: list[subprocess.Popen[bytes]],
) -> Iterator[Row]:
    link, lms.failing_share = lms.add_link(name), FAILING_SHARE
    Visitor(lms, "instructor").let_marks_replace_excusals(link)
    students = [Visitor(lms, f"rush-{number}") for number in range(UPLOADS)]
    for student in students:
        student.launch(link)
    started = time.perf_counter()

    def hand_in(number: int) -> float:
        time.sleep(max(started + ARRIVING_SECONDS * number / UPLOADS - time.perf_counter(), 0))

        def accepted() -> bool:  # as a student would, it tries again while the service is down
            with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                return students[number].upload(notebooks[number]).ok
            time.sleep(1)
            return False

        wait_until(accepted)
        return time.perf_counter() - started

    with ThreadPoolExecutor(16) as pool:
        accepted = pool.map(hand_in, range(UPLOADS))
        time.sleep(ARRIVING_SECONDS / 2)
        services[-1].kill()
        services[-1].wait()
        services.append(start_service(folder, lms.tool_url))
        last_accepted = max(accepted)
    with suppress(TimeoutError):
        wait_until(lambda: sum(key[0] == link for key in list(lms.grades)) == UPLOADS, 600)
    all_delivered = time.perf_counter() - started
    wait_until(lambda: not requests.get(f"{lms.tool_url}/health").json()["scores_failing"], 600)
    owed = {
        standing.identity["name"]: round(100 * standing.announced / standing.maximum, 6)
        for standing in Records(Course.at(folder), name).standings()
        if standing.announced is not None
    }
    given = {user: round(mark, 6) for (_, user), mark in lms.grades.items() if mark is not None}
    lost = sum(s.user not in given or given[s.user] != owed.get(s.user) for s in students)
    yield (f"{UPLOADS} uploads accepted, with a kill and restart", f"{last_accepted:.0f} s")
    yield "all graded and delivered", f"{all_delivered:.0f} s"
    yield "scores lost or wrong in the LMS", str(lost)
    kept = [each[link, s.user] for s in students for each in (lms.submissions, lms.comments)]
    yield "submissions or comments doubled in the LMS", str(sum(len(k) > 1 for k in kept))
