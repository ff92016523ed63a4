"""Digests of the engine and of an assignment's checks, which are all that a result depends on."""

import hashlib
import os
import sys
from functools import cache
from importlib import metadata
from typing import NamedTuple

from .contents import engine_files

LIBRARIES = ["numpy", "scipy", "scikit-learn", "pandas", "matplotlib", "ipython", "nbgrader"]
LIBRARIES += ["z3-solver", "torch"]
# The rest of the engine only keeps results or shows them, so a change to it regrades no one.
JUDGES = {"exercises", "intake", "judge", "loading", "notebook", "sandbox", "student"}
JUDGES |= {"diagnosis", "ladder", "checks.py", "limits.py", "result.py", "words.py"}


class Edition(NamedTuple):
    """One version of an assignment's checks, with one version of the engine."""

    checks: str
    engine: str

    @property
    def id(self) -> str:
        return digest_of(f"{self.checks} {self.engine}")[:16]


def engine_fingerprint() -> str:
    return digest_of(f"{_code_and_libraries()} {os.environ.get('AUTOGRADER_WITHOUT', '')}")


@cache  # a running process keeps the code that it started with
def _code_and_libraries() -> str:
    files = sorted(item for item in engine_files().items() if item[0].split("/")[1] in JUDGES)
    code = [(name, digest_of(path.read_bytes())) for name, path in files]
    return digest_of(repr([code, sys.version_info[:2], *map(_version, LIBRARIES)]))


def digest_of(content: bytes | str) -> str:
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    return hashlib.sha256(content).hexdigest()


def _version(library: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=library)), None)
