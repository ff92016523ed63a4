import os
import subprocess
from unittest.mock import patch

import pytest

from tests.sandbox.support import EVERY_GUARD, sandbox_without

SECRETS = ["solutions/sums.py", "source/sums/sums.ipynb", "gradebook.db", "submitted/s2/sums.ipynb"]


@pytest.fixture(scope="session")
def private(tmp_path_factory):
    """The folder of a course, with a secret in each of its files."""
    folder = tmp_path_factory.mktemp("private")
    for name in SECRETS:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("secret")
    return folder


@pytest.fixture(scope="session")
def pair(private):
    """Started together, so that they import side by side."""
    with (
        patch.dict(os.environ, GRADER_PASSWORD="secret"),
        sandbox_without("", [private]) as guarded,
        sandbox_without(EVERY_GUARD, [private]) as unguarded,
    ):
        yield guarded, unguarded


@pytest.fixture
def guarded(pair):
    return pair[0]


@pytest.fixture
def unguarded(pair):
    return pair[1]


@pytest.fixture
def bystander():
    """A process that is the test's own, with a secret in its environment."""
    with subprocess.Popen(["/bin/sleep", "60"], env={"GRADER_PASSWORD": "secret"}) as process:
        yield process
        process.kill()
