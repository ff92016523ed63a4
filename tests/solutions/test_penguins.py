"""The penguins references give the figures that the lesson quotes."""

import runpy

import numpy as np
import pytest
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from solutions.penguins.baseline import baseline
from solutions.penguins.choose import choose, scaled_before_the_folds
from solutions.penguins.mend import mend, picked_from_all
from solutions.penguins.nearest import nearest
from solutions.penguins.scale import scale
from solutions.penguins.split import split
from solutions.penguins.tree import grow
from tests.support import ROOT

LESSON = runpy.run_path(str(ROOT / "source" / "penguins" / "penguins_lesson.py"))
X, y = LESSON["measured_birds"]()
X_train, X_test, y_train, y_test = split(X, y)


def test_the_birds_and_their_split():
    assert X.shape == (342, 4)
    assert y.value_counts().to_dict() == {"Adelie": 151, "Gentoo": 123, "Chinstrap": 68}
    assert (len(X_train), len(X_test)) == (239, 103)


def test_the_tree_clears_the_bar():
    assert baseline(y_train, y_test) == ("Adelie", 45 / 103)
    assert grow(X_train, y_train, X_test, y_test)[1] == 98 / 103


def test_five_neighbours_need_scaling():
    right = [
        np.sum(KNeighborsClassifier(5).fit(seen, y_train).predict(unseen) == y_test)
        for seen, unseen in [(X_train, X_test), scale(X_train, X_test)]
    ]
    assert right == [79, 99]


def test_the_folds_choose_one_neighbour():
    known, new = scale(X_train, X_test)
    assert choose(X_train, y_train)[1] == 1
    assert np.sum(nearest(known, y_train.to_numpy(), new) == y_test) == 100


def test_scaling_before_the_folds_shows_on_the_birds_themselves():
    right = choose(X_train, y_train)[0]
    for seen in (X_train, X):
        scaled = StandardScaler().fit(seen).transform(X_train)
        assert (scaled_before_the_folds(scaled, y_train)[0] - right).abs().max() > 0.004


def test_only_the_leak_predicts_a_coin():
    noise, tosses = LESSON["noise_and_tosses"](342)
    noise_train, noise_test, toss_train, toss_test = train_test_split(
        noise, tosses, test_size=0.3, random_state=1
    )
    parts = noise_train, toss_train, noise_test, toss_test
    assert picked_from_all(noise, tosses, *parts)[1] == 85 / 103
    assert mend(*parts)[1] == 46 / 103
    assert np.sum(toss_test == np.bincount(toss_train).argmax()) == 47


@pytest.mark.parametrize(
    ("id", "left", "state"),
    [
        ("baseline", {"commonest": "Gentoo", "baseline_accuracy": 43.7}, "failed"),
        ("baseline", {"commonest": "Gentoo", "baseline_accuracy": np.float64(0.1)}, "form"),
        ("choose", {"fold_scores": [0.5] * 3, "best_k": 0.9875}, "failed"),
        ("choose", {"fold_scores": [0.5] * 3, "best_k": np.int64(25)}, "form"),
    ],
)
def test_a_self_check_refuses_an_impossible_value_and_no_possible_one(id, left, state):
    check = runpy.run_path(str(ROOT / "source" / "penguins" / "penguins_checks.py"))["check"]
    assert check._find(id).run(left).state == state
