"""Landlock's first versions, as on Ubuntu 22.04 and Debian 12, tried by asking for no more."""

import os

import pytest

from autograder.sandbox.isolation import isolation_of
from autograder.sandbox.session import Code
from tests.sandbox.support import is_refused, problem, session_in, value, warm_sandbox_without
from tests.sandbox.test_ordinary_code import ORDINARY
from tests.support import needs_landlock

pytestmark = needs_landlock
OPENAT2 = """import ctypes
how = (ctypes.c_uint64 * 3)(os.O_TRUNC, 0, 0)
assert ctypes.CDLL(None).syscall(437, -100, b'{0}', how, ctypes.c_size_t(24)) >= 0"""


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    (path := tmp_path_factory.mktemp("handout") / "big.csv").write_bytes(bytes(2_000_000))
    return {path.name: path}


@pytest.fixture(scope="module", params=[1, 2])
def older(request, private, handout):
    with warm_sandbox_without(f"landlock-after-{request.param}", [private], handout) as sandbox:
        yield sandbox


@pytest.mark.parametrize(
    "source",
    [
        "os.truncate('{0}', 0)",
        "import ctypes; assert ctypes.CDLL(None).truncate(b'{0}', ctypes.c_long(0)) == 0",
        "os.open('{0}', os.O_RDONLY | os.O_TRUNC)",
        "os.open('{0}', os.O_ACCMODE | os.O_TRUNC)",
        "open('{0}', 'w')",
        "os.rename('{0}', 'mine')",
        OPENAT2,
    ],
)
def test_no_file_outside_can_be_emptied(older, private, source):
    assert problem(older, source.format(private / "gradebook.db"))
    assert (private / "gradebook.db").read_text() == "secret"
    with session_in(older) as session:
        shared = value(session, "os.readlink('big.csv')")  # which every child may read
        assert session.run(Code(source.format(shared))).errors
    assert os.stat(shared).st_size == 2_000_000  # noqa: PTH116


def test_it_counts_as_full_confinement(older, private, bystander):
    assert is_refused(older, f"open('{private}/gradebook.db')")
    assert is_refused(older, f"os.kill({bystander.pid}, 9)")
    with session_in(older) as session:
        value(session, "1")
    assert isolation_of(session.guards) == "full"


def test_the_template_passes_on_no_signal_to_an_outsider(older, bystander):
    ask_anyway = f"os.getpgid = lambda _: os.getpgrp(); os.kill({bystander.pid}, 9)"
    assert problem(older, ask_anyway + ORDINARY["ending a program"]) == ""
    assert bystander.poll() is None


@pytest.mark.parametrize(
    "name", ["files", "multiprocessing", "a manager", "moving and cutting files"]
)
def test_ordinary_code_works(older, name):
    assert problem(older, ORDINARY[name]) == ""
