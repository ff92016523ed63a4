"""Machines that are short of something: disk, memory, cores, or a feature of the kernel."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.grading import local
from autograder.limits import MEGABYTE, Limits
from autograder.sandbox import cleanup
from autograder.sandbox.session import Code, Session
from autograder.sandbox.watchdog import Clock
from tests.support import Work, configure, slow

FULL_DISK = "raise OSError(28, 'No space left on device')"


@pytest.mark.parametrize("place", ["cell", "function", "swallowed"])
def test_a_full_disk_holds_the_student_to_be_graded_again(tiny, monkeypatch, place):
    work = Work(tiny.assignment)
    if place == "swallowed":
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    else:
        work["total"]["source"] = f"def total(x): {FULL_DISK}" if place == "function" else FULL_DISK
    result = tiny.grade("s", work.files).result
    assert (result.score, result.settled) == (None, False) and "disk was full" in result.reason


def test_a_huge_member_holds_its_student_without_being_unpacked(course, right, autograder):
    configure(course, "c.Limits.submission_mb = 1", "c.Limits.archive_mb = 20")
    with zipfile.ZipFile(course / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ann/sums.ipynb", right)
        with archive.open("bo/sums.ipynb", "w") as member:
            for _ in range(100):
                member.write(bytes(MEGABYTE))
    tracemalloc.start()
    try:
        results = autograder("grade", "sums", "class.zip", "--json", "--jobs", 1, expect=1).results
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert results["ann"]["score"] == 7 and "limit of 1 MB" in results["bo"]["reason"]
    assert peak < 50 * MEGABYTE


def test_files_that_are_ignored_are_not_counted(tiny, right):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("work/sums.ipynb", right)
        for number in range(1100):
            for folder in ("__MACOSX/work", "work/.venv", "work/env/lib/site-packages"):
                archive.writestr(f"{folder}/{number}.py", "")
    assert tiny.grade("s", {"work.zip": content.getvalue()}).result.score == 7


@slow
def test_our_replays_are_not_the_students_time(tiny):
    clock = Clock(Limits(submission_seconds=1.2))
    with Session(tiny.sandbox, {}, clock) as session:
        session.run(Code("import os, time; time.sleep(0.4)"))
        for _ in range(4):
            assert session.run(Code("os._exit(0)")).stopped
        assert not session.run(Code("time")).errors


def test_a_sleeping_cell_times_out_where_every_process_is_called_running(tiny, monkeypatch):
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    with Session(tiny.sandbox, {}, Clock(Limits(exercise_seconds=0.2))) as session:
        assert session.run(Code("import time; time.sleep(5)")).errors[0].timeout


def test_only_open_descriptors_are_closed_however_many_are_allowed(monkeypatch):
    closed = []
    monkeypatch.setattr(os, "closerange", lambda low, high: closed.extend(range(low, high)))
    monkeypatch.setattr(os, "close", closed.append)
    monkeypatch.setattr(os, "sysconf", lambda _: 1_000_000)
    with Path(os.devnull).open() as kept, Path(os.devnull).open() as other:
        cleanup.close_all_but([kept.fileno()])
        monkeypatch.undo()
        assert other.fileno() in closed and kept.fileno() not in closed and len(closed) < 1000


@pytest.mark.parametrize(("quota", "jobs"), [(2 * 2**30, 1), (8 * 2**30, 6), ("max", 64)])
def test_jobs_follow_the_memory_quota(tmp_path, monkeypatch, quota, jobs):
    (tmp_path / "memory.max").write_text(f"{quota}\n")
    monkeypatch.setattr(local, "MEMORY_QUOTAS", [tmp_path / "memory.max", tmp_path / "none"])
    monkeypatch.setattr(local, "all_cores", lambda: 64)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2**40))
    assert local.most_jobs(Limits()) == jobs
    hungry = SimpleNamespace(parts=[SimpleNamespace(memory_mb=2**20)])
    assert local.most_jobs(Limits(), SimpleNamespace(exercises=[hungry])) == 1


WITHOUT_SUBREAPER = """
import errno, os, sys, pyseccomp as seccomp
rules = seccomp.SyscallFilter(seccomp.ALLOW)
rules.add_rule(seccomp.ERRNO(errno.EINVAL), "prctl", seccomp.Arg(0, seccomp.EQ, 36))
rules.load()
os.execv(sys.executable, [sys.executable, "-m", "autograder", "grade", "sums", "--json"])
"""


@slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp")
def test_it_grades_where_the_kernel_has_no_subreaper(course, tiny):
    Work(tiny.assignment).submit(course, "ann")
    assert b'"score": 7.0' in subprocess.check_output([sys.executable, "-c", WITHOUT_SUBREAPER])


def test_what_a_killed_run_left_is_removed_and_a_live_runs_is_not(
    course, tiny, autograder, graders, tmp_path, monkeypatch
):
    graders.of(draft_of_checks(Course.at(course), "sums"))  # its own folders outlast this test
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    Work(tiny.assignment).submit(course, "ann")
    left = [tmp_path / f"{cleanup.PREFIX}old/a", course / "attempts/sums/ann/.draft-1/a"]
    left += [course / "results/sums/.draft-2", course / "published/sums/.draft-3"]
    with cleanup.scratch_folder() as live:
        for path in left:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
        autograder("grade", "sums")
        assert live.exists() and not any(path.exists() for path in left)
    assert not list(tmp_path.glob(f"{cleanup.PREFIX}*"))
