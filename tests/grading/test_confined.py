"""Students' code runs confined or not at all, and the answers cross no network in the clear."""

import json
from contextlib import ExitStack, nullcontext
from unittest.mock import Mock

import pytest

from autograder.background.workers import Worker
from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.errors import CourseError
from autograder.grading.graders import Graders, outline_of
from autograder.grading.jobs import Job, judge
from autograder.grading.run import Options, grade_paths
from autograder.intake.finding import HandIn
from autograder.limits import Limits
from autograder.records.attempt_files import attempt_from
from tests.support import Work, configure, make_tiny_course, run, slow, standings

NO_GUARD = "landlock,user,sandbox-exec"


def test_a_machine_that_cannot_confine_runs_no_students_code(tiny, course, tmp_path, monkeypatch):
    trace = tmp_path / "ran"
    Work(tiny.assignment).add(f"open('{trace}', 'w').close()").submit(course, "s1")
    monkeypatch.setenv("AUTOGRADER_WITHOUT", NO_GUARD)
    with Graders() as graders, pytest.raises(CourseError) as refused:
        assert graders.of(draft_of_checks(Course.at(course), "sums")).assignment.max_score == 7
        grade_paths(Course.at(course), "sums", [], None, graders, Options())
    for words in ("read the answers", "change the course", "lacks", "--unconfined"):
        assert words in str(refused.value)
    assert not trace.exists() and not list(course.glob("feedback/*"))


@pytest.fixture
def connect(monkeypatch):
    """The call that would connect, replaced by one that fails as if no one answered."""
    pytest.importorskip("distributed")
    mock = Mock(side_effect=OSError("no one is there"))
    monkeypatch.setattr("autograder.grading.cluster.Client", mock)
    return mock


@pytest.fixture
def grade_at(tiny, course, autograder, connect):
    Work(tiny.assignment).submit(course, "s1")
    return lambda address: autograder("grade", "sums", "--scheduler", address, expect=2).err


@pytest.mark.parametrize(
    "address",
    ["tcp://192.0.2.1:8786", "cluster.invalid:8786", "ws://127.0.0.1.invalid:1", "tcp://:8786"],
)
def test_a_distant_scheduler_without_tls_is_refused_before_connecting(grade_at, connect, address):
    assert "cluster_without_tls" in grade_at(address)
    connect.assert_not_called()


@pytest.mark.parametrize(
    "address", ["tls://cluster.invalid:8786", "localhost:1", "tcp://127.0.0.1:1", "tcp://[::1]:1"]
)
def test_tls_or_loopback_needs_no_setting(grade_at, connect, address):
    assert "No Dask scheduler answers" in grade_at(address)
    connect.assert_called_once()


def test_a_course_may_allow_a_scheduler_without_tls(grade_at, connect, course):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.Protection.cluster_without_tls = True\n")
    assert "No Dask scheduler answers" in grade_at("tcp://cluster.invalid:8786")
    connect.assert_called_once()


@slow
def test_each_way_past_has_to_be_asked_for(tiny, course, monkeypatch):
    Work(tiny.assignment).submit(course, "s1")
    make_tiny_course(course, "c.Protection.nbgrader_unconfined = False\n")
    monkeypatch.setenv("AUTOGRADER_WITHOUT", NO_GUARD)
    run("nbgrader", "generate_assignment", "sums", cwd=course)
    assert "--unconfined" in run("nbgrader", "autograde", "sums", cwd=course, expect=1).stderr
    printed = run("autograder", "grade", "sums", "--unconfined", "--json", "--dry-run", cwd=course)
    assert json.loads(printed.stdout)["score"] == 7
    configure(course, "c.Protection.nbgrader_unconfined = True")
    run("nbgrader", "autograde", "sums", "--force", cwd=course)
    assert standings(course)["s1"].result.score == 7


@slow
@pytest.mark.parametrize("unconfined", [False, True])
def test_the_desks_and_a_clusters_workers_probe_too(tiny, course, monkeypatch, unconfined):
    from autograder.grading.cluster import Station

    monkeypatch.setenv("AUTOGRADER_WITHOUT", NO_GUARD)
    checks = draft_of_checks(Course.at(course), "sums")
    (path := course / "sums.ipynb").write_bytes(Work(tiny.assignment).content)
    job = Job("s1", attempt_from(HandIn("s1", {path.name: path}), Limits()))
    worker, station = Worker(unconfined), Station(checks, unconfined)
    station.setup(Mock(address="one"))
    with ExitStack() as stack:
        stack.callback(worker.stop)
        stack.callback(station.teardown, None)
        assert worker.run_with_grader(checks, outline_of).max_score == 7
        for work in (
            lambda: worker.run_with_grader(checks, judge, job),
            lambda: judge(station.grader(), job),
        ):
            with nullcontext() if unconfined else pytest.raises(CourseError, match="lacks"):
                assert work().result.score == 7
