"""`make quick` runs a test to its end only if that test stays within its own process."""

from tests.support import ROOT, run

TESTS = """
import socket, subprocess, threading
from pathlib import Path
import pytest

@pytest.fixture(scope="module")
def process():
    subprocess.run(["touch", "started"])

@pytest.fixture
def tiny():
    Path("started").touch()

def test_fixture(process): pass
def test_same_fixture(process): pass
def test_thread(): threading.Thread().start()
def test_server(): socket.socket().bind(("127.0.0.1", 0))
def test_lesson(): Path({lesson!r}).read_text()
def test_known(tiny): pass
@pytest.mark.skipif(False, reason="it can run here")
def test_right(): assert 1 + 1 == 2
def test_wrong(): assert 1 + 1 == 3
"""


def test_heavy_tests_are_left_out_and_the_others_pass_or_fail(tmp_path):
    lesson = ROOT / "source/digits/digits.ipynb"
    (tmp_path / "test_some.py").write_text(TESTS.format(lesson=str(lesson)))
    env = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    printed = run("pytest", "-p", "tests.quick", cwd=tmp_path, env=env, expect=1).stdout
    assert "left to make test" in printed and " 1 failed, 1 passed in " in printed
    assert not (tmp_path / "started").exists()
