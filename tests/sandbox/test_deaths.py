"""When the judge or the template dies."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.errors import CourseError
from autograder.sandbox.session import Code
from tests.sandbox.support import SLEEPER, is_gone, sandbox_without, session_in, soon, value

JUDGE = """
import sys
from tests.sandbox.support import *
with sandbox_without(sys.argv[1]) as sandbox, session_in(sandbox) as session:
    print(*value(session, f"os.getcwd(), os.getpid(), {SLEEPER}"), flush=True)
    session.run(Code("time.sleep(60)"))
"""


@pytest.mark.parametrize("without", ["", "fork"])
def test_killing_the_judge_ends_the_students_processes(without, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", JUDGE, without],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        text=True,
    ) as judge:
        folder, *pids = judge.stdout.readline().split()
        were_alive = [not is_gone(int(pid)) for pid in pids]
        judge.kill()
    assert were_alive == [True, True]
    assert soon(lambda: all(is_gone(int(pid)) for pid in pids) and not Path(folder).exists())


def test_a_dead_template_stops_the_run_even_on_a_second_try():
    with sandbox_without("") as sandbox, session_in(sandbox) as session:
        sleepers = []

        def kill_the_child_and_then_the_template():
            session._asker.ask("run", Code(f"pids = os.getpid(), os.getppid(), {SLEEPER}"), 0)
            child, template, sleeper = session.get("pids")
            os.kill(template if sleepers else child, signal.SIGKILL)
            sleepers.append(sleeper)
            assert soon(lambda: is_gone(child))
            session.get("pids")

        with pytest.raises(CourseError, match="sandbox"):
            session.step(kill_the_child_and_then_the_template)
        assert len(sleepers) == 2 and soon(lambda: all(map(is_gone, sleepers)))
        with pytest.raises(CourseError, match="sandbox"):
            session.run(Code("1"))


def test_a_child_killed_from_outside_gets_another_go(guarded):
    with session_in(guarded) as session:
        os.kill(value(session, "kept = 7; os.getpid()"), signal.SIGKILL)
        assert value(session, "kept") == 7
