from datetime import timedelta

import pytest

from autograder.rules.facts import SlipDays
from autograder.rules.notices import Wait
from autograder.rules.policy import end_of_minute
from autograder.rules.slip_days import slip_days_for
from tests.rules.support import (
    CANVAS,
    DEADLINE,
    STAMPED,
    due,
    entry,
    facts,
    handed,
    kinds,
    result,
    rules,
    standing,
)

MINUTE = 1 / 24 / 60
EXTENDED, WITHOUT_TIME = {"extensions": {"ann": due(2)}}, {"without_times": {"ann": [1]}}
BARE_LATE = handed(10, None, identity=CANVAS, late=True)


@pytest.mark.parametrize(
    ("days", "settings", "days_late", "total"),
    [
        (0, {}, 0, 10),
        (MINUTE / 60, {}, 1, 9),
        (1, {}, 1, 9),
        (1 + MINUTE, {}, 2, 8),
        (30, {}, 30, 0),
        (10 * MINUTE, {"grace_minutes": 10}, 0, 10),
        (11 * MINUTE, {"grace_minutes": 10}, 1, 9),
        (1 + MINUTE, {"grace_minutes": 10}, 2, 8),
        (9, {"max_late_penalty": 0.3}, 9, 7),
        (3, {"late_penalty_per_day": 0}, 3, 10),
        (3, {"due": None}, 0, 10),
        (2, EXTENDED, 0, 10),
        (3, EXTENDED, 1, 9),
        (3, {"extensions": {"bo": due(2)}}, 3, 7),
        (-1, {"extensions": {"ann": due(-5)}}, 0, 10),
        (3, EXTENDED | {"due": None}, 0, 10),
        (3, {"in_the_lms": {"ann": due(1)}}, 2, 8),
        (0, {"in_the_lms": {"ann": due(-1)}}, 1, 9),
        (3, EXTENDED | {"in_the_lms": {"ann": due(3)}}, 0, 10),
        (3, {"times": {"ann": {"1": DEADLINE.isoformat()}}}, 0, 10),
    ],
)
def test_days_late_and_what_they_cost(days, settings, days_late, total):
    found = standing(handed(10, days), policy=rules(**settings))
    assert (found.days_late, found.total) == (days_late, total)


def test_a_deadline_lasts_to_the_end_of_its_minute_unless_it_gives_seconds():
    assert end_of_minute(DEADLINE) - DEADLINE == timedelta(seconds=60, microseconds=-1)
    assert end_of_minute(exact := DEADLINE.replace(second=30)) == exact


def test_the_penalty_covers_a_markers_points_too():
    read = result(7, "Because.")
    found = standing(handed(read, 2), entries=[entry(3, read)])
    assert (found.before_penalty, found.penalty, found.total) == (10, 2, 8)


@pytest.mark.parametrize(
    ("hand_ins", "settings", "expected"),
    [
        ([handed(10, None)], {}, Wait.NO_TIME),
        ([handed(10, None)], {"late_penalty_per_day": 0}, 10),
        ([handed(10, None)], {"max_late_penalty": 0}, 10),
        ([handed(10, None)], {"due": None}, 10),
        ([handed(10, None)], WITHOUT_TIME, 10),
        ([handed(10, None, counts_without_time=True)], {}, 10),
        ([handed(10, None), handed(9, None)], WITHOUT_TIME, Wait.NO_TIME),
        ([handed(10, None, identity=CANVAS)], {}, 10),
        ([BARE_LATE], {}, Wait.NO_TIME),
        ([BARE_LATE], EXTENDED, Wait.NO_TIME),
        ([BARE_LATE], WITHOUT_TIME, 9),
        ([BARE_LATE], WITHOUT_TIME | EXTENDED, 10),
        ([BARE_LATE], {"due": None}, Wait.NO_DEADLINE),
        ([handed(10, 1, identity=STAMPED)], {}, Wait.NO_ZONE),
        ([handed(10, 1, identity=STAMPED)], {"timezone": "UTC"}, 9),
        ([handed(10, 3), handed(10, None)], {}, Wait.NO_TIME),
        ([handed(10, 3), handed(8, None)], {"attempt": "best"}, Wait.NO_TIME),
        ([handed(10, 3), handed(6, None)], {"attempt": "best"}, 7),
        ([handed(10, -1), handed(10, None)], {"attempt": "best"}, 10),
        (
            [handed(5), handed(10, None)],
            {"attempt": "latest-on-time", "late_penalty_per_day": 0},
            Wait.NO_TIME,
        ),
    ],
)
def test_a_total_waits_exactly_when_unknown_lateness_decides_it(hand_ins, settings, expected):
    found = standing(*hand_ins, policy=rules(**settings))
    if isinstance(expected, Wait):
        assert (kinds(found.waits), found.total, found.announced) == ([expected], None, None)
    else:
        assert found.total == expected


@pytest.mark.parametrize(
    ("days", "left", "used", "total"), [(0, 3, 0, 10), (2, 3, 2, 10), (3, 1, 1, 8)]
)
def test_slip_days_are_spent_before_any_penalty(days, left, used, total):
    found = standing(handed(10, days), slip_days=SlipDays(left))
    assert (found.slip_days_used, found.total) == (used, total)


@pytest.mark.parametrize(
    ("first", "settings", "for_sums", "for_last"),
    [
        ([], {}, SlipDays(3), SlipDays(1)),
        ([handed(10, -10)], {}, SlipDays(3), SlipDays(1)),
        ([handed(10, -8)], {}, SlipDays(1), SlipDays(0)),
        ([handed(10, 5)], {}, SlipDays(0), SlipDays(0)),
        ([handed(10, 6)], {"extensions": {"ann": due(5)}}, SlipDays(2), SlipDays(0)),
        ([handed(10, None)], {}, SlipDays(3, "warm-up"), SlipDays(1, "warm-up")),
    ],
)
def test_slip_days_are_one_budget_in_the_order_of_deadlines(first, settings, for_sums, for_last):
    term = [
        (facts(handed(10, 12), assignment="last"), rules(due=due(10), slip_days=3)),
        (facts(handed(10, 2)), rules(slip_days=3)),
        (facts(*first, assignment="warm-up"), rules(due=due(-10), slip_days=3, **settings)),
    ]
    left = [slip_days_for(name, term) for name in ("warm-up", "sums", "last")]
    assert left == [SlipDays(3), for_sums, for_last]
