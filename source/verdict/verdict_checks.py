"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import Wrong
from autograder.student import as_typed_number
from autograder.student import expect_call
import numpy as np

def _is_a_number_of_wins(shortest_sweep):
    wins = as_typed_number(shortest_sweep, 'shortest_sweep')
    if wins < 1 or wins % 1:
        raise Wrong('`shortest_sweep` should be a whole number of wins, 1 or more.')

@check.exercise('spread', 'Measure the wobble', hints=['Turn the counts into accuracies first. Dividing an array by `n` divides every entry.', '`np.std` divides by the number of scores unless you pass `ddof=1`.'])
def _(score_spread):
    expect_call(score_spread, [np.array([7, 9, 8]), 10], (0.8, 0.1), tolerance=1e-06, keeps_arguments=True)
    expect_call(score_spread, [np.array([2, 2, 10, 2]), 20], (0.2, 0.2), tolerance=1e-06, keeps_arguments=True)
    expect_call(score_spread, [np.array([5, 2]), 8], (0.4375, 0.2651650429), advice="Two splits are enough.", tolerance=1e-06, keeps_arguments=True)

@check.exercise('pairs', 'Count the disagreements', hints=['`pred_a == y_true` is a mask that is True wherever model A is right.', 'For masks, `&` means *and* and `~` means *not*. Put brackets round each comparison.', 'Sum the mask for *A right and B not right*. Then swap the roles.'])
def _(disagreements):
    expect_call(disagreements, [np.array([3, 5, 8, 8, 1, 7]), np.array([3, 5, 8, 2, 4, 7]), np.array([3, 6, 9, 8, 7, 7])], (2, 1), advice="An image that both models get wrong counts for neither.", keeps_arguments=True)
    expect_call(disagreements, [np.array(["fig", "pear"]), np.array(["pear", "pear"]), np.array(["fig", "pear"])], (0, 1), keeps_arguments=True)
    expect_call(disagreements, [np.array([6, -4, 6]), np.array([6, -4, 6]), np.array([-4, 6, 0])], (3, 0), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(disagreements, [np.array(["fig", "pear", "fig"]), np.array(["pear", "fig", "pear"]), np.array(["fig", "pear", "fig"])], (0, 3), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(disagreements, [np.array([6, 6, 6]), np.array([6, 6, 6]), np.array([6, 6, 6])], (0, 0), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(disagreements, [np.array([6, -4, 0]), np.array([0, 6, 6]), np.array([-4, 6, -4])], (0, 0), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)

@check.exercise('coins', 'Toss the coins by hand', hints=['Each toss doubles the number of sequences. In how many does one side win every toss? In how many does it lose exactly one? Go on as far as the result, and remember the other side too.', 'Only two sequences are clean sweeps, however many tosses there are. Add one toss at a time until their share is small enough.'], form_only=['p_seven_one', 'shortest_sweep'])
def _(p_seven_one, shortest_sweep):
    p_seven_one = as_typed_number(p_seven_one, 'p_seven_one', between=(0, 1))
    shortest_sweep = as_typed_number(shortest_sweep, 'shortest_sweep')
    _is_a_number_of_wins(shortest_sweep)

@check.exercise('exact', 'The exact test', hints=['The number of tosses is the sum of the two counts. `comb(tosses, k)` counts the sequences in which one side wins exactly `k` of them.', 'Add these up from 0 to the smaller count, including it: `range` stops one short.', 'Double the total, divide by `2 ** tosses`, and use `min` to keep the result at most 1.'])
def _(mcnemar_p):
    expect_call(mcnemar_p, [3, 0], 0.25, advice="A lopsided result in either direction counts.")
    expect_call(mcnemar_p, [1, 4], 0.375, advice="Either model may be the one that leads.")
    expect_call(mcnemar_p, [2, 2], 1.0, advice="A p-value is never more than 1.")
    expect_call(mcnemar_p, [0, 0], 1.0, advice="With no disagreements, the p-value is 1.")
    expect_call(mcnemar_p, [34, 26], 0.3662940067, advice="The counts may add up to 60.")

@check.exercise('wilson', 'Put a range on a score', hints=['Give names to the pieces: the accuracy, the divisor, the centre and the margin.', 'In Python a square is `z ** 2`. Dividing by 2n needs brackets: `/ (2 * n)`.', 'The centre and the margin have the same divisor. For 8 of 10 it is about 1.384.'])
def _(wilson_interval):
    expect_call(wilson_interval, [8, 10], (0.4901568467, 0.943319052), tolerance=2e-05)
    expect_call(wilson_interval, [4, 4], (0.5100999796, 1.0), tolerance=2e-05)
    expect_call(wilson_interval, [0, 6], (0.0, 0.3903430337), advice="There may be no right answer.", tolerance=2e-05)
    expect_call(wilson_interval, [1, 1], (0.2065432915, 1.0), advice="There may be only one image.", tolerance=2e-05)

@check.exercise('winner', 'Follow the winner', hints=['Start with one row. `np.argmax` gives the position of its first highest score.', 'Find that position in the validation row, and read both rows at that same position.', 'Loop over `zip(val_scores, fresh_scores)`, collect two lists, and take the mean of each.'])
def _(winner_scores):
    expect_call(winner_scores, [np.array([[0.6, 0.9, 0.7], [0.8, 0.5, 0.8]]), np.array([[0.8, 0.7, 0.6], [0.6, 0.7, 0.9]])], (0.85, 0.65), advice="Validation alone picks each row's winner, and a tie goes to the first column.", keeps_arguments=True)
    expect_call(winner_scores, [np.array([[0.4, 1.0, 0.0]]), np.array([[1.0, 0.0, 0.5]])], (1.0, 0.0), advice="There may be only one contest.", keeps_arguments=True)
    expect_call(winner_scores, [np.array([[0.0], [0.7]]), np.array([[0.6], [0.1]])], (0.35, 0.35), advice="There may be only one model, and it may score 0.", keeps_arguments=True)

@check.exercise('final', 'The final report', hints=['An accuracy is the mean of a mask that is True wherever a model is right.', 'Your `disagreements` gives the two counts that your `mcnemar_p` needs.'])
def _(final_report):
    expect_call(final_report, [np.array([1, 2, 3, 4, 5]), np.array([1, 2, 3, 4, 0]), np.array([1, 0, 0, 0, 9])], (0.8, 0.2, 0.25), keeps_arguments=True)
    expect_call(final_report, [np.array([1, 2, 3, 4, 5]), np.array([1, 0, 0, 0, 0]), np.array([0, 2, 3, 4, 5])], (0.2, 0.8, 0.375), advice="Report the model first, even when it loses.", keeps_arguments=True)
    expect_call(final_report, [np.array([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]), np.array([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), np.array([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1])], (0.5666666667, 0.4333333333, 0.3662940067), advice="There may be as many as 60 disagreements.", keeps_arguments=True)
    expect_call(final_report, [np.array([6, -4, 6]), np.array([6, -4, 6]), np.array([-4, 6, 0])], (1.0, 0.0, 0.25), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(final_report, [np.array(["fig", "pear", "fig"]), np.array(["pear", "fig", "pear"]), np.array(["fig", "pear", "fig"])], (0.0, 1.0, 0.25), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(final_report, [np.array([6, 6, 6]), np.array([6, 6, 6]), np.array([6, 6, 6])], (1.0, 1.0, 1.0), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
    expect_call(final_report, [np.array([6, -4, 0]), np.array([0, 6, 6]), np.array([-4, 6, -4])], (0.0, 0.0, 1.0), advice="Either model, or both, may get every image right, or none.", keeps_arguments=True)
