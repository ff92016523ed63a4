"""What can be checked without a Mac: the profile's text, and how a child is started under it."""

import re

import pytest

from autograder.sandbox import macos
from autograder.sandbox.probe import probe
from tests.sandbox.support import EVERY_GUARD, sandbox_without, session_in, value

TEXT = r'"(?:[^"\\]|\\.)*"'
# This stands in for the program, and confines nothing.
OBLIGING = '#!/bin/sh\ncp "$2" "$0.profile"; shift 2; exec "$@"\n'


def test_the_profile_refuses_by_default_and_opens_only_the_childs_folder():
    text = macos.profile(["/usr"], ["/env/site-packages"], "/tmp/work-12345678")
    assert text.startswith("(version 1)\n(deny default)\n")
    assert [re.findall(TEXT, rule) for rule in text.splitlines() if "file-write" in rule] == [
        ['"/dev/null"'],
        ['"/tmp/work-12345678"'],
    ]
    network = [rule for rule in text.splitlines() if "network" in rule]
    assert network and all('unix-socket (subpath "/tmp/work-12345678")' in r for r in network)


def test_a_path_stays_text_in_the_profile():
    text = macos.profile(['/Ü")) (allow default) ((\\'], [], '/a")')
    code = re.sub(TEXT, "", text)
    assert "allow default" not in code and code.count("(") == code.count(")") and "/Ü" in text


@pytest.fixture
def program(tmp_path, monkeypatch):
    (path := tmp_path / "sandbox-exec").touch(0o755)
    monkeypatch.setattr(macos, "SANDBOX_EXEC", str(path))
    return path


def test_the_probe_catches_a_profile_that_does_not_hold(program, private):
    program.write_text(OBLIGING)
    with sandbox_without(f"{EVERY_GUARD},fork", [private]) as sandbox:
        found = probe(sandbox, private)
    assert found.guards == ["sandbox-exec"] and len(found.breaches) == 3
    text = program.with_suffix(".profile").read_text()
    assert "/work-" in text and str(private) not in text


def test_the_courses_own_code_still_runs_if_python_cannot_start_under_it(program):
    program.write_text("#!/bin/sh\nexit 65\n")
    with sandbox_without(f"{EVERY_GUARD},fork") as sandbox, session_in(sandbox) as session:
        assert value(session, "os.listdir()") == []
    assert session.guards == []
