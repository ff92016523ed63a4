"""The queue's order and retries, and the life of its workers."""

import pytest

from autograder.background.queue import IDLE_SECONDS, RETRY_SECONDS, JobQueue, Key, Kind
from autograder.background.workers import Worker
from autograder.errors import CourseError

ANN, BO = (Key(Kind.GRADE, "sums", student) for student in ("ann", "bo"))


class Stoppable(Worker):
    is_stopped = False

    def stop(self):
        self.is_stopped = True


@pytest.fixture
def queue():
    return JobQueue(Stoppable, clock=lambda: 0)


def drain(queue, at=0):
    queue.clock = lambda: at
    while queue.run_next():
        pass


def test_the_most_urgent_kind_goes_first_and_then_the_earliest(queue):
    preview, upload = Key(Kind.PREVIEW, "sums"), Key(Kind.UPLOAD, "other", "cy")
    done = []
    for key in (preview, BO, ANN, upload, BO):
        queue.add(key, lambda _, key=key: done.append(key))
    assert queue.keys("sums", Kind.GRADE) == {ANN, BO}
    assert queue.call("sums", lambda _: len(done)) == 0
    drain(queue)
    assert done == [upload, BO, ANN, preview]


def test_a_job_that_is_added_while_it_runs_is_run_again_afterwards(queue):
    done = []

    def first(_):
        queue.add(ANN, lambda _: done.append("second"))
        done.append(queue.run_next())

    queue.add(ANN, first)
    drain(queue)
    assert done == [False, "second"]


def test_work_that_was_queued_again_while_it_ran_is_no_longer_to_go(queue):
    queue.add(ANN, lambda _: queue.add(ANN, lambda _: None))
    queue.add(BO, lambda _: None)
    queue.run_next()
    assert queue.keys("sums", Kind.GRADE) == {BO}
    queue.add(ANN, lambda _: None)
    assert queue.keys("sums", Kind.GRADE) == {ANN, BO}


@pytest.mark.parametrize("error", [CourseError, OSError, ValueError])
def test_a_job_that_fails_waits_and_holds_up_no_other(queue, error):
    done = []

    def fails_once(_):
        done.append("ann")
        if done == ["ann"]:
            raise error("It is locked.")

    queue.add(ANN, fails_once)
    queue.add(BO, lambda _: done.append("bo"))
    drain(queue)
    queue.add(ANN, fails_once)
    drain(queue, at=RETRY_SECONDS - 1)
    assert (done, queue.problems()) == (["ann", "bo"], {"sums": "It is locked."})
    drain(queue, at=RETRY_SECONDS)
    assert (done, queue.problems()) == (["ann", "bo", "ann"], {})


def test_a_caller_gets_the_error_and_the_job_is_not_tried_again(queue):
    with pytest.raises(ZeroDivisionError):
        queue.call("sums", lambda _: 1 / 0)
    assert not queue.keys("sums", *Kind)


def test_the_last_worker_is_used_again_and_only_an_idle_one_is_stopped(queue):
    def both(outer):
        return outer, queue.call("sums", lambda inner: inner)

    busy, spare = queue.call("sums", both)
    queue.clock = lambda: IDLE_SECONDS
    assert queue.call("sums", lambda worker: worker) is busy
    queue.stop_workers(idle_for=IDLE_SECONDS)
    assert (busy.is_stopped, spare.is_stopped) == (False, True)
