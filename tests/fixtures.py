"""The fixtures that every folder of tests may use."""

import json
import shutil
import sys
from dataclasses import dataclass, replace
from functools import partial

import pytest

from autograder import cli
from autograder.background.background import Background
from autograder.course.settings import Course
from autograder.grading import local, startup
from autograder.grading.startup import open_grader
from tests import economies
from tests.remembering import RememberingGraders
from tests.support import (
    CONFINED,
    EACH_LESSON,
    ROOT,
    WRONG_TOTAL,
    InThisProcess,
    Work,
    make_tiny_course,
    tree,
)
from tests.warm_templates import WarmSandbox

economies.install()
startup.Sandbox = WarmSandbox


def lesson_fixture(name):
    @pytest.fixture(scope="session", name=name)
    def ready_grader():
        with open_grader(Course.at(ROOT), name) as grader:
            yield grader

    return ready_grader


digits = lesson_fixture("digits")
patients = lesson_fixture("patients")
verdict = lesson_fixture("verdict")
forecast = lesson_fixture("forecast")
penguins = lesson_fixture("penguins")
factory = lesson_fixture("factory")


@pytest.fixture(params=EACH_LESSON)
def lesson(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A ready Grader of the tiny course, with short limits."""
    limits = "c.Limits.exercise_seconds = 1\nc.Limits.memory_mb = 128\n"
    folder = make_tiny_course(tmp_path_factory.mktemp("tiny"), limits)
    with open_grader(Course.at(folder), "sums") as grader:
        yield grader


@pytest.fixture
def impatient(tiny, monkeypatch):
    """The same Grader, which gives up sooner on an endless loop."""
    monkeypatch.setattr(tiny.sandbox, "limits", replace(tiny.sandbox.limits, exercise_seconds=0.25))
    return tiny


@pytest.fixture(scope="session")
def graders():
    """Every course with the same checks shares a grader, since starting one takes two seconds."""
    with RememberingGraders(most=8, unconfined=not CONFINED) as shared:
        yield shared


@pytest.fixture
def background(course, graders):
    """Nothing runs behind the test's back: `drain` does the work."""
    with Background(Course.at(course), partial(InThisProcess, graders)) as background:
        yield background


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


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """Run steps that add files to a course, or copy what they added to an equal course before."""
    built = {}

    def build(course, steps, *arguments):
        files = frozenset((p.relative_to(course), content) for p, content in tree(course).items())
        key = steps.__code__, arguments, files
        if key in built:
            shutil.copytree(built[key], course, dirs_exist_ok=True)
        else:
            steps(*arguments)
            built[key] = shutil.copytree(course, tmp_path_factory.mktemp("built") / "course")

    return build


@dataclass
class Printed:
    out: str
    err: str
    status: int = 0

    @property
    def results(self):
        return {result["student"]: result for result in map(json.loads, self.out.splitlines())}


@pytest.fixture
def autograder(monkeypatch, capsys, graders):
    """The command line, run in this process: a new one would spend seconds on imports."""
    monkeypatch.setattr(local, "all_cores", lambda: 1)  # a test that wants jobs gives `--jobs`

    def command(*arguments, expect=0):
        monkeypatch.setattr(sys, "argv", ["autograder", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.main(graders)
        printed = Printed(*capsys.readouterr())
        printed.status = ended.value.code or 0
        assert expect in (None, printed.status), printed
        return printed

    return command
