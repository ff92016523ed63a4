"""What the patients assignment hands out: its data, its lab and its self-checks."""

import importlib
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from solutions.patients import (
    compare,
    data,
    diabetes,
    diabetes_splits,
    found,
    guessing,
    many_splits,
    mse,
    rule,
    thin,
)

SOURCE = Path(__file__).parents[2] / "source" / "patients"
PNG = b"\x89PNG"


@pytest.fixture
def released(monkeypatch):
    monkeypatch.syspath_prepend(SOURCE)
    # Everything beside the notebook is handed out, so leave no cache there.
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return lambda name: importlib.import_module(f"patients_{name}")


@pytest.fixture
def shown(released, monkeypatch):
    outputs = []
    for module in released("lab"), released("style"):
        monkeypatch.setattr(module, "display", lambda output, **_: outputs.append(output))
    return outputs


def test_the_lesson_hands_out_copies_of_the_references_data(released):
    lesson = released("lesson")
    for array in *lesson.biopsies(), *lesson.diabetes():
        array[:] = 0
    expected = data.X_biopsy, data.y_biopsy, data.X_diabetes, data.y_diabetes
    for got, wanted in zip((*lesson.biopsies(), *lesson.diabetes()), expected, strict=True):
        assert np.array_equal(got, wanted)


def test_the_labs_biopsy_results_are_the_references(released):
    results = released("lesson").lab_results()
    assert list(results["scores"]) == [str(m) for m in range(1, 65)]
    for m, scores in results["scores"].items():
        expected = compare.compare_rule(data.X_biopsy, data.y_biopsy, 1, int(m))
        assert scores == pytest.approx(expected)
    alarms = rule.fit_rule(data.X_train, data.y_train).predict(data.X_test) == data.MALIGNANT
    benign = data.y_test == data.BENIGN
    assert results["rule_catches"] == alarms[~benign].tolist()
    assert results["false_alarms"] == np.sum(alarms & benign)
    assert results["cleared"] == np.sum(~alarms & benign)


def test_the_labs_diabetes_results_are_the_references(released):
    results = released("lesson").lab_results()
    errors = diabetes.regression_errors(data.X_diabetes, data.y_diabetes, 1)
    assert results["progression"] == data.progression_test.tolist()
    for name, error in zip(released("style").PREDICTORS, errors, strict=True):
        assert results["errors"][name] == pytest.approx(error)
        drawn = mean_squared_error(results["progression"], results["predictions"][name])
        assert drawn == pytest.approx(error, rel=1e-3)  # the predictions keep one decimal


@pytest.mark.parametrize(
    ("experiment", "figure", "value"),
    [("rare_disease", "biopsy_figure", 5), ("three_predictors", "diabetes_figure", "All ten")],
)
def test_a_control_redraws_its_picture(released, shown, monkeypatch, experiment, figure, value):
    widgets, lab = pytest.importorskip("ipywidgets"), released("lab")
    boxes, box = [], widgets.VBox
    monkeypatch.setattr(widgets, "VBox", lambda children: boxes.append(box(children)) or boxes[0])
    getattr(lab, experiment)()
    assert {"application/vnd.jupyter.widget-view+json", "image/png"} <= shown[0].keys()
    control, picture = boxes[0].children
    control.value = value
    assert bytes(picture.value) == lab.as_png(getattr(lab, figure)(value))


def test_without_ipywidgets_the_lab_shows_still_pictures(released, shown, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    released("lab").rare_disease()
    released("lab").three_predictors()
    pictures = {image.data for image in shown}
    assert len(pictures) == 6
    assert all(picture.startswith(PNG) for picture in pictures)
    assert "install ipywidgets" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("self_check", "key", "reference"),
    [
        ("rule", rule, rule.fit_rule),
        ("found", found, found.cases_found),
        ("guessing", guessing, guessing.guessing_accuracy),
        ("thin", thin, thin.keep_rare),
        ("compare", compare, compare.compare_rule),
        ("many_splits", many_splits, many_splits.baseline_wins),
        ("three_errors", diabetes, diabetes.regression_errors),
        ("diabetes_splits", diabetes_splits, diabetes_splits.over_splits),
    ],
)
def test_a_self_check_passes_right_answers_and_no_constant(released, self_check, key, reference):
    checks = released("checks")
    for answer in reference, *key.KNOWN.alternatives:
        getattr(checks, self_check)(answer)
    with pytest.raises(checks.Wrong):
        getattr(checks, self_check)(lambda *arguments: 2)


def test_the_self_check_of_errors_passes_right_answers_and_not_the_test_mean(released):
    checks = released("checks")
    known = mse.MSE_KNOWN, mse.BASELINE_KNOWN, mse.REDUCTION_KNOWN
    for answers in zip(*(part.alternatives for part in known), strict=True):
        checks.squared_errors(*answers)
    with pytest.raises(checks.Wrong):
        checks.squared_errors(mse.mse, mse.peeks_at_the_test_mean, mse.error_reduction)
