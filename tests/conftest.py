import ast
import gc
import json
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import pytest

from autograder import cli
from autograder.course.settings import Course
from autograder.grading.run import Run
from autograder.grading.startup import open_grader
from tests.support import FULL, ROOT, WRONG_TOTAL, Work, make_tiny_course


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if FULL and report.skipped:
        report.outcome, report.longrepr = "failed", f"skipped under FULL_TESTS: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a file on one worker, and likewise all that grade a real lesson, which is slow to load.

    The longest groups go first, so that the workers finish together.
    """
    lessons = {"lesson", "digits", "patients", "verdict", "forecast"}
    together = {item.path for item in items if lessons.intersection(item.fixturenames)}
    groups = defaultdict(list)
    for item in items:
        name = "lessons" if item.path in together else item.module.__name__
        item.add_marker(pytest.mark.xdist_group(name))
        groups[name].append(item)
    longest_first = sorted(groups.values(), key=expected_length, reverse=True)
    items[:] = [item for group in longest_first for item in group]


def expected_length(group):
    """Rank a group by how many of its tests take minutes, and then by its size."""
    lengthy = [item for item in group if FULL and item.get_closest_marker("lengthy")]
    return len(lengthy), len(group)


def pytest_collection_finish():
    gc.freeze()  # the libraries and the tests stay to the end, so the collector need not visit them


@pytest.fixture(scope="session", autouse=True)
def parse_despite_threads():
    """Before Python 3.11.8 and 3.12.2, `ast.parse` can fail if another thread parses meanwhile."""
    parse = ast.parse

    def twice(*arguments, **options):
        with suppress(SystemError):
            return parse(*arguments, **options)
        return parse(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ast, "parse", twice)
        yield


@pytest.fixture(scope="session")
def digits():
    with open_grader(Course.at(ROOT), "digits") as grader:
        yield grader


@pytest.fixture(scope="session")
def patients():
    with open_grader(Course.at(ROOT), "patients") as grader:
        yield grader


@pytest.fixture(scope="session")
def verdict():
    with open_grader(Course.at(ROOT), "verdict") as grader:
        yield grader


@pytest.fixture(scope="session")
def forecast():
    with open_grader(Course.at(ROOT), "forecast") as grader:
        yield grader


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A ready Grader of the tiny course, with short limits."""
    limits = "c.Limits.exercise_seconds = 1\nc.Limits.memory_mb = 128\n"
    folder = make_tiny_course(tmp_path_factory.mktemp("tiny"), limits)
    with open_grader(Course.at(folder), "sums") as grader:
        yield grader


@pytest.fixture
def warm(monkeypatch, tiny):
    """Every run grades with `tiny`, and starts no sandbox of its own."""
    monkeypatch.setattr(Run, "grader", tiny)


@pytest.fixture(scope="session")
def shared_run(tmp_path_factory):
    """A Run of the tiny course as it is first made, whose grader starts when it is first used."""
    run = Run(Course.at(make_tiny_course(tmp_path_factory.mktemp("shared"))), "sums")
    yield run
    run.close()


@pytest.fixture
def right(tiny):
    return Work(tiny.assignment).content


@pytest.fixture
def wrong(tiny):
    return Work(tiny.assignment, total=WRONG_TOTAL).content


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A fresh tiny course, as the current folder."""
    folder = make_tiny_course(tmp_path / "course")
    monkeypatch.chdir(folder)
    return folder


@dataclass
class Printed:
    out: str
    err: str

    @property
    def results(self):
        return {result["student"]: result for result in map(json.loads, self.out.splitlines())}


@pytest.fixture
def autograder(monkeypatch, capsys, shared_run):
    """The command line, run in this process: a new one would spend seconds on imports."""
    start = Run.__init__

    def with_shared_grader(run, *arguments, **options):
        # Starting a grader takes two seconds, and most tests leave the tiny course as it is.
        start(run, *arguments, **options)
        if run.fingerprint == shared_run.fingerprint:
            run.grader = shared_run.grader

    monkeypatch.setattr(Run, "__init__", with_shared_grader)

    def command(*arguments, expect=0):
        monkeypatch.setattr(sys, "argv", ["autograder", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.main()
        printed = Printed(*capsys.readouterr())
        assert (ended.value.code or 0) == expect, printed
        return printed

    return command
