from dataclasses import replace

import pytest

from autograder.reports.wording import WORDS, why_it_waits
from autograder.result import Outcome, Pending
from autograder.rules.facts import Attempt, SlipDays
from autograder.rules.notices import Counts, Flag, TermWait, Wait
from tests.rules.support import (
    CANVAS,
    CHECK,
    STAMPED,
    entry,
    handed,
    held,
    kinds,
    result,
    rules,
    standing,
)


def waiting_for(pending):
    exercises = [replace(result(None).exercises[0], pending=pending)]
    return standing(handed(replace(result(None), exercises=exercises)))


# Each has a standing that waits for it alone, the mark that is announced meanwhile, and some words.
WAITS = {
    Wait.HELD: (standing(handed(held())), None, "Held: It is a PDF."),
    Wait.NOT_GRADED: (standing(handed(8), handed(None)), None, "Run `autograder grade`"),
    Wait.CHECKS_CHANGED: (
        standing(handed(None), older_results={"files-1": result(8)}),
        8,
        "approve the regrade",
    ),
    Wait.BROKEN_TEST: (standing(handed(result(None))), None, "broken test `total`"),
    Wait.UNPROVED_STEP: (waiting_for(Pending.UNPROVED_STEP), None, "student's page at the desk"),
    Wait.BLANK_KEY: (waiting_for(Pending.BLANK_KEY), None, "left their key blank"),
    Wait.DRAFT: (standing(handed(8), policy=rules(drafts={"ann": {1}})), None, "It is a draft"),
    Wait.NO_TIME: (standing(handed(8, None)), None, "Give the time"),
    Wait.NO_DEADLINE: (
        standing(handed(8, None, late=True), policy=rules(due=None)),
        None,
        "Set the deadline",
    ),
    Wait.NO_ZONE: (standing(handed(8, identity=STAMPED)), None, "c.Policy.timezone"),
    Wait.NO_EARLIER_TIME: (
        standing(handed(8, 1), slip_days=SlipDays(3, "warm-up")),
        None,
        "how late `warm-up` was",
    ),
    Wait.UNMARKED: (standing(handed(result(8, "Because."))), 8, "1 written answer is"),
}


@pytest.mark.parametrize("kind", Wait)
def test_each_wait_withholds_the_total_and_says_what_ends_it(kind):
    found, announced, words = WAITS[kind]
    assert (kinds(found.waits), found.total, found.announced) == ([kind], None, announced)
    assert words in why_it_waits(found)


def test_every_notice_has_words():
    assert WORDS.keys() == {*Wait, *TermWait, *Flag, *Counts}


def test_several_waits_are_all_named():
    found = standing(handed(result(None, "Because."), None))
    assert kinds(found.waits) == [Wait.NO_TIME, Wait.BROKEN_TEST, Wait.UNMARKED]


@pytest.mark.parametrize(
    "more", [{"hold": "In doubt."}, {"attempts": [Attempt(1, "", refused="In doubt.")]}]
)
def test_a_hold_or_a_damaged_record_lets_no_attempt_count(more):
    found = standing(handed(8), **more)
    assert (why_it_waits(found), found.announced, found.to_judge) == ("Held: In doubt.", None, ())


def test_a_result_that_a_marker_cannot_be_shown_is_judged_again():
    found = standing(handed(8), without_notebooks={"files-1"})
    assert (kinds(found.waits), found.to_judge) == ([Wait.NOT_GRADED], [found.attempt])


@pytest.mark.parametrize(
    ("why", "counted", "total", "maximum"),
    [("Because.", True, None, 13), ("Because.", False, 8, 10), ("", True, 8, 13)],
)
def test_only_a_written_answer_that_is_there_and_counts_is_waited_for(why, counted, total, maximum):
    found = standing(handed(result(8, why)), policy=rules(written_answers=counted))
    assert (found.total, found.maximum) == (total, maximum)


@pytest.mark.parametrize(
    ("checked", "given", "outcome"),
    [
        (5, 10, Outcome.RIGHT),
        (5, 0, Outcome.WRONG),
        (5, 6, Outcome.PARTIAL),
        (None, 10, Outcome.RIGHT),
    ],
)
def test_a_markers_score_replaces_the_checks_even_if_that_is_broken(checked, given, outcome):
    read = result(checked)
    found = standing(handed(read), entries=[entry(given, read, cell=CHECK)])
    assert (found.total, found.outcome_of(read.exercises[0])) == (given, outcome)


def test_a_blank_answer_that_may_be_elsewhere_waits_until_a_marker_has_looked():
    read = result(8, "")
    assert standing(handed(read)).total == 8
    read = replace(read, written=[replace(read.written[0], may_be_elsewhere=True)])
    waiting = standing(handed(read))
    assert (waiting.total, waiting.announced, kinds(waiting.waits)) == (None, 8, [Wait.UNMARKED])
    assert standing(handed(read), entries=[entry(0, read)]).total == 8


def test_work_that_came_another_way_keeps_the_identity_from_the_lms():
    assert standing(handed(5, identity=CANVAS), handed(8)).identity == CANVAS
