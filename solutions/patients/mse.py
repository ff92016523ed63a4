"""Mean squared error, the mean as a baseline, and how far below it a model gets."""

from fractions import Fraction
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.metrics import mean_squared_error

from autograder.checks import KnownAnswers, case
from solutions.patients.data import Floats, progression_test, progression_train


def mse(y_true: Floats, y_pred: Floats | float) -> float:
    # This may stand in for a student's version, which may have accepted a column or one number.
    return float(np.mean((np.ravel(y_true) - np.ravel(y_pred)) ** 2))


def mean_baseline_error(y_train: Floats, y_test: Floats) -> float:
    return mse(y_test, float(np.mean(y_train)))


def error_reduction(baseline_error: float, model_error: float) -> float:
    return 1 - model_error / baseline_error


MSE_CASES = [
    case(np.array([1.0, 4.0, 7.0]), np.array([2.0, 4.0, 3.0])),
    case(np.array([10, 20, 30, 40]), np.array([13, 18, 30, 47])),
    case(np.array([-0.5, 0.25, 0.0, 1.5]), np.array([0.5, 0.5, -0.125, 1.0])),
    # Integers on one side only, as when `mean_baseline_error` calls this function.
    case(np.array([2, 5, 12, 7]), np.array([4.5, 4.5, 4.5, 4.5])),
    case(np.array([2.5, 5.25, 12.0, 7.75]), np.array([4, 4, 9, 8])),
    case(np.array([3.0, 8.0, 8.0, 1.0]), np.array([3.0, 8.0, 8.0, 1.0])),
    # A small error shows rounding.
    case(np.array([0.01, 0.04, 0.07]), np.array([0.02, 0.04, 0.03])),
    case(progression_test, progression_train[:133], label="133 diabetes scores and poor guesses"),
]
MSE_KNOWN = KnownAnswers()


@MSE_KNOWN.mistake(
    "summed-error",
    "You add up the squares, so the error grows with the number of patients. Average them.",
)
def summed(y_true: Floats, y_pred: Floats) -> Any:
    return np.sum((y_true - y_pred) ** 2)


@MSE_KNOWN.mistake(
    "absolute-error",
    "You average the sizes of the misses. Square each miss first, so that big ones count for more.",
)
def absolute(y_true: Floats, y_pred: Floats) -> Any:
    return np.mean(np.abs(y_true - y_pred))


@MSE_KNOWN.mistake(
    "root-error", "That is the root of the mean squared error. Stop before the square root."
)
def root(y_true: Floats, y_pred: Floats) -> Any:
    return np.sqrt(np.mean((y_true - y_pred) ** 2))


@MSE_KNOWN.mistake(
    "squared-after-averaging",
    "You average the misses and then square, so too high and too low cancel. Square first.",
)
def squares_the_mean(y_true: Floats, y_pred: Floats) -> Any:
    return np.mean(y_true - y_pred) ** 2


@MSE_KNOWN.right
def with_scikit_learn(y_true: Floats, y_pred: Floats) -> Any:
    return mean_squared_error(y_true, y_pred)


@MSE_KNOWN.right
def with_a_dot_product(y_true: Floats, y_pred: Floats) -> Any:
    misses = y_pred - y_true
    return misses @ misses / len(misses)


BASELINE_CASES = [
    case(np.array([1.0, 2.0, 9.0]), np.array([3.0, 8.0])),
    # Whole numbers with a fractional mean: an integer array of predictions would cut it short.
    case(np.array([1, 2, 4, 11]), np.array([2, 5, 12])),
    case(np.array([-1.0, -2.0, -9.0, 1.5, 1.5]), np.array([3.0])),
    case(np.array([5.0]), np.array([5.0, 5.0, 5.0, 5.0, 5.0])),
    case(np.array([0.01, 0.02, 0.08, 0.02]), np.array([0.03, 0.06, 0.01])),
    case(progression_train, progression_test, label="the lesson's diabetes scores"),
]
BASELINE_KNOWN = KnownAnswers()


@BASELINE_KNOWN.mistake(
    "mean-of-test-targets",
    "Your baseline predicts the mean of the test targets, which no one knows in advance. Like "
    "any model, it may learn from the training targets only.",
)
def peeks_at_the_test_mean(y_train: Floats, y_test: Floats) -> Any:
    return np.mean((y_test - y_test.mean()) ** 2)


@BASELINE_KNOWN.mistake(
    "median-for-mean",
    "You predict the training median. Under squared error the best constant is the mean.",
)
def predicts_the_median(y_train: Floats, y_test: Floats) -> Any:
    return np.mean((y_test - np.median(y_train)) ** 2)


@BASELINE_KNOWN.mistake(
    "scored-on-training-data",
    "You score the training mean on the training targets. Score it on the test targets.",
)
def scores_on_training(y_train: Floats, y_test: Floats) -> Any:
    return np.var(y_train)


@BASELINE_KNOWN.mistake(
    "mean-cut-to-whole-number",
    "When the targets are integers, your predictions are stored as integers too and the mean "
    "loses its decimals. `np.full_like` does this, because it copies the array's type.",
)
def fills_an_integer_array(y_train: Floats, y_test: Floats) -> Any:
    return np.mean((y_test - np.full_like(y_test, y_train.mean())) ** 2)


@BASELINE_KNOWN.mistake(
    "global-for-argument",
    "You use the notebook's diabetes scores whatever is passed in. Use the arguments.",
)
def uses_the_notebooks_scores(y_train: Floats, y_test: Floats) -> Any:
    return np.mean((progression_test - progression_train.mean()) ** 2)


@BASELINE_KNOWN.right
def with_a_dummy(y_train: Floats, y_test: Floats) -> Any:
    dummy = DummyRegressor().fit(np.zeros((len(y_train), 1)), y_train)
    return mean_squared_error(y_test, dummy.predict(np.zeros((len(y_test), 1))))


@BASELINE_KNOWN.right
def as_variance_plus_offset(y_train: Floats, y_test: Floats) -> Any:
    return y_test.var() + (y_test.mean() - y_train.mean()) ** 2


REDUCTION_CASES = [
    case(200.0, 150.0),
    case(8.0, 10.0),
    case(0.3, 0.1),
    case(5076.0, 2827.0),
    case(64.0, 64.0),
    case(40.0, 0.0),
    case(10.0, 45.0),
    # A small reduction shows rounding.
    case(360.0, 359.0),
    case(0.0006, 0.0002),
]
REDUCTION_KNOWN = KnownAnswers()


@REDUCTION_KNOWN.mistake(
    "divided-by-model-error",
    "You measure the gain against the model's error. The baseline's error is the yardstick.",
)
def divides_by_the_model(baseline_error: float, model_error: float) -> Any:
    return (baseline_error - model_error) / model_error


@REDUCTION_KNOWN.mistake(
    "percentage-for-share", "That is a percentage. Return a share, such as 0.25 for a quarter."
)
def in_percent(baseline_error: float, model_error: float) -> Any:
    return 100 * (1 - model_error / baseline_error)


@REDUCTION_KNOWN.mistake(
    "share-that-remains",
    "That is the share of the baseline's error that remains. We want the share that is gone.",
)
def what_remains(baseline_error: float, model_error: float) -> Any:
    return model_error / baseline_error


@REDUCTION_KNOWN.mistake(
    "sign-dropped",
    "You report a model that is worse than the baseline as an improvement. Keep the sign.",
)
def always_positive(baseline_error: float, model_error: float) -> Any:
    return abs(baseline_error - model_error) / baseline_error


@REDUCTION_KNOWN.right
def difference_first(baseline_error: float, model_error: float) -> Any:
    return (baseline_error - model_error) / baseline_error


@REDUCTION_KNOWN.right
def as_a_fraction(baseline_error: float, model_error: float) -> Any:
    return 1 - Fraction(model_error) / Fraction(baseline_error)


SQUARED = "A miss has the same square in either direction."
MISSES_REVERSED = "mse: np.ravel(y_true) - np.ravel(y_pred) -> np.ravel(y_pred) - np.ravel(y_true)"
MSE_KNOWN.equivalent(MISSES_REVERSED, SQUARED)
BASELINE_KNOWN.equivalent(MISSES_REVERSED, SQUARED)
BASELINE_KNOWN.equivalent(
    "mean_baseline_error: mse(y_test, float(np.mean(y_train)))"
    " -> mse(float(np.mean(y_train)), y_test)",
    SQUARED,
)
