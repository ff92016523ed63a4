"""Facts that are written by hand, for rules that read nothing else."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from autograder.result import ExerciseResult, Outcome, Result, Status, WrittenAnswer
from autograder.rules.facts import Attempt, Facts, MarkerEntry, Work
from autograder.rules.marking import answer_digests
from autograder.rules.pick_attempt import standing_of
from autograder.rules.policy import Due, Policy

DEADLINE = datetime(2027, 1, 15, 12, tzinfo=UTC)
CHECK, WHY = ("sums", "total_check"), ("sums", "why")
CANVAS, STAMPED = {"lms": "canvas"}, {"lms": "blackboard", "stamp": "2027-01-15-12-00-00"}


def due(days=0):
    return Due(DEADLINE + timedelta(days=days), "the config")


def rules(**settings):
    """Return a policy with the deadline, under which a late day costs a tenth."""
    return Policy(**{"due": due(), "late_penalty_per_day": 0.1} | settings)


def result(score, why=None, notebook="sums", **more):
    """Return `score` of 10 for one exercise, or None for a broken test. `why` is worth 3 more."""
    outcome = Outcome.WAITING if score is None else Outcome.PARTIAL
    check = ExerciseResult("total", score or 0, 10, outcome, None, "", notebook, CHECK[1], None, "")
    written = [] if why is None else [WrittenAnswer("why", notebook, 3, "", bool(why), why, why)]
    return Result("ann", "sums", Status.GRADED, None, score, 10, [check], written, **more)


def held(settled=True):
    return Result("ann", "sums", Status.HELD, "It is a PDF.", None, 10, settled=settled)


def handed(judged, days=-1, **details):
    """Return a hand-in so many days after the deadline. `judged` is a score, a result or None."""
    time = None if days is None else (DEADLINE + timedelta(days=days)).isoformat()
    return result(judged) if isinstance(judged, int) else judged, details | {"time": time}


def facts(*hand_ins, **more):
    attempts = [Attempt(n, f"files-{n}", **each[1]) for n, each in enumerate(hand_ins, start=1)]
    results = {a.digest: each[0] for a, each in zip(attempts, hand_ins, strict=True) if each[0]}
    return replace(Facts("ann", "sums", 10, attempts, results), **more)


def entry(value, read, attempt=1, cell=WHY, work=Work.SCORE, ticks=None):
    """Return what a marker gave while they were shown the result `read`, of this attempt."""
    return MarkerEntry(work, cell, value, f"files-{attempt}", answer_digests(read)[cell], ticks)


def standing(*hand_ins, policy=None, **more):
    return standing_of(facts(*hand_ins, **more), policy or rules())


def kinds(notices):
    return [notice.kind for notice in notices]
