"""This plugin makes `make quick`: it leaves out each test that needs more than its own process.

A test is stopped as soon as it, or one of its fixtures, starts a process or a thread, binds a
socket or opens a lesson. So no marker has to be kept up to date, and no sandbox can start.
"""

import builtins
import io
import os
import socket
import subprocess
import threading
from pathlib import Path

import pytest

LESSONS = str(Path(__file__).resolve().parents[1] / "source") + os.sep
REASON = "left to make test"
HEAVY_CALLS = [
    (subprocess.Popen, "__init__"),
    (os, "fork"),
    (threading.Thread, "start"),
    (socket.socket, "bind"),
]
# These would be stopped too, but only after their work of setting up.
HEAVY_FIXTURES = {"assorted", "grader", "private", "school", "tiny", "wine"}
OPEN = open


def leave_out(*_, **__):
    pytest.skip(REASON)


def open_unless_a_lesson(file, *arguments, **options):
    if str(file).startswith(LESSONS):
        leave_out()
    return OPEN(file, *arguments, **options)


def is_known_to_be_heavy(item):
    is_skipped = any(mark.args[0] for mark in item.iter_markers("skipif"))
    is_marked = item.get_closest_marker("heavy") is not None
    return is_skipped or is_marked or not HEAVY_FIXTURES.isdisjoint(item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not is_known_to_be_heavy(item)]
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from watching())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from watching())


def watching():
    with pytest.MonkeyPatch.context() as patch:
        for owner, name in HEAVY_CALLS:
            patch.setattr(owner, name, leave_out)
        for module in (builtins, io):
            patch.setattr(module, "open", open_unless_a_lesson)
        return (yield)


def pytest_report_teststatus(report):
    if report.skipped and REASON in str(report.longrepr):
        return "", "", REASON
    return None


def pytest_terminal_summary(terminalreporter):
    terminalreporter.line(f"The tests that need a sandbox, a server or a lesson are {REASON}.")
