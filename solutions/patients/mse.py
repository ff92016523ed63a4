"""Mean squared error, the mean as a baseline, and how far below it a model gets."""

from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.metrics import mean_squared_error

from autograder.checks import exercise
from solutions.patients.data import (
    TINY,
    Floats,
    on_tiny_targets,
    progression_test,
    progression_train,
)

errors = exercise(
    "Errors and their baseline",
    points=6,
    hints=[
        "Read “mean squared error” backwards: take the errors, square them, take the mean.",
        "The baseline learns one number from `y_train` and predicts it for all of `y_test`. NumPy "
        "can subtract one number from a whole array.",
        "For the reduction, ask how much error is gone, and what share of the baseline's error "
        "that is.",
    ],
)


# This may stand in for a student's version, which may have accepted a column or one number.
@errors.function(keeps_arguments=True)
def mse(y_true: Floats, y_pred: Floats) -> np.floating:
    """Return the mean squared error of the predictions."""
    misses = np.ravel(y_true) - np.ravel(y_pred)
    return np.mean(misses**2)


mse.example([100.0, 150.0, 200.0], [110.0, 150.0, 180.0])
EITHER = "Either array may hold integers or floats."
mse.example([3, 9, 4, 1], [2.5, 7.25, 4.0, 3.5], advice=EITHER)
mse.example([2.5, 7.25, 4.0, 3.5], [3, 9, 4, 2], advice=EITHER)
mse.example([6, 2, 9, 4], [5, 4, 9, 8], advice=EITHER)
mse.case([1.0, 4.0, 7.0], [2.0, 4.0, 3.0])
mse.case([10, 20, 30, 40], [13, 18, 30, 47])
mse.case([-0.5, 0.25, 0.0, 1.5], [0.5, 0.5, -0.125, 1.0])
# Integers on one side only, as when `mean_baseline_error` calls this function.
mse.case([2, 5, 12, 7], [4.5, 4.5, 4.5, 4.5])
mse.case([2.5, 5.25, 12.0, 7.75], [4, 4, 9, 8])
mse.case([3.0, 8.0, 8.0, 1.0], [3.0, 8.0, 8.0, 1.0])
mse.case([0.01, 0.04, 0.07], [0.02, 0.04, 0.03])  # A small error shows rounding.
mse.case([1.0, 4.0, 7.0], [2.0, 4.0, 2.0], use=on_tiny_targets, label=TINY)
mse.case(progression_test, progression_train[:133], label="133 diabetes scores and poor guesses")

mse.mistake(
    "summed-error",
    "You add up the squares, so the error grows with the number of patients. Average them.",
    {"np.mean": "np.sum"},
)


@mse.mistake
def absolute_error(y_true: Floats, y_pred: Floats) -> Any:
    """You average the sizes of the misses. Square each miss first, so that big ones count for
    more."""
    misses = np.ravel(y_true) - np.ravel(y_pred)
    return np.mean(np.abs(misses))


@mse.mistake
def root_error(y_true: Floats, y_pred: Floats) -> Any:
    """That is the root of the mean squared error. Stop before the square root."""
    misses = np.ravel(y_true) - np.ravel(y_pred)
    return np.sqrt(np.mean(misses**2))


mse.mistake(
    "squared-after-averaging",
    "You average the misses and then square, so too high and too low cancel. Square first.",
    {"np.mean(misses**2)": "np.mean(misses) ** 2"},
)


@mse.right
def with_scikit_learn(y_true: Floats, y_pred: Floats) -> Any:
    return mean_squared_error(y_true, y_pred)


@mse.right
def with_a_dot_product(y_true: Floats, y_pred: Floats) -> Any:
    misses = y_pred - y_true
    return misses @ misses / len(misses)


@errors.function(keeps_arguments=True, held_out=["y_test"])
def mean_baseline_error(y_train: Floats, y_test: Floats) -> float:
    """Return the test MSE of always predicting the training mean."""
    guesses = np.full(len(y_test), np.mean(y_train))
    return mse(y_test, guesses)


WHOLE = "integer targets"
mean_baseline_error.example(
    [0, 1, 1, 8],
    [2, 6],
    advice="The prediction is the training mean, 2.5, decimals included.",
    edge_case=WHOLE,
)
mean_baseline_error.case([1.0, 2.0, 9.0], [3.0, 8.0])
# Whole numbers with a fractional mean: an integer array of predictions would cut it short.
mean_baseline_error.case([1, 2, 4, 11], [2, 5, 12], edge_case=WHOLE)
mean_baseline_error.case([-1.0, -2.0, -9.0, 1.5, 1.5], [3.0])
mean_baseline_error.case([1.5, 2.0, 9.0, 4.0], [3.0, 8.5, 0.5, 6.0, 7.0, 2.5])
mean_baseline_error.case([5.0], [5.0, 5.0, 5.0, 5.0, 5.0])
mean_baseline_error.case([0.01, 0.02, 0.08, 0.02], [0.03, 0.06, 0.01])
mean_baseline_error.case([1.0, 2.0, 8.0], [3.0, 8.0], use=on_tiny_targets, label=TINY)
mean_baseline_error.case(progression_train, progression_test, label="the lesson's diabetes scores")

mean_baseline_error.mistake(
    "mean-of-test-targets",
    "Your baseline predicts the mean of the test targets, which no one knows in advance. Like any "
    "model, it may learn from the training targets only.",
    {"np.mean(y_train)": "np.mean(y_test)"},
)
mean_baseline_error.mistake(
    "median-for-mean",
    "You predict the training median. Under squared error the best constant is the mean.",
    {"np.mean": "np.median"},
)


@mean_baseline_error.mistake
def scored_on_training_data(y_train: Floats, y_test: Floats) -> Any:
    """You score the training mean on the training targets. Score it on the test targets."""
    return np.var(y_train)


@mean_baseline_error.mistake
def mean_cut_to_whole_number(y_train: Floats, y_test: Floats) -> Any:
    """When the targets are integers, your predictions are stored as integers too and the mean loses
    its decimals. `np.full_like` does this, because it copies the array's type."""
    guesses = np.full_like(y_test, np.mean(y_train))
    return mse(y_test, guesses)


@mean_baseline_error.mistake
def global_for_argument(y_train: Floats, y_test: Floats) -> Any:
    """You use the notebook's diabetes scores whatever is passed in. Use the arguments."""
    return np.mean((progression_test - progression_train.mean()) ** 2)


@mean_baseline_error.right
def with_a_dummy(y_train: Floats, y_test: Floats) -> Any:
    dummy = DummyRegressor().fit(np.zeros((len(y_train), 1)), y_train)
    return mean_squared_error(y_test, dummy.predict(np.zeros((len(y_test), 1))))


@mean_baseline_error.right
def as_variance_plus_offset(y_train: Floats, y_test: Floats) -> Any:
    return y_test.var() + (y_test.mean() - y_train.mean()) ** 2


@errors.function
def error_reduction(baseline_error: float, model_error: float) -> float:
    """Return the share of the baseline's error that the model removes."""
    return 1 - model_error / baseline_error


WORSE = "a model that is worse"
error_reduction.example(50.0, 40.0, advice="The result is a share of the first error.")
error_reduction.example(
    50.0, 75.0, advice="A worse model has a negative reduction.", edge_case=WORSE
)
error_reduction.case(200.0, 150.0)
error_reduction.case(8.0, 10.0, edge_case=WORSE)
error_reduction.case(0.3, 0.1)
error_reduction.case(5076.0, 2827.0)
error_reduction.case(64.0, 64.0)
error_reduction.case(40.0, 0.0)
error_reduction.case(10.0, 45.0, edge_case=WORSE)
error_reduction.case(360.0, 359.0)  # A small reduction shows rounding.
error_reduction.case(0.0006, 0.0002)


@error_reduction.mistake
def divided_by_model_error(baseline_error: float, model_error: float) -> Any:
    """You measure the gain against the model's error. The baseline's error is the yardstick."""
    return (baseline_error - model_error) / model_error


@error_reduction.mistake
def percentage_for_share(baseline_error: float, model_error: float) -> Any:
    """That is a percentage. Return a share, such as 0.25 for a quarter."""
    return 100 - 100 * model_error / baseline_error


@error_reduction.mistake
def share_that_remains(baseline_error: float, model_error: float) -> Any:
    """That is the share of the baseline's error that remains. We want the share that is gone."""
    return model_error / baseline_error


@error_reduction.mistake
def sign_dropped(baseline_error: float, model_error: float) -> Any:
    """You report a model that is worse than the baseline as an improvement. Keep the sign."""
    return abs(baseline_error - model_error) / baseline_error


@error_reduction.right
def difference_first(baseline_error: float, model_error: float) -> Any:
    return (baseline_error - model_error) / baseline_error


@error_reduction.right
def as_a_fraction(baseline_error: float, model_error: float) -> Any:
    return 1 - Fraction(model_error) / Fraction(baseline_error)


SQUARED = "A miss has the same square in either direction."
MISSES_REVERSED = "mse: np.ravel(y_true) - np.ravel(y_pred) -> np.ravel(y_pred) - np.ravel(y_true)"
mse.equivalent(MISSES_REVERSED, SQUARED)
mean_baseline_error.equivalent(MISSES_REVERSED, SQUARED)
mean_baseline_error.equivalent(
    "mean_baseline_error: mse(y_test, guesses) -> mse(guesses, y_test)", SQUARED
)
