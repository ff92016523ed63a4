"""The factory's files come from its generator, and give the figures that the lesson quotes."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score
from sklearn.tree import DecisionTreeClassifier

from solutions.factory.baselines import baseline_scores
from solutions.factory.challenge import BEST, draw_sealed, fit_inspector
from solutions.factory.lazy import lazy_score
from solutions.factory.parts import is_flawed, shipped_tables
from solutions.factory.usable import usable_columns
from tests.support import ROOT

FOLDER = ROOT / "source" / "factory"
LESSON = runpy.run_path(str(FOLDER / "factory_lesson.py"))
X_train, y_train = LESSON["training_parts"]()
X_practice, y_practice = LESSON["practice_parts"]()


def test_the_generator_gives_the_shipped_files():
    for name, table in shipped_tables().items():
        pd.testing.assert_frame_equal(pd.read_csv(FOLDER / name), table)


def test_only_balanced_accuracy_is_not_fooled():
    scores = accuracy_score, recall_score, balanced_accuracy_score
    assert [lazy_score(score, y_train.to_numpy()) for score in scores] == [3692 / 4000, 1, 0.5]


def test_the_tempting_column_is_perfect_in_the_lab_and_finds_no_new_crack():
    offer = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X_train, y_train)
    assert balanced_accuracy_score(y_train, offer.predict(X_train)) > 0.99
    assert not offer.predict(X_practice).any()


def test_the_baselines_of_the_mark_scheme():
    known = usable_columns(X_practice)
    assert set(X_train) - set(known) == {"pore_area"}
    scores = baseline_scores(X_train[known], y_train, X_practice[known], y_practice)
    assert scores == pytest.approx({"sound": 0.5, "logistic": 0.689, "tree": 0.795}, abs=0.0005)


def test_the_counts_of_the_model_report():
    guesses = fit_inspector(X_train, y_train).predict(X_practice)
    assert pd.crosstab(y_practice, guesses).to_numpy().tolist() == [[1646, 170], [7, 177]]


def test_the_best_score_is_that_of_the_generators_own_rule():
    parts, cracked = draw_sealed(np.random.default_rng(0))
    assert parts["pore_area"].isna().all()
    assert balanced_accuracy_score(cracked, is_flawed(parts)) == pytest.approx(BEST, abs=0.01)
