"""The guards hold for an ordinary user, and root can do without Landlock."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from autograder.sandbox.linux import users
from autograder.sandbox.linux.users import SpareUser, is_public
from tests.sandbox.support import breaches, sandbox_without, session_in, value
from tests.support import ROOT, needs_landlock, slow

NOBODY = 65534


@pytest.fixture
def public():
    """A copy of the engine and its tests, where any user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("autograder", "tests"):
            shutil.copytree(ROOT / part, folder / part)
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755)
        yield folder


def reachable(original, copy):
    return original if is_public(original) else shutil.copytree(original, copy)


def run_tests(folder, *names, **identity):
    """With this Python and its libraries, or copies of them if they are in a private folder."""
    python = reachable(Path(sys.base_prefix), folder / "python") if not system_fits() else "/usr"
    libraries = reachable(Path(sysconfig.get_path("purelib")), folder / "lib/site-packages")
    (home := folder / "home").mkdir()
    os.chown(home, identity.get("user", -1), -1)
    done = subprocess.run(
        [f"{python}/bin/python{sysconfig.get_python_version()}", "-B", "-m", "pytest", "-q"]
        + ["-p", "no:cacheprovider", "--import-mode=importlib", f"--basetemp={home}/tests"]
        + [f"tests/sandbox/{name}" for name in names],
        cwd=folder,
        env={"PATH": os.defpath, "HOME": str(home), "PYTHONPATH": str(libraries)}
        | {"LD_LIBRARY_PATH": f"{python}/lib", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        | {"FULL_TESTS": "1"},  # So that no guard's test is skipped there unnoticed.
        capture_output=True,
        text=True,
        umask=0o022,
        **identity,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def system_fits():
    return Path(f"/usr/bin/python{sysconfig.get_python_version()}").exists()


@slow
@needs_landlock
@pytest.mark.lengthy
def test_the_guards_hold_for_an_ordinary_user(public):
    identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    run_tests(public, "test_guards.py", "test_limits.py", "test_deaths.py", **identity)


@slow
def test_without_landlock_root_uses_another_user_and_anyone_else_is_refused(public, private):
    if os.geteuid() == 0:
        run_tests(public, "as_another_user.py")
        return
    with sandbox_without("landlock", [private]) as sandbox, session_in(sandbox) as session:
        assert value(session, "os.getuid()") == os.getuid()
        assert "read the answers" in breaches(sandbox, private)


def test_two_children_never_share_a_user():
    first, second = SpareUser(), SpareUser()
    first.release()
    second.release()
    assert first.id != second.id


def test_a_spare_user_is_no_ones_account(monkeypatch):
    monkeypatch.setattr(users, "SPARE_USERS", [0, *users.SPARE_USERS])
    user = SpareUser()
    user.release()
    assert user.id != 0


def test_only_what_the_child_left_in_a_shared_folder_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(users, "SHARED_FOLDERS", [tmp_path])
    (tmp_path / "earlier").mkdir()
    (tmp_path / "earlier/kept").touch()
    child, other = SpareUser(), SpareUser()
    child.id = os.getuid()  # so that the test's own files stand for the child's
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "link").symlink_to("earlier")
    other.release()
    assert len(list(tmp_path.iterdir())) == 4
    child.release()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["earlier", "kept"]
