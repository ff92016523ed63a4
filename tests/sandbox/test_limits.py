"""Every load here is small and ends by itself, so it also runs with the limit raised."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import psutil
import pytest

from autograder.errors import Held
from autograder.limits import MEGABYTE, Limits
from autograder.sandbox import watchdog
from autograder.sandbox.outcomes import Stopped
from autograder.sandbox.session import Code
from autograder.sandbox.watchdog import Clock, WatchedChannel
from tests.sandbox.support import SLEEPER, problem, session_in, soon, value, warm_sandbox_without

LINGER = "\ntime.sleep({linger})"
SPIN = "end = time.process_time() + {linger}\nwhile time.process_time() < end: pass"
HOARD = "import sys, time; held = b'x' * 40_000_000; print(flush=True); time.sleep(60)"
LOADS = {
    "computing": (SPIN, {"exercise_seconds": 0.1}, "stopped after 0.1 seconds"),
    "sleeping": (LINGER, {"exercise_seconds": 0.1}, "stopped after 0.1 seconds"),
    "processes": (f"[{SLEEPER} for _ in range(4)]" + LINGER, {"processes": 3}, "too many"),
    "threads": (
        "for _ in range(20): threading.Timer(60, int).start()" + LINGER,
        {"processes": 1},
        "too many",
    ),
    "files": (
        "for name in 'abc': open(name, 'wb').write(bytes(500_000))" + LINGER,
        {"disk_mb": 1},
        "writing too much",
    ),
    "deleted files": (
        "file = open('a', 'wb'); os.remove('a'); file.write(bytes(2_000_000))" + LINGER,
        {"disk_mb": 1},
        "writing too much",
    ),
    "memory of several processes": (
        f"for _ in 'ab': subprocess.Popen([sys.executable, '-Sc', {HOARD!r}], stdout=-1)"
        ".stdout.readline()" + LINGER,
        {"memory_mb": 32},
        "out of memory",
    ),
}


@pytest.mark.parametrize("load", LOADS)
def test_a_load_is_stopped_at_its_limit_and_only_there(guarded, load):
    source, limits, message = LOADS[load]
    assert message in problem(guarded, source.format(linger=10), **limits)
    assert problem(guarded, source.format(linger=0.2)) == ""


def test_what_the_child_was_given_is_not_counted(guarded):
    files = {"data.bin": bytes(2 * MEGABYTE)}
    with session_in(guarded, files, disk_mb=1, memory_mb=24) as session:
        assert value(session, "subprocess.call(['sleep', '0.2'])") == 0


def test_memory_file_size_and_output_have_limits(guarded):
    with warm_sandbox_without("", memory_mb=64, disk_mb=1, output_kb=1) as small:
        for source, message in (
            ("held = bytes(100_000_000)", "out of memory"),
            ("open('sparse', 'wb').truncate(2_000_000)", "too large"),
        ):
            assert message in problem(small, source)
            assert problem(guarded, source) == ""
        assert "ValueError" in problem(small, "import resource as r; r.setrlimit(9, (-1, -1))")
        with session_in(small) as short, session_in(guarded) as long:
            flood = Code("print('x' * 5000)")
            assert long.run(flood).outputs == [("stdout", "x" * 5000 + "\n")]
            kept = [short.run(flood).outputs[0][1] for _ in range(20)]
    assert kept[0] == "x" * 1024 + "\n[output cut short]"
    assert sum(map(len, kept)) < 10 * 1024


def test_earlier_cells_survive_a_stop(guarded):
    with session_in(guarded) as session:
        session.run(Code("kept = 7"))
        for ending in ("os._exit(0)", "os.abort()", "os.kill(os.getpid(), 9)"):
            assert session.run(Code(ending)).stopped
            assert value(session, "kept") == 7


def test_too_long_in_all_holds_the_submission(guarded):
    with pytest.raises(Held, match="in all"):
        problem(guarded, "time.sleep(10)", submission_seconds=0.1)


@pytest.fixture
def fast_clock(monkeypatch):
    """A second passes whenever the watchdog reads the time."""
    ticks = iter(range(10**6))
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(monotonic=lambda: float(next(ticks))))
    monkeypatch.setattr(watchdog, "WALL_CLOCK_FACTOR", 2)


@contextmanager
def watching(pid, folder, server=None):
    """A channel on which the process never answers."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        channel = WatchedChannel(ours, pid, str(folder), Clock(Limits(exercise_seconds=0.15)))
        channel.start_watching(server)
        yield channel


@pytest.fixture
def sleeper():
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as process:
        assert soon(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        yield process.pid
        process.kill()


def test_sleep_is_charged(sleeper, tmp_path, fast_clock):
    with watching(sleeper, tmp_path) as channel, pytest.raises(Stopped, match="stopped after"):
        channel.read(1)


def test_a_child_that_gets_no_cpu_is_held_and_charged_nothing(sleeper, tmp_path, fast_clock):
    os.kill(sleeper, signal.SIGSTOP)
    assert soon(lambda: psutil.Process(sleeper).status() == psutil.STATUS_STOPPED)
    with watching(sleeper, tmp_path) as channel, pytest.raises(Held, match="too busy"):
        channel.read(1)
    assert channel.clock.total == 0


def test_the_judges_own_time_is_not_charged(sleeper, tmp_path, fast_clock):
    with watching(sleeper, tmp_path) as channel:
        for _ in range(3):
            channel.write(b"question")
    assert channel.clock.total == 0


@pytest.mark.parametrize("worker", ["thread", "corrected function"])
def test_waiting_for_a_starved_worker_is_free(sleeper, tmp_path, fast_clock, monkeypatch, worker):
    monkeypatch.setattr(watchdog, "_cpu", lambda _: 0.0)  # ready to run, but never given a turn
    spin = "print(flush=True); sum(range(10**10))"
    source = f"import threading; threading.Thread(target=exec, args=[{spin!r}]).start()"
    command = [sys.executable, "-Sc", source]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as busy:
        try:
            busy.stdout.readline()
            pid, server = (busy.pid, None) if worker == "thread" else (sleeper, busy.pid)
            with watching(pid, tmp_path, server) as channel, pytest.raises(Held, match="busy"):
                channel.read(1)
        finally:
            busy.kill()


def test_the_backstop_also_covers_the_whole_submission(fast_clock):
    clock = Clock(Limits(submission_seconds=10))
    with pytest.raises(Held, match="too busy"):
        for _ in range(20):
            clock.restart()
            clock.charge(0)
