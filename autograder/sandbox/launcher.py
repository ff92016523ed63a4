"""Start the template, and through it one child at a time."""

import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from autograder.errors import CourseError, Held
from autograder.limits import MEGABYTE, Limits

from . import macos
from .cleanup import kill_group, remove_folder, scratch_folder
from .linux.readable import PACKAGE, library_path, readable_paths, secret_paths
from .linux.users import SpareUser, can_change_user

# The package is loaded by its path: its parent folder may be a checkout, which holds the answers.
BOOT = """
import importlib.util, json, sys
with open(sys.argv.pop()) as file:
    settings = json.load(file)
sys.path[:] = settings["path"]
spec = importlib.util.spec_from_file_location("autograder", settings["package"])
sys.modules["autograder"] = package = importlib.util.module_from_spec(spec)
spec.loader.exec_module(package)
from autograder.sandbox.template import main
main(settings)
"""
TRIAL = """
import IPython, matplotlib.pyplot, os, psutil
psutil.Process().memory_info(), os.listdir("/dev/fd")
"""
# With no template, this ends a child's processes when the judge dies and so closes its input.
KEEPER = 'read -r line; kill -s KILL -- "-$1"; rm -rf -- "$2"'
# These decide whether the libraries load and compute as they do in the judge.
PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

NO_ROOM = (
    "The grading machine's disk was full. That is not your fault and costs you nothing: "
    "it needs to be graded again."
)
LEAST_ROOM = MEGABYTE // 4


def guards_off() -> list[str]:
    """List the guards that are switched off, as in `AUTOGRADER_WITHOUT=landlock`.

    This is for tests, and for trying out a machine that lacks a guard.
    """
    return [name for name in os.environ.get("AUTOGRADER_WITHOUT", "").split(",") if name]


def can_fork() -> bool:
    # On macOS, the system's libraries are not safe to use after a fork.
    return sys.platform == "linux" and "fork" not in guards_off()


class ForkedChild:
    """The template forked this child, and ends it at a word on the lifeline or when that closes."""

    def __init__(self, channel: socket.socket, scratch: str, lifeline: socket.socket) -> None:
        self.channel, self.scratch, self._lifeline = channel, scratch, lifeline
        self.pid = int(lifeline.recv(32))

    def end(self, wait: bool = False) -> int | None:
        """End the child and all that it started.

        With `wait`, return its exit status, unless the template has died.
        """
        with self.channel, self._lifeline:
            try:
                self._lifeline.send(b"end")
                return int(self._lifeline.recv(32)) if wait else None
            except (OSError, ValueError):
                kill_group(self.pid)  # the template has died, and cannot
                return None


class FreshChild:
    """This child has an interpreter of its own, for a machine where nothing may be forked."""

    def __init__(
        self,
        channel: socket.socket,
        scratch: str,
        process: subprocess.Popen[bytes],
        user: SpareUser | None,
    ) -> None:
        self.channel, self.scratch, self.pid = channel, scratch, process.pid
        self._process, self._user = process, user
        self._keeper = subprocess.Popen(
            ["/bin/sh", "-c", KEEPER, "keeper", str(self.pid), scratch],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            start_new_session=True,
        )

    def end(self, wait: bool = False) -> int | None:
        with self.channel, self._keeper:
            kill_group(self.pid)
            self._keeper.kill()
        status = self._process.wait()
        remove_folder(self.scratch)
        if self._user:
            self._user.release()
        return status


ChildProcess = ForkedChild | FreshChild


class Sandbox:
    """A sandbox starts the children of one assignment.

    `handout` holds the course's public files, and `imports` names the modules to have ready.
    """

    def __init__(
        self,
        handout: Mapping[str, Path],
        imports: Sequence[str],
        secrets: Sequence[Path],
        limits: Limits,
    ) -> None:
        self.limits = limits
        # Why no student's code may run here. Whoever has probed the sandbox can lift this.
        self.refusal: str | None = "The sandbox has not been probed."
        self._folder = ExitStack()
        self._root = self._folder.enter_context(scratch_folder())
        self._root.chmod(0o711)
        self._handout = self._root / "handout"
        self._handout.mkdir()
        _write_files(self._handout, {name: path.read_bytes() for name, path in handout.items()})
        for path in (self._handout, *self._handout.rglob("*")):
            path.chmod(0o755)
        self.handout_names = list(handout)
        libraries = library_path(secrets)
        hidden = secret_paths(libraries, secrets)
        self.secrets = sorted(map(str, hidden))
        self._settings: dict[str, Any] = {
            "path": libraries,
            "package": str(PACKAGE / "__init__.py"),
            "root": str(self._root),
            "handout": str(self._handout),
            "imports": list(imports),
            "readable": [*readable_paths(libraries, hidden), str(self._handout)],
            "limits": asdict(limits),
            "without": guards_off(),
        }
        self._template = None
        self._settings["sandbox-exec"] = not can_fork() and self._sandbox_exec_works()
        if can_fork():
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                self._template = self._start({"control": theirs.fileno()}, [theirs.fileno()])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._template:
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._control.close()
            self._template.wait()
        self._folder.close()

    def spawn(
        self, files: Mapping[str, bytes], corrections: socket.socket | None, limits: Limits
    ) -> ChildProcess:
        """Start a new child, in a folder of its own that holds `files` and the handout."""
        scratch = tempfile.mkdtemp(dir=self._root, prefix="work-")
        self._fill(Path(scratch), files)
        channel, theirs = socket.socketpair()
        channels = [theirs.fileno()]
        if corrections:
            channels.append(corrections.fileno())
        with theirs:
            if self._template is None:
                user = SpareUser() if can_change_user() else None
                settings: dict[str, Any] = {
                    "scratch": scratch,
                    "channels": channels,
                    "user": user and user.id,
                }
                settings["limits"] = asdict(limits)
                return FreshChild(channel, scratch, self._start(settings, channels), user)
            lifeline, held = socket.socketpair(type=socket.SOCK_SEQPACKET)
            try:
                with held:
                    request = [json.dumps([scratch, asdict(limits)]).encode()]
                    socket.send_fds(self._control, request, [held.fileno(), *channels])
                return ForkedChild(channel, scratch, lifeline)
            except (OSError, ValueError):
                channel.close()
                lifeline.close()
                raise self.failure() from None

    def require_room(self) -> None:
        """Raise Held if the disk is full, since a student's code may have swallowed that error."""
        if shutil.disk_usage(self._root).free < LEAST_ROOM:
            raise Held(NO_ROOM)

    def failure(self) -> CourseError:
        log = self._root / "log"
        said = log.read_text(errors="replace")[-2000:] if log.exists() else ""
        return CourseError(f"The sandbox that runs students' code has failed.\n{said}".strip())

    def _fill(self, scratch: Path, files: Mapping[str, bytes]) -> None:
        for name in self.handout_names:
            if name not in files:
                original, copy = self._handout / name, scratch / name
                copy.parent.mkdir(parents=True, exist_ok=True)
                if original.stat().st_size > MEGABYTE:
                    copy.symlink_to(original)
                else:
                    copy.write_bytes(original.read_bytes())
        for name, content in files.items():
            # A stray file whose name clashes with a folder, or is too long, is no reason to stop.
            try:
                _write_files(scratch, {name: content})
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise Held(NO_ROOM) from None

    def _start(self, settings: dict[str, Any], keep: list[int]) -> subprocess.Popen[bytes]:
        with tempfile.NamedTemporaryFile("w", dir=self._root, delete=False) as file:
            json.dump(self._settings | settings, file)
        command = [sys.executable, "-B", "-P", "-c", BOOT, file.name]
        environment = self._environment()
        if self._settings["sandbox-exec"]:
            start_up = Path(settings["scratch"], macos.START_UP)
            shutil.copytree(environment["MPLCONFIGDIR"], start_up, dirs_exist_ok=True)
            environment |= dict.fromkeys(("MPLCONFIGDIR", "IPYTHONDIR", "TMPDIR"), str(start_up))
            command = [*self._under_profile(settings["scratch"], file.name), *command]
        with (self._root / "log").open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=self._handout,
                env=environment,
                pass_fds=keep,
                start_new_session=True,
            )

    def _under_profile(self, own: str, *also_readable: str) -> list[str]:
        readable = [*self._settings["readable"], *also_readable]
        with tempfile.NamedTemporaryFile(dir=self._root, delete=False) as file:
            file.write(os.fsencode(macos.profile(readable, self._settings["path"], own)))
        return [macos.SANDBOX_EXEC, "-f", file.name]

    def _sandbox_exec_works(self) -> bool:
        """Tell whether Python can start under the profile. This also caches the list of fonts.

        If it cannot, the course's own code runs without, and the probe keeps students' code out.
        """
        if "sandbox-exec" in guards_off() or not Path(macos.SANDBOX_EXEC).exists():
            return False
        environment = self._environment()
        cache = Path(environment["MPLCONFIGDIR"]).resolve()
        with suppress(OSError):
            cache.mkdir(parents=True, exist_ok=True)
            command = [*self._under_profile(str(cache)), sys.executable, "-B", "-P", "-c", TRIAL]
            tried = subprocess.run(command, cwd=self._handout, env=environment, capture_output=True)
            return tried.returncode == 0
        return False

    def _environment(self) -> dict[str, str]:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return {
            **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
            **ONE_THREAD,
            "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
            "USER": "student",  # since the list of accounts is closed to it
            "LANG": "C.UTF-8",
            "HOME": str(self._root),
            "IPYTHONDIR": str(self._root),
            "MPLCONFIGDIR": str(cache / "autograder" / "matplotlib"),
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then runs in place
            # Freed arrays are reused, which costs less than faulting in fresh pages.
            "MALLOC_MMAP_THRESHOLD_": str(16 * MEGABYTE),
            "MALLOC_TRIM_THRESHOLD_": str(32 * MEGABYTE),
            "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
            "PIP_NO_INDEX": "1",
            "PYTHONHASHSEED": "0",
            "NBGRADER_EXECUTION": "autograde",
        }


def _write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
