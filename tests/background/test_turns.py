"""A challenge's own memory bounds how much the desk and the service judge at once."""

import math
import threading
from types import SimpleNamespace

import psutil
import pytest

from autograder.background import judging
from autograder.background.turns import Turns
from autograder.grading import local
from autograder.grading.jobs import judge
from autograder.limits import Limits


class WouldWait(Exception):
    pass


class Impatient(threading.Condition):
    def wait(self, timeout=None):
        raise WouldWait


@pytest.mark.parametrize(
    ("running", "asked_mb", "must_wait"),
    [
        ([None] * 7, None, False),  # the number of workers bounds these
        ([3000], 3000, False),
        ([3000, 3000], 3000, True),
        ([3000, None], None, True),
        ([None, None], 3000, True),
        ([], 2**20, False),
        ([2**20], None, True),
    ],
)
def test_work_waits_until_it_fits_in_8_gb(monkeypatch, running, asked_mb, must_wait):
    monkeypatch.setattr(local, "MEMORY_QUOTAS", [])
    monkeypatch.setattr(local, "all_cores", lambda: 64)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=8 * 2**30))
    monkeypatch.setattr(judging._turns, "_changed", Impatient())
    limits = SimpleNamespace(limits=Limits())

    def judge_all(memory_mb, *others):
        """Start each job while the one before it is being judged."""
        exercise = SimpleNamespace(parts=[SimpleNamespace(memory_mb=memory_mb)])
        grader = SimpleNamespace(assignment=SimpleNamespace(exercises=[exercise]), sandbox=limits)

        def run_with_grader(checks, function, *arguments):
            if function is not judge:
                return function(grader, *arguments)
            return judge_all(*others) if others else "judged"

        worker = SimpleNamespace(run_with_grader=run_with_grader)
        return judging.judge_in_turn(worker, limits, None, None)

    if must_wait:
        with pytest.raises(WouldWait):
            judge_all(*running, asked_mb)
    else:
        assert judge_all(*running, asked_mb) == "judged"


def test_the_end_of_a_turn_wakes_the_next(monkeypatch):
    turns, is_waiting, order = Turns(), threading.Event(), []
    wait = turns._changed.wait
    monkeypatch.setattr(turns._changed, "wait", lambda timeout: is_waiting.set() or wait(timeout))

    def second():
        with turns.among(math.inf):
            order.append("second")

    thread = threading.Thread(target=second, daemon=True)
    with turns.among(1):
        thread.start()
        assert is_waiting.wait(30)
        order.append("first")
    thread.join(30)
    assert order == ["first", "second"]
