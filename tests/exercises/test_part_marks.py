"""A nearly right answer keeps part of the marks, and a plainly wrong one keeps none."""

import statistics
from dataclasses import replace

import pytest

from autograder.checks import choice, function
from autograder.exercises.known import Case


def commonest(labels):
    return min(statistics.multimode(labels), default=None)


CASES = [
    Case(([1, 2, 2],)),
    Case(([7, 3, 9, 3, 8],)),
    Case(([5, 5, 4, 4, 6, 6],), edge_case="ties"),
    Case(([],), edge_case="no labels"),
]


@pytest.mark.parametrize(
    ("answer", "share", "not_yet"),
    [
        (commonest, 1, ""),
        (lambda x: statistics.mode(x) if x else None, 0.75, '"ties"'),
        (lambda x: min(statistics.multimode(x)), 0.75, '"no labels"'),
        (statistics.mode, 0.5, '"no labels" and "ties"'),
        (lambda x: min(x, default=None), 0, ""),  # which passes both edges by luck
    ],
)
def test_a_missed_edge_costs_only_its_share(answer, share, not_yet):
    verdict = function("f", commonest, CASES).judge_ours(answer)
    assert verdict.share == share
    progress = not_yet and (
        f"You have the marks for ordinary inputs, but not yet for the tests named {not_yet}. "
        "A name says what is tried, not what went wrong."
    )
    assert str(verdict.progress or "") == progress


def test_a_named_cause_needs_no_clue_from_the_names_of_the_tests():
    verdict = function("f", commonest, CASES).judge_ours(statistics.mode)
    assert "not yet" in verdict.message
    assert replace(verdict, mistake="not-allowed").message == verdict.explanation


def test_a_table_of_the_cases_that_feedback_shows_earns_nothing():
    part = function("f", commonest, CASES)
    table = {str(c.arguments[0]): part.expected[c] for c in CASES if c not in part.kept_back}
    assert part.judge_ours(lambda labels: table.get(str(labels))).share == 0


def test_edge_cases_alone_are_refused():
    with pytest.raises(ValueError, match="needs an ordinary hidden case"):
        function("f", commonest, CASES[2:])


@pytest.mark.parametrize(
    ("picked", "share"),
    [("AC", 1), ("A", 1 / 2), ("ABC", 2 / 3), ("AB", 1 / 6), ("ABCDE", 0), ("BD", 0), ("", 0)],
)
def test_a_partly_right_list_keeps_marks_only_where_its_author_asks(picked, share):
    question = "x", ["A", "C"], list("ABCDE")
    assert choice(*question, part_marks=True).judge_ours(list(picked)).share == pytest.approx(share)
    assert choice(*question).judge_ours(list(picked)).share == (share == 1)
