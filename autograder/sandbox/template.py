"""The template is an interpreter that imports the heavy libraries once and forks each child.

It never sees a secret or a submission. The judge holds one end of each child's lifeline; when it
says so, or dies, the child's whole process group is ended and its folder removed.
"""

import gc
import importlib
import json
import multiprocessing
import os
import selectors
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from autograder.limits import Limits

from . import macos, stand_ins
from .child import Child
from .cleanup import close_all_but, kill_group, remove_folder
from .helper_modules import helpers_run_in
from .linux.confine import PR_SET_CHILD_SUBREAPER, Guards, prctl
from .linux.signals import SignalRelay
from .linux.users import SpareUser
from .outcomes import BROKEN, Code
from .shell import Shell

ALWAYS_IMPORTED = ["numpy.random", "matplotlib.pyplot", "matplotlib_inline.backend_inline"]


@dataclass
class Running:
    pid: int
    user: SpareUser | None
    scratch: str
    relay: SignalRelay | None


def main(settings: dict[str, Any]) -> None:
    gc.disable()  # imports make a great many objects, and almost no garbage
    shell = Shell.start()
    sys.path.insert(0, settings["handout"])
    with helpers_run_in(settings["handout"]):
        for module in (*ALWAYS_IMPORTED, *settings["imports"]):
            with suppress(Exception):  # the cell that needs it will fail, and say why
                importlib.import_module(module)
    sys.path.remove(settings["handout"])
    _warm_up(shell, settings["imports"])
    guards = Guards(settings["readable"], Limits(**settings["limits"]), settings["without"])
    stand_ins.install(guards)
    if settings["sandbox-exec"]:
        _settle_under_profile(settings["scratch"], guards)
    # Frozen objects are never visited by a child's collector, so their pages stay shared.
    gc.freeze()
    gc.enable()
    if "scratch" in settings:
        become_child(shell, guards, settings["scratch"], settings["user"], settings["channels"])
    with suppress(OSError):  # older gVisor refuses, and then init collects the orphans instead
        prctl(PR_SET_CHILD_SUBREAPER, 1)
    try:
        serve(socket.socket(fileno=settings["control"]), shell, guards)
    finally:
        remove_folder(settings["root"])
    os._exit(0)


def _settle_under_profile(scratch: str, guards: Guards) -> None:
    guards.inherited.append("sandbox-exec")
    remove_folder(f"{scratch}/{macos.START_UP}")
    vars(multiprocessing.current_process())["_config"]["semprefix"] = macos.semaphore_prefix(
        scratch
    )


def _warm_up(shell: Shell, imports: list[str]) -> None:
    """Pay first-use costs here once, rather than in every child. A course may add its own."""
    shell.run(Code("pass"), room=0)
    shell.forget_history()
    if torch := sys.modules.get("torch"):
        # The first optimiser imports as much again as PyTorch itself.
        torch.optim.SGD([torch.zeros(1)]).step()
    if "pandas" in sys.modules and (preprocessing := sys.modules.get("sklearn.preprocessing")):
        # scikit-learn imports its support for tables when it first meets one.
        preprocessing.StandardScaler().fit(sys.modules["pandas"].DataFrame({"x": [0.0, 1.0]}))
    for module in imports:
        if warm_up := getattr(sys.modules.get(module), "warm_up_for_grading", None):
            warm_up()


def serve(control: socket.socket, shell: Shell, guards: Guards) -> None:
    running: dict[socket.socket, Running] = {}
    events = selectors.PollSelector()
    events.register(control, selectors.EVENT_READ)
    try:
        while True:
            ready = {key.fileobj for key, _ in events.select()}
            # Ends come first, so that a new child finds nothing of the one before it.
            for lifeline, child in list(running.items()):
                if child.relay and child.relay in ready:
                    child.relay.deliver(child.pid)
                if lifeline in ready:
                    events.unregister(lifeline)
                    if child.relay:
                        events.unregister(child.relay)
                    end(lifeline, running.pop(lifeline))
            if control in ready:
                request, descriptors, _, _ = socket.recv_fds(control, 4096, 3)
                if not request:
                    return
                user = SpareUser() if guards.other_user else None
                scratch, limits = json.loads(request)
                relay = SignalRelay() if guards.refuses_signals else None
                pid = os.fork()
                if pid == 0:
                    guards.limits = Limits(**limits)
                    become_child(
                        shell, guards, scratch, user.id if user else None, descriptors[1:], relay
                    )
                for descriptor in descriptors[1:]:
                    os.close(descriptor)
                lifeline = socket.socket(fileno=descriptors[0])
                running[lifeline] = Running(pid, user, scratch, relay)
                if relay:
                    events.register(relay, selectors.EVENT_READ)
                events.register(lifeline, selectors.EVENT_READ)
                _tell(lifeline, pid)
    finally:
        for lifeline, child in running.items():
            end(lifeline, child)


def end(lifeline: socket.socket, child: Running) -> None:
    kill_group(child.pid)
    with suppress(OSError):  # closing with this unread would discard our reply
        lifeline.recv(32, socket.MSG_DONTWAIT)
    _tell(lifeline, os.waitstatus_to_exitcode(os.waitpid(child.pid, 0)[1]))
    lifeline.close()
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-child.pid, 0)
    remove_folder(child.scratch)
    if child.user:
        child.user.release()
    if child.relay:
        child.relay.close()


def become_child(
    shell: Shell,
    guards: Guards,
    scratch: str,
    user: int | None,
    channels: list[int],
    relay: SignalRelay | None = None,
) -> NoReturn:
    try:
        with suppress(PermissionError):  # a child that was not forked already leads a session
            os.setsid()
        close_all_but([*channels, relay.use_in_child()] if relay else channels)
        os.chdir(scratch)
        sys.path[:0] = [scratch, ""]  # as in a kernel, imports follow a change of folder
        shell.settle_in(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        tempfile.tempdir = scratch
        in_force = guards.apply(scratch, user)
        os.dup2(1, 2)  # from here on, nothing that the child writes reaches our log
        Child(shell, [socket.socket(fileno=channel) for channel in channels], in_force).serve()
    except BaseException:
        with suppress(BaseException):
            traceback.print_exc()
    os._exit(BROKEN)


def _tell(lifeline: socket.socket, number: int) -> None:
    with suppress(OSError):
        lifeline.send(str(number).encode())
