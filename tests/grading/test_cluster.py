"""A real Dask scheduler and workers on loopback, none of them in the course's folder."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.grading.run import Options, grade_paths
from autograder.reports.result_record import result_record
from tests.support import ROOT, TOTAL, WRONG_TOTAL, Work, make_tiny_course, slow


@pytest.fixture
def cluster(tmp_path):
    """Returns the scheduler's address, and a function that starts a worker in a folder."""
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    options = {"n_workers": 0, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with ExitStack() as stack:
        local = stack.enter_context(distributed.LocalCluster(**options, processes=False))
        client = stack.enter_context(distributed.Client(local, set_as_default=False))
        started = []

        def start_worker(folder, **env):
            folder.mkdir(exist_ok=True)
            command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
            command += ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
            started.append(subprocess.Popen(command, cwd=folder, env=os.environ | env))
            stack.callback(started[-1].wait)
            stack.callback(started[-1].kill)
            client.wait_for_workers(len(started), timeout=120)
            return started[-1]

        yield local.scheduler_address, start_worker


def grade_and_kill(worker, course, graders, address):
    """Grade on the cluster, and kill the worker when the first result has come."""

    def progress(judgements, _):
        for judgement in judgements:
            worker.kill()
            yield judgement

    options = Options(scheduler=address, progress=progress)
    return grade_paths(Course.at(course), "sums", [], None, graders, options).standings


@slow
def test_marks_equal_the_local_runs_though_a_worker_is_killed(
    course, tiny, cluster, autograder, graders
):
    address, start_worker = cluster
    doomed, _ = (start_worker(course.with_name(name)) for name in ("one", "two"))
    for number in range(14):
        work = Work(tiny.assignment, total=WRONG_TOTAL) if number % 3 else Work(tiny.assignment)
        work.add("import time; time.sleep(0.4)").submit(course, f"s{number:02}")
    Work(tiny.assignment).submit(course, "unreadable").write_text("{")
    local = autograder("grade", "sums", "--json", "--dry-run", "--jobs", 4, expect=1).results

    standings = grade_and_kill(doomed, course, graders, address)

    remote = {each.student: json.loads(json.dumps(result_record(each))) for each in standings}
    assert remote == local and len(remote) == 15
    assert len(list(course.glob("feedback/*/sums/sums.html"))) == 15


@slow
@pytest.mark.parametrize("differs", ["course", "package"])
def test_a_worker_with_another_version_is_refused(course, tiny, cluster, autograder, differs):
    address, start_worker = cluster
    other = course.with_name("other")
    if differs == "course":
        (make_tiny_course(other) / "solutions/sums/total.py").write_text(TOTAL + "# older\n")
    else:
        shutil.copytree(ROOT / "autograder", other / "autograder")
        with (other / "autograder/limits.py").open("a") as file:
            file.write("# older\n")
    start_worker(other)
    Work(tiny.assignment).submit(course, "ann")
    printed = autograder("grade", "sums", "--scheduler", address, expect=2)
    assert "was refused" in printed.err and differs in printed.err
    assert not list(course.glob("results/*/*.json"))


@slow
def test_when_every_worker_has_left_the_run_says_so(course, tiny, cluster, graders, monkeypatch):
    address, start_worker = cluster
    worker = start_worker(course.with_name("one"))
    monkeypatch.setattr("autograder.grading.cluster.PATIENCE", 2)
    for number in range(8):
        Work(tiny.assignment).add("import time; time.sleep(1)").submit(course, f"s{number}")
    with pytest.raises(CourseError, match="have left"):
        grade_and_kill(worker, course, graders, address)
