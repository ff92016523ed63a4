"""Windows was not tried. These tests take away what it lacks, and see what still works."""

import subprocess
import sys

import pytest

from tests.support import Work

WITHOUT_POSIX = """
import os, signal, sys
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "grp", "autograder.sandbox"]))
del os.fork, signal.SIGPROF, signal.SIGKILL
from autograder.cli import app
for command in ("export", "export --to brightspace --out-of 7", "report", "similar"):
    app([*command.split(), "sums"], standalone_mode=False)
"""


def test_export_and_report_need_nothing_that_windows_lacks(course, tiny, autograder):
    Work(tiny.assignment).submit(course, "ann")
    autograder("grade", "sums")
    # With neither system's locks, filelock takes any file of the lock's name for a held lock.
    (course / "results/sums/.lock").unlink()
    subprocess.run([sys.executable, "-c", WITHOUT_POSIX], check=True, timeout=300)
    assert "ann,,,,graded,7.0" in (course / "exports/sums-csv.csv").read_text()
    assert "1 graded" in (course / "reports/sums.html").read_text()


@pytest.mark.parametrize("command", ["grade sums", "release", "audit", "demo", "serve"])
def test_a_command_that_runs_notebooks_says_to_use_wsl(course, autograder, monkeypatch, command):
    monkeypatch.setattr(sys, "platform", "win32")
    assert "run it in WSL" in autograder(*command.split(), expect=2).err
