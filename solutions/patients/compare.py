"""The baseline and the rule, scored side by side on one thinned test set."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import exercise
from autograder.student import expect_call
from solutions.patients import data
from solutions.patients.data import BENIGN, MALIGNANT, Floats, Labels, X_biopsy, y_biopsy
from solutions.patients.found import cases_found
from solutions.patients.rule import fit_rule
from solutions.patients.thin import keep_rare


@exercise(
    "Baseline and rule, side by side",
    points=7,
    keeps_arguments=True,
    hints=[
        "Start from the cell in section 2 that splits the row numbers. Inside your function, use "
        "`X`, `y` and `seed` in place of the notebook's data and the 1.",
        "`keep_rare` gives positions within the test set, not within the whole file. Use them to "
        "index the sorted test rows, or `X` and `y` after those are cut down to the test rows.",
        "The baseline's predictions are an array of ones as long as the thinned labels. Score it "
        "and the rule's predictions alike: the share that equal the labels, then `cases_found`.",
    ],
)
def compare_rule(X: Floats, y: Labels, seed: int, m: int) -> tuple[float, int, float, int]:
    """Return baseline_accuracy, baseline_found, rule_accuracy, rule_found for one split."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    # The baseline always says benign, so it finds no case.
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


def small_clinic() -> tuple[Floats, Labels]:
    """52 made-up lumps. A split tests 16, so equal accuracies are equal floats in any spelling."""
    labels = np.ones(52, dtype=int)
    labels[[0, 2, 4, 6, 8, 10, 11, 12, 20, 25, 30, 35, 45]] = 0
    return np.arange(52.0).reshape(-1, 1), labels


# The biopsies are too large to be written out as an `example`, so the self-check loads them.
@compare_rule.self_check
def scores_as_in_the_lab(compare_rule: Any) -> None:
    from patients_lesson import biopsies, lab_results

    scores = lab_results()["scores"]
    for m, advice in [
        (64, "These are the lab's numbers, unrounded. Is your split the one in the prompt?"),
        (5, "Are both answers scored on the thinned rows?"),
        (40, "Are the test rows in file order before you thin them?"),
    ]:
        expect_call(compare_rule, [*biopsies(), 1, m], tuple(scores[str(m)]), advice)
    too_few = "The test set has only 64 malignant rows, so all of them are kept."
    expect_call(compare_rule, [*biopsies(), 1, 70], tuple(scores["64"]), too_few)
    other_split = (107 / 112, 0, 105 / 112, 5)
    expect_call(compare_rule, [*biopsies(), 2, 5], other_split, "Does `seed` reach the split?")
    other_data = (12 / 16, 0, 14 / 16, 3)
    expect_call(compare_rule, [*small_clinic(), 5, 4], other_data, "Do you use `X` and `y`?")
    sizes, labels = small_clinic()
    wide = [np.hstack([np.zeros((len(sizes), 11)), sizes]), labels, 5, 4]
    expect_call(compare_rule, wide, other_data, "Do you use every column?", keeps_arguments=True)


# The test set has only 64 malignant rows, fewer than 100. With seed 1, the first five malignant
# rows are all found in either order. Not so with seed 14.
for seed, m in (1, 5), (1, 100), (14, 5), (8, 30):
    compare_rule.case(
        X_biopsy, y_biopsy, seed, m, label=f"the biopsies with seed {seed} and m = {m}"
    )
compare_rule.case(
    data.X_wide, data.y_clinic, 3, 4, label="133 synthetic biopsies in 12 columns, seed 3 and m = 4"
)
compare_rule.case(*data.SCREENING, 0, 1, label="4,000 synthetic biopsies with seed 0 and m = 1")

in_shuffled_order = compare_rule.mistake(
    "test-rows-not-in-file-order",
    "The split hands back the test rows shuffled, so your first m malignant rows are not the first "
    "m in the file. Put the test rows in file order before thinning.",
    {"np.sort(test)": "test"},
)
compare_rule.mistake(
    "unstratified",
    "Your split is not stratified, so the number of benign test rows drifts from seed to seed. "
    "Compare your call with the one in the exercise.",
    {"stratify=y, ": ""},
)
compare_rule.mistake(
    "default-test-size",
    "Your test set holds a quarter of the rows, which is scikit-learn's default. This lesson tests "
    "on 30%.",
    {"test_size=0.3, ": ""},
)
compare_rule.mistake(
    "seed-ignored",
    "You make the split of seed 1 whichever seed is asked for. Hand `seed` on to the split.",
    {"random_state=seed": "random_state=1"},
)


@compare_rule.mistake
def fitted_on_test_rows_too(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """Your rule learns from all the rows, so it has seen its own exam. That is a leak. Fit it on
    the training rows alone."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X, y).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


@compare_rule.mistake
def not_thinned(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """Your scores do not change with m. Score both answers on the rows that `keep_rare` keeps."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


@compare_rule.mistake
def label_1_as_malignant(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """You have the labels the wrong way round. In these data 0 is malignant and 1 is benign."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    y = 1 - y
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


@compare_rule.mistake
def results_out_of_order(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """The four numbers are right, but their order is not. The baseline's accuracy and count come
    first, then the rule's."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return np.mean(y[kept] == BENIGN), np.mean(y[kept] == answers), 0, found


@compare_rule.mistake
def global_for_argument(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """You score the notebook's biopsies whatever data are passed in. Use `X` and `y`."""
    X, y = X_biopsy, y_biopsy
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


@compare_rule.mistake
def m_taken_for_rows_kept(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """Your baseline's accuracy assumes that m malignant rows were kept, but the test set may have
    fewer. Count the rows that are there."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    found = cases_found(y[kept], answers, MALIGNANT)
    return 1 - m / (np.sum(y[test] == BENIGN) + m), 0, np.mean(y[kept] == answers), found


@compare_rule.mistake
def found_worked_out_from_m(X: Floats, y: Labels, seed: int, m: int) -> Any:
    """Your count of cases found assumes that there were m to find, but the test set may have fewer.
    Count them among the kept rows."""
    X, y = np.asarray(X), np.asarray(y)
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    test = np.sort(test)
    kept = test[keep_rare(y[test], MALIGNANT, m)]
    answers = fit_rule(X[train], y[train]).predict(X[kept])
    missed = np.sum(y[kept] == MALIGNANT) - cases_found(y[kept], answers, MALIGNANT)
    found = m - missed
    return np.mean(y[kept] == BENIGN), 0, np.mean(y[kept] == answers), found


@compare_rule.right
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


@compare_rule.right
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


for slip in [
    "keep_rare(y[test], MALIGNANT, m) -> keep_rare(MALIGNANT, y[test], m)",
    "cases_found(y[kept], answers, MALIGNANT) -> cases_found(answers, y[kept], MALIGNANT)",
    "cases_found(y[kept], answers, MALIGNANT) -> cases_found(y[kept], MALIGNANT, answers)",
]:
    compare_rule.equivalent(f"compare_rule: {slip}", "It only asks where its arguments are equal.")
compare_rule.equivalent(
    "compare_rule: y[kept] == BENIGN -> y[kept] >= BENIGN", "Every label is promised to be 0 or 1."
)
compare_rule.equivalent("compare_rule: len(y) -> len(X)", "There is one label for each row.")
