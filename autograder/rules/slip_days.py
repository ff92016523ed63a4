"""Slip days are one budget for the term, which is spent in the order of the deadlines."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from .facts import Facts, SlipDays
from .pick_attempt import standing_of
from .policy import Policy

NEVER = datetime.max.replace(tzinfo=UTC)


def slip_days_for(assignment: str, term: Sequence[tuple[Facts, Policy]]) -> SlipDays:
    """Return what is left for one assignment, from one student's facts for every assignment."""

    def turn(each: tuple[Facts, Policy]) -> tuple[datetime, str]:
        facts, policy = each
        due = policy.usual_due(facts.student)
        return due.time if due else NEVER, facts.assignment

    slip_days = SlipDays(term[0][1].slip_days)
    for facts, policy in sorted(term, key=turn):
        if facts.assignment == assignment:
            break
        standing = standing_of(replace(facts, slip_days=slip_days), policy)
        unknown_in = facts.assignment if standing.lateness_is_unknown else None
        left = slip_days.left - standing.slip_days_used
        slip_days = SlipDays(left, slip_days.unknown_in or unknown_in)
    return slip_days
