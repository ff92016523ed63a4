"""Running a few lines as a student's cell."""

import ast
import os
import time
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import psutil

from autograder.limits import Limits
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.probe import probe
from autograder.sandbox.session import Code, Session
from autograder.sandbox.watchdog import Clock
from tests.warm_templates import WarmSandbox

EVERY_GUARD = "landlock,seccomp,rlimits,privileges,user"
PRELUDE = "import os, pathlib, socket, subprocess, sys, threading, time\n"
SLEEPER = "subprocess.Popen(['sleep', '60']).pid"


def sandbox_without(guards, secrets=(), handout=None, kind=Sandbox, **limits):
    with patch.dict(os.environ, AUTOGRADER_WITHOUT=guards):
        return kind(handout or {}, [], secrets, Limits(**limits))


# This is for the tests of a guard that is put on after the template has started.
warm_sandbox_without = partial(sandbox_without, kind=WarmSandbox)


def session_in(sandbox, files=None, corrections=None, **limits):
    """The limits that are held from outside the child can differ from one session to the next."""
    clock = Clock(replace(sandbox.limits, **limits))
    return Session(sandbox, files or {}, clock, [Code(PRELUDE)], corrections)


def value(session, source):
    """What the cell's last line gives."""
    ran = session.run(Code(source))
    assert not ran.errors, ran.errors
    return ast.literal_eval(dict(ran.outputs)["result"])


def problem(sandbox, source, **limits):
    """What went wrong when a new child ran this, or an empty string."""
    with session_in(sandbox, **limits) as session:
        return "\n".join(map(str, session.run(Code(source)).errors))


def breaches(sandbox, course):
    return probe(sandbox, course).breaches


def is_refused(sandbox, source):
    return problem(sandbox, source).startswith("PermissionError")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def soon(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.01)
    return False
