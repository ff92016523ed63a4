"""The patients references: the lesson's figures, and agreement with scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import confusion_matrix, mean_squared_error, r2_score
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import Wrong
from solutions.patients import compare, data, diabetes_splits, many_splits, mse, ninety, rule
from solutions.patients.diabetes import regression_errors
from solutions.patients.found import cases_found
from solutions.patients.guessing import guessing_accuracy
from solutions.patients.thin import keep_rare

quick = settings(derandomize=True, max_examples=30, deadline=None, database=None)
label = st.sampled_from([2, 5, 9])
labels = st.lists(label, min_size=1, max_size=20)
target = st.integers(-300, 300)
targets = st.lists(target, min_size=1, max_size=20)
BIOPSIES = data.X_biopsy, data.y_biopsy
DIABETES = data.X_diabetes, data.y_diabetes


def blank(y):
    return np.zeros((len(y), 1))


def mistake(reference, id):
    return next(known.answer for known in reference.known.mistakes if known.id == id)


def test_the_data_and_their_splits_have_the_lessons_sizes():
    assert data.X_biopsy.shape == (569, 10)
    assert np.bincount(data.y_biopsy).tolist() == [212, 357]
    assert np.bincount(data.y_train).tolist() == [148, 250]
    assert np.bincount(data.y_test).tolist() == [64, 107]
    assert data.X_diabetes.shape == (442, 10)
    assert len(data.progression_test) == 133


@pytest.mark.parametrize(
    ("m", "row"),
    [(64, (0.626, 0, 0.912, 59)), (5, (0.955, 0, 0.911, 5)), (1, (0.991, 0, 0.907, 1))],
)
def test_the_table_of_baseline_and_rule(m, row):
    assert compare.compare_rule(*BIOPSIES, 1, m) == pytest.approx(row, abs=5e-4)


def test_the_baseline_wins_82_of_100_splits_and_ties_14():
    assert many_splits.baseline_wins(*BIOPSIES, 5, range(100)) == 82
    counts_ties = mistake(many_splits.baseline_wins, "ties-counted-as-wins")
    assert counts_ties(*BIOPSIES, 5, range(100)) == 96


def test_guessing_on_the_biopsies():
    assert guessing_accuracy(data.y_train, data.y_test) == pytest.approx(0.532, abs=5e-4)


def test_the_diabetes_errors_of_seed_1():
    mean, bmi, full = regression_errors(*DIABETES, 1)
    assert (mean, bmi, full) == pytest.approx((5076, 4096, 2827), abs=0.5)
    assert mse.error_reduction(mean, bmi) == pytest.approx(0.193, abs=5e-4)
    assert mse.error_reduction(mean, full) == pytest.approx(0.443, abs=5e-4)
    peeks = mistake(mse.mean_baseline_error, "mean-of-test-targets")
    assert round(peeks(data.progression_train, data.progression_test)) == 5034


def test_the_diabetes_errors_over_100_splits():
    summary = diabetes_splits.over_splits(*DIABETES, range(100))
    assert summary == pytest.approx((100, 100, 0.337, 0.485), abs=5e-4)
    by_ratios = mistake(diabetes_splits.over_splits, "mean-of-ratios")(*DIABETES, range(100))
    assert by_ratios[3] == pytest.approx(0.483, abs=5e-4)


@quick
@given(st.lists(st.tuples(label, label), min_size=1, max_size=20))
def test_cases_found_is_the_diagonal_of_the_confusion_matrix(pairs):
    y_true, y_pred = map(list, zip(*pairs, strict=True))
    diagonal = confusion_matrix(y_true, y_pred, labels=[2, 5, 9]).diagonal()
    assert [cases_found(y_true, y_pred, k) for k in (2, 5, 9)] == diagonal.tolist()


@quick
@given(labels, labels)
def test_guessing_is_the_chance_that_a_dummys_prior_gives_the_truth(y_train, y_test):
    dummy = DummyClassifier(strategy="prior").fit(blank(y_train), y_train)
    chances = dummy.predict_proba(blank(y_test)) * np.equal.outer(y_test, dummy.classes_)
    assert guessing_accuracy(y_train, y_test) == pytest.approx(chances.sum(axis=1).mean())


@quick
@given(labels, label, st.integers(0, 8))
def test_thinning_drops_exactly_the_later_rare_rows(y, rare_label, m):
    dropped = [row for row in range(len(y)) if y[row] == rare_label][m:]
    assert keep_rare(y, rare_label, m).tolist() == [r for r in range(len(y)) if r not in dropped]


@quick
@given(targets, targets)
def test_the_mean_baseline_is_the_dummy_regressor(y_train, y_test):
    predicted = DummyRegressor().fit(blank(y_train), y_train).predict(blank(y_test))
    expected = mean_squared_error(y_test, predicted)
    assert mse.mean_baseline_error(y_train, y_test) == pytest.approx(expected)


@quick
@given(st.lists(st.tuples(target, target), min_size=2, max_size=20, unique_by=lambda p: p[0]))
def test_the_reduction_from_a_sets_own_mean_is_r_squared(pairs):
    y_true, y_pred = np.transpose(pairs)
    error = mse.mse(y_true, y_pred)
    assert error == pytest.approx(mean_squared_error(y_true, y_pred))
    reduction = mse.error_reduction(mse.mean_baseline_error(y_true, y_true), error)
    assert reduction == pytest.approx(r2_score(y_true, y_pred))


def test_a_town_is_accepted_only_with_one_to_nine_sick_and_ten_false_alarms():
    accepted = set()
    for sick in range(13):
        for flagged in range(25):
            try:
                ninety.verify(100, 90, np.arange(100) < sick, np.arange(100) < flagged)
            except Wrong:
                continue
            accepted.add((sick, flagged))
    assert accepted == {(sick, sick + 10) for sick in range(1, 10)}


def hidden_splits():
    for case in compare.compare_rule.part.cases:
        yield case.arguments
    for case in many_splits.baseline_wins.part.cases:
        X, y, m, seeds = case.arguments
        yield from ((X, y, seed, m) for seed in seeds)


def test_no_hidden_case_depends_on_how_the_tree_breaks_a_tie():
    fits = [(*case.arguments, case.probe.new) for case in rule.fit_rule.part.cases]
    for X, y, seed, _ in hidden_splits():
        train, test = data.split_rows(y, seed)
        fits.append((X[train], y[train], X[test]))
    for X, y, X_new in fits:
        expected = rule.fit_rule(X, y).predict(X_new)
        for state in range(1, 6):
            tree = DecisionTreeClassifier(max_depth=1, random_state=state).fit(X[::-1], y[::-1])
            assert np.array_equal(tree.predict(X_new), expected)


def spellings(right):
    """One accuracy, worked out in each of the ways that a student might."""
    k, n = int(right.sum()), len(right)
    return {
        k / n,
        1 - (n - k) / n,
        k * (1 / n),
        100 * k / n / 100,
        sum([1 / n] * k),
        float(right.mean(dtype=np.float32)),
    }


def test_every_hidden_tie_is_a_tie_in_any_spelling():
    ties = 0
    for case in many_splits.baseline_wins.part.cases:
        X, y, m, seeds = case.arguments
        for seed in seeds:
            train, test = data.split_rows(y, seed)
            kept = test[keep_rare(y[test], data.MALIGNANT, m)]
            benign = y[kept] == data.BENIGN
            right = rule.fit_rule(X[train], y[train]).predict(X[kept]) == y[kept]
            if right.sum() == benign.sum():
                ties += 1
                by_recalls = sum(rows.mean() * right[rows].mean() for rows in (benign, ~benign))
                assert len(spellings(right) | spellings(benign) | {by_recalls}) == 1
    assert ties > 0
