"""The digits references agree with scikit-learn, and give the figures that the lesson teaches."""

import importlib.util
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from autograder.authoring.lookup_table import table_earns_full_marks
from solutions.digits import data
from solutions.digits.accuracy import accuracy
from solutions.digits.logistic import logistic_baseline
from solutions.digits.look import class_counts, mean_images
from solutions.digits.majority import majority_accuracy, majority_class
from solutions.digits.ranking import balanced_accuracy
from solutions.digits.recalls import class_recalls
from solutions.digits.scale import scale_pixels
from solutions.digits.weighted import weighted_accuracy

LESSON = Path(__file__).parents[2] / "source" / "digits" / "digits_lesson.py"
quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)


@st.composite
def two_label_arrays(draw):
    label = st.sampled_from(draw(st.sampled_from([[0, 1], [-1, 3, 8, 20], ["cat", "dog", "owl"]])))
    pairs = np.array(draw(st.lists(st.tuples(label, label), min_size=1, max_size=20)))
    return pairs[:, 0], pairs[:, 1]


@pytest.fixture(scope="module")
def lesson():
    spec = importlib.util.spec_from_file_location("digits_lesson", LESSON)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@quick
@given(two_label_arrays())
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_scores_agree_with_scikit_learn(labels):
    y_true, y_pred = labels
    recalls = class_recalls(y_true, y_pred)
    plain = pytest.approx(metrics.accuracy_score(y_true, y_pred))
    assert accuracy(y_true, y_pred) == plain
    assert weighted_accuracy(class_counts(y_true), recalls) == plain
    assert recalls == pytest.approx(
        metrics.recall_score(y_true, y_pred, labels=np.unique(y_true), average=None)
    )
    assert balanced_accuracy(recalls) == pytest.approx(
        metrics.balanced_accuracy_score(y_true, y_pred)
    )


@quick
@given(two_label_arrays())
def test_majority_rule_agrees_with_the_dummy_classifier(labels):
    y_train, y_val = labels
    blank = np.zeros((len(y_train), 1))
    dummy = DummyClassifier(strategy="most_frequent").fit(blank, y_train)
    assert majority_class(y_train) == dummy.predict(blank)[0]
    assert majority_accuracy(y_train, y_val) == pytest.approx(dummy.score(blank, y_val))


def test_no_table_that_is_built_from_feedback_passes_for_accuracy():
    assert not table_earns_full_marks(accuracy.part)


def test_references_accept_lists():
    assert mean_images([[2, 0], [5, 5], [4, 16]], [7, 2, 7]).tolist() == [[5, 5], [3, 8]]
    assert scale_pixels([[0, 4, 16]]).tolist() == [[0, 0.25, 1]]
    assert accuracy([3, 8], [3, 3]) == 0.5
    assert class_recalls([3, 8], [3, 3]).tolist() == [1, 0]
    assert weighted_accuracy([3, 1], [1, 0]) == 0.75
    assert majority_accuracy([6, 4, 6], [6, 6, 6, 4]) == 0.75


def test_the_data():
    assert data.X.shape == (1797, 64)
    assert (data.X.min(), data.X.max()) == (0, 16)
    assert round(np.mean(data.X == 0), 2) == round(np.mean(data.X_train == 0), 2) == 0.49
    assert class_counts(data.y).tolist() == [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]


def test_the_shared_split():
    assert (len(data.y_train), len(data.y_val)) == (1077, 360)
    assert class_counts(data.y_train).tolist() == [107, 109, 106, 109, 109, 109, 109, 107, 104, 108]
    assert class_counts(data.y_val).tolist() == [35, 37, 36, 37, 36, 36, 36, 36, 35, 36]


def test_the_majority_rule_on_the_digits():
    assert majority_class(data.y_train) == 1
    assert majority_accuracy(data.y_train, data.y_val) == 37 / 360
    others = [majority_accuracy([digit], data.y_val) for digit in (3, 4, 5, 6)]
    assert others == [37 / 360, 36 / 360, 36 / 360, 36 / 360]


def test_one_accuracy_two_ways(published):
    expected = {"right_images": 342, "by_counting": 0.95, "by_formula": 0.95}
    assert published("digits", "twice") == pytest.approx(expected)


def test_the_two_scores_rank_p_and_q_differently(published):
    _, *answers = published("digits", "ranking").values()
    assert answers == pytest.approx([0.99, 0.9495, 0.5, 0.925, "P", "Q", 18 / 19])


def test_logistic_regression_on_the_digits():
    training = scale_pixels(data.X_train), data.y_train
    score, recalls = logistic_baseline(*training, scale_pixels(data.X_val), data.y_val)
    assert abs(round(score * 360) - 348) <= 3
    assert balanced_accuracy(recalls) == pytest.approx(score, abs=0.001)
    assert logistic_baseline(*training, *training)[0] == pytest.approx(0.990, abs=3 / 1077)


def test_the_lesson_hands_out_copies_of_the_same_split(lesson):
    for part in lesson.shared_split():
        part[:] = 0
    ours = data.X_train, data.X_val, data.y_train, data.y_val
    for shipped, expected in zip(lesson.shared_split(), ours, strict=True):
        np.testing.assert_array_equal(shipped, expected)


def test_the_recorded_predictions_are_logistic_regressions(lesson):
    recorded = lesson.recorded_predictions()
    model = LogisticRegression(max_iter=1000).fit(scale_pixels(data.X_train), data.y_train)
    assert np.sum(recorded != model.predict(scale_pixels(data.X_val))) <= 3
    assert accuracy(data.y_val, recorded) == 348 / 360
    recalls = class_recalls(data.y_val, recorded)
    assert recalls.min() == 33 / 35
    assert np.flatnonzero(recalls == recalls.min()).tolist() == [0, 8]
