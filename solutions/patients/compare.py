"""The baseline and the rule, scored side by side on one thinned test set."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import KnownAnswers, case
from solutions.patients.data import (
    BENIGN,
    MALIGNANT,
    Floats,
    Labels,
    Rows,
    X_biopsy,
    X_screening,
    X_wide,
    split_rows,
    y_biopsy,
    y_clinic,
    y_screening,
)
from solutions.patients.found import cases_found
from solutions.patients.rule import fit_rule
from solutions.patients.thin import keep_rare

Scores = tuple[float, int, float, int]


def score_both(X: Floats, y: Labels, train: Rows, test: Rows, m: int) -> Scores:
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return float(np.mean(y[kept] == BENIGN)), 0, float(np.mean(y[kept] == answers)), found


def compare_rule(X: Floats, y: Labels, seed: int, m: int) -> Scores:
    train, test = split_rows(y, seed)
    return score_both(np.asarray(X), np.asarray(y), train, test, m)


CASES = [
    case(X_biopsy, y_biopsy, 1, 5, label="the biopsies with seed 1 and m = 5"),
    # The test set has only 64 malignant rows.
    case(X_biopsy, y_biopsy, 1, 100, label="the biopsies with seed 1 and m = 100"),
    # With seed 1, the first five malignant rows are all found in either order. Not so here.
    case(X_biopsy, y_biopsy, 14, 5, label="the biopsies with seed 14 and m = 5"),
    case(X_biopsy, y_biopsy, 8, 30, label="the biopsies with seed 8 and m = 30"),
    case(X_wide, y_clinic, 3, 4, label="133 synthetic biopsies in 12 columns, seed 3 and m = 4"),
    case(X_screening, y_screening, 0, 1, label="4,000 synthetic biopsies with seed 0 and m = 1"),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "test-rows-not-in-file-order",
    "The split hands back the test rows shuffled, so your first m malignant rows are not the "
    "first m in the file. Put the test rows in file order before thinning.",
)
def leaves_them_shuffled(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    return score_both(X, y, train, test, m)


@KNOWN.mistake(
    "unstratified",
    "Your split is not stratified, so the number of benign test rows drifts from seed to seed. "
    "Compare your call with the one in the exercise.",
)
def does_not_stratify(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=seed)
    return score_both(X, y, train, np.sort(test), m)


@KNOWN.mistake(
    "default-test-size",
    "Your test set holds a quarter of the rows, which is scikit-learn's default. "
    "This lesson tests on 30%.",
)
def tests_on_a_quarter(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), stratify=y, random_state=seed)
    return score_both(X, y, train, np.sort(test), m)


@KNOWN.mistake(
    "seed-ignored",
    "You make the split of seed 1 whichever seed is asked for. Hand `seed` on to the split.",
)
def always_seed_one(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, 1)
    return score_both(X, y, train, test, m)


@KNOWN.mistake(
    "fitted-on-test-rows-too",
    "Your rule learns from all the rows, so it has seen its own exam. Fit it on the training "
    "rows alone.",
)
def fits_on_everything(X: Floats, y: Labels, seed: int, m: int) -> Any:
    return score_both(X, y, np.arange(len(y)), split_rows(y, seed)[1], m)


@KNOWN.mistake(
    "not-thinned",
    "Your scores do not change with m. Score both answers on the rows that `keep_rare` keeps.",
)
def keeps_every_test_row(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, seed)
    return score_both(X, y, train, test, len(y))


@KNOWN.mistake(
    "label-1-as-malignant",
    "You have the labels the wrong way round. In these data 0 is malignant and 1 is benign.",
)
def swaps_the_labels(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, seed)
    return score_both(X, 1 - y, train, test, m)


@KNOWN.mistake(
    "results-out-of-order",
    "The four numbers are right, but their order is not. The baseline's accuracy and count come "
    "first, then the rule's.",
)
def accuracies_first(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, seed)
    baseline_accuracy, baseline_found, rule_accuracy, rule_found = score_both(X, y, train, test, m)
    return baseline_accuracy, rule_accuracy, baseline_found, rule_found


@KNOWN.mistake(
    "global-for-argument",
    "You score the notebook's biopsies whatever data are passed in. Use `X` and `y`.",
)
def uses_the_notebooks_data(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y_biopsy, seed)
    return score_both(X_biopsy, y_biopsy, train, test, m)


@KNOWN.mistake(
    "m-taken-for-rows-kept",
    "Your baseline's accuracy assumes that m malignant rows were kept, but the test set may have "
    "fewer. Count the rows that are there.",
)
def trusts_m(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, seed)
    benign = np.sum(y[test] == BENIGN)
    return benign / (benign + m), *score_both(X, y, train, test, m)[1:]


@KNOWN.mistake(
    "found-worked-out-from-m",
    "Your count of cases found assumes that there were m to find, but the test set may have "
    "fewer. Count them among the kept rows.",
)
def m_less_the_misses(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = split_rows(y, seed)
    *scores, found = score_both(X, y, train, test, m)
    missed = np.sum(y[test][keep_rare(y[test], MALIGNANT, m)] == MALIGNANT) - found
    return *scores, m - missed


@KNOWN.right
def with_a_dummy_and_argsort(X: Floats, y: Labels, seed: int, m: int) -> Any:
    X_fit, X_held, y_fit, y_held, _, rows = train_test_split(
        X, y, np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed
    )
    order = np.argsort(rows)
    order = order[keep_rare(y_held[order], 0, m)]
    X_held, y_held = X_held[order], y_held[order]
    scores = []
    for model in DummyClassifier().fit(X_fit, y_fit), fit_rule(X_fit, y_fit):
        scores += [model.score(X_held, y_held), cases_found(y_held, model.predict(X_held), 0)]
    return scores


@KNOWN.right
def by_counting_errors(X: Floats, y: Labels, seed: int, m: int) -> Any:
    train, test = train_test_split(range(len(y)), test_size=0.3, stratify=y, random_state=seed)
    train = sorted(train)
    answers = DecisionTreeClassifier(max_depth=1, random_state=7).fit(X[train], y[train]).predict(X)
    benign = [row for row in test if y[row] == 1]
    malignant = sorted(row for row in test if y[row] == 0)[:m]
    missed = sum(answers[malignant] == 1)
    alarms = sum(answers[benign] == 0)
    n = len(benign) + len(malignant)
    return np.array([1 - len(malignant) / n, 0, 1 - (missed + alarms) / n, len(malignant) - missed])


EITHER_ORDER = "The function only asks where its arguments are all equal, which ignores order."
KNOWN.equivalent(
    "score_both: keep_rare(y[test], MALIGNANT, m) -> keep_rare(MALIGNANT, y[test], m)", EITHER_ORDER
)
KNOWN.equivalent(
    "score_both: cases_found(y[kept], answers, MALIGNANT)"
    " -> cases_found(answers, y[kept], MALIGNANT)",
    EITHER_ORDER,
)
KNOWN.equivalent(
    "score_both: cases_found(y[kept], answers, MALIGNANT)"
    " -> cases_found(y[kept], MALIGNANT, answers)",
    EITHER_ORDER,
)
KNOWN.equivalent(
    "score_both: y[kept] == BENIGN -> y[kept] >= BENIGN",
    "The prompt promises that every label is 0 or 1.",
)
