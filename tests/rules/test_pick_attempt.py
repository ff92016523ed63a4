import pytest

from autograder.reports.wording import how_it_was_read
from autograder.rules.facts import SlipDays
from autograder.rules.notices import Counts, Flag, Wait
from tests.rules.support import (
    CHECK,
    STAMPED,
    due,
    entry,
    handed,
    held,
    kinds,
    result,
    rules,
    standing,
)

TERM = [handed(8, -2), handed(5, -1), handed(9, 2)]
BEST, ON_TIME = {"attempt": "best"}, {"attempt": "latest-on-time"}


@pytest.mark.parametrize(
    ("hand_ins", "settings", "number", "total", "why"),
    [
        (TERM[:1], BEST, 1, 8, Counts.ONLY),
        (TERM, {}, 3, 7.2, Counts.LATEST),
        (TERM, BEST, 1, 8, Counts.BEST),
        (TERM, BEST | {"late_penalty_per_day": 0}, 3, 9, Counts.BEST),
        (TERM, ON_TIME, 2, 5, Counts.LATEST_ON_TIME),
        (TERM, ON_TIME | {"extensions": {"ann": due(3)}}, 3, 9, Counts.LATEST_ON_TIME),
        (TERM, BEST | {"chosen": {"ann": 2}}, 2, 5, Counts.CHOSEN),
        (TERM, {"chosen": {"ann": 9, "bo": 1}}, 3, 7.2, Counts.LATEST),
        (TERM, {"given_back": {"ann": [3]}}, 2, 5, Counts.LATEST),
        (TERM, BEST | {"given_back": {"ann": [1, 3]}}, 2, 5, Counts.ONLY),
        (TERM, {"given_back": {"ann": [1, 2, 3]}}, 3, 7.2, Counts.LATEST),
        (TERM, {"given_back": {"ann": [1]}, "chosen": {"ann": 1}}, 3, 7.2, Counts.LATEST),
        (TERM, {"times": {"ann": {"3": "2027-01-01T00:00+00:00"}}}, 2, 5, Counts.LATEST),
        ([handed(8, -1), handed(5, -2)], {}, 1, 8, Counts.LATEST),
        ([handed(8, None), handed(5, -2)], {}, 2, 5, Counts.LATEST),
        ([handed(8, -2), handed(8, -1)], BEST, 2, 8, Counts.BEST),
        ([handed(0), handed(held())], BEST, 1, 0, Counts.BEST),
        ([handed(8), handed(held())], {}, 2, None, Counts.LATEST),
        ([handed(held(settled=False)), handed(8)], BEST, 1, None, Counts.BEST),
        ([handed(result(None)), handed(8)], BEST, 1, None, Counts.BEST),
        ([handed(held(), 1), handed(5, 2), handed(9, 3)], ON_TIME, 2, 4, Counts.FIRST_READABLE),
        ([handed(held(), 1), handed(held(), 2)], ON_TIME, 2, None, Counts.FIRST_READABLE),
    ],
)
def test_the_attempt_that_counts(hand_ins, settings, number, total, why):
    found = standing(*hand_ins, policy=rules(**settings))
    assert (found.attempt.number, found.total, found.why.kind) == (number, total, why)
    assert not found.flags and not found.to_judge


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, "Of 3 attempts, number 3 counts: it is the latest one."),
        (BEST, "Of 3 attempts, number 1 counts: it is the best one, after late penalties."),
        (
            {"given_back": {"ann": [3]}},
            "Of 2 attempts, number 2 counts: it is the latest one that was not given back.",
        ),
    ],
)
def test_the_student_is_told_why(settings, said):
    assert how_it_was_read(standing(*TERM, policy=rules(**settings))) == [said]


@pytest.mark.parametrize(
    ("hand_ins", "settings", "wanted"),
    [
        ([handed(None), handed(None)], {}, [2]),
        ([handed(None), handed(5)], {}, []),
        ([handed(None), handed(5), handed(None)], BEST, [1, 3]),
        ([handed(None), handed(None), handed(None, 1)], ON_TIME, [2]),
        ([handed(None, 1), handed(None, 2)], ON_TIME, [1]),
        ([handed(held(), 1), handed(None, 2), handed(None, 3)], ON_TIME, [2]),
        ([handed(None), handed(5)], {"chosen": {"ann": 1}}, [1]),
    ],
)
def test_only_what_the_rule_needs_is_judged(hand_ins, settings, wanted):
    found = standing(*hand_ins, policy=rules(**settings))
    assert [attempt.number for attempt in found.to_judge] == wanted
    assert kinds(found.waits) == ([Wait.NOT_GRADED] if wanted else [])


def test_slip_days_make_an_attempt_on_time_and_are_not_spent_for_nothing():
    assert standing(*TERM, policy=rules(**ON_TIME), slip_days=SlipDays(2)).total == 9
    same = standing(handed(8), handed(8, 1), policy=rules(**BEST), slip_days=SlipDays(2))
    assert (same.attempt.number, same.slip_days_used) == (1, 0)


def test_of_attempts_in_an_unknown_order_the_best_counts_with_a_flag():
    hand_ins = [handed(score, None, identity=STAMPED) for score in (8, 5)]
    found = standing(*hand_ins, policy=rules(due=None))
    assert (found.total, kinds(found.flags)) == (8, [Flag.UNORDERED])


def test_the_untouched_handout_is_flagged_if_it_displaces_other_work():
    blank = handed(result(0, untouched=True))
    assert kinds(standing(handed(8), blank).flags) == [Flag.UNTOUCHED]
    assert not standing(blank).flags


def test_the_best_attempt_is_the_best_with_a_markers_points():
    first = result(5)
    entries = [entry(9, first, cell=CHECK)]
    found = standing(handed(first), handed(8), policy=rules(**BEST), entries=entries)
    assert (found.attempt.number, found.total, found.flags) == (1, 9, [])


@pytest.mark.parametrize(("score", "flags"), [(6, [Flag.RIVAL]), (5, []), (4, [])])
def test_a_rival_that_might_win_once_it_is_marked_is_flagged(score, flags):
    first, second = result(5, "First."), result(score, "Second.")
    found = standing(handed(first), handed(second), policy=rules(**BEST), entries=[entry(2, first)])
    assert (found.total, kinds(found.flags)) == (7, flags)


def test_the_last_good_result_stands_beside_a_held_one_and_is_not_its_mark():
    found = standing(handed(8), handed(5), handed(held()))
    assert (found.last_good.score, found.total, found.announced) == (5, None, None)
    assert standing(handed(8), handed(5)).last_good is None
