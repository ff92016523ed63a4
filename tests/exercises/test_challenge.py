"""The rules of a challenge, judged in this process."""

import random

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, mean_absolute_error

from autograder.authoring.challenge_audit import luck_in
from autograder.errors import CourseError
from autograder.exercises.challenge.paired_test import Scored
from autograder.exercises.challenge.part import FAILED_ON_SEALED
from autograder.exercises.declaring import Declaration
from autograder.student import Wrong
from autograder.student.challenge import try_challenge
from autograder.student.predictions import Scoring
from autograder.student.seeding import PYTHONS_SEED


class Rule:
    def __init__(self, predict):
        self.predict = self.predict_proba = predict


def answer(predict):
    return lambda X, y: Rule(predict)


def accuracy(y, predictions):
    return np.mean(y == predictions)


def draw(seed, rows=400):
    X = np.random.default_rng(seed).normal(size=(rows, 2))
    return X, (X.sum(axis=1) > 0).astype(int)


def both_columns(X, y):
    return Rule(lambda X: (X.sum(axis=1) > 0).astype(int))


ZEROS = answer(lambda X: np.zeros(len(X), int))
ONE_COLUMN = answer(lambda X: X[:, 0] > 0)


def declare(reference=both_columns, bars=(ZEROS, ONE_COLUMN), **changes):
    options = {"train": draw(0), "practice": draw(1, 100), "sealed": draw(2)}
    options |= {"score": accuracy, "better": "higher"} | changes
    declared = Declaration("beat", "Beat", 3, (), "tests", {}).challenge(reference, **options)
    for share, fit in enumerate(bars, start=1):
        declared.bar(f"bar {share}", share=share)(fit)
    declared.part.prepare()
    return declared


@pytest.mark.parametrize(
    ("fit", "share", "cleared"),
    [
        (both_columns, 1, [True, True]),
        (ONE_COLUMN, 1 / 3, [True, False]),
        (ZEROS, 0, [False, False]),
        (answer(lambda X: X.sum(axis=1) < 0), 0, [False, False]),
    ],
)
def test_each_bar_that_is_cleared_earns_its_share(fit, share, cleared):
    verdict = declare().part.judge_ours(fit)
    assert verdict.share == pytest.approx(share)
    assert [bar.cleared for bar in verdict.ladder.bars] == cleared
    assert verdict.ladder.sealed.low <= verdict.ladder.sealed.value <= verdict.ladder.sealed.high


def test_a_lead_on_the_practice_rows_alone_is_called_that():
    part = declare().part
    lucky = answer(lambda X: X.sum(axis=1) > 0 if len(X) == 100 else X[:, 0] > 0)
    said = part.judge_ours(lucky).message
    assert "ahead of “bar 2” on the practice rows, but not clearly ahead" in said
    assert "ahead of" not in part.judge_ours(ONE_COLUMN).message


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (lambda X, y: None, "should return a fitted model that has `predict`"),
        (lambda X, y: LogisticRegression(), "has not been fitted"),
        (answer(lambda X: [0, 1]), "given 100 rows, but returned 2"),
        (answer(lambda X: None), "should be a list or an array"),
        (answer(lambda X: np.ones((len(X), 2))), "one value for each row"),
        (answer(lambda X: np.full(len(X), 0.3)), "Is that a probability"),
        (answer(lambda X: ["yes"] * len(X)), "the labels of `y`, which are [0, 1]"),
        (answer(lambda X: np.full(len(X), np.nan)), "missing or infinite values, 100"),
        (answer(lambda X: [None] + [1] * (len(X) - 1)), "missing or infinite values, 1 in"),
        (answer(lambda X: pd.Series([None] * len(X), dtype="Int64")), "missing or infinite"),
    ],
)
def test_the_judge_and_the_self_check_name_the_same_cause(fit, cause):
    part = declare().part
    verdict = part.judge_ours(fit)
    with pytest.raises(Wrong) as wrong:
        try_challenge(fit, [*draw(0), *draw(1, 100)], part.scoring, part.bars)
    assert (verdict.share, verdict.message) == (0, str(wrong.value))
    assert cause in verdict.message


@pytest.mark.parametrize(
    "form", [list, pd.Series, pd.DataFrame, pd.Categorical, np.float32, lambda p: p[:, None]]
)
def test_predictions_may_come_in_any_form(form):
    assert declare().part.accepts(answer(lambda X: form(X.sum(axis=1) > 0)))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([[0.5, 0.5]] * 2, "a column for each of the 3 classes"),
        ([[2, -1, 0]] * 2, "from 0 to 1"),
        ([[0.5, 0.5, 0.5]] * 2, "add up to 1"),
    ],
)
def test_probabilities_are_checked(given, cause):
    with pytest.raises(Wrong, match=cause):
        Scoring("loss", log_loss, False, "predict_proba", ("a", "b", "c")).read(given, 2)


@pytest.mark.parametrize(
    ("given", "mistake"), [([0, 1], "prediction-count"), ([np.nan] * 100, "missing-predictions")]
)
def test_unusable_predictions_have_a_diagnosis(given, mistake):
    assert declare().part.judge_ours(answer(lambda X: given)).mistake == mistake


def test_a_scorers_name_brings_its_method_and_its_direction(monkeypatch):
    resampled = Scoring.resampled  # scikit-learn's scores are slow, and these leads are wide
    monkeypatch.setattr(Scoring, "resampled", lambda *given: resampled(*given[:3], count=10))

    def logistic(X, y):
        return LogisticRegression().fit(X, y)

    def named(rows):
        return rows[0], pd.Series(np.array(["no", "yes"])[rows[1]])

    rows = {name: named(draw(n)) for n, name in enumerate(["train", "practice", "sealed"])}
    bars = [lambda X, y: DummyClassifier().fit(X, y)]
    part = declare(logistic, bars, score="roc_auc", better=None, **rows).part
    assert part.accepts(answer(lambda X: 1 / (1 + np.exp(-X.sum(axis=1)))))
    assert part.judge_ours(answer(lambda X: 1 / (1 + np.exp(X.sum(axis=1))))).share == 0


def test_whole_numbers_may_be_a_regression():
    assert declare(score=mean_absolute_error, better="lower").part.scoring.labels == ()


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"better": None}, "say which scores are better"),
        ({"better": "lower"}, 'Should it have `better="higher"`'),
        ({"score": "neg_log_loss", "better": "lower"}, "always has"),
        ({"score": "acuracy"}, "no scorer 'acuracy'"),
        ({"sealed": (np.ones((3, 2)), [1, 0])}, "`sealed` has 3 rows"),
        ({"seconds": 0}, "above zero"),
        ({"bars": []}, "needs a baseline"),
    ],
)
def test_an_authors_slip_is_named(changes, problem):
    with pytest.raises((ValueError, CourseError), match=problem):
        declare(**changes)


def test_what_is_said_of_the_sealed_rows_is_kept_back():
    def predict(X):
        if len(X) > 100:
            raise ValueError(X)
        return X[:, 0] > 0

    verdict = declare().part.judge_ours(answer(predict))
    assert (verdict.share, verdict.message) == (0, FAILED_ON_SEALED)


def test_a_mistake_is_known_by_its_predictions():
    declared = declare()
    declared.mistake("one-column", "Use both columns.")(ONE_COLUMN)
    assert declared.part.judge_ours(answer(lambda X: list(X[:, 0] > 0))).mistake == "one-column"
    assert declared.part.judge_ours(ZEROS).mistake is None


def test_code_without_a_seed_gets_the_same_scores():
    def fit(X, y):
        weights = np.random.default_rng().random(2) + np.random.random(2)
        weights[0] += random.Random().random()
        return Rule(lambda X: X @ weights + np.random.default_rng().normal(size=len(X)) > 0)

    assert declare().part.judge_ours(fit) == declare().part.judge_ours(fit)
    assert np.random.default_rng().random() != np.random.default_rng().random()
    assert random.Random.seed is PYTHONS_SEED


def test_200_random_variations_clear_no_bar_that_they_do_not_deserve():
    """The labels are coin tosses, so no model is truly better than the baseline."""
    rng, scoring = np.random.default_rng(0), Scoring("accuracy", accuracy, True)
    y, kept = rng.integers(2, size=(2, 300))
    baseline, looked_better = Scored(scoring, y, kept), 0
    for _ in range(200):
        upload = Scored(scoring, y, kept ^ (rng.random(300) < rng.uniform(0.02, 0.5)))
        looked_better += upload.value > baseline.value
        if upload.clears(baseline):  # which is all that feedback says of the sealed rows
            kept = upload.predictions
    assert kept is baseline.predictions
    assert looked_better > 20


def test_the_audit_finds_marks_that_hang_on_luck():
    def moody(X, y):
        is_good = np.random.random() < 0.5
        return Rule(lambda X: (X.sum(axis=1) > 0) == is_good)

    assert list(luck_in(declare().part)) == []
    declared = declare(bars=[moody])
    declared.right(moody)
    missed, lucky = luck_in(declared.part)
    assert 'the right answer `moody` misses the bar "bar 1"' in missed
    assert 'the baseline "bar 1" clears its own bar' in lucky


def test_a_second_challenge_in_one_exercise_is_refused():
    exercise = Declaration("beat", "Beat", 3, (), "tests", {})
    rows = {"train": draw(0), "practice": draw(1), "sealed": draw(2)}
    exercise.challenge(both_columns, score="accuracy", **rows)
    with pytest.raises(ValueError, match="holds one challenge"):
        exercise.challenge(ZEROS, score="accuracy", **rows)


@pytest.mark.parametrize(
    ("fit", "state"), [(both_columns, "passed"), (ONE_COLUMN, "partly"), (ZEROS, "failed")]
)
def test_the_self_check_fails_only_a_model_that_leads_no_baseline(fit, state):
    part = declare().part
    assert try_challenge(fit, [*draw(0), *draw(1, 100)], part.scoring, part.bars).state == state
