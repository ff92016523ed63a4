"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.ladder import Bar
from autograder.student import expect_call
from autograder.student.challenge import try_challenge
from autograder.student.predictions import Scoring
from sklearn.metrics import accuracy_score
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics import recall_score
import numpy as np
import pandas as pd

@check.exercise('lazy', 'Try to fool the score', hints=['`np.zeros(len(y))` calls every part sound, and `np.ones(len(y))` calls every part cracked.', 'Call `score` once for each inspector, with the true labels first. Keep the larger result.'])
def _(lazy_score):
    expect_call(lazy_score, [accuracy_score, np.array([0, 0, 0, 1])], 0.75, keeps_arguments=True)
    expect_call(lazy_score, [recall_score, np.array([0, 1, 0])], 1.0, advice="Call the `score` that you are given, for both inspectors, with the true labels first.", keeps_arguments=True)

@check.exercise('usable', 'What will the inspector know?', hints=['`parts.notna()` is a table of True and False, with True wherever there is a value.', '`.any()` tells which columns hold a True. Use that to pick from `parts.columns`.'])
def _(usable_columns):
    expect_call(usable_columns, [pd.DataFrame({"width": [4.0, 5.0], "pores": [np.nan, np.nan], "mass": [7.0, 9.0]})], ["width", "mass"], keeps_arguments=True)
    expect_call(usable_columns, [pd.DataFrame({"width": [np.nan, 5.0], "mass": [7.0, 9.0]})], ["width", "mass"], advice="One value is enough to keep a column.", keeps_arguments=True)
    expect_call(usable_columns, [pd.DataFrame({"width": [4.0, 5.0], "chips": [0.0, 0.0]})], ["width", "chips"], advice="A zero is a value too.", keeps_arguments=True)

@check.exercise('baselines', 'Measure the bars', hints=['`make_pipeline(StandardScaler(), LogisticRegression(...))` is one model with both steps.', 'Fit each model on `X` and `y`. Then compare `y_new` with what it predicts for `X_new`.', "Use `balanced_accuracy_score(y_new, guesses)`. A model's own `.score` is plain accuracy."])
def _(baseline_scores):
    expect_call(baseline_scores, [pd.DataFrame({"heat": [708.0, 692.0, 693.0, 684.0, 680.0, 677.0, 708.0, 717.0, 707.0, 704.0, 704.0, 698.0, 715.0, 688.0, 716.0, 698.0], "gap": [0.049, 0.03, 0.065, 0.043, 0.048, 0.066, 0.04, 0.05, 0.043, 0.056, 0.043, 0.053, 0.042, 0.06, 0.045, 0.037]}), pd.Series([0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0]), pd.DataFrame({"heat": [699.0, 682.0, 701.0, 737.0, 699.0, 694.0, 706.0, 715.0, 716.0, 690.0, 682.0, 684.0], "gap": [0.053, 0.029, 0.066, 0.055, 0.053, 0.051, 0.062, 0.05, 0.048, 0.044, 0.052, 0.066]}), pd.Series([0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0])], {"logistic": 0.75, "sound": 0.5, "tree": 0.625}, advice="Is each score a balanced accuracy, with the true labels first? A model's own `.score` is plain accuracy. Does each model have the settings in the table, and is every step fitted on the training parts alone?", keeps_arguments=True)

@check.exercise('challenge', 'Beat the bar', hints=['Start with the small tree, in a pipeline that drops `pore_area`. Then change one thing.', 'A score of 0.5 often means that every part is called sound. Is `pore_area` still in there?', 'Three questions are too few for this factory. Allow more, and keep `class_weight="balanced"`.', 'A leaf with one part in it has only memorised that part. Try `min_samples_leaf=20`, in a tree or in a `RandomForestClassifier`.'])
def _(fit_inspector):
    def rows_for_fit_inspector():
        import factory_lesson as lesson
        X_train, y_train = lesson.training_parts()
        X_practice, y_practice = lesson.practice_parts()
        return X_train, y_train, X_practice, y_practice

    return try_challenge(fit_inspector, rows_for_fit_inspector(), Scoring(name="balanced accuracy", score=balanced_accuracy_score, higher_is_better=True, labels=(0, 1)), [Bar(name="always sound", share=0.2, practice=0.5), Bar(name="a logistic regression", share=0.3, practice=0.68897), Bar(name="a small tree", share=0.5, practice=0.79529)], 0.96, 30)
