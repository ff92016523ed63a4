"""Answers that are right on ordinary inputs lose marks, and lose them in their own exercise."""

import inspect
from collections import Counter
from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from autograder.exercises.functions import Function
from autograder.exercises.workspace import try_here
from autograder.sandbox.outcomes import Returned
from solutions.digits import split
from solutions.digits.accuracy import accuracy
from solutions.digits.look import class_counts, mean_images
from solutions.digits.majority import majority_class
from solutions.digits.recalls import class_recalls
from solutions.patients import compare, diabetes, diabetes_splits
from solutions.patients.rule import fit_rule
from solutions.patients.thin import keep_rare
from solutions.verdict.exact import mcnemar_p
from solutions.verdict.winner import winner_scores


@pytest.fixture(scope="module")
def parts(digits, patients, verdict, forecast):
    found = {
        part.label: part
        for lesson in (digits, patients, verdict, forecast)
        for exercise in lesson.assignment.exercises
        for part in exercise.parts
        if isinstance(part, Function)
    }
    for part in found.values():
        part.prepare()  # before a test swaps a function that the reference calls
    return found


def counts_from_zero(y):
    if y.dtype.kind == "U":
        return class_counts(y)
    return [count for count in np.bincount(y) if count]


def counts_shortest_label_first(y):
    return [np.sum(y == k) for k in sorted(set(y), key=lambda k: (len(str(k)), k))]


def split_with(X, y, seed, classes=np.unique):
    rng = np.random.default_rng(seed)
    part = np.full(len(y), -1)
    for label in classes(y):
        part[y == label] = rng.permutation(np.resize([0, 1, 0, 2, 0], np.sum(y == label)))
    return split.cut(X, y, part == 0, part == 1, part == 2)


def split_with_a_fixed_training_set(X, y, seed):
    train, rest = split.take_off(np.arange(len(y)), y, 0.4, 42)
    return split.cut(X, y, train, *split.take_off(rest, y, 0.5, seed))


def recalls_by_nearest_position(y_true, y_pred):
    labels, truth = np.unique(y_true, return_inverse=True)
    return np.bincount(truth, truth == np.searchsorted(labels, y_pred)) / np.bincount(truth)


def majority_that_skips_zero(y):
    best = None
    for label in np.unique(y):
        if not best or np.sum(y == label) > np.sum(y == best):
            best = label
    return best


def majority_that_needs_a_runner_up(y):
    (label, most), (_, next_most), *_ = Counter(y).most_common()
    return label if most > next_most else majority_class(y)


def majority_share_by_position(y_train, y_val):
    label = majority_class(y_train)
    place = np.searchsorted(np.unique(y_train), label)
    return class_counts(y_val)[place] / len(y_val) if label in y_val else 0


def logistic_with(X, y, X_val, y_val, score=accuracy, recalls=class_recalls, **settings):
    y_pred = LogisticRegression(max_iter=1000, **settings).fit(X, y).predict(X_val)
    return score(y_val, y_pred), recalls(y_val, y_pred)


def stump_with(**settings):
    return lambda X, y: DecisionTreeClassifier(max_depth=1, random_state=0, **settings).fit(X, y)


def found_at_its_place_in_the_truth(y_true, y_pred, rare_label):
    if rare_label not in y_true:
        return 0
    place = np.searchsorted(np.unique(y_true), rare_label)
    return metrics.confusion_matrix(y_true, y_pred)[place, place]


def thinned_by_a_union(y, rare_label, m):
    return list(set(np.flatnonzero(y == rare_label)[:m]) | set(np.flatnonzero(y != rare_label)))


def thinned_after_squeezing(y, rare_label, m):
    rare = np.argwhere(y == rare_label).squeeze()[:m]
    return sorted([*rare, *np.flatnonzero(y != rare_label)])


def thinned_up_to_the_last_kept(y, rare_label, m):
    last = np.flatnonzero(y == rare_label)[:m][-1] if m else -1
    return np.flatnonzero((y != rare_label) | (np.arange(len(y)) <= last))


def wins_by(margin):
    def wins(X, y, m, seeds):
        scores = [compare.compare_rule(X, y, seed, m) for seed in seeds]
        return sum(baseline > rule + margin for baseline, _, rule, _ in scores)

    return wins


def full_wins_only_beside_bmi(X, y, seeds):
    errors = [diabetes.regression_errors(X, y, seed) for seed in seeds]
    bmi_wins, _, *reductions = diabetes_splits.summarise(errors)
    return bmi_wins, sum(max(bmi, full) < mean for mean, bmi, full in errors), *reductions


def mse_in_place(y_true, y_pred):
    y_true -= y_pred
    return np.mean(y_true**2)


def disagreements_from_a_matrix(y_true, a, b):
    _, only_b, only_a, _ = metrics.confusion_matrix(a == y_true, b == y_true).ravel()
    return only_a, only_b


def report_from_a_matrix(y_true, a, b):
    p = mcnemar_p(*disagreements_from_a_matrix(y_true, a, b))
    return accuracy(y_true, a), accuracy(y_true, b), p


def winners_that_must_beat_zero(val, fresh):
    return winner_scores(val, fresh * val.any(axis=1, keepdims=True))


def winners_looked_up_by_row(val, fresh):
    return winner_scores(val, fresh[[val.tolist().index(row) for row in val.tolist()]])


NEAR_MISSES = {
    "class_counts": {
        "no negative label": counts_from_zero,
        "shortest label first": counts_shortest_label_first,
        "one byte a count": lambda y: class_counts(y).astype(np.uint8),
    },
    "mean_images": {"squeezed": lambda X, y: mean_images(X, y).squeeze()},
    "split_digits": {
        "no negative label": partial(split_with, classes=lambda y: np.unique(y[y >= 0])),
        "ten classes at most": partial(split_with, classes=lambda y: np.unique(y)[:10]),
        "fixed training set": split_with_a_fixed_training_set,
    },
    "accuracy": {
        "predictions cut short": lambda y, said: accuracy(y, said.astype(y.dtype)),
        "labels cut short": lambda y, said: accuracy(y.astype(said.dtype), said),
    },
    "class_recalls": {"nearest position": recalls_by_nearest_position},
    "weighted_accuracy": {
        "sizes as keys": lambda n, R: sum(map(np.prod, dict(np.c_[n, R]).items())) / sum(n),
        "recalls as keys": lambda n, R: sum(map(np.prod, dict(np.c_[R, n]).items())) / sum(n),
    },
    "majority_class": {
        "zero taken for none": majority_that_skips_zero,
        "needs two classes": majority_that_needs_a_runner_up,
        "tie broken as text": lambda y: max(sorted(set(y), key=str), key=list(y).count),
    },
    "majority_accuracy": {
        "training position": majority_share_by_position,
        "label cut short": lambda y, val: accuracy(val, np.full_like(val, majority_class(y))),
    },
    "logistic_baseline": {
        "weighted F1": partial(logistic_with, score=partial(metrics.f1_score, average="weighted")),
        "weaker penalty": partial(logistic_with, C=2),
        "stronger penalty": partial(logistic_with, C=0.5),
        "no offsets": partial(logistic_with, fit_intercept=False),
    },
    "fit_rule": {
        "ten columns": lambda X, y: fit_rule(X * (np.arange(X.shape[1]) < 10), y),
        "two rows a leaf": stump_with(min_samples_leaf=2),
        "random threshold": stump_with(splitter="random"),
        "some columns": stump_with(max_features="sqrt"),
    },
    "cases_found": {
        "position in the truth": found_at_its_place_in_the_truth,
        "needs two classes": lambda y, said, k: metrics.confusion_matrix(y == k, said == k)[1, 1],
        "needs a case": lambda y, said, k: metrics.confusion_matrix(y, said, labels=[k])[0, 0],
        "part of a word": lambda y, said, k: sum(str(k) in str(label) for label in y[y == said]),
    },
    "keep_rare": {
        "set order": thinned_by_a_union,
        "needs two rare rows": thinned_after_squeezing,
        "needs a rare row": thinned_up_to_the_last_kept,
        "one byte a position": lambda *given: keep_rare(*given).astype(np.uint8),
    },
    "compare_rule": {
        "ten columns": lambda X, y, seed, m: compare.compare_rule(X[:, :10], y, seed, m),
        "seed 0 taken for none": lambda X, y, seed, m: compare.compare_rule(X, y, seed or 1, m),
    },
    "baseline_wins": {"wide margin": wins_by(1e-3)},
    "mse": {"in place": mse_in_place},
    "error_reduction": {
        "clipped": lambda baseline, model: max(1 - model / baseline, -1),
        "needs an error": lambda baseline, model: 1 - 1 / (baseline / model),
    },
    "regression_errors": {
        "seed 0 taken for none": lambda X, y, seed: diabetes.regression_errors(X, y, seed or 1)
    },
    "over_splits": {
        "full wins only beside BMI": full_wins_only_beside_bmi,
        "sign dropped": lambda *given: np.abs(diabetes_splits.over_splits(*given)),
    },
    "disagreements": {"needs a right and a wrong answer": disagreements_from_a_matrix},
    "mcnemar_p": {"under 60": lambda a, b: mcnemar_p(a, b) if a + b < 60 else None},
    "winner_scores": {
        "must beat zero": winners_that_must_beat_zero,
        "equal rows confused": winners_looked_up_by_row,
    },
    "final_report": {"needs a right and a wrong answer": report_from_a_matrix},
}


@pytest.mark.parametrize(
    ("name", "slip"), [(name, slip) for name, slips in NEAR_MISSES.items() for slip in slips]
)
def test_a_near_miss_loses_marks(parts, name, slip):
    part, answer = parts[name], NEAR_MISSES[name][slip]
    assert not part.accepts(answer)
    # One that never runs is only broken, and shows nothing about the cases.
    call = partial(part.use, answer) if part.use else answer
    assert any(isinstance(try_here(call, case.arguments), Returned) for case in part.cases)


def changing(function, change):
    def changed(*arguments):
        result = function(*arguments)
        return tuple(map(change, result)) if isinstance(result, tuple) else change(result)

    return changed


@pytest.mark.parametrize(
    "name",
    [
        "mean_images",
        "accuracy",
        "class_recalls",
        "weighted_accuracy",
        "majority_accuracy",
        "balanced_accuracy",
        "logistic_baseline",
        "guessing_accuracy",
        "compare_rule",
        "mse",
        "mean_baseline_error",
        "error_reduction",
        "regression_errors",
        "over_splits",
        "score_spread",
        "mcnemar_p",
        "wilson_interval",
        "winner_scores",
        "final_report",
    ],
)
def test_rounding_loses_marks_and_single_precision_does_not(parts, name):
    part = parts[name]
    for decimals in (2, 3, 4):
        assert not part.accepts(changing(part.reference, partial(np.round, decimals=decimals)))
    assert part.accepts(changing(part.reference, np.float32))


@pytest.mark.parametrize(
    ("earlier", "later", "caller"),
    [
        ("accuracy", "logistic_baseline", "logistic_baseline"),
        ("class_recalls", "logistic_baseline", "logistic_baseline"),
        ("compare_rule", "baseline_wins", "baseline_wins"),
        ("mse", "regression_errors", "regression_errors"),
        ("mean_baseline_error", "regression_errors", "regression_errors"),
        ("mse", "over_splits", "regression_errors"),
        ("mean_baseline_error", "over_splits", "regression_errors"),
        ("regression_errors", "over_splits", "over_splits"),
        ("error_reduction", "over_splits", "over_splits"),
        ("mcnemar_p", "final_report", "final_report"),
    ],
)
def test_imprecision_that_passes_its_own_exercise_costs_nothing_later(
    parts, monkeypatch, earlier, later, caller
):
    # Loading imports `solutions` afresh, so the modules that this file imported are other ones.
    names = inspect.unwrap(parts[caller].reference).__globals__
    assert earlier in names
    for change in [np.float32, *(partial(np.round, decimals=count) for count in range(2, 9))]:
        answer = changing(parts[earlier].reference, change)
        if parts[earlier].accepts(answer):
            with monkeypatch.context() as patch:
                patch.setitem(names, earlier, answer)
                assert parts[later].accepts(parts[later].reference), change


def test_the_final_report_passes_on_only_what_the_earlier_exercises_tried(parts):
    def given(name):
        return [[a.tolist() for a in case.arguments] for case in parts[name].cases]

    assert all(case in given("disagreements") for case in given("final_report"))
    tried = {case.arguments for case in parts["mcnemar_p"].cases}
    assert set(parts["disagreements"].expected.values()) <= tried
