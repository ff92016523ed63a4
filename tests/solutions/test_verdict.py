"""The verdict references agree with SciPy, and the recorded runs can be reproduced."""

import importlib.util
import statistics
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from solutions.verdict import data, wilson
from solutions.verdict.exact import mcnemar_p
from solutions.verdict.final import final_report
from solutions.verdict.pairs import disagreements
from solutions.verdict.spread import score_spread
from solutions.verdict.winner import winner_scores
from tests.support import slow

LESSON = Path(__file__).parents[2] / "source" / "verdict" / "verdict_lesson.py"
DRIFT = 3  # images that another version of a solver may answer differently
quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)
counts = st.integers(0, 80)
X, y = load_digits(return_X_y=True)


@pytest.fixture(scope="module")
def lesson():
    spec = importlib.util.spec_from_file_location("verdict_lesson", LESSON)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def split_rows(seed):
    rest, test = train_test_split(np.arange(len(y)), test_size=360, stratify=y, random_state=seed)
    train, val = train_test_split(rest, test_size=360, stratify=y[rest], random_state=seed)
    return train, val, test


def fit_baseline(rows):
    return LogisticRegression(max_iter=1000).fit(X[rows] / 16, y[rows])


def fit_network(rows, seed):
    network = MLPClassifier((32,), learning_rate_init=0.01, max_iter=600, random_state=seed)
    return network.fit(X[rows] / 16, y[rows])


def right(model, rows):
    return np.sum(model.predict(X[rows] / 16) == y[rows])


@quick
@given(counts, counts)
def test_p_value_agrees_with_scipy(a, b):
    expected = binomtest(a, a + b).pvalue if a + b else 1
    assert mcnemar_p(a, b) == pytest.approx(expected, rel=1e-9, abs=0)
    assert mcnemar_p(np.int64(b), np.int64(a)) == mcnemar_p(a, b)


@quick
@given(st.integers(1, 2000).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))))
def test_interval_agrees_with_scipy(score):
    expected = binomtest(*score).proportion_ci(method="wilson")
    assert wilson.wilson_interval(*score) == pytest.approx(expected, abs=wilson.TOLERANCE / 2)


@quick
@given(st.lists(counts, min_size=2, max_size=20), st.integers(80, 400))
def test_spread_agrees_with_the_standard_library(right_counts, n):
    expected = statistics.mean(right_counts) / n, statistics.stdev(right_counts) / n
    assert score_spread(right_counts, n) == pytest.approx(expected)


@quick
@given(counts, st.integers(1, 80), counts, counts)
def test_report_recovers_the_table_behind_the_answers(both, a, b, neither):
    answers, n = data.made_up_answers(both, a, b, neither), both + a + b + neither
    assert disagreements(*answers) == (a, b)
    expected = (both + a) / n, (both + b) / n, binomtest(a, a + b).pvalue
    assert final_report(*answers) == pytest.approx(expected)


def test_answers_worked_by_hand(published):
    assert published("verdict", "coins") == {"p_seven_one": 18 / 256, "shortest_sweep": 6}


def test_baseline_ranges_from_341_to_354(lesson):
    recorded = lesson.right_by_split()
    assert (len(recorded), recorded.min(), recorded.max()) == (20, 341, 354)


def test_network_leads_by_a_hair_on_validation(lesson):
    answers = lesson.validation_answers()
    assert disagreements(*answers) == (4, 2)
    assert final_report(*answers) == pytest.approx((350 / 360, 348 / 360, 0.6875))
    assert lesson.right_by_network().argmax() == 0
    assert lesson.right_by_network()[0] == 350


def test_figures_in_the_model_verdict(lesson):
    assert final_report(*lesson.open_test_set()) == pytest.approx((352 / 360, 347 / 360, 0.125))
    assert wilson.wilson_interval(352, 360) == pytest.approx((0.957, 0.989), abs=5e-4)
    assert wilson.wilson_interval(347, 360) == pytest.approx((0.939, 0.979), abs=5e-4)


def test_choosing_inflates_only_the_score_that_chose(lesson):
    seen, fresh = np.transpose([winner_scores(*lesson.contests(k, 0.9, 360)) for k in (1, 8, 64)])
    assert np.all(np.diff(seen) > 0.01)
    assert [seen[0], *fresh] == pytest.approx([0.9] * 4, abs=0.002)


@slow
def test_recorded_splits_can_be_reproduced(lesson):
    again = [right(fit_baseline(train), val) for train, val, _ in map(split_rows, range(20))]
    assert lesson.right_by_split() == pytest.approx(again, abs=DRIFT)


@slow
def test_recorded_models_can_be_reproduced(lesson):
    train, val, test = split_rows(0)
    networks = [fit_network(train, seed) for seed in range(8)]
    assert lesson.right_by_network() == pytest.approx([right(n, val) for n in networks], abs=DRIFT)
    assert np.array_equal(lesson.validation_images(), X[val])
    models = networks[0], fit_baseline(train)
    for rows, (labels, *recorded) in [
        (val, lesson.validation_answers()),
        (test, lesson.open_test_set()),
    ]:
        assert np.array_equal(labels, y[rows])
        for model, answers in zip(models, recorded, strict=True):
            assert np.sum(model.predict(X[rows] / 16) != answers) <= DRIFT
