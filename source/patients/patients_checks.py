"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import Wrong
from autograder.student import as_array
from autograder.student import expect
from autograder.student import expect_call
from autograder.student.models import Predictions
import numpy as np
import patients_numbers
import patients_proofs

def _are_the_positions(got, expected, *arguments):
    expect(got, expected)
    if len(expected) and as_array(got, 'the result', numeric=False).dtype.kind == 'f':
        raise Wrong('The positions are floats, but they should be integers.', 'float-positions')

def _small_clinic():
    labels = np.ones(52, dtype=int)
    labels[[0, 2, 4, 6, 8, 10, 11, 12, 20, 25, 30, 35, 45]] = 0
    return (np.arange(52.0).reshape(-1, 1), labels)

def _scores_as_in_the_lab(compare_rule):
    from patients_lesson import biopsies, lab_results
    scores = lab_results()['scores']
    for m, advice in [(64, "These are the lab's numbers, unrounded. Is your split the one in the prompt?"), (5, 'Are both answers scored on the thinned rows?'), (40, 'Are the test rows in file order before you thin them?')]:
        expect_call(compare_rule, [*biopsies(), 1, m], tuple(scores[str(m)]), advice)
    too_few = 'The test set has only 64 malignant rows, so all of them are kept.'
    expect_call(compare_rule, [*biopsies(), 1, 70], tuple(scores['64']), too_few)
    other_split = (107 / 112, 0, 105 / 112, 5)
    expect_call(compare_rule, [*biopsies(), 2, 5], other_split, 'Does `seed` reach the split?')
    other_data = (12 / 16, 0, 14 / 16, 3)
    expect_call(compare_rule, [*_small_clinic(), 5, 4], other_data, 'Do you use `X` and `y`?')
    sizes, labels = _small_clinic()
    wide = [np.hstack([np.zeros((len(sizes), 11)), sizes]), labels, 5, 4]
    expect_call(compare_rule, wide, other_data, 'Do you use every column?', keeps_arguments=True)

def _wins_on_a_few_splits(baseline_wins):
    from patients_lesson import biopsies
    expect_call(baseline_wins, [*biopsies(), 5, np.array([8, 1, 2])], 2, 'On the split with seed 8, the rule does better than the model.', keeps_arguments=True)
    expect_call(baseline_wins, [*biopsies(), 64, np.array([1])], 0, 'Does `m` reach each split?')
    tied = [*_small_clinic(), 4, np.array([4])]
    expect_call(baseline_wins, tied, 0, 'This split is a tie, and a tie is not a win.')

def _has_the_right_form(sick, flagged):
    size = patients_numbers.ninety.mine().people
    for name, value in (('sick', sick), ('flagged', flagged)):
        people = as_array(value, name, ndim=1)
        if len(people) != size:
            raise Wrong(f'`{name}` should have {size} entries, but it has {len(people)}.')
        if not np.isin(people, [0, 1]).all():
            raise Wrong(f'Every entry of `{name}` should be 0 or 1.')

def _errors_as_in_the_lab(regression_errors):
    from patients_lesson import diabetes, lab_results
    X, y = diabetes()
    errors = tuple(lab_results()['errors'].values())
    expect_call(regression_errors, [X, y, 1], errors, "These are the lab's errors, unrounded.")
    doubled = tuple((4 * error for error in errors))
    expect_call(regression_errors, [X, 2 * y, 1], doubled, 'Here every target was doubled.')
    whole = [X, y.astype(int), 1]
    expect_call(regression_errors, whole, errors, 'Targets may be integers.', keeps_arguments=True)
    small = tuple((error / 1000 ** 2 for error in errors))
    expect_call(regression_errors, [X, y / 1000, 1], small, 'Targets may be very small.')
    if np.allclose(as_array(regression_errors(X, y, 2), 'the result'), errors):
        raise Wrong('Seeds 1 and 2 give the same errors. Does `seed` reach the split?')

def _summaries_of_a_few_splits(over_splits):
    from patients_lesson import diabetes
    one, two = ([*diabetes(), np.array([1])], [*diabetes(), np.array([1, 2])])
    expect_call(over_splits, one, (1, 1, 0.193028, 0.443012), "This is the lab's split.", 1e-05)
    expect_call(over_splits, two, (2, 2, 0.297202, 0.474779), 'Average the errors first.', 1e-05)
    X, y = diabetes()
    tiny, advice = ([X, y / 10000000.0, np.array([2, 1])], 'These errors are tiny. Compare without a margin.')
    expect_call(over_splits, tiny, (2, 2, 0.297202, 0.474779), advice, 1e-05, keeps_arguments=True)

@check.exercise('rule', 'A rule with one question', hints=['A scikit-learn model is used in two steps: build it with its settings, then fit it.', 'The prompt gives the call that builds it. Its `fit` method takes the measurements and then the labels. Return the model itself, not its predictions.'])
def _(fit_rule):
    expect_call(fit_rule, [np.array([[1.0], [2.0], [3.0], [4.0], [7.0], [8.0], [9.0], [10.0]]), np.array([0, 1, 1, 1, 0, 0, 0, 0])], (np.array([1, 1, 0]), []), advice="One question cannot single out size 1 as well.", keeps_arguments=True, probe=Predictions(new=np.array([[1.0], [3.0], [9.0]])))
    expect_call(fit_rule, [np.array([[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 2.0]]), np.array([0, 1, 0, 1])], (np.array([1, 0]), []), advice="Fit on all the columns. Here only the twelfth is useful.", keeps_arguments=True, probe=Predictions(new=np.array([[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0]])))

@check.exercise('found', 'Count the cases found', hints=['Two things must be true of a patient who counts. One is about `y_true`, one about `y_pred`.', '`y_true == rare_label` is an array of True and False. `&` joins two such arrays (put each in brackets), and a sum counts the Trues.'])
def _(cases_found):
    expect_call(cases_found, [np.array([0, 0, 0, 1, 1, 1, 1, 1]), np.array([0, 1, 0, 0, 1, 1, 0, 1]), 0], 2, advice="A false alarm is not a case found.", keeps_arguments=True)
    expect_call(cases_found, [np.array(["ok", "flu", "ok", "flu"]), np.array(["ok", "flu", "ok", "ok"]), "flu"], 1, advice="The rare label can be anything.", keeps_arguments=True)
    expect_call(cases_found, [np.array([5, -2, 9, -2, 5, 9, -2, 5]), np.array([5, -2, -2, 9, 9, 9, -2, 5]), -2], 2, advice="There can be any number of classes.", keeps_arguments=True)
    expect_call(cases_found, [np.array([6, 6, 6, 6, 6, 6, 6, 6]), np.array([6, 4, 6, 4, 6, 4, 6, 4]), 4], 0, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)
    expect_call(cases_found, [np.array([6, 4, 6, 4, 6, 4, 6, 4]), np.array([6, 6, 6, 6, 6, 6, 6, 6]), 4], 0, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)
    expect_call(cases_found, [np.array([6, 6, 6, 6, 6, 6, 6, 6]), np.array([6, 6, 6, 6, 6, 6, 6, 6]), 4], 0, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)
    expect_call(cases_found, [np.array([4, 4, 4, 4, 4, 4, 4, 4]), np.array([6, 4, 6, 4, 6, 4, 6, 4]), 4], 4, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)
    expect_call(cases_found, [np.array([6, 4, 6, 4, 6, 4, 6, 4]), np.array([4, 4, 4, 4, 4, 4, 4, 4]), 4], 4, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)
    expect_call(cases_found, [np.array([4, 4, 4, 4, 4, 4, 4, 4]), np.array([4, 4, 4, 4, 4, 4, 4, 4]), 4], 8, advice="Either array may lack the rare label, or hold nothing else.", keeps_arguments=True)

@check.exercise('guessing', 'The accuracy of guessing', hints=['No random numbers are needed. Each class adds one term to a sum.', '`np.unique` lists the labels. The mean of an array of True and False is the share of Trues.', 'For each training label, multiply its share of `y_train` by its share of `y_test`. A label that the test set lacks has share 0 there, so it needs no special care.'])
def _(guessing_accuracy):
    expect_call(guessing_accuracy, [np.array([1, 1, 1, 0]), np.array([1, 1, 1, 0, 0])], 0.55, advice="This is the worked example above.", keeps_arguments=True)
    expect_call(guessing_accuracy, [np.array(["a", "b", "b", "c"]), np.array(["b", "c", "c", "c"])], 0.3125, advice="Pair the shares by label.", keeps_arguments=True)
    expect_call(guessing_accuracy, [np.array([5, -2, 5, 5, -2]), np.array([9, 5, -2, 5, 5])], 0.44, advice="A class that training lacks is never guessed.", keeps_arguments=True)
    expect_call(guessing_accuracy, [np.array([6, 6, 6, 6, 6]), np.array([6, 6, 6, 6, 6])], 1.0, advice="There may be only one class.", keeps_arguments=True)

@check.exercise('thin', 'Make the disease rare', hints=['Walk down the rows with a tally of the rare ones met so far. When is a row dropped?', 'In a loop, `enumerate` gives each position with its label. Without one, `np.flatnonzero(condition)` gives the positions where a condition holds.', 'Take the positions of the other rows and the first m positions of the rare rows, join them, and sort.'])
def _(keep_rare):
    expect_call(keep_rare, [np.array([1, 0, 0, 1, 0, 1]), 0, 2], np.array([0, 1, 2, 3, 5]), advice="This is the worked example above.", keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array([1, 0, 0, 1, 0, 1]), 0, 0], np.array([0, 3, 5]), advice="With m = 0 no rare row stays.", keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array([1, 0, 0, 1, 0, 1]), 0, 9], np.array([0, 1, 2, 3, 4, 5]), advice="With a large m every row stays.", keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array(["x", "y", "x", "z"]), "x", 1], np.array([0, 1, 3]), keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array([6, 8, 6, 6, 8, 6]), 4, 1], np.array([0, 1, 2, 3, 4, 5]), advice="There may be no rare row.", keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array([4, 4, 4, 4, 4, 4]), 4, 3], np.array([0, 1, 2]), advice="There may be no other row.", keeps_arguments=True, verify=_are_the_positions)
    expect_call(keep_rare, [np.array([5, -2, 9, -2, 5, -2]), -2, 2], np.array([0, 1, 2, 3, 4]), advice="Labels can be any integers.", keeps_arguments=True, verify=_are_the_positions)

@check.exercise('compare', 'Baseline and rule, side by side', hints=["Start from the cell in section 2 that splits the row numbers. Inside your function, use `X`, `y` and `seed` in place of the notebook's data and the 1.", '`keep_rare` gives positions within the test set, not within the whole file. Use them to index the sorted test rows, or `X` and `y` after those are cut down to the test rows.', "The baseline's predictions are an array of ones as long as the thinned labels. Score it and the rule's predictions alike: the share that equal the labels, then `cases_found`."])
def _(compare_rule):
    _scores_as_in_the_lab(compare_rule)

@check.exercise('many_splits', "Count the baseline's wins", hints=['`compare_rule` already does the work for one seed. Mind the order of its arguments.', 'Start a tally at 0. For each seed, unpack the four results and add 1 when the first exceeds the third by more than a tiny margin.'])
def _(baseline_wins):
    _wins_on_a_few_splits(baseline_wins)

@check.exercise('ninety', 'Ninety percent accurate', hints=['How many errors does your test make? If it misses no one, what kind must they all be?', 'Flagging no one makes one error for each sick person. It has to make fewer errors than your test does.', 'Put the sick people first in both lists. Then `flagged` goes on with its errors, and zeros fill up both lists.'], form_only=['sick', 'flagged'])
def _(sick, flagged):
    _has_the_right_form(sick, flagged)

@check.exercise('mse', 'Errors and their baseline', hints=['Read “mean squared error” backwards: take the errors, square them, take the mean.', 'The baseline learns one number from `y_train` and predicts it for all of `y_test`. NumPy can subtract one number from a whole array.', "For the reduction, ask how much error is gone, and what share of the baseline's error that is."])
def _(mse, mean_baseline_error, error_reduction):
    expect_call(mse, [np.array([100.0, 150.0, 200.0]), np.array([110.0, 150.0, 180.0])], 166.6666667, keeps_arguments=True)
    expect_call(mse, [np.array([3, 9, 4, 1]), np.array([2.5, 7.25, 4.0, 3.5])], 2.390625, advice="Either array may hold integers or floats.", keeps_arguments=True)
    expect_call(mse, [np.array([2.5, 7.25, 4.0, 3.5]), np.array([3, 9, 4, 2])], 1.390625, advice="Either array may hold integers or floats.", keeps_arguments=True)
    expect_call(mse, [np.array([6, 2, 9, 4]), np.array([5, 4, 9, 8])], 5.25, advice="Either array may hold integers or floats.", keeps_arguments=True)
    expect_call(mean_baseline_error, [np.array([0, 1, 1, 8]), np.array([2, 6])], 6.25, advice="The prediction is the training mean, 2.5, decimals included.", keeps_arguments=True)
    expect_call(error_reduction, [50.0, 40.0], 0.2, advice="The result is a share of the first error.")
    expect_call(error_reduction, [50.0, 75.0], -0.5, advice="A worse model has a negative reduction.")

@check.exercise('best_constant', 'Prove that the mean is the best constant', hints=['Start with `MSE_c =`, and write out what it is.', 'Split each squared miss into the three terms shown above the worked proof. The fact `mean` makes the middle ones add up to 0.', 'One of the two terms that are left has a name. The other is a square.'])
def _(best_constant):
    return patients_proofs.BEST_CONSTANT.check(best_constant)

@check.exercise('diabetes', 'Beat the mean', hints=['Split once, and use those same parts for all three errors.', '`LinearRegression()` has `fit` and `predict`, like the rule. The BMI model needs the same one-column table cut from both the training and the test measurements.', "The first error is `mean_baseline_error`. The other two are `mse` of the test targets and a model's predictions. Leave the targets flat: do not reshape them."])
def _(regression_errors):
    _errors_as_in_the_lab(regression_errors)

@check.exercise('diabetes_splits', 'Beat it on every split?', hints=['Collect the three errors of every seed first, and summarise afterwards.', 'As an array, the results have a row for each seed and a column for each predictor. Wins compare two columns, row by row.', 'Each reduction is one call to `error_reduction`, on the averages of two columns.'])
def _(over_splits):
    expect_call(over_splits, [np.array([[8.0, 9.0, 3.0, 8.0, 8.0, 0.0, 5.0, 3.0, 9.0, 9.0], [5.0, 7.0, 6.0, 0.0, 4.0, 7.0, 8.0, 1.0, 6.0, 2.0], [2.0, 1.0, 3.0, 5.0, 8.0, 1.0, 8.0, 7.0, 8.0, 1.0], [0.0, 5.0, 4.0, 1.0, 5.0, 4.0, 7.0, 6.0, 0.0, 0.0], [9.0, 2.0, 4.0, 5.0, 8.0, 8.0, 7.0, 5.0, 1.0, 1.0], [1.0, 5.0, 5.0, 7.0, 4.0, 3.0, 0.0, 0.0, 0.0, 0.0], [2.0, 2.0, 7.0, 0.0, 5.0, 0.0, 1.0, 4.0, 1.0, 2.0], [2.0, 4.0, 8.0, 0.0, 6.0, 0.0, 4.0, 1.0, 5.0, 1.0], [8.0, 8.0, 7.0, 0.0, 0.0, 9.0, 1.0, 7.0, 8.0, 7.0], [4.0, 0.0, 0.0, 4.0, 3.0, 0.0, 8.0, 2.0, 7.0, 2.0], [1.0, 3.0, 2.0, 4.0, 1.0, 2.0, 2.0, 7.0, 3.0, 4.0], [1.0, 6.0, 7.0, 9.0, 1.0, 0.0, 0.0, 5.0, 8.0, 4.0], [8.0, 8.0, 3.0, 4.0, 9.0, 2.0, 5.0, 4.0, 7.0, 9.0], [1.0, 9.0, 0.0, 7.0, 4.0, 8.0, 8.0, 4.0, 1.0, 4.0], [0.0, 5.0, 6.0, 7.0, 0.0, 7.0, 8.0, 1.0, 5.0, 3.0], [6.0, 9.0, 1.0, 3.0, 7.0, 4.0, 9.0, 0.0, 8.0, 4.0], [7.0, 8.0, 5.0, 6.0, 7.0, 3.0, 5.0, 1.0, 8.0, 9.0], [2.0, 9.0, 8.0, 9.0, 4.0, 5.0, 0.0, 8.0, 7.0, 1.0], [2.0, 5.0, 2.0, 7.0, 6.0, 7.0, 9.0, 1.0, 5.0, 7.0], [5.0, 9.0, 7.0, 2.0, 6.0, 4.0, 8.0, 4.0, 9.0, 3.0], [8.0, 5.0, 6.0, 3.0, 8.0, 4.0, 2.0, 7.0, 7.0, 2.0], [2.0, 0.0, 7.0, 5.0, 0.0, 3.0, 3.0, 5.0, 5.0, 4.0], [7.0, 2.0, 2.0, 6.0, 6.0, 3.0, 6.0, 7.0, 7.0, 0.0], [8.0, 9.0, 4.0, 5.0, 4.0, 5.0, 0.0, 3.0, 5.0, 4.0], [2.0, 5.0, 1.0, 7.0, 9.0, 6.0, 0.0, 1.0, 7.0, 0.0]]), np.array([0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3]), np.array([9, 3])], (0, 0, -0.04411942796, -2.76482759), advice="A model that loses has a negative reduction.", keeps_arguments=True)
    expect_call(over_splits, [np.array([[8.0, 9.0, 3.0, 8.0, 8.0, 0.0, 5.0, 3.0, 9.0, 9.0], [5.0, 7.0, 6.0, 0.0, 4.0, 7.0, 8.0, 1.0, 6.0, 2.0], [2.0, 1.0, 3.0, 5.0, 8.0, 1.0, 8.0, 7.0, 8.0, 1.0], [0.0, 5.0, 4.0, 1.0, 5.0, 4.0, 7.0, 6.0, 0.0, 0.0], [9.0, 2.0, 4.0, 5.0, 8.0, 8.0, 7.0, 5.0, 1.0, 1.0], [1.0, 5.0, 5.0, 7.0, 4.0, 3.0, 0.0, 0.0, 0.0, 0.0], [2.0, 2.0, 7.0, 0.0, 5.0, 0.0, 1.0, 4.0, 1.0, 2.0], [2.0, 4.0, 8.0, 0.0, 6.0, 0.0, 4.0, 1.0, 5.0, 1.0], [8.0, 8.0, 7.0, 0.0, 0.0, 9.0, 1.0, 7.0, 8.0, 7.0], [4.0, 0.0, 0.0, 4.0, 3.0, 0.0, 8.0, 2.0, 7.0, 2.0], [1.0, 3.0, 2.0, 4.0, 1.0, 2.0, 2.0, 7.0, 3.0, 4.0], [1.0, 6.0, 7.0, 9.0, 1.0, 0.0, 0.0, 5.0, 8.0, 4.0], [8.0, 8.0, 3.0, 4.0, 9.0, 2.0, 5.0, 4.0, 7.0, 9.0], [1.0, 9.0, 0.0, 7.0, 4.0, 8.0, 8.0, 4.0, 1.0, 4.0], [0.0, 5.0, 6.0, 7.0, 0.0, 7.0, 8.0, 1.0, 5.0, 3.0], [6.0, 9.0, 1.0, 3.0, 7.0, 4.0, 9.0, 0.0, 8.0, 4.0], [7.0, 8.0, 5.0, 6.0, 7.0, 3.0, 5.0, 1.0, 8.0, 9.0], [2.0, 9.0, 8.0, 9.0, 4.0, 5.0, 0.0, 8.0, 7.0, 1.0], [2.0, 5.0, 2.0, 7.0, 6.0, 7.0, 9.0, 1.0, 5.0, 7.0], [5.0, 9.0, 7.0, 2.0, 6.0, 4.0, 8.0, 4.0, 9.0, 3.0], [8.0, 5.0, 6.0, 3.0, 8.0, 4.0, 2.0, 7.0, 7.0, 2.0], [2.0, 0.0, 7.0, 5.0, 0.0, 3.0, 3.0, 5.0, 5.0, 4.0], [7.0, 2.0, 2.0, 6.0, 6.0, 3.0, 6.0, 7.0, 7.0, 0.0], [8.0, 9.0, 4.0, 5.0, 4.0, 5.0, 0.0, 3.0, 5.0, 4.0], [2.0, 5.0, 1.0, 7.0, 9.0, 6.0, 0.0, 1.0, 7.0, 0.0]]), np.array([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]), np.array([3])], (0, 0, 0.0, 0.0), advice="All three errors are equal, and a tie is no win.", keeps_arguments=True)
    _summaries_of_a_few_splits(over_splits)
