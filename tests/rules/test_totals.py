"""From each assignment's standing to a percent for the term."""

import random
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import pytest

from autograder.rules.facts import SlipDays, Work
from autograder.rules.notices import TermWait, Wait
from autograder.rules.policy import Policy
from autograder.rules.standing import Standing
from autograder.rules.totals import TermAssignment, total_of
from tests.rules.support import DEADLINE, due, entry, handed, held, kinds, result, rules, standing

NOW = DEADLINE + timedelta(days=1)


def missing(policy=None, maximum=10, **more):
    return replace(TermAssignment("", policy or rules(), maximum, has_work=True), **more)


def with_standing(found):
    return missing(standings={"ann": found})


def marked(points, maximum=10):
    return with_standing(Standing(replace(result(points), max_score=maximum)))


def total(*term, **policy):
    """Return Ann's total for assignments that are named a, b, c and so on."""
    named = [replace(each, name=name) for name, each in zip("abcdefgh", term, strict=False)]
    return total_of("ann", named, Policy(**policy), NOW)


UNMARKED = with_standing(standing(handed(result(1, "Outliers."))))
EXTRA = [entry(2, result(10), cell=result(10).exercises[0].place, work=Work.EXTRA_CREDIT)]
WRITTEN = standing(handed(result(10, "Why.")), entries=[entry(0, result(10, "Why."))])


@pytest.mark.parametrize(
    ("term", "policy", "percent", "dropped"),
    [
        ([marked(10), marked(15, 30)], {}, 62.5, ""),
        ([marked(10), marked(15, 30)], {"weights": {"a": 1, "b": 1}}, 75, ""),
        ([marked(10), marked(15, 30)], {"weights": {"a": 3}}, 87.5, ""),
        ([marked(10), marked(0)], {"weights": {"b": 0}}, 100, ""),
        ([marked(10), UNMARKED], {"weights": {"b": 0}}, 100, ""),
        ([marked(5), marked(0, 0)], {"weights": {"b": 5}}, 50, ""),
        ([with_standing(standing(handed(10), entries=EXTRA))], {}, 120, ""),
        ([with_standing(standing(handed(10, days=2)))], {}, 80, ""),
        ([with_standing(WRITTEN)], {}, 76.92, ""),
        ([marked(10), missing()], {}, 50, ""),
        ([marked(10), missing()], {"drop_lowest": 1}, 100, "b"),
        ([marked(4), marked(6)], {"drop_lowest": 5}, 60, "a"),
        ([marked(4), missing(rules(due=due(2)))], {"drop_lowest": 1}, 40, ""),
        ([marked(4), marked(6), marked(0)], {"drop_lowest": 1, "weights": {"c": 0}}, 60, "a"),
        # The lowest mark weighs so little that losing the middle one helps more.
        ([marked(100, 100), marked(50, 100), marked(0, 1)], {"drop_lowest": 1}, 99.01, "b"),
        ([marked(10)], {"weights": {"a": 0}}, None, ""),
        ([], {"drop_lowest": 1}, None, ""),
    ],
)
def test_the_percent(term, policy, percent, dropped):
    found = total(*term, **policy)
    assert (found.percent, found.dropped, found.waiting) == (percent, set(dropped), [])


@pytest.mark.parametrize(
    ("assignment", "state", "percent"),
    [
        (missing(rules(due=due(1))), "not_due", 100),
        (missing(rules(due=due(0.999))), "missing", 50),
        (missing(rules(grace_minutes=24 * 60)), "not_due", 100),
        (missing(rules(extensions={"ann": due(2)})), "not_due", 100),
        (missing(rules(extensions={"bo": due(2)})), "missing", 50),
        (missing(rules(in_the_lms={"ann": due(2)})), "not_due", 100),
        (missing(rules(due=None, in_the_lms={"ann": due()})), "missing", 50),
        (missing(rules(due=due(2)), None, has_work=False), "not_due", 100),
        (missing(not_given_to={"ann"}), "not_given", 100),
    ],
)
def test_missing_work_is_a_zero_only_after_the_students_own_deadline(assignment, state, percent):
    found = total(marked(10), assignment)
    assert (found.entries["b"].state, found.percent) == (state, percent)


@pytest.mark.parametrize(
    ("assignment", "reason"),
    [
        (UNMARKED, Wait.UNMARKED),
        (with_standing(standing(handed(held()))), Wait.HELD),
        (with_standing(standing(handed(None))), Wait.NOT_GRADED),
        (missing(arriving={"ann"}), Wait.NOT_GRADED),
        (missing(is_edited=True), Wait.CHECKS_CHANGED),
        (missing(rules(due=None)), TermWait.NEVER_DUE),
        (missing(has_unowned_files=True), TermWait.UNOWNED_FILE),
        (missing(has_work=False), TermWait.NOBODY_GRADED),
        (missing(maximum=None), TermWait.NOBODY_GRADED),
    ],
)
def test_a_mark_that_waits_is_neither_a_zero_nor_dropped(assignment, reason):
    found = total(marked(10), marked(5), assignment, drop_lowest=1)
    assert (found.percent, found.dropped, found.entries["c"].points) == (None, set(), None)
    assert [(each.assignment, kinds(each.waits)) for each in found.waiting] == [("c", [reason])]


def test_slip_days_are_summed_over_the_term():
    late = [standing(handed(10, days), slip_days=SlipDays(left)) for days, left in [(1, 5), (2, 4)]]
    found = total(*map(with_standing, late), missing(), slip_days=5)
    assert (found.slip_days_used, found.slip_days_left) == (3, 2)


def test_no_other_choice_of_marks_to_drop_gives_more():
    chance = random.Random(25)
    for _ in range(200):
        maxima = {name: chance.choice([1, 10, 100]) for name in "abcdef"[: chance.randint(1, 6)]}
        points = {name: chance.randint(0, most + 1) for name, most in maxima.items()}
        weights = chance.choice([{}, {name: chance.choice([0.1, 1, 2, 50]) for name in maxima}])
        drop, weight = chance.randint(0, 4), weights or maxima
        percents = {
            frozenset(maxima.keys() - set(kept)): 100
            * sum(weight[name] * points[name] / maxima[name] for name in kept)
            / sum(weight[name] for name in kept)
            for kept in combinations(maxima, max(len(maxima) - drop, 1))
        }
        term = [marked(points[name], most) for name, most in maxima.items()]
        found = total(*term, weights=weights, drop_lowest=drop)
        assert found.percent == pytest.approx(max(percents.values()), abs=0.0051)
        assert percents[frozenset(found.dropped)] == pytest.approx(max(percents.values()))
