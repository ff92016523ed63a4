"""The two data sets of the lesson, and the ready-made results that its lab draws."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes

MALIGNANT = 0
BENIGN = 1
BMI = 2

_BIOPSIES = load_breast_cancer()
_DIABETES = load_diabetes(scaled=False)  # in the clinic's own units, so a BMI looks like a BMI

MEASUREMENTS = [str(name).removeprefix("mean ") for name in _BIOPSIES.feature_names[:10]]


def biopsies() -> tuple[np.ndarray, np.ndarray]:
    """Ten measurements of each biopsy, and its label: 0 is malignant, 1 is benign."""
    return _BIOPSIES.data[:, :10].copy(), _BIOPSIES.target.copy()


def diabetes() -> tuple[np.ndarray, np.ndarray]:
    """Ten measurements of each patient, and a score of how far the disease went in a year."""
    return _DIABETES.data.copy(), _DIABETES.target.copy()


def lab_results() -> dict[str, Any]:
    """What the lab shows, worked out beforehand for the splits of seed 1."""
    return json.loads(Path(__file__).with_name("patients_lab.json").read_text(encoding="utf-8"))
