"""The lesson's two data sets, and synthetic ones on which look-alike mistakes show.

The lesson's arrays carry the notebook's names, so that a known mistake can lean on a global.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.model_selection import train_test_split

from autograder.checks import as_array

Labels = NDArray[Any]
Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

MALIGNANT = 0
BENIGN = 1
BMI = 2


def split_rows(y: Labels, seed: int) -> tuple[Rows, Rows]:
    """The training rows and the test rows of the prompt's split, the latter in file order."""
    train, test = train_test_split(np.arange(len(y)), test_size=0.3, stratify=y, random_state=seed)
    return train, np.sort(test)


def synthetic_biopsies(seed: int, gap: float) -> tuple[Floats, Labels]:
    """133 biopsies whose classes lie `gap` apart in column 3, and half as far in column 6.

    Every split tests 28 benign rows, so m = 4 keeps 32. Accuracies are then exact in binary, and
    a tie is a tie however the division was written.
    """
    random = np.random.RandomState(seed)  # Unlike default_rng, its stream is frozen.
    y = random.permutation(np.repeat([MALIGNANT, BENIGN], [40, 93]))
    X = random.normal(size=(len(y), 10))
    X[y == MALIGNANT, 3] += gap
    X[y == MALIGNANT, 6] += gap / 2
    return X, y


def synthetic_diabetes(seed: int, slope: float, patients: int = 60) -> tuple[Floats, Floats]:
    """Patients with a signal so faint that least squares sometimes loses to the mean."""
    random = np.random.RandomState(seed)
    X = random.normal(size=(patients, 10))
    return X, 100 + slope * (X[:, BMI] + X[:, 7]) + random.normal(scale=20, size=len(X))


_measurements, y_biopsy = load_breast_cancer(return_X_y=True)
X_biopsy = _measurements[:, :10]
train_rows, test_rows = split_rows(y_biopsy, seed=1)
X_train, y_train = X_biopsy[train_rows], y_biopsy[train_rows]
X_test, y_test = X_biopsy[test_rows], y_biopsy[test_rows]

X_diabetes, y_diabetes = load_diabetes(return_X_y=True, scaled=False)
progression_train, progression_test = train_test_split(y_diabetes, test_size=0.3, random_state=1)

X_clinic, y_clinic = synthetic_biopsies(seed=0, gap=2.4)
# The same patients, with their two useful columns beyond the lesson's ten.
X_wide = np.hstack([np.delete(X_clinic, [3, 6], axis=1), X_clinic[:, [0, 1, 6, 3]]])
# So many patients that one of them moves an accuracy by less than 0.001. The only column marks
# every malignant row, and a few benign ones.
y_screening = np.where(np.arange(4000) % 40 == 0, MALIGNANT, BENIGN)
X_screening = np.c_[(y_screening == MALIGNANT) | (np.arange(4000) % 300 == 1)].astype(float)
SCREENING = X_screening, y_screening
X_faint, y_faint = synthetic_diabetes(seed=0, slope=10)

TINY = "targets so tiny that any rounding shows (the errors below are multiplied by 1e14)"


def on_tiny_targets(error: Callable[..., Any], *arguments: Any) -> Any:
    """The errors where targets are as tiny as `over_splits` meets, scaled up to show rounding."""
    is_target = [np.ndim(argument) == 1 for argument in arguments]
    tiny = (a / 1e7 if shrink else a for a, shrink in zip(arguments, is_target, strict=True))
    return 1e14 * as_array([error(*tiny)], "the result")[0]
