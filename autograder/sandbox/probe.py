"""Find out whether this machine confines students' code, by having a child try to get out."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

from autograder.limits import Limits

from .breaches import LOOPBACK, Targets
from .launcher import Sandbox
from .linux.readable import PACKAGE
from .session import Session
from .watchdog import Clock


@dataclass(frozen=True)
class Confinement:
    guards: list[str]
    breaches: list[str]  # what the child could do

    @property
    def fault(self) -> str | None:
        """Say what is open and what the machine lacks, or return None if the child was held."""
        if not self.breaches:
            return None
        return (
            f"On this machine, students' code could {' and '.join(self.breaches)}. "
            f"{' '.join(self._causes())}"
        ).strip()

    def _causes(self) -> Iterator[str]:
        if sys.platform != "linux":
            yield "It lacks a working `sandbox-exec`. Linux with Landlock needs none."
            return
        if "landlock" not in self.guards:
            yield "It lacks Landlock, which Linux has from 5.13 unless a container blocks it."
            if "user" in self.guards:
                yield "Without it, close the course and each copy of its answers with `chmod 700`."
        if "seccomp" not in self.guards:
            yield "It lacks seccomp: install libseccomp (`libseccomp2` on Debian and Ubuntu)."


def probe(sandbox: Sandbox, course_copy: Path) -> Confinement:
    """Have one child try the secrets, a file that we add to this copy, and our own listeners."""
    with ExitStack() as stack:
        ours = stack.enter_context(NamedTemporaryFile(dir=course_copy, prefix=".probe-"))
        files = [file for secret in sandbox.secrets if (file := _a_file_of(Path(secret)))]
        ports = {}
        with suppress(OSError):  # there may be no loopback
            stream = stack.enter_context(socket.create_server((LOOPBACK, 0)))
            ports[stream.type] = stream.getsockname()[1]
            datagrams = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            datagrams.bind((LOOPBACK, 0))
            ports[datagrams.type] = datagrams.getsockname()[1]
        session = stack.enter_context(Session(sandbox, {}, Clock(Limits())))
        breaches = session.breaches(Targets(sandbox.secrets, files, ours.name, ports))
    return Confinement(session.guards, breaches)


def _a_file_of(secret: Path) -> str | None:
    """Pick a file to stand for a secret. A Python that lies in the course is no secret."""
    if secret.is_file():
        return str(secret)
    public = {PACKAGE, Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()}
    for folder, folders, names in os.walk(secret):
        folders[:] = [name for name in folders if Path(folder, name) not in public]
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink():
                return str(path)
    return None
