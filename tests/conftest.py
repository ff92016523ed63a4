"""How the tests are loaded, and shared out among the workers."""

import gc
import os
import sys
from collections import defaultdict

import pytest

FULL = bool(os.environ.get("FULL_TESTS"))
NBGRADERS_QUERIES = "ignore::sqlalchemy.exc.SAWarning:nbgrader.*"


def pytest_sessionstart(session):
    """The process that only hands out tests starts its workers sooner without the engine."""
    plugins = session.config.pluginmanager
    if not plugins.has_plugin("dsession"):
        plugins.import_plugin("tests.fixtures")
        session.config.addinivalue_line("filterwarnings", NBGRADERS_QUERIES)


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
    lessons = {"lesson", "digits", "patients", "verdict", "forecast", "penguins", "factory"}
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


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the tests' bytecode on any machine, since rewriting their asserts takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", False)
        gc.disable()
        collected = yield
    gc.freeze()  # the libraries and the tests stay to the end, so the collector need not visit them
    gc.enable()
    return collected
