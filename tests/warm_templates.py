"""Starts the tests' templates by a fork, since each would import the same libraries for seconds.

All that a template does after those imports is real. Most tests in `sandbox/`, and those that run
a command in a process of its own, start theirs from nothing.
"""

import json
import os
import socket
import subprocess
import sys

from autograder.sandbox.launcher import BOOT, Sandbox

# These make each fork slower, so they are loaded only for an assignment that uses scikit-learn.
FOR_MODELS = ["pandas", "sklearn.compose", "sklearn.datasets", "sklearn.dummy", "sklearn.tree"]
FOR_MODELS += ["sklearn.linear_model", "sklearn.model_selection", "sklearn.neighbors"]
STARTER = (
    BOOT.removesuffix("main(settings)\n")
    + """
import gc, os, socket
gc.disable()
for library in ("numpy.random", "matplotlib.pyplot", *settings["libraries"]):
    importlib.import_module(library)
requests = socket.socket(fileno=settings["requests"])
while True:
    path, descriptors, _, _ = socket.recv_fds(requests, 4096, 2)
    if not path:
        os._exit(0)
    if os.fork() == 0:
        break
    for descriptor in descriptors:
        os.close(descriptor)
requests.close()
with open(path) as file:
    settings = json.load(file)
os.setsid()
os.chdir(settings["handout"])
os.environ.update(settings["environment"])
os.dup2(os.open(settings["root"] + "/log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
sys.path[:] = settings["path"]
main(settings | {"control": descriptors[0]})
"""
)
_starters = {}  # each ends with this process, when its socket closes


class WarmSandbox(Sandbox):
    def _start(self, settings, keep):
        if "control" not in settings:  # nothing may be forked here
            return super()._start(settings, keep)
        request = self._root / "request.json"
        request.write_text(json.dumps(self._settings | {"environment": self._environment()}))
        starter, (ours, theirs) = self._starter(), os.pipe()
        socket.send_fds(starter, [bytes(request)], [settings["control"], theirs])
        os.close(theirs)
        return ForkedTemplate(ours)

    def _starter(self):
        """Return the socket of the process that has this assignment's libraries ready."""
        helpers = [path.read_text(errors="replace") for path in self._handout.glob("*.py")]
        uses_models = "sklearn" in " ".join([*self._settings["imports"], *helpers])
        libraries = FOR_MODELS if uses_models else []
        environment = self._environment() | {"HOME": "/", "IPYTHONDIR": "/"}
        key = uses_models, *environment.items()
        if key not in _starters:
            ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            settings = self._settings | {"libraries": libraries, "requests": theirs.fileno()}
            (path := self._root / "starter.json").write_text(json.dumps(settings))
            with theirs:
                process = subprocess.Popen(
                    [sys.executable, "-B", "-P", "-c", STARTER, path],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    cwd="/",
                    env=environment,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            _starters[key] = ours, process
        return _starters[key][0]


class ForkedTemplate:
    """It holds the other end of this pipe until it exits."""

    def __init__(self, pipe):
        self._pipe = os.fdopen(pipe, "rb")

    def wait(self):
        if not self._pipe.closed:
            with self._pipe:
                self._pipe.read()
