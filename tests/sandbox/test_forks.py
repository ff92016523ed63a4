"""Work of ours on a student's data runs in a fork of the judge, within limits."""

import itertools
import signal

import pytest

from autograder.limits import Limits
from autograder.sandbox.forks import within_limits
from autograder.sandbox.launcher import can_fork


@pytest.mark.skipif(not can_fork(), reason="the work is then done in this process")
@pytest.mark.parametrize(
    ("work", "result"),
    [
        (lambda: {"rows": list(range(100_000))}, {"rows": list(range(100_000))}),
        (lambda: 1 / 0, None),
        (lambda: signal.raise_signal(signal.SIGKILL), None),
        (lambda: sum(itertools.repeat(1)), None),  # which no handler in Python can interrupt
        (lambda: len(bytes(2**30)), None),
    ],
)
def test_a_reference_on_odd_data_cannot_hang_or_crash_the_judge(work, result):
    assert within_limits(work, Limits(exercise_seconds=0.3, memory_mb=200)) == result
