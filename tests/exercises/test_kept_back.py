"""Which cases feedback never shows, and what stays secret of a typed value."""

import numpy as np
import pandas as pd
import pytest

from autograder.authoring import lookup_table
from autograder.authoring.lookup_table import table_earns_full_marks
from autograder.checks import case, exercise, function
from autograder.exercises import functions
from autograder.exercises.told import told


def double(x):
    return 2 * x


def is_even(x):
    return x % 2 == 0


def declared(reference, examples, cases):
    code = exercise("Title", points=1, id=str(len(globals().get("__exercises__", ()))))(reference)
    for argument in examples:
        code.example(argument)
    for argument in cases:
        code.case(argument)
    return code


def feedback(part, answer):
    marked = part.judge_ours(answer)
    return told(part, marked, part.for_feedback(marked).judge_ours(answer))


@pytest.mark.parametrize(
    ("reference", "examples", "cases", "kept"),
    [
        (sum, [[1, 2, 3, 4]], [[5, 6, 7], [8]], [[5, 6, 7]]),
        (sum, [[1, 2]], [[4], [1, 1, 1]], [[4]]),  # the largest has the result of a shown one
        (sum, [[1, 2]], [[4], [1, 2]], [[4]]),  # or is the example over again
        (is_even, [1, 2], [3, 4, 6], [3, 6]),
    ],
)
def test_the_largest_case_that_no_table_could_pass_is_kept_back(reference, examples, cases, kept):
    part = declared(reference, examples, cases).part
    assert sorted(each.arguments[0] for each in part.kept_back) == kept
    assert not table_earns_full_marks(part)


def test_neither_a_private_case_nor_having_only_one_makes_an_exception():
    cases = [case(1, private=True), case(2), case(3)]
    assert function("f", double, cases).kept_back == {cases[0], cases[2]}
    assert not table_earns_full_marks(function("f", double, [case(2)]))


def test_a_group_keeps_a_case_to_show():
    cases = [case(1, group="a"), case(2, group="a"), case(3, group="b")]
    assert function("f", double, cases).kept_back == {cases[1]}


@pytest.mark.parametrize(
    ("reference", "examples", "cases"), [(double, [1], [1]), (is_even, [1, 2], [3])]
)
def test_the_audits_student_beats_cases_that_leave_nothing_to_guess(reference, examples, cases):
    assert table_earns_full_marks(declared(reference, examples, cases).part)


@pytest.mark.parametrize("use", [None, lambda f, x: f(x + 1)])
def test_the_audits_student_would_win_if_feedback_showed_every_case(monkeypatch, use):
    cases = [case(1), case(2), case(3)]
    assert not table_earns_full_marks(function("f", double, cases, use=use))
    monkeypatch.setattr(functions, "cases_to_keep_back", lambda _: frozenset())
    assert table_earns_full_marks(function("f", double, cases, use=use))


def test_the_audits_student_gives_up_on_inputs_that_never_look_the_same(monkeypatch):
    monkeypatch.setattr(lookup_table, "MOST_UPLOADS", 5)
    part = function("f", lambda x, _: x, [case(1), case(2)], use=lambda f, x: f(x, object()))
    assert not table_earns_full_marks(part)


def test_a_known_mistake_is_named_by_every_case_but_shows_none_that_is_kept_back():
    code = declared(double, [1], [2, 777])
    code.mistake("capped", "Do not cap it.")(lambda x: min(2 * x, 100))
    code.mistake("square", "That is the square.")(lambda x: x * x)
    verdict = feedback(code.part, lambda x: min(2 * x, 100))
    assert verdict.mistake == "capped" and verdict.message.startswith("Do not cap it.\nYour code")
    assert "777" not in verdict.message
    assert feedback(code.part, lambda x: x * x).message.startswith("That is the square.\nTried")
    assert feedback(code.part, lambda x: x * x if x < 9 else 0).mistake != "square"


def test_nothing_is_shown_if_every_case_is_private():
    part = function("f", sum, [case([71, 83, 97], private=True)])
    message = feedback(part, max).message
    assert "all of them are kept back" in message and not any(map(str.isdigit, message))


@pytest.mark.parametrize(
    ("expected", "typed", "secret"),
    [
        (np.array([0.1234, 0.5678]), np.array([0.1231, 0.5675]), "0.0003"),
        (np.array([37.0, 74.0]), np.array([1.0, 2.0]), "0.027"),
        ({"otter": 3, "heron": 1}, {}, "otter"),
        (pd.Series({"otter": 3}), pd.Series({"heron": 3}), "otter"),
    ],
)
def test_a_wrong_value_does_not_give_the_right_one_away(expected, typed, secret):
    value = exercise("Title", points=1, id=f"{type(expected)} {secret}").value("v", expected)
    verdict = value.part.judge_ours(typed)
    assert not verdict.is_right and secret not in verdict.message
