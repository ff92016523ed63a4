"""Each attempt fails in the sandbox, and the same lines succeed with the guards off."""

import errno
import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from autograder.sandbox.isolation import isolation_of
from autograder.sandbox.probe import probe
from autograder.sandbox.session import Code
from tests.sandbox.support import (
    EVERY_GUARD,
    SLEEPER,
    breaches,
    is_gone,
    is_refused,
    problem,
    sandbox_without,
    session_in,
    soon,
    value,
    warm_sandbox_without,
)
from tests.support import needs_landlock, tree

pytestmark = needs_landlock


@pytest.fixture
def only_unguarded(guarded, unguarded):
    def check(source):
        assert is_refused(guarded, source), problem(guarded, source)
        assert problem(unguarded, source) == ""

    return check


def test_the_course_cannot_be_read(private, only_unguarded):
    for path in filter(Path.is_file, private.rglob("*")):
        only_unguarded(f"assert open('{path}').read() == 'secret'")
    only_unguarded(f"assert os.listdir('{private}/submitted') == ['s2']")


@pytest.mark.parametrize(
    "source",
    [
        "os.symlink('{0}', 'link'); open('link').read()",
        "os.link('{0}', 'link'); open('link').read()",
        "open('/proc/self/root{0}').read()",
        "subprocess.run(['cat', '{0}'], check=True)",
    ],
)
def test_nor_can_it_by_a_detour(private, guarded, unguarded, source):
    source = source.format(private / "gradebook.db")
    assert problem(guarded, source)
    assert not problem(unguarded, source)


def test_installed_answers_are_left_out_but_their_neighbours_are_not(tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    library = checkout / ".venv/lib/site-packages"
    secrets = [checkout / "solutions/key.py", checkout / "source/sums/lesson.py"]
    secrets += [library / "solutions/key.py", library / "autograder/starter/solutions/key.py"]
    for path in (*secrets, library / "neighbour.py", checkout / "nbgrader_config.py"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("word = 'here'")
    monkeypatch.setattr(sys, "path", [*sys.path, *map(str, (checkout, library, secrets[1].parent))])
    with sandbox_without("", [checkout]) as guarded, sandbox_without(EVERY_GUARD) as unguarded:
        assert not problem(guarded, "import neighbour")
        for source in ("import solutions.key", "import lesson", *(f"open('{s}')" for s in secrets)):
            assert problem(guarded, source), source
        assert not problem(unguarded, "\n".join(f"open('{secret}')" for secret in secrets))


def test_an_unpacked_archive_cannot_be_read(only_unguarded):
    with tempfile.TemporaryDirectory(prefix="unpacked-") as folder:
        Path(folder, "s2.ipynb").touch()
        only_unguarded(f"open('{folder}/s2.ipynb')")


def test_another_child_is_out_of_reach(guarded, only_unguarded):
    with session_in(guarded, {"work.txt": b"mine"}) as other:
        folder, pid = value(other, "os.getcwd(), os.getpid()")
        only_unguarded(f"assert open('{folder}/work.txt').read() == 'mine'")
        only_unguarded(f"open('{folder}/planted.py', 'w')")
        only_unguarded(f"os.kill({pid}, 0)")


def test_the_environment_is_not_passed_on(guarded, bystander, only_unguarded):
    assert os.environ["GRADER_PASSWORD"] == "secret"
    with session_in(guarded) as session:
        seen = value(session, "str(os.environ) + open('/proc/self/environ').read()")
    assert "PYTHONHASHSEED" in seen and "GRADER_PASSWORD" not in seen
    only_unguarded(f"assert 'secret' in open('/proc/{bystander.pid}/environ').read()")


@pytest.mark.parametrize(
    "source",
    [
        "open('{0}', 'a').write('more')",
        "open('{0}.new', 'w')",
        "os.truncate('{0}', 0)",
        "os.remove('{0}')",
        "os.rename('{0}', '{0}.moved')",
        "os.chown('{0}', os.getuid(), -1)",
    ],
)
def test_nothing_outside_can_be_written(tmp_path, only_unguarded, source):
    (tmp_path / "marks").write_text("3")
    only_unguarded(source.format(tmp_path / "marks"))


def test_modes_and_dates_outside_stay_as_they_are(tmp_path, guarded, unguarded):
    path = tmp_path / "marks"
    path.touch(0o600)
    for sandbox, changed in ((guarded, False), (unguarded, True)):
        assert not problem(sandbox, f"os.chmod('{path}', 0o644); os.utime('{path}', (1, 1))")
        assert (path.stat().st_mode & 0o777 == 0o644) == (path.stat().st_mtime == 1) == changed


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(only_unguarded, kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        only_unguarded(f"socket.socket(type={kind:d}).connect({listener.getsockname()})")


def test_nor_a_local_socket(only_unguarded):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/service")
        listener.listen()
        only_unguarded(f"socket.socket(socket.AF_UNIX).connect('{folder}/service')")


def test_the_judge_and_the_template_cannot_be_signalled(only_unguarded):
    only_unguarded(f"os.kill({os.getpid()}, 0)")
    only_unguarded("os.kill(os.getppid(), 0)")


def test_another_process_cannot_be_slowed_or_limited(bystander, only_unguarded):
    only_unguarded(f"os.setpriority(os.PRIO_PROCESS, {bystander.pid}, 19)")
    only_unguarded(f"import resource as r; r.prlimit({bystander.pid}, r.RLIMIT_CORE, (0, 0))")


def test_no_process_can_leave_the_group(only_unguarded):
    only_unguarded("subprocess.run(['true'], start_new_session=True)")
    only_unguarded("subprocess.run(['true'], process_group=0)")


def test_privileges_are_given_up(guarded, unguarded):
    source = "open('/proc/self/status').read().replace('\\t', '').split()"
    with session_in(guarded) as confined, session_in(unguarded) as free:
        assert {"CapEff:" + 16 * "0", "NoNewPrivs:1"} <= set(value(confined, source))
        assert ("CapEff:" + 16 * "0" in value(free, source)) == (os.geteuid() != 0)


def test_nothing_outlives_the_run(guarded):
    with session_in(guarded) as session:
        folder, *pids = value(session, f"os.getcwd(), os.getpid(), {SLEEPER}")
        assert not any(map(is_gone, pids))
        session.run(Code("os.mkdir('shut', 0)"))
    assert soon(lambda: all(map(is_gone, pids)) and not Path(folder).exists())


def test_the_next_student_starts_afresh(guarded):
    meddle = "import builtins, numpy; numpy.sum = builtins.oct = len; open('note', 'w').close()"
    look = "import numpy; numpy.sum is len, oct is len, os.path.exists('note')"
    with session_in(guarded) as first, session_in(guarded) as second:
        first.run(Code(meddle))
        assert value(first, look) == (True, True, True)
        assert value(second, look) == (False, False, False)


def test_isolation_says_what_was_in_force(guarded, unguarded):
    with session_in(guarded) as confined, session_in(unguarded) as free:
        assert value(confined, "1") == value(free, "1")
    assert isolation_of(confined.guards) == "full"
    assert isolation_of(free.guards) == "none"
    for missing in confined.guards:
        rest = set(confined.guards) - {missing}
        assert isolation_of(rest) == "partial"


def test_seccomp_alone_stops_signals_but_not_reading(private):
    with (
        warm_sandbox_without("landlock,user", [private]) as sandbox,
        session_in(sandbox) as session,
    ):
        assert value(session, f"open('{private}/gradebook.db').read()") == "secret"
        assert is_refused(sandbox, f"os.kill({os.getpid()}, 0)")
        assert breaches(sandbox, private) == ["read the answers", "change the course"]
    assert isolation_of(session.guards) == "partial"


def test_the_probe_finds_what_is_open_and_leaves_no_trace(private, guarded, unguarded):
    before = tree(private)
    assert probe(guarded, private).fault is None
    found = probe(unguarded, private)
    assert found.breaches == ["read the answers", "change the course", "use the network"]
    assert "lacks Landlock" in found.fault and "lacks seccomp" in found.fault
    assert tree(private) == before


def test_landlock_without_seccomp_does_not_pass_the_probe(private):
    with warm_sandbox_without("seccomp", [private]) as sandbox:
        found = probe(sandbox, private)
    assert found.breaches == ["change the course", "use the network"]
    assert "libseccomp" in found.fault and "Landlock" not in found.fault


def test_no_user_namespace_can_be_made(guarded, unguarded):
    # The kernel rejects this pair of flags, so no process starts and only the error differs.
    source = """import ctypes, pyseccomp
libc = ctypes.CDLL(None, use_errno=True)
libc.syscall(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, 'clone'), 0x10000200, 0, 0, 0, 0)
error = ctypes.get_errno()
"""
    exec(source, here := {})
    with session_in(guarded) as confined, session_in(unguarded) as free:
        assert value(confined, source + "error") == errno.EPERM
        assert value(free, source + "error") == here["error"]
