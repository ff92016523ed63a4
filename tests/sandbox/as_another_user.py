"""The fallback without Landlock. test_users.py runs this as root, on a Python that all can read."""

import os
import sys
import uuid

import pytest

from autograder.sandbox.isolation import isolation_of
from tests.sandbox.support import breaches, is_refused, problem, sandbox_without, session_in, value
from tests.sandbox.test_ordinary_code import ORDINARY


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp()
    (folder / "gradebook.db").write_text("secret")
    return folder


@pytest.fixture(scope="module", params=["landlock", "landlock,seccomp"])
def sandbox(request, course):
    with sandbox_without(request.param, [course]) as sandbox:
        yield sandbox


@pytest.mark.parametrize(("mode", "hidden"), [(0o755, False), (0o711, False), (0o700, True)])
def test_file_modes_protect_only_a_closed_course(sandbox, course, mode, hidden):
    course.chmod(mode)
    assert is_refused(sandbox, f"open('{course}/gradebook.db').read()") == hidden
    assert is_refused(sandbox, f"open('{course}/gradebook.db', 'a')")
    with session_in(sandbox) as session:
        assert value(session, "os.getuid()") != 0
    assert isolation_of(session.guards) == "partial"
    assert ("read the answers" in breaches(sandbox, course)) != hidden
    assert (breaches(sandbox, course) == []) == (hidden and "seccomp" in session.guards)


def test_a_course_inside_a_closed_folder_passes_the_probe(tmp_path):
    (course := tmp_path / "course").mkdir()
    tmp_path.chmod(0o700)
    with sandbox_without("landlock", [course]) as sandbox:
        assert breaches(sandbox, course) == []


def test_children_and_the_judge_are_kept_apart(sandbox, course):
    with sandbox_without("landlock,fork", [course]) as second, session_in(second) as other:
        folder, pid = value(other, "os.getcwd(), os.getpid()")
        assert is_refused(sandbox, f"os.listdir('{folder}')")
        for target in (pid, os.getpid()):
            assert is_refused(sandbox, f"os.kill({target}, 0)")
            assert is_refused(sandbox, f"open('/proc/{target}/environ').read()")


def test_a_child_leaves_nothing_in_a_shared_folder_for_the_next(sandbox):
    path = f"/tmp/left-{uuid.uuid4().hex}"
    with session_in(sandbox) as session:
        value(session, f"os.mkdir('{path}'); open('{path}/seen', 'w').write('a hidden case')")
    with session_in(sandbox) as session:
        assert not value(session, f"os.path.exists('{path}')")


def test_ordinary_code_works(sandbox):
    assert problem(sandbox, "import scipy.linalg" + ORDINARY["files"] + ORDINARY["threads"]) == ""


def test_installed_answers_that_all_can_read_are_reported(course, monkeypatch):
    library = course.parent / "site-packages"
    (library / "solutions").mkdir(parents=True)
    monkeypatch.setattr(sys, "path", [*sys.path, str(library)])
    course.chmod(0o700)
    with sandbox_without("landlock", [course]) as sandbox, session_in(sandbox) as session:
        assert value(session, "import solutions; os.getuid()") != 0
        assert "read the answers" in breaches(sandbox, course)
