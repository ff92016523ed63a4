import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from autograder.checks import exercise

HINTS = [
    "A `StandardScaler` learns the means and spreads in `.fit`, and applies them in `.transform`.",
    "Fit one scaler, once. Then transform both tables with it.",
]


@exercise("One ruler for all", points=4, hints=HINTS).cell(held_out=["X_test"])
def scale(X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple:
    """Standardise both tables, and learn nothing from the test birds."""
    scaler = StandardScaler().fit(X_train)
    X_train_scaled = scaler.transform(X_train)
    X_test_scaled = scaler.transform(X_test)
    return X_train_scaled, X_test_scaled


scale.mistake(
    "test-scaled-by-itself",
    "The test birds are measured against their own mean and spread. Use the training birds' ruler.",
    {"scaler.transform(X_test)": "scaler.fit_transform(X_test)"},
)


@scale.mistake
def fitted_on_all(X: pd.DataFrame, X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple:
    """The means and spreads are those of all the birds. Take them from the training birds alone."""
    scaler = StandardScaler().fit(X)
    return scaler.transform(X_train), scaler.transform(X_test)


@scale.mistake
def sample_spread(X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple:
    """Very close: these spreads divide by n - 1, as pandas does unless told `ddof=0`. Use n."""
    mean, spread = X_train.mean(), X_train.std()
    return (X_train - mean) / spread, (X_test - mean) / spread


scale.mistake(
    "only-centred",
    "The columns are centred, but still in grams and millimetres. Divide each by its spread.",
    {"StandardScaler()": "StandardScaler(with_std=False)"},
)


@scale.right
def in_pandas(X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple:
    mean, spread = X_train.mean(), X_train.std(ddof=0)
    return (X_train - mean) / spread, (X_test - mean) / spread


@scale.right
def in_numpy(X_train: pd.DataFrame, X_test: pd.DataFrame) -> tuple:
    train, test = np.asarray(X_train), np.asarray(X_test)
    mean, spread = train.mean(axis=0), train.std(axis=0)
    return (train - mean) / spread, (test - mean) / spread
