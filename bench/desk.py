"""How long each page of the desk takes for a large class, in a term of ten assignments."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests

from autograder.copies.update import update_copies
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.gradebook.journal import By
from autograder.records.facts import Records
from autograder.records.marking import Mark, enter_mark
from autograder.records.results import Judgement

from .grading import Row
from .measure import ENVIRONMENT
from .visitor import fields_of, wait_until

VISITS, ASSIGNMENTS = 9, 10
BENCHMARK = By("the benchmark", "")


def _copy_to_a_whole_term(records: Records) -> None:
    """Store the graded class again under other assignments' names, with every answer marked."""
    course, standings = records.course, records.standings()
    source = course.folder("source")
    assert records.publication
    for other in set(course.assignments) - {records.assignment}:
        shutil.rmtree(source / other)
    for week in range(2, ASSIGNMENTS + 1):
        name = f"week-{week:02}"
        shutil.copytree(source / records.assignment, source / name)
        copy, draft = Records(course, name), draft_of_checks(course, name)
        shutil.copytree(records.attempts.folder, copy.attempts.folder, copy_function=os.link)
        copy.publish(draft, records.publication.outline, BENCHMARK.who)
        for standing in standings:
            assert standing.attempt
            cached = records.cached(standing.student, standing.attempt.digest)
            assert cached
            judged = Judgement(replace(cached.result, assignment=name), cached.notebooks())
            copy.keep(standing.attempt.digest, draft.edition, judged)
        update_copies(course, name, records.students()[:1])  # so that the gradebook has its cells
        _mark(Records(course, name), every=1)


def _mark(records: Records, every: int) -> None:
    standings = records.standings()
    for answer in standings[0].result.written:
        mark = Mark(answer.place, 1, "A synthetic comment.")
        enter_mark(records, standings[::every], mark, BENCHMARK)
    update_copies(records.course, records.assignment)


def desk_pages(folder: Path, name: str) -> Iterator[Row]:
    """`folder` holds a graded class."""
    records = Records(Course.at(folder), name)
    _copy_to_a_whole_term(records)
    _mark(records, every=2)
    yield from time_pages(records)


def time_pages(records: Records) -> Iterator[Row]:
    folder, name, students = records.course.root, records.assignment, records.students()
    written = records.standings(students[:1])[0].result.written
    question = "notebook={}&cell={}".format(*written[0].place)
    started = time.perf_counter()
    with _desk(folder) as (address, process), requests.Session() as browser:
        browser.trust_env = False
        home = browser.get(address).url
        room = f"{home}assignments/{name}"
        wait_until(lambda: not browser.get(f"{room}/similar/progress").json()["waiting"], 600)
        wait_until(partial(_is_at_rest, process), 600)
        yield (
            "desk: checking every stored mark at a start",
            f"{time.perf_counter() - started:.0f} s",
        )
        pages = {
            "the class": "class",
            "a student": f"student?student={students[0]}",
            "a student's feedback": f"student/feedback?student={students[0]}&attempt=1",
            "the report": "report",
            "the questions": "marking",
            "all answers to one": f"marking/answers?{question}",
            "the marking sheet": f"marking/question?{question}",
            "the regrade preview": "regrade",
            "the deadline": "settings",
            "export": "export",
            "similar work": "similar",
            "a pair": f"similar/pair?left={students[0]}&right={students[1]}",
        }
        of_the_term = {
            "the overview": "",
            "the gradebook": "gradebook",
            "a student's term": f"gradebook/student?student={students[0]}",
            "the students": "students",
            "the term's settings": "settings",
        }
        for page, path in of_the_term.items():
            yield _timed(page, partial(browser.get, f"{home}{path}"))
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
def _desk(folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    command, unwrapped = ["autograder", "desk", "--port", "0"], ENVIRONMENT | {"COLUMNS": "500"}
    with subprocess.Popen(command, cwd=folder, env=unwrapped, stdout=subprocess.PIPE) as desk:
        try:
            assert desk.stdout
            yield desk.stdout.readline().decode().split()[-1], psutil.Process(desk.pid)
        finally:
            desk.terminate()


def _is_at_rest(desk: psutil.Process) -> bool:
    return desk.cpu_percent(interval=2) < 10


def _timed(page: str, visit: Callable[[], Any]) -> Row:
    seconds = []
    for _ in range(VISITS):
        started = time.perf_counter()
        visit().raise_for_status()
        seconds.append(time.perf_counter() - started)
    return f"desk: {page}", f"{1000 * statistics.median(seconds):.0f} ms"
