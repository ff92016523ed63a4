"""The exercises that have many right answers accept them all, and nothing else."""

import itertools

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from autograder.checks import Wrong
from solutions.digits import can_lose, logistic, split, split_rules
from solutions.digits.majority import majority_accuracy

SPLIT_CASES = split.split_digits.part.cases
LOGISTIC_CASES = logistic.logistic_baseline.part.cases
THRICE = (None,) * 3  # in place of the reference's three splits, which are not compared
JUNK = [None, "text", [], [[1], [1, 2]], float("nan"), (0.5, [np.nan] * 3), [[]] * 6]


def passes(verify, *arguments):
    try:
        verify(*arguments)
    except Wrong:
        return False
    return True


@pytest.mark.parametrize("case", SPLIT_CASES, ids=lambda case: case.label)
def test_split_cases_have_identifiable_rows_and_the_promised_shape(case):
    assert np.unique(case.arguments[0], axis=0).shape == (1797, 64)


@pytest.mark.parametrize("method", [split.split_digits, *split.split_digits.known.alternatives])
def test_right_splits_pass_whatever_the_seed(method):
    for case, seed in itertools.product(SPLIT_CASES, (3, 1234)):
        X, y, _ = case.arguments
        assert passes(split_rules.verify, split_rules.use(method, X, y, seed), THRICE, X, y, seed)


def test_stratifying_only_the_first_cut_is_caught():
    def half_stratified(X, y, seed):
        rest, test = split.take_off(np.arange(len(y)), y, 0.2, seed)
        return split.cut(X, y, rest[360:], rest[:360], test)

    for case in SPLIT_CASES:
        with pytest.raises(Wrong) as caught:
            got = split_rules.use(half_stratified, *case.arguments)
            split_rules.verify(got, THRICE, *case.arguments)
        assert caught.value.mistake == "unstratified"


@pytest.mark.parametrize("solver", ["lbfgs", "newton-cg", "newton-cholesky", "saga"])
def test_every_solver_agrees_on_the_made_up_images(solver):
    model = LogisticRegression(solver=solver, max_iter=1000, random_state=0)
    predictions = model.fit(*logistic.TRAP_TRAIN).predict(logistic.TRAP_VAL[0])
    expected = np.repeat([7, 2, 5, 2, 2, 7, 2], [12, 10, 20, 40, 45, 20, 10])
    np.testing.assert_array_equal(predictions, expected)


@pytest.mark.parametrize("solver", ["lbfgs", "newton-cg", "newton-cholesky", "saga"])
def test_every_solver_agrees_on_the_pale_images(solver):
    model = LogisticRegression(solver=solver, max_iter=1000, random_state=0)
    predictions = model.fit(*logistic.PALE_TRAIN).predict(logistic.PALE_VAL[0])
    np.testing.assert_array_equal(predictions, np.repeat([3, 0, 3, 0, -1], [90, 5, 40, 14, 5]))


@pytest.mark.parametrize("case", LOGISTIC_CASES, ids=lambda case: case.label)
def test_every_class_occurs_in_both_sets_as_the_notebook_promises(case):
    _, y_train, _, y_val = case.arguments
    assert set(y_train) == set(y_val)


@pytest.mark.parametrize("drift", [-4, -3, 0, 3, 4])
def test_logistic_allows_three_images_either_way(drift):
    y_val = np.repeat([0, 1], 180)
    got = (340 + drift) / 360, [(170 + drift) / 180, 170 / 180]
    expected = 340 / 360, [170 / 180, 170 / 180]
    assert passes(logistic.verify, got, expected, None, None, None, y_val) == (abs(drift) <= 3)


def test_can_lose_accepts_exactly_the_lists_on_which_a_constant_wins():
    lists = [list(labels) for n in (1, 2, 3) for labels in itertools.product([0, 4, 9], repeat=n)]
    for train, val in itertools.product(lists, lists):
        best = max(val.count(label) for label in val) / len(val)
        assert passes(can_lose.verify, train, val) == (best > majority_accuracy(train, val))


def test_can_lose_refuses_a_win_that_comes_from_mixing_numbers_and_words():
    assert not passes(can_lose.verify, [0, 0, "a"], [0])


@pytest.mark.parametrize("junk", JUNK, ids=repr)
def test_junk_is_a_wrong_answer_and_not_our_error(junk):
    trap = *logistic.TRAP_TRAIN, *logistic.TRAP_VAL
    assert not passes(logistic.verify, junk, logistic.logistic_baseline(*trap), *trap)
    assert not passes(split_rules.verify, (junk,) * 3, THRICE, *SPLIT_CASES[0].arguments)
    assert not passes(can_lose.verify, junk, junk)
