"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import Wrong
from autograder.student import as_array
from autograder.student import as_choice
from autograder.student import as_number
from autograder.student import as_sequence
from autograder.student import as_typed_number
from autograder.student import expect
from autograder.student import expect_call
import digits_proofs
import numpy as np

def _rows_of_split(split_digits, y, seed):
    X = np.repeat(np.arange(len(y), dtype=float)[:, None], 64, axis=1)
    given = (X.copy(), y.copy())
    result = as_sequence(split_digits(*given, seed), 'the result', 6)
    if not (np.array_equal(given[0], X) and np.array_equal(given[1], y)):
        raise Wrong('It changed `X` or `y`. Shuffle the row numbers, and leave the arguments alone.')
    parts = []
    for name, images, labels in zip(('train', 'val', 'test'), result[:3], result[3:], strict=True):
        images = as_array(images, f'X_{name}', ndim=2)
        if images.shape[1] != 64 or not np.isin(images, X[:, 0]).all():
            raise Wrong(f'`X_{name}` should hold rows of the argument `X`, unchanged.')
        rows = images[:, 0].astype(int)
        if not np.array_equal(as_array(labels, f'y_{name}', ndim=1), y[rows]):
            raise Wrong(f'`y_{name}` should hold the labels of `X_{name}`, in the same order.')
        parts.append(sorted(rows.tolist()))
    return parts

def _splits_made_up_images(split_digits):
    y = np.repeat([3, -1, 8, 6], [900, 500, 300, 97])
    first, other, again = (_rows_of_split(split_digits, y, seed) for seed in (0, 5, 0))
    if sorted(sum(first, [])) != list(range(len(y))):
        raise Wrong('Every image should be in exactly one of the three parts.')
    for rows, share, part in zip(first, (0.6, 0.2, 0.2), ('train', 'val', 'test'), strict=True):
        if abs(len(rows) / len(y) - share) > 0.01:
            raise Wrong(f'`X_{part}` has {len(rows) / len(y):.0%} of the images, not {share:.0%}.')
        for label in set(y):
            held, due = (np.sum(y[rows] == label), share * np.sum(y == label))
            if abs(held - due) > 3:
                raise Wrong(f'On made-up data, `y_{part}` has {held} images of class {label} where about {due:.0f} are due. Is every cut stratified?')
    if first != again:
        raise Wrong('The same seed gave two different splits. Is every shuffle seeded?')
    if first == other:
        raise Wrong('Two different seeds gave the same split. Do you use the argument `seed`?')
    if any((set(one) == set(two) for one, two in zip(first, other, strict=True))):
        raise Wrong('One part is the same under two seeds. Does every cut use `seed`?')

def _is_a_count(right_images):
    count = as_number(right_images, 'right_images')
    if count < 0 or abs(count - round(count)) > 1e-06:
        raise Wrong('`right_images` is a number of images, so it should be a whole number.')

def _labels(value, name):
    labels = as_array(value, name, ndim=1, numeric=False)
    if len(labels) == 0:
        raise Wrong(f'`{name}` needs at least one label.')
    if labels.dtype.kind == 'f' and (not np.isfinite(labels).all()):
        raise Wrong(f'`{name}` should hold whole numbers or words.')
    if labels.dtype.kind == 'U' and (not all((isinstance(label, str) for label in value))):
        raise Wrong(f'`{name}` mixes numbers and words. Use one kind of label.')
    return labels

def _are_lists_of_labels(losing_train, losing_val):
    _labels(losing_train, 'losing_train')
    _labels(losing_val, 'losing_val')

def _scores_five_images(logistic_baseline):
    first, second = np.eye(64)[:2]
    X_train, y_train = (np.repeat([first, second], [30, 15], axis=0), np.repeat([3, 8], [30, 15]))
    X_val, y_val = (np.array([first, first, second, first, second]), np.array([3, 3, 8, 8, 8]))
    result = logistic_baseline(X_train, y_train, X_val, y_val)
    try:
        expect(result, (0.8, [1.0, 2 / 3]))
    except Wrong as wrong:
        raise Wrong(f'Tried five made-up validation images: two 3s, two 8s, and an 8 that looks like a 3.\n{wrong} Fit on training, score on validation, and use the pixels as they arrive.') from None

def _keeps_the_pixels_and_the_settings(logistic_baseline):
    three, eight, smudge, mark = np.eye(64)[:4] / 2
    kinds = np.array([eight, three + mark / 50, smudge, three, smudge])
    sizes = [30, 10, 12, 90, 18]
    training = (np.repeat(kinds, sizes, axis=0), np.repeat([8, 8, 8, 3, 3], sizes))
    validation = (np.vstack([kinds, eight / 16]), np.array([8, 8, 8, 3, 3, 8]))
    advice = 'Use the pixels as they arrive, keep the default settings, and sort the labels.'
    arguments = [*training, *validation]
    expect_call(logistic_baseline, arguments, (0.5, [1.0, 0.25]), advice, keeps_arguments=True)

@check.exercise('look', 'Count and average', hints=['`np.unique(y)` gives the classes that occur, already sorted.', '`y == label` is True at the rows of one class. Its sum is a count, and `X[y == label]` keeps just those rows.', 'Build a list with one entry per class. For a mean image, `.mean(axis=0)` averages down the rows and keeps one number per pixel.'])
def _(class_counts, mean_images):
    expect_call(class_counts, [np.array([1, 0, 1, 1])], np.array([1, 3]), keeps_arguments=True)
    expect_call(class_counts, [np.array([7, 2, 7])], np.array([1, 2]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(class_counts, [np.array(["pear", "fig", "pear"])], np.array([1, 2]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(class_counts, [np.array([5, 5, 5])], np.array([3]), advice="There may be only one class.", keeps_arguments=True)
    expect_call(class_counts, [np.array([3, -2, -11, -2])], np.array([1, 2, 1]), advice="Labels can be negative.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[2.0, 0.0], [5.0, 5.0], [4.0, 16.0]]), np.array([1, 0, 1])], np.array([[5.0, 5.0], [3.0, 8.0]]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[2.0, 0.0], [5.0, 5.0], [4.0, 16.0]]), np.array([7, 2, 7])], np.array([[5.0, 5.0], [3.0, 8.0]]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[2.0, 0.0], [5.0, 5.0], [4.0, 16.0]]), np.array(["pear", "fig", "pear"])], np.array([[5.0, 5.0], [3.0, 8.0]]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[1, 0, 9], [5, 5, 5], [2, 7, 4]]), np.array([1, 0, 1])], np.array([[5.0, 5.0, 5.0], [1.5, 3.5, 6.5]]), advice="The mean of integers can have decimals.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[2.0, 1.0], [6.0, 0.0], [1.0, 8.0]]), np.array([5, 5, 5])], np.array([[3.0, 3.0]]), advice="There may be only one class.", keeps_arguments=True)
    expect_call(mean_images, [np.array([[2.0], [6.0], [1.0], [9.0]]), np.array([3, -2, -11, -2])], np.array([[1.0], [7.5], [2.0]]), advice="Labels can be negative.", keeps_arguments=True)

@check.exercise('split', 'Split three ways', hints=['`train_test_split` makes one cut, and three parts take two cuts.', 'Take the test set off first, then cut what is left. What share of the remaining 80% is 20% of the whole?', 'Give both calls `random_state=seed`, and let each `stratify` by the labels that it is cutting. Each call returns both parts of X, then both parts of y.'])
def _(split_digits):
    _splits_made_up_images(split_digits)

@check.exercise('scale', 'Scale the pixels', hints=['What is the largest value that a pixel could ever take? Section 2 says how they are made.', 'Arithmetic on an array acts on every entry. `/` builds a new array, but `/=` overwrites the old one.'])
def _(scale_pixels):
    expect_call(scale_pixels, [np.array([[0.0, 8.0, 16.0]])], np.array([[0.0, 0.5, 1.0]]), keeps_arguments=True)
    expect_call(scale_pixels, [np.array([[2.0, 4.0]])], np.array([[0.125, 0.25]]), advice="A faint image should stay faint.", keeps_arguments=True)
    expect_call(scale_pixels, [np.array([[4.0, 16.0]])], np.array([[0.25, 1.0]]), keeps_arguments=True)
    expect_call(scale_pixels, [np.array([[0.0, 1.0], [1.0, 0.5]])], np.array([[0.0, 0.0625], [0.0625, 0.03125]]), advice="Treat every image alike, however faint.", keeps_arguments=True)

@check.exercise('accuracy', 'Accuracy', hints=['`y_true == y_pred` compares the two arrays position by position.', 'True counts as 1 and False as 0, so the mean of such an array is the share of True.'])
def _(accuracy):
    expect_call(accuracy, [np.array([3, 3, 3, 8, 8]), np.array([3, 3, 3, 3, 8])], 0.8, keeps_arguments=True)
    expect_call(accuracy, [np.array(["fig", "fig", "pear"]), np.array(["fig", "pear", "fig"])], 0.3333333333, advice="Return the share without rounding it.", keeps_arguments=True)

@check.exercise('recalls', 'Recall, class by class', hints=['Take one class at a time, and look only at the images that truly belong to it.', '`y_pred[y_true == label]` is what the model answered for those images.', 'For each label in `np.unique(y_true)`, find the share of those answers that equal it.'])
def _(class_recalls):
    expect_call(class_recalls, [np.array([0, 0, 1]), np.array([0, 1, 1])], np.array([0.5, 1.0]), advice="Divide by the true size of each class.", keeps_arguments=True)
    expect_call(class_recalls, [np.array([8, 3, 3, 3, 8]), np.array([3, 3, 3, 3, 8])], np.array([1.0, 0.5]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(class_recalls, [np.array(["pear", "fig"]), np.array(["fig", "fig"])], np.array([1.0, 0.0]), advice="Labels can skip numbers or be words, and results go in sorted label order.", keeps_arguments=True)
    expect_call(class_recalls, [np.array([0, 0, 1]), np.array([0, 4, 1])], np.array([0.5, 1.0]), advice="Only the classes in `y_true` have a recall.", keeps_arguments=True)
    expect_call(class_recalls, [np.array([5, 5, 9, 9]), np.array([3, 5, 9, 9])], np.array([0.5, 1.0]), advice="Only the classes in `y_true` have a recall.", keeps_arguments=True)
    expect_call(class_recalls, [np.array([5, 5, 5, 5]), np.array([5, 5, 5, 5])], np.array([1.0]), advice="There may be only one class.", keeps_arguments=True)
    expect_call(class_recalls, [np.array([3, -2, -11, -2]), np.array([3, -2, 3, 3])], np.array([0.0, 0.5, 1.0]), advice="Labels can be negative.", keeps_arguments=True)

@check.exercise('weighted', 'Accuracy from recalls', hints=['The formula needs n, the number of all images. You can get it from `counts`.', 'Turn the counts into shares, multiply each by its recall, and add up.'])
def _(weighted_accuracy):
    expect_call(weighted_accuracy, [np.array([3, 2]), np.array([1.0, 0.5])], 0.8, advice="A larger class should weigh more.", keeps_arguments=True)
    expect_call(weighted_accuracy, [np.array([2, 2, 4]), np.array([0.0, 0.5, 1.0])], 0.625, advice="A larger class should weigh more.", keeps_arguments=True)
    expect_call(weighted_accuracy, [np.array([3, 1]), np.array([0.5, 1.0])], 0.625, advice="A count times a recall need not be a whole number, so do not round it.", keeps_arguments=True)
    expect_call(weighted_accuracy, [np.array([7]), np.array([0.6])], 0.6, advice="There can be any number of classes.", keeps_arguments=True)

@check.exercise('derivation', 'Prove the formula', hints=['Start with `A =`. Only one fact says what `A` is.', 'The goal has no `r_k` in it. Solve the fact `recall` for `r_k` on paper.', 'Put that in place of `r_k`, citing `recall`. What is left is algebra.'])
def _(derivation):
    return digits_proofs.DERIVATION.check(derivation)

@check.exercise('twice', 'One accuracy, two ways', hints=['Start from the number of validation images in the weak class. How many of them are missed?', 'Every other image is right. In the formula, the nine perfect classes together contribute their combined share of the images.'], form_only=['right_images', 'by_counting', 'by_formula'])
def _(right_images, by_counting, by_formula):
    right_images = as_typed_number(right_images, 'right_images')
    by_counting = as_typed_number(by_counting, 'by_counting', between=(0, 1))
    by_formula = as_typed_number(by_formula, 'by_formula', between=(0, 1))
    _is_a_count(right_images)

@check.exercise('majority', 'The majority rule', hints=['`np.unique(y_train, return_counts=True)` gives the sorted labels and their counts.', '`np.argmax` gives the position of the first largest count. You want the label there.', 'For the score, get the label from `y_train`, then find the share of `y_val` equal to it.'])
def _(majority_class, majority_accuracy):
    expect_call(majority_class, [np.array([6, 4, 6, 6])], 6, advice="Return the label itself.", keeps_arguments=True)
    expect_call(majority_class, [np.array([9, 9, 2, 2, 16, 16])], 2, advice="A tie goes to the smallest label.", keeps_arguments=True)
    expect_call(majority_class, [np.array(["pear", "fig", "pear"])], "pear", keeps_arguments=True)
    expect_call(majority_class, [np.array([7, 6, 2, 7, 6, 2])], 2, advice="More than two labels can tie.", keeps_arguments=True)
    expect_call(majority_class, [np.array(["plum", "fig", "pear"])], "fig", advice="A tie goes to the first in sorted order.", keeps_arguments=True)
    expect_call(majority_class, [np.array([3, -2, -11, -2, 0])], -2, advice="Labels can be negative.", keeps_arguments=True)
    expect_call(majority_class, [np.array([5, 5, 5, 5, 5])], 5, advice="There may be only one class.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array([6, 4, 6]), np.array([6, 6, 6, 4])], 0.75, advice="Choose the label on `y_train`, and score it on `y_val`.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array(["pear", "fig"]), np.array(["pear", "fig", "pear", "pear", "pear"])], 0.2, advice="Choose the label on `y_train`, and score it on `y_val`.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array([6, 4, 6, 6]), np.array([4, 5, 4, 9])], 0.0, advice="The fitted label may be missing from `y_val`.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array([8, 2, 8, 2]), np.array([2, 2, 8, 3])], 0.5, advice="A tie goes to the smallest label.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array([3, -2, -11, -2]), np.array([-2, 3, 0, 3])], 0.25, advice="Labels can be negative.", keeps_arguments=True)
    expect_call(majority_accuracy, [np.array([5, 5, 5, 5]), np.array([5, 5, 5, 5])], 1.0, advice="There may be only one class.", keeps_arguments=True)

@check.exercise('constant_rule', 'Prove that no constant does better', hints=['Start with `A =`, and the formula that you proved in section 6.', 'Every recall but one is 0. Which term of the sum is left?', 'That reaches the first goal. One more step compares two counts; can they be equal?'])
def _(constant_rule):
    return digits_proofs.CONSTANT_RULE.check(constant_rule)

@check.exercise('can_lose', 'Make the majority rule lose', hints=['Two classes and three labels in each list are enough.', 'Which list decides what the rule answers? Which list decides what would have been best?'], form_only=['losing_train', 'losing_val'])
def _(losing_train, losing_val):
    _are_lists_of_labels(losing_train, losing_val)

@check.exercise('ranking', 'Two scores, two models', hints=["Accuracy weights each recall by its class's share. Balanced accuracy weights them alike.", "For the break-even point, call A's share s. Then B's share is 1 - s.", "Each model's accuracy is s times its recall on A plus (1 - s) times its recall on B. Set P's equal to Q's, and solve for s."], form_only=['accuracy_p', 'accuracy_q', 'balanced_p', 'balanced_q', 'accuracy_prefers', 'balanced_prefers', 'break_even_share'])
def _(balanced_accuracy, accuracy_p, accuracy_q, balanced_p, balanced_q, accuracy_prefers, balanced_prefers, break_even_share):
    expect_call(balanced_accuracy, [np.array([1.0, 0.5])], 0.75, keeps_arguments=True)
    expect_call(balanced_accuracy, [np.array([0.1, 0.2, 0.9])], 0.4, advice="There can be any number of classes.", keeps_arguments=True)
    expect_call(balanced_accuracy, [np.array([0.7])], 0.7, advice="There can be any number of classes.", keeps_arguments=True)
    accuracy_p = as_typed_number(accuracy_p, 'accuracy_p', between=(0, 1))
    accuracy_q = as_typed_number(accuracy_q, 'accuracy_q', between=(0, 1))
    balanced_p = as_typed_number(balanced_p, 'balanced_p', between=(0, 1))
    balanced_q = as_typed_number(balanced_q, 'balanced_q', between=(0, 1))
    as_choice(accuracy_prefers, 'accuracy_prefers', ['P', 'Q'])
    as_choice(balanced_prefers, 'balanced_prefers', ['P', 'Q'])
    break_even_share = as_typed_number(break_even_share, 'break_even_share', between=(0, 1))

@check.exercise('logistic', 'The logistic baseline', hints=['There are three steps: fit, predict, score. Which images belong to each step?', 'Call `fit` with the training images and labels, and `predict` with the validation images.', 'Pass `y_val` and the predictions to your `accuracy` and `class_recalls`, and return both results. Do not name a variable `accuracy`: it would hide your function.'])
def _(logistic_baseline):
    _scores_five_images(logistic_baseline)
    _keeps_the_pixels_and_the_settings(logistic_baseline)

@check.exercise('pitfalls', 'Five judgement calls', hints=['For questions 1, 4 and 5, ask which images had an influence on the model or the number.', 'For question 2, reread section 8. For question 3, look at both of your baselines.'], form_only=['the_bar', 'accuracy_unfair', 'stuck_network', 'open_test_set', 'leaky_scaling'])
def _(the_bar, accuracy_unfair, stuck_network, open_test_set, leaky_scaling):
    as_choice(the_bar, 'the_bar', ['A', 'B', 'C', 'D'])
    as_choice(accuracy_unfair, 'accuracy_unfair', ['A', 'B', 'C', 'D'])
    as_choice(stuck_network, 'stuck_network', ['A', 'B', 'C', 'D'])
    as_choice(open_test_set, 'open_test_set', ['A', 'B', 'C', 'D'])
    as_choice(leaky_scaling, 'leaky_scaling', ['A', 'B', 'C', 'D'])
