"""The test errors of the mean, of a line on BMI and of least squares on every column."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import cross_val_score, train_test_split

from autograder.checks import Wrong, as_array, exercise
from autograder.student import expect_call
from solutions.patients.data import (
    BMI,
    TINY,
    Floats,
    X_diabetes,
    X_faint,
    on_tiny_targets,
    y_diabetes,
    y_faint,
)
from solutions.patients.mse import SQUARED, mean_baseline_error, mse


@exercise(
    "Beat the mean",
    points=5,
    keeps_arguments=True,
    hints=[
        "Split once, and use those same parts for all three errors.",
        "`LinearRegression()` has `fit` and `predict`, like the rule. The BMI model needs the same "
        "one-column table cut from both the training and the test measurements.",
        "The first error is `mean_baseline_error`. The other two are `mse` of the test targets and "
        "a model's predictions. Leave the targets flat: do not reshape them.",
    ],
)
def regression_errors(X: Floats, y: Floats, seed: int) -> tuple[float, float, float]:
    """Return mean_error, bmi_error, full_error: three test MSEs for one split."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X_train[:, [BMI]], y_train).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return mean_baseline_error(y_train, y_test), mse(y_test, by_bmi), mse(y_test, by_all)


@regression_errors.self_check
def errors_as_in_the_lab(regression_errors: Any) -> None:
    from patients_lesson import diabetes, lab_results

    X, y = diabetes()
    errors = tuple(lab_results()["errors"].values())
    expect_call(regression_errors, [X, y, 1], errors, "These are the lab's errors, unrounded.")
    doubled = tuple(4 * error for error in errors)
    expect_call(regression_errors, [X, 2 * y, 1], doubled, "Here every target was doubled.")
    whole = [X, y.astype(int), 1]
    expect_call(regression_errors, whole, errors, "Targets may be integers.", keeps_arguments=True)
    small = tuple(error / 1000**2 for error in errors)
    expect_call(regression_errors, [X, y / 1000, 1], small, "Targets may be very small.")
    if np.allclose(as_array(regression_errors(X, y, 2), "the result"), errors):
        raise Wrong("Seeds 1 and 2 give the same errors. Does `seed` reach the split?")


regression_errors.case(X_diabetes, y_diabetes, 1, label="the diabetes patients with seed 1")
regression_errors.case(
    X_diabetes, y_diabetes.astype(int), 12, label="the diabetes scores as integers, seed 12"
)
# Small errors show rounding, which `over_splits` would magnify by dividing one by another.
regression_errors.case(
    X_faint, y_faint / 1000, 0, label="60 synthetic patients with small targets and seed 0"
)
regression_errors.case(X_faint, y_faint, 3, use=on_tiny_targets, label=TINY)

regression_errors.mistake(
    "mean-of-test-targets",
    "Your two models are right, but your baseline predicts the mean of the test targets. That "
    "is a leak: it may learn from the training targets only.",
    {"error(y_train, y_test)": "error(y_test, y_test)"},
)


@regression_errors.mistake
def column_broadcast(X: Floats, y: Floats, seed: int) -> Any:
    """Your errors compare every prediction with every patient. NumPy does that when a column of
    shape (n, 1) meets a row of shape (n,). Only X needs two dimensions; leave y flat."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X_train[:, [BMI]], y_train).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return (
        mean_baseline_error(y_train, y_test),
        np.mean((y_test - by_bmi.reshape(-1, 1)) ** 2),
        mse(y_test, by_all),
    )


@regression_errors.mistake
def wrong_bmi_column(X: Floats, y: Floats, seed: int) -> Any:
    """Your BMI model learns from the second column. Columns are counted from 0, so column 2 is the
    third."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X_train[:, [1]], y_train).predict(X_test[:, [1]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return mean_baseline_error(y_train, y_test), mse(y_test, by_bmi), mse(y_test, by_all)


@regression_errors.mistake
def scored_on_training_data(X: Floats, y: Floats, seed: int) -> Any:
    """These are the errors on the rows that the models learned from. Score them on the test
    rows."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    X_test, y_test = X_train, y_train
    by_bmi = LinearRegression().fit(X_train[:, [BMI]], y_train).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return mean_baseline_error(y_train, y_test), mse(y_test, by_bmi), mse(y_test, by_all)


@regression_errors.mistake
def fitted_on_test_rows_too(X: Floats, y: Floats, seed: int) -> Any:
    """Your two models learn from all the rows, so their test errors flatter them. That is a
    leak. Fit on the training rows alone."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X[:, [BMI]], y).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X, y).predict(X_test)
    return mean_baseline_error(y_train, y_test), mse(y_test, by_bmi), mse(y_test, by_all)


regression_errors.mistake(
    "seed-ignored",
    "You make the split of seed 1 whichever seed is asked for. Hand `seed` on to the split.",
    {"random_state=seed": "random_state=1"},
)


@regression_errors.mistake
def global_for_argument(X: Floats, y: Floats, seed: int) -> Any:
    """You score the notebook's diabetes patients whatever data are passed in. Use `X` and `y`."""
    X, y = X_diabetes, y_diabetes
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X_train[:, [BMI]], y_train).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return mean_baseline_error(y_train, y_test), mse(y_test, by_bmi), mse(y_test, by_all)


@regression_errors.mistake
def lesson_number_as_constant(X: Floats, y: Floats, seed: int) -> Any:
    """You return the lab's three errors whatever the arguments are. Work them out from the data."""
    return 5076, 4096, 2827


@regression_errors.mistake
def mean_cut_to_whole_number(X: Floats, y: Floats, seed: int) -> Any:
    """When the targets are integers, your baseline's predictions are stored as integers too and the
    mean loses its decimals. `np.full_like` does this, because it copies the array's type."""
    X, y = np.asarray(X), np.asarray(y)
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
    by_bmi = LinearRegression().fit(X_train[:, [BMI]], y_train).predict(X_test[:, [BMI]])
    by_all = LinearRegression().fit(X_train, y_train).predict(X_test)
    return (
        mse(y_test, np.full_like(y_test, y_train.mean())),
        mse(y_test, by_bmi),
        mse(y_test, by_all),
    )


@regression_errors.mistake
def rounded_early(X: Floats, y: Floats, seed: int) -> Any:
    """You round the errors, which wipes out small ones and shifts any reduction worked out from
    them. Return them in full, and round only when you print."""
    return np.round(regression_errors(X, y, seed), 2)


@regression_errors.right
def with_the_normal_equations(X: Floats, y: Floats, seed: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=seed)
    errors = []
    for columns in X[:, :0], X[:, 2:3], X:
        design = np.column_stack([np.ones(len(y)), columns])
        weights = np.linalg.inv(design[train].T @ design[train]) @ design[train].T @ y[train]
        errors.append(np.mean((design[test] @ weights - y[test]) ** 2))
    return errors


@regression_errors.right
def with_polyfit_and_a_scorer(X: Floats, y: Floats, seed: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=seed)
    by_bmi = np.polyval(np.polyfit(X[train, 2], y[train], 1), X[test, 2])
    full_error = -cross_val_score(
        LinearRegression(), X, y, cv=[(train, test)], scoring="neg_mean_squared_error"
    )[0]
    bmi_error = mean_squared_error(y[test], by_bmi)
    return np.array([mean_baseline_error(y[train], y[test]), bmi_error, full_error])


for name in "by_bmi", "by_all":
    slip = f"regression_errors: mse(y_test, {name}) -> mse({name}, y_test)"
    regression_errors.equivalent(slip, SQUARED)
