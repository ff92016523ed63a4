"""Picks the attempt that counts, and so works out a student's standing from the facts."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.result import Result, Status

from .facts import Attempt, Facts
from .marking import marks_on
from .notices import Counts, Flag, Notice, Wait
from .policy import Policy
from .standing import Standing


def standing_of(facts: Facts, policy: Policy) -> Standing:
    attempts = policy.timed(facts.student, facts.attempts)
    # An attempt whose record is damaged may be the one that counts.
    hold = facts.hold or next((each.refused for each in attempts if not each.digest), None)
    if hold:
        held = Standing(_held(facts, hold), attempts=attempts)
        return replace(held, last_good=_last_good(facts, attempts))
    needed, _ = _in_the_running(facts, policy, attempts)
    judged = [attempt for attempt in attempts if facts.result_of(attempt.digest)]
    if all(attempt in judged for attempt in needed) and needed:
        standing = _pick(facts, policy, attempts)
        needed += _read_by_markers(facts, standing, attempts)
    elif judged:
        standing = _pick(facts, policy, judged)  # it stands in until the others are judged
    else:
        standing = Standing(_held(facts, None), needed[-1] if needed else None)
    to_judge = [attempt for attempt in needed if attempt.digest not in facts.results]
    if standing.attempt and standing.attempt.digest in facts.without_notebooks:
        to_judge.append(standing.attempt)
        judged.remove(standing.attempt)
    if not needed or any(attempt not in judged for attempt in to_judge):
        standing = standing.noting(Notice(Wait.NOT_GRADED))
    elif to_judge:
        standing = standing.noting(Notice(Wait.CHECKS_CHANGED))
    last_good = _last_good(facts, attempts) if standing.result.held else None
    return replace(standing, attempts=attempts, to_judge=to_judge, last_good=last_good)


def standing_at(attempt: Attempt, result: Result, facts: Facts, policy: Policy) -> Standing:
    """Return what the standing would be if this attempt counted."""
    days_late = policy.days_late(facts.student, attempt)
    slip_days_used = min(days_late, facts.slip_days.left)
    return Standing(
        result,
        attempt,
        marks_on(result, attempt.digest, facts),
        policy.written_answers,
        days_late,
        slip_days_used,
        policy.share_lost(days_late - slip_days_used),
    )


def _in_play(facts: Facts, policy: Policy, attempts: Sequence[Attempt]) -> list[Attempt]:
    """Leave out those given back, unless there is no other: some mark is better than none."""
    given_back = policy.given_back.get(facts.student, ())
    return [attempt for attempt in attempts if attempt.number not in given_back] or list(attempts)


def _in_the_running(
    facts: Facts, policy: Policy, attempts: Sequence[Attempt]
) -> tuple[list[Attempt], Counts]:
    """Return the attempts whose results it takes to pick one, oldest first, and how to pick."""
    attempts = _in_play(facts, policy, attempts)
    chosen = [each for each in attempts if each.number == policy.chosen.get(facts.student)]
    if chosen:
        return chosen, Counts.CHOSEN
    if len(attempts) <= 1:
        return attempts, Counts.ONLY
    # Where some have no time, the order in which they reached us is all that there is.
    if all(attempt.time for attempt in attempts):
        attempts.sort(key=lambda attempt: (attempt.when, attempt.number))
    if policy.attempt == "best" or _order_is_unknown(attempts):
        return attempts, Counts.BEST
    if policy.attempt == "latest":
        return attempts[-1:], Counts.LATEST
    on_time = [a for a in attempts if policy.days_late(facts.student, a) <= facts.slip_days.left]
    if on_time:
        return on_time[-1:], Counts.LATEST_ON_TIME
    for count, attempt in enumerate(attempts, start=1):
        result = facts.result_of(attempt.digest)
        if result is None or not result.held:
            return attempts[:count], Counts.FIRST_READABLE
    return attempts, Counts.FIRST_READABLE


def _pick(facts: Facts, policy: Policy, attempts: Sequence[Attempt]) -> Standing:
    running, rule = _in_the_running(facts, policy, attempts)
    rivals = [
        standing_at(attempt, result, facts, policy)
        for attempt in running
        if (result := facts.result_of(attempt.digest))
    ]
    standing = max(reversed(rivals), key=lambda each: _worth(each, policy))  # of equals, the newest
    assert standing.attempt
    in_play = _in_play(facts, policy, attempts)
    notices = _doubts_about_lateness(standing, facts, policy, has_others=len(in_play) > 1)
    if standing.attempt.number in policy.drafts.get(facts.student, ()) and rule != Counts.CHOSEN:
        notices.append(Notice(Wait.DRAFT))
    if len(in_play) > 1 and standing.result.untouched:
        notices.append(Notice(Flag.UNTOUCHED))
    if not _is_open(standing) and any(_might_beat(rival, standing) for rival in rivals):
        notices.append(Notice(Flag.RIVAL))
    if rule == Counts.BEST and policy.attempt != "best":
        notices.append(Notice(Flag.UNORDERED))
    details = {
        "number": standing.attempt.number,
        "among": len(in_play),
        "some_given_back": len(in_play) < len(attempts),
        "with_penalties": policy.late_penalty_per_day > 0,
    }
    return replace(standing, why=Notice(rule, details), notices=notices)


def _is_open(standing: Standing) -> bool:
    """Tell whether a failure of ours, or a broken test, hides what an attempt is worth."""
    return not standing.result.settled or standing.waits_for(Wait.BROKEN_TEST)


def _worth(standing: Standing, policy: Policy) -> tuple[bool, float, bool, int, bool]:
    """Rank an attempt. An open one might be the best, so it must not be passed over."""
    assert standing.attempt
    if standing.result.held:
        return _is_open(standing), -1, False, 0, False
    # An exercise that waits for a person counts in full, so it holds up only what it could beat.
    hope = sum(each.max_score for each in standing.waiting_exercises) * (1 - standing.share_lost)
    # Of two that earn the same, the one that is less late spends fewer slip days, and the one
    # whose lateness is known has nothing to wait for.
    is_known = not policy.doubt_about_lateness(standing.student, standing.attempt)
    at_best = round(standing.so_far + hope, 4)
    return _is_open(standing), at_best, not hope, -standing.days_late, is_known


def _might_beat(rival: Standing, counted: Standing) -> bool:
    """Tell whether a rival would win if its unmarked answers were as good as the marked ones."""
    unmarked = [answer for answer in rival.written_answers if rival.score_of(answer) is None]
    hope = sum(counted.marks.scores.get(answer.place, 0) for answer in unmarked)
    at_best = (rival.before_penalty + hope) * (1 - rival.share_lost)
    return round(at_best, 3) > round(counted.so_far, 3)


def _doubts_about_lateness(
    standing: Standing, facts: Facts, policy: Policy, has_others: bool
) -> list[Notice]:
    """Return the waits for what is not known about lateness, if lateness decides the mark.

    An attempt of unknown lateness was taken to be as early as it can be. If another counts even
    so, then the doubt decides nothing.
    """
    assert standing.attempt
    doubt = policy.doubt_about_lateness(facts.student, standing.attempt)
    if doubt == Wait.NO_ZONE:  # with a wrong zone, even the days late that we show would be wrong
        return [Notice(doubt)]
    decides_attempt = policy.attempt == "latest-on-time" and has_others
    if not (policy.share_lost(1) or decides_attempt):
        return []
    if doubt:
        return [Notice(doubt)]
    if standing.slip_days_used and facts.slip_days.unknown_in:
        return [Notice(Wait.NO_EARLIER_TIME, {"assignment": facts.slip_days.unknown_in})]
    return []


def _read_by_markers(
    facts: Facts, standing: Standing, attempts: Sequence[Attempt]
) -> list[Attempt]:
    """Return the attempts that were marked, if a mark might prove to be for the same answer."""
    if not standing.marks.outdated:
        return []
    marked = {entry.attempt for entry in facts.entries}
    return [attempt for attempt in attempts if attempt.digest in marked]


def _order_is_unknown(attempts: Sequence[Attempt]) -> bool:
    stamped = [attempt for attempt in attempts if attempt.is_stamped]
    return len(stamped) > 1 and not all(attempt.time for attempt in stamped)


def _last_good(facts: Facts, attempts: Sequence[Attempt]) -> Result | None:
    for attempt in reversed(attempts):
        for results in (facts.results, facts.older_results):
            if attempt.digest in results and not results[attempt.digest].held:
                return results[attempt.digest]
    return None


def _held(facts: Facts, reason: str | None) -> Result:
    return Result(facts.student, facts.assignment, Status.HELD, reason, None, facts.max_score)
