from typing import Any

import factory_lesson
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import exercise
from solutions.factory.parts import new_parts

HINTS = [
    "Start with the small tree, in a pipeline that drops `pore_area`. Then change one thing.",
    "A score of 0.5 often means that every part is called sound. Is `pore_area` still in there?",
    'Three questions are too few for this factory. Allow more, and keep `class_weight="balanced"`.',
    "A leaf with one part in it has only memorised that part. Try `min_samples_leaf=20`, in a "
    "tree or in a `RandomForestClassifier`.",
]
# This is the balanced accuracy of `is_flawed`, the very rule that makes the cracks.
BEST = 0.96


def draw_sealed(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    return new_parts(rng, 20_000)


def without_pores(*steps: Any) -> Any:
    dropping = make_column_transformer(("drop", ["pore_area"]), remainder="passthrough")
    return make_pipeline(dropping, *steps)


beat = exercise("Beat the bar", points=10, hints=HINTS)


@beat.challenge(
    train=factory_lesson.training_parts(),
    practice=factory_lesson.practice_parts(),
    sealed=draw_sealed,
    score=balanced_accuracy_score,
    better="higher",
    seconds=30,
    memory_mb=1024,
    best=BEST,
)
def fit_inspector(X: pd.DataFrame, y: pd.Series) -> Any:
    """A fitted model, whose `predict` takes a table like X and gives 0 or 1 for each part."""
    keep_known = make_column_transformer(("passthrough", list(X.columns.drop("pore_area"))))
    forest = RandomForestClassifier(
        n_estimators=30, min_samples_leaf=20, class_weight="balanced", random_state=0
    )
    return make_pipeline(keep_known, forest).fit(X, y)


@fit_inspector.bar("always sound", share=2)
def always_sound(X: pd.DataFrame, y: pd.Series) -> Any:
    return DummyClassifier(strategy="constant", constant=0).fit(X, y)


@fit_inspector.bar("a logistic regression", share=3)
def logistic(X: pd.DataFrame, y: pd.Series) -> Any:
    return without_pores(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(X, y)


@fit_inspector.bar("a small tree", share=5)
def small_tree(X: pd.DataFrame, y: pd.Series) -> Any:
    tree = DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0)
    return without_pores(tree).fit(X, y)


@fit_inspector.mistake
def calls_all_sound(X: pd.DataFrame, y: pd.Series) -> Any:
    """This model calls every new part sound. That often comes of leaning on `pore_area`, which
    is blank for new parts. Does your pipeline drop it?"""
    return DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0).fit(X, y)


@fit_inspector.mistake
def dropped_only_to_learn(X: pd.DataFrame, y: pd.Series) -> Any:
    """This model learnt without `pore_area`, but new parts arrive with all seven columns. Drop it
    inside a pipeline, which then does so when it predicts too."""
    return DecisionTreeClassifier(max_depth=3).fit(X.drop(columns="pore_area"), y)


@fit_inspector.mistake
def meets_the_blanks(X: pd.DataFrame, y: pd.Series) -> Any:
    """This model stops at a blank, and `pore_area` is blank for every new part. Drop that column
    in the first step of your pipeline."""
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)


@fit_inspector.mistake
def the_small_tree_again(X: pd.DataFrame, y: pd.Series) -> Any:
    """This model gives the same answers as the small tree, and a tie clears no bar. Let it ask
    more questions."""
    return small_tree(X, y)


@fit_inspector.mistake
def the_straight_line_again(X: pd.DataFrame, y: pd.Series) -> Any:
    """This model gives the same answers as the logistic regression, and a tie clears no bar. No
    straight line separates these cracks, so try a model that can bend."""
    return logistic(X, y)


@fit_inspector.right
def a_deeper_tree(X: pd.DataFrame, y: pd.Series) -> Any:
    tree = DecisionTreeClassifier(min_samples_leaf=20, class_weight="balanced")
    return without_pores(tree).fit(X, y)


@fit_inspector.right
def boosted(X: pd.DataFrame, y: pd.Series) -> Any:
    trees = HistGradientBoostingClassifier(max_iter=15, max_depth=6, class_weight="balanced")
    return without_pores(trees).fit(X, y)
