"""How long each page of the desk takes for a large class, with half of its answers marked."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import requests

from autograder.course.settings import Course
from autograder.gradebook.journal import By
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark

from .grading import Row
from .measure import ENVIRONMENT
from .visitor import fields_of, wait_until

VISITS = 9


def desk_pages(folder: Path, name: str) -> Iterator[Row]:
    """`folder` holds a graded class."""
    records = Records(Course.at(folder), name)
    students, standings = records.students(), records.standings()
    cells = [answer.place for answer in standings[0].result.written]
    for cell in cells:
        mark = Mark(cell, 1, "A synthetic comment.")
        enter_mark(records, standings[::2], mark, By("the benchmark", ""))
    question = "notebook={}&cell={}".format(*cells[0])
    with _desk(folder) as address, requests.Session() as browser:
        browser.trust_env = False
        room = f"{browser.get(address).url}assignments/{name}"
        feedback = folder / "feedback" / students[-2] / name / f"{name}.html"
        wait_until(lambda: "A synthetic comment." in feedback.read_text(), 600)
        wait_until(lambda: not browser.get(f"{room}/similar/progress").json()["waiting"], 600)
        pages = {
            "the class": "class",
            "a student": f"student?student={students[0]}",
            "a student's feedback": f"student/feedback?student={students[0]}&attempt=1",
            "the report": "report",
            "the questions": "marking",
            "all answers to one": f"marking/answers?{question}",
            "the marking sheet": f"marking/question?{question}",
            "the regrade preview": "regrade",
            "similar work": "similar",
            "a pair": f"similar/pair?left={students[0]}&right={students[1]}",
        }
        for page, path in pages.items():
            yield _timed(page, partial(browser.get, f"{room}/{path}"))
        sheet = browser.get(f"{room}/marking/question?{question}")

        def save() -> requests.Response:
            nonlocal sheet
            names = "csrf_token", "members", "seen"
            kept = {field: fields_of(sheet.text)[field] for field in names}
            sheet = browser.post(sheet.url, kept | {"do": "save", "none": "on"})
            return sheet

        yield _timed("saving a mark, with the next answer", save)


@contextmanager
def _desk(folder: Path) -> Iterator[str]:
    command, unwrapped = ["autograder", "desk", "--port", "0"], ENVIRONMENT | {"COLUMNS": "500"}
    with subprocess.Popen(command, cwd=folder, env=unwrapped, stdout=subprocess.PIPE) as desk:
        try:
            assert desk.stdout
            yield desk.stdout.readline().decode().split()[-1]
        finally:
            desk.terminate()


def _timed(page: str, visit: Callable[[], Any]) -> Row:
    seconds = []
    for _ in range(VISITS):
        started = time.perf_counter()
        visit().raise_for_status()
        seconds.append(time.perf_counter() - started)
    return f"desk: {page}", f"{1000 * statistics.median(seconds):.0f} ms", "at most 200 ms"
