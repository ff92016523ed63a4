"""The opening lab. It only draws: every score comes ready-made from patients_lab.json."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from patients_lesson import lab_results
from patients_style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PREDICTOR_COLOURS,
    PREDICTORS,
    RED,
    as_png,
    draw_bars,
    draw_people,
    label,
    new_figure,
    show,
)

RESULTS = lab_results()
CONTENDERS = ["Always benign", "The rule"]


def rare_disease(still: bool = False) -> None:
    """A slider for m, the number of malignant biopsies kept in the test set."""
    most = len(RESULTS["rule_catches"])
    widgets = None if still else _widgets()
    if widgets is None:
        for m in most, 5, 1:
            show(biopsy_figure(m), f"Accuracy and cases found with {m} malignant biopsies")
        return
    slider = widgets.IntSlider(
        value=most,
        min=1,
        max=most,
        description="Malignant biopsies, m",
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "min(100%, 620px)"},
    )
    _connect(widgets, slider, biopsy_figure)


def three_predictors(still: bool = False) -> None:
    """A switch between three ways to predict the diabetes score."""
    widgets = None if still else _widgets()
    if widgets is None:
        for predictor in PREDICTORS:
            show(diabetes_figure(predictor), f"Predicted and true diabetes scores: {predictor}")
        return
    _connect(widgets, widgets.ToggleButtons(options=PREDICTORS), diabetes_figure)


def biopsy_figure(m: int) -> Figure:
    baseline_accuracy, baseline_found, rule_accuracy, rule_found = RESULTS["scores"][str(m)]
    outcomes = ["found" if caught else "missed" for caught in RESULTS["rule_catches"][:m]]
    outcomes += ["false alarm"] * RESULTS["false_alarms"] + ["cleared"] * RESULTS["cleared"]
    if baseline_accuracy == rule_accuracy:
        leader = "a tie"
    else:
        leader = "the rule leads" if rule_accuracy > baseline_accuracy else "always benign leads"

    figure = new_figure(9.6, 3.3)
    panels = figure.subplot_mosaic("PA;PF", width_ratios=[1.35, 1])
    draw_people(panels["P"], outcomes, columns=19, rows=9)
    label(panels["P"], f"m = {m}: what the rule says about {len(outcomes)} patients")
    accuracies = [baseline_accuracy, rule_accuracy]
    texts = [f"{accuracy:.1%}" for accuracy in accuracies]
    draw_bars(panels["A"], CONTENDERS, accuracies, texts, [GREY, BLUE], limit=1)
    label(panels["A"], f"Accuracy: {leader}")
    found = [baseline_found, rule_found]
    draw_bars(panels["F"], CONTENDERS, found, [f"{n} of {m}" for n in found], [GREY, GREEN], m)
    label(panels["F"], "Cancers found")
    return figure


def diabetes_figure(predictor: str) -> Figure:
    actual, predicted = RESULTS["progression"], RESULTS["predictions"][predictor]
    figure = new_figure(9.6, 3.5)
    patients, errors = figure.subplots(1, 2, width_ratios=[1.35, 1])
    patients.plot([20, 350], [20, 350], color=INK, linestyle="--", linewidth=1, label="perfect")
    patients.vlines(actual, actual, predicted, color=RED, alpha=0.35, linewidth=0.9, label="miss")
    patients.scatter(actual, predicted, s=14, color=BLUE, zorder=3, label="patient")
    patients.legend(loc="upper left", frameon=False, ncols=3, columnspacing=1, handletextpad=0.4)
    patients.set(xlim=(20, 350), ylim=(20, 350))
    label(patients, f"{predictor}: {len(actual)} test patients", "True score", "Predicted score")

    values = [RESULTS["errors"][name] for name in PREDICTORS]
    names = [f"▶ {name}" if name == predictor else name for name in PREDICTORS]
    draw_bars(errors, names, values, [f"{v:,.0f}" for v in values], PREDICTOR_COLOURS, max(values))
    errors.patches[PREDICTORS.index(predictor)].set(edgecolor=INK, linewidth=1.5)
    label(errors, "Error (lower is better)")
    return figure


def _widgets() -> ModuleType | None:
    try:
        import ipywidgets
    except ImportError:
        print("Here are still pictures. For the controls, install ipywidgets and restart Jupyter.")
        return None
    return ipywidgets


def _connect(widgets: ModuleType, control: Any, draw: Callable[[Any], Figure]) -> None:
    """Show a control above a picture that follows it."""

    @cache
    def frame(value: Any) -> bytes:
        return as_png(draw(value))

    first = frame(control.value)
    picture = widgets.Image(value=first, format="png", layout={"width": "min(100%, 864px)"})
    control.observe(lambda change: setattr(picture, "value", frame(change.new)), names="value")
    # Viewers that cannot run widgets fall back on the first frame.
    still = {"image/png": b64encode(first).decode("ascii")}
    box = widgets.VBox([control, picture])
    if hasattr(box, "_repr_mimebundle_"):
        display(box._repr_mimebundle_() | still, raw=True)
    else:
        display(box)  # Colab has ipywidgets 7, whose widgets display themselves
