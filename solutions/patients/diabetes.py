"""The test errors of the mean, of a line on BMI and of least squares on every column."""

from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import cross_val_score, train_test_split

from autograder.checks import KnownAnswers, case
from solutions.patients.data import BMI, Floats, X_diabetes, X_faint, y_diabetes, y_faint
from solutions.patients.mse import SQUARED, mean_baseline_error, mse

Errors = tuple[float, float, float]


def three_errors(X_fit: Floats, X_held: Floats, y_fit: Floats, y_held: Floats) -> Errors:
    by_bmi = LinearRegression().fit(X_fit[:, [BMI]], y_fit).predict(X_held[:, [BMI]])
    by_all = LinearRegression().fit(X_fit, y_fit).predict(X_held)
    return mean_baseline_error(y_fit, y_held), mse(y_held, by_bmi), mse(y_held, by_all)


def regression_errors(X: Floats, y: Floats, seed: int) -> Errors:
    X, y = np.asarray(X), np.asarray(y)
    return three_errors(*train_test_split(X, y, test_size=0.3, random_state=seed))


CASES = [
    case(X_diabetes, y_diabetes, 1, label="the diabetes patients with seed 1"),
    case(X_diabetes, y_diabetes.astype(int), 12, label="the diabetes scores as integers, seed 12"),
    # Small errors show rounding, which `over_splits` would magnify by dividing one by another.
    case(X_faint, y_faint / 1000, 0, label="60 synthetic patients with small targets and seed 0"),
]
KNOWN = KnownAnswers()


@KNOWN.mistake(
    "mean-of-test-targets",
    "Your two models are right, but your baseline predicts the mean of the test targets. It may "
    "learn from the training targets only.",
)
def peeks_at_the_test_mean(X: Floats, y: Floats, seed: int) -> Any:
    parts = train_test_split(X, y, test_size=0.3, random_state=seed)
    return np.var(parts[3]), *three_errors(*parts)[1:]


@KNOWN.mistake(
    "column-broadcast",
    "Your predictions form a column of shape (n, 1) while the targets have shape (n,), so NumPy "
    "compares every prediction with every patient. Only X needs two dimensions; leave y flat.",
)
def subtracts_a_column(X: Floats, y: Floats, seed: int) -> Any:
    X_fit, X_held, y_fit, y_held = train_test_split(X, y, test_size=0.3, random_state=seed)
    line = LinearRegression().fit(X_fit[:, 2].reshape(-1, 1), y_fit.reshape(-1, 1))
    bmi_error = np.mean((y_held - line.predict(X_held[:, 2].reshape(-1, 1))) ** 2)
    mean_error, _, full_error = three_errors(X_fit, X_held, y_fit, y_held)
    return mean_error, bmi_error, full_error


@KNOWN.mistake(
    "wrong-bmi-column",
    "Your line uses the second column. Columns are counted from 0, so column 2 is the third.",
)
def counts_from_one(X: Floats, y: Floats, seed: int) -> Any:
    shifted = np.roll(X, 1, axis=1)
    return three_errors(*train_test_split(shifted, y, test_size=0.3, random_state=seed))


@KNOWN.mistake(
    "scored-on-training-data",
    "These are the errors on the rows that the models learned from. Score them on the test rows.",
)
def scores_on_training(X: Floats, y: Floats, seed: int) -> Any:
    X_fit, _, y_fit, _ = train_test_split(X, y, test_size=0.3, random_state=seed)
    return three_errors(X_fit, X_fit, y_fit, y_fit)


@KNOWN.mistake(
    "fitted-on-test-rows-too",
    "Your two models learn from all the rows, so their test errors flatter them. Fit on the "
    "training rows alone.",
)
def fits_on_everything(X: Floats, y: Floats, seed: int) -> Any:
    _, X_held, y_fit, y_held = train_test_split(X, y, test_size=0.3, random_state=seed)
    return mean_baseline_error(y_fit, y_held), *three_errors(X, X_held, y, y_held)[1:]


@KNOWN.mistake(
    "seed-ignored",
    "You make the split of seed 1 whichever seed is asked for. Hand `seed` on to the split.",
)
def always_seed_one(X: Floats, y: Floats, seed: int) -> Any:
    return three_errors(*train_test_split(X, y, test_size=0.3, random_state=1))


@KNOWN.mistake(
    "global-for-argument",
    "You score the notebook's diabetes patients whatever data are passed in. Use `X` and `y`.",
)
def uses_the_notebooks_data(X: Floats, y: Floats, seed: int) -> Any:
    return three_errors(*train_test_split(X_diabetes, y_diabetes, test_size=0.3, random_state=seed))


@KNOWN.mistake(
    "lesson-number-as-constant",
    "You return the lab's three errors whatever the arguments are. Work them out from the data.",
)
def copies_the_lab(X: Floats, y: Floats, seed: int) -> Any:
    return 5076, 4096, 2827


@KNOWN.mistake(
    "mean-cut-to-whole-number",
    "When the targets are integers, your baseline's predictions are stored as integers too and "
    "the mean loses its decimals. `np.full_like` does this, because it copies the array's type.",
)
def fills_an_integer_array(X: Floats, y: Floats, seed: int) -> Any:
    X_fit, X_held, y_fit, y_held = train_test_split(X, y, test_size=0.3, random_state=seed)
    mean_error = mse(y_held, np.full_like(y_held, y_fit.mean()))
    return mean_error, *three_errors(X_fit, X_held, y_fit, y_held)[1:]


@KNOWN.mistake(
    "rounded-early",
    "You round the errors, which wipes out small ones and shifts any reduction worked out from "
    "them. Return them in full, and round only when you print.",
)
def rounded(X: Floats, y: Floats, seed: int) -> Any:
    return np.round(three_errors(*train_test_split(X, y, test_size=0.3, random_state=seed)), 2)


@KNOWN.right
def with_the_normal_equations(X: Floats, y: Floats, seed: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=seed)
    errors = []
    for columns in X[:, :0], X[:, 2:3], X:
        design = np.column_stack([np.ones(len(y)), columns])
        weights = np.linalg.inv(design[train].T @ design[train]) @ design[train].T @ y[train]
        errors.append(np.mean((design[test] @ weights - y[test]) ** 2))
    return errors


@KNOWN.right
def with_polyfit_and_a_scorer(X: Floats, y: Floats, seed: int) -> Any:
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, random_state=seed)
    by_bmi = np.polyval(np.polyfit(X[train, 2], y[train], 1), X[test, 2])
    full_error = -cross_val_score(
        LinearRegression(), X, y, cv=[(train, test)], scoring="neg_mean_squared_error"
    )[0]
    bmi_error = mean_squared_error(y[test], by_bmi)
    return np.array([mean_baseline_error(y[train], y[test]), bmi_error, full_error])


KNOWN.equivalent("three_errors: mse(y_held, by_bmi) -> mse(by_bmi, y_held)", SQUARED)
KNOWN.equivalent("three_errors: mse(y_held, by_all) -> mse(by_all, y_held)", SQUARED)
