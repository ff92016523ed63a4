"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import Wrong
from autograder.student import expect_call
from autograder.student import expect_share
from autograder.student.probes import Probe
from autograder.student.variables import expect_form
from autograder.student.variables import expect_model
from autograder.student.without import Without
import numpy as np

def _baseline_accuracy_is_a_share(baseline_accuracy):
    expect_share(baseline_accuracy, 'baseline_accuracy')

def _tree_accuracy_is_a_share(tree_accuracy):
    expect_share(tree_accuracy, 'tree_accuracy')

def _is_a_candidate(best_k):
    if best_k not in (1, 5, 25):
        raise Wrong(f'`best_k` should be one of 1, 5 and 25, but it is {best_k}.')

def _toss_accuracy_is_a_share(toss_accuracy):
    expect_share(toss_accuracy, 'toss_accuracy')

@check.exercise('split', 'Set the test birds aside', hints=['`train_test_split(X, y, ...)` returns four things: both parts of `X`, then both parts of `y`.', 'It needs three keywords. `stratify` takes the labels whose shares it should keep.'], form_only=['X_train', 'X_test', 'y_train', 'y_test'], computed=True)
def _(X_train, X_test, y_train, y_test):
    expect_form(X_train, 'X_train', (239, 4))
    expect_form(X_test, 'X_test', (103, 4))
    expect_form(y_train, 'y_train', (239,))
    expect_form(y_test, 'y_test', (103,))

@check.exercise('baseline', 'Set the bar', hints=['`y_train.value_counts()` counts each species, and `.idxmax()` names the largest count.', 'Comparing `y_test` with one name gives a mask. The mean of a mask is a share.'], form_only=['commonest', 'baseline_accuracy'], computed=True)
def _(commonest, baseline_accuracy):
    expect_form(commonest, 'commonest', 'text')
    expect_form(baseline_accuracy, 'baseline_accuracy', 'a number')
    _baseline_accuracy_is_a_share(baseline_accuracy)

@check.exercise('tree', 'Grow a small tree', hints=['Make the model with its two settings, and then call `.fit(rows, labels)` on it.', '`tree.score(rows, labels)` is an accuracy. Which birds teach it, and which score it?'], form_only=['tree', 'tree_accuracy'], computed=True)
def _(tree, tree_accuracy):
    expect_model(tree, 'tree', 'predict')
    expect_form(tree_accuracy, 'tree_accuracy', 'a number')
    _tree_accuracy_is_a_share(tree_accuracy)

@check.exercise('scale', 'One ruler for all', hints=['A `StandardScaler` learns the means and spreads in `.fit`, and applies them in `.transform`.', 'Fit one scaler, once. Then transform both tables with it.'], form_only=['X_train_scaled', 'X_test_scaled'], computed=True)
def _(X_train_scaled, X_test_scaled):
    expect_form(X_train_scaled, 'X_train_scaled', (239, 4))
    expect_form(X_test_scaled, 'X_test_scaled', (103, 4))

@check.exercise('nearest', 'The nearest bird', hints=['`new[:, None, :] - known` holds every difference. Its shape is (new, known, columns).', 'Square them, and add them up along the last axis. That leaves a table of new by known.', '`argmin` along the right axis gives each new row a position, which can index `labels`.'])
def _(nearest):
    expect_call(nearest, [np.array([[0.0, 0.0], [4.0, 4.0]]), np.array(["Adelie", "Gentoo"]), np.array([[3.0, 3.0], [1.0, 0.0], [5.0, 4.0]])], np.array(["Gentoo", "Adelie", "Gentoo"]), keeps_arguments=True, probe=Probe(without=Without(names=("sklearn", "scipy", "pandas", "loops"), helpers="penguins_")))
    expect_call(nearest, [np.array([[3.0, 0.0], [2.0, 2.0]]), np.array(["Gentoo", "Chinstrap"]), np.array([[0.0, 0.0]])], np.array(["Chinstrap"]), advice="Measure the distance in a straight line.", keeps_arguments=True, probe=Probe(without=Without(names=("sklearn", "scipy", "pandas", "loops"), helpers="penguins_")))
    expect_call(nearest, [np.array([[1.0], [3.0]]), np.array(["Gentoo", "Adelie"]), np.array([[2.0]])], np.array(["Gentoo"]), advice="Of two rows that are equally near, the first wins.", keeps_arguments=True, probe=Probe(without=Without(names=("sklearn", "scipy", "pandas", "loops"), helpers="penguins_")))

@check.exercise('choose', 'Choose k', hints=['`make_pipeline(StandardScaler(), KNeighborsClassifier(k))` is one model with both steps.', '`cross_val_score(model, rows, labels, cv=5)` gives five accuracies. Give it the raw rows.', "Keep each k's mean accuracy in a dict. `max(d, key=d.get)` names the best key of `d`."], form_only=['fold_scores', 'best_k'], computed=True)
def _(fold_scores, best_k):
    expect_form(fold_scores, 'fold_scores', (3,))
    expect_form(best_k, 'best_k', 'a number')
    _is_a_candidate(best_k)

@check.exercise('mend', 'Mend the leak', hints=['Two steps learn something here. Find each `.fit`, and ask which birds it is shown.', 'Picking columns is learning too. Whose tosses were used to decide which columns look useful?'], form_only=['toss_guesses', 'toss_accuracy'], computed=True, start='picker = SelectKBest(k=100).fit(noise, tosses)\noracle = LogisticRegression().fit(picker.transform(noise_train), toss_train)\ntoss_guesses = oracle.predict(picker.transform(noise_test))\ntoss_accuracy = np.mean(toss_guesses == toss_test)')
def _(toss_guesses, toss_accuracy):
    expect_form(toss_guesses, 'toss_guesses', (103,))
    expect_form(toss_accuracy, 'toss_accuracy', 'a number')
    _toss_accuracy_is_a_share(toss_accuracy)
