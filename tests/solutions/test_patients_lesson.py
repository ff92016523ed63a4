"""What the patients assignment hands out: its data, its lab and its self-checks."""

import base64
import importlib
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mean_squared_error

from autograder.student import Wrong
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
    pictures = {base64.b64decode(image["image/png"]) for image in shown}
    assert len(pictures) == 6
    assert all(picture.startswith(PNG) for picture in pictures)
    assert "install ipywidgets" in capsys.readouterr().out


@pytest.mark.parametrize(
    "reference",
    [
        rule.fit_rule,
        found.cases_found,
        guessing.guessing_accuracy,
        thin.keep_rare,
        compare.compare_rule,
        many_splits.baseline_wins,
        diabetes.regression_errors,
        diabetes_splits.over_splits,
    ],
)
def test_a_self_check_passes_right_answers_and_no_constant(released, reference):
    self_check = released("checks").check._find(reference.exercise.id).test
    for answer in reference, *reference.known.alternatives:
        self_check(answer)
    with pytest.raises(Wrong):
        self_check(lambda *arguments: 2)


def test_the_self_check_of_errors_passes_right_answers_and_not_the_test_mean(released):
    self_check = released("checks").check._find("mse").test
    references = mse.mse, mse.mean_baseline_error, mse.error_reduction
    for answers in zip(*(each.known.alternatives for each in references), strict=True):
        self_check(*answers)
    mistakes = {known.id: known.answer for known in mse.mean_baseline_error.known.mistakes}
    with pytest.raises(Wrong):
        self_check(mse.mse, mistakes["mean-of-test-targets"], mse.error_reduction)
