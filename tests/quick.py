"""This plugin makes `make quick`: it leaves out each test that needs more than its own process.

A test is stopped as soon as it, or one of its fixtures, starts a process or a thread, binds a
socket or opens a lesson. So no list or marker has to be kept up to date, and no sandbox can start.
"""

import os
import sys
import threading
from pathlib import Path

import pytest

LESSONS = str(Path(__file__).resolve().parents[1] / "source") + os.sep
REASON = "left to make test"
# These are the names of Python's audit events.
HEAVY_EVENTS = {"subprocess.Popen", "os.fork", "socket.bind"}
is_watching = False


def stop_a_heavy_test(event, arguments):
    if not is_watching:
        return
    if event in HEAVY_EVENTS or (event == "open" and str(arguments[0]).startswith(LESSONS)):
        pytest.skip(REASON)


def pytest_configure():
    sys.addaudithook(stop_a_heavy_test)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from watching())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    return (yield from watching())


def watching():
    global is_watching
    is_watching = True
    try:
        with pytest.MonkeyPatch.context() as patch:
            # Python 3.11 raises no audit event for a new thread.
            patch.setattr(threading.Thread, "start", lambda _: pytest.skip(REASON))
            return (yield)
    finally:
        is_watching = False


def pytest_report_teststatus(report):
    if report.skipped and REASON in str(report.longrepr):
        return REASON, "", REASON
    return None
